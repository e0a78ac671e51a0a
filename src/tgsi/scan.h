/* The words, numbers and punctuation of TGSI text. Each call first skips white space. Those that
 * `read` or `expect` report an error and return false if they find something else. */
#pragma once

#include "tgsi/program.h"

/* The text is followed by this many zeros, so nothing checks for its end before looking ahead. */
enum { TGSI_SCAN_PADDING = sizeof(tgsi_name) };

struct tgsi_scanner {
   const char *at, *end;
   const char *line_start;
   uint32_t line;
   const char *file;
   struct gir_diag *diag;
};

/* Letters, digits and underscores. */
struct tgsi_word {
   const char *chars;
   size_t length;
   uint64_t head; /* its first eight characters in upper case, the first one lowest */
};

struct tgsi_scanner tgsi_scanner_create(struct gir_arena *arena, struct gir_diag *diag,
                                        const char *file, const char *text, size_t length);

/* `at` is on the present line. Both return false. */
bool tgsi_fail_at(const struct tgsi_scanner *s, const char *at, enum gallite_error error,
                  const char *format, ...) GIR_PRINTF(4, 5);
bool tgsi_fail_expected(const struct tgsi_scanner *s, const char *what);

void tgsi_skip_space(struct tgsi_scanner *s);

static inline char tgsi_peek(struct tgsi_scanner *s)
{
   if ((unsigned char)*s->at <= ' ')
      tgsi_skip_space(s);
   return *s->at;
}

/* If something else follows, it takes nothing, not even the end of a line. */
static inline bool tgsi_accept(struct tgsi_scanner *s, char punctuation)
{
   if (*s->at != punctuation) {
      struct tgsi_scanner ahead = *s;
      if (tgsi_peek(&ahead) != punctuation)
         return false;
      *s = ahead;
   }
   s->at++;
   return true;
}

static inline bool tgsi_expect(struct tgsi_scanner *s, char punctuation)
{
   tgsi_peek(s);
   return tgsi_accept(s, punctuation) ||
          tgsi_fail_expected(s, (const char[]){ '\'', punctuation, '\'', 0 });
}

static inline struct tgsi_position tgsi_position_of(const struct tgsi_scanner *s, const char *at)
{
   return (struct tgsi_position){ s->line, at - s->line_start + 1 };
}

static inline bool tgsi_is_digit(char c)
{
   return c >= '0' && c <= '9';
}

/* The first byte is the lowest on any host. Compilers make one load of each. */
static inline uint32_t tgsi_load4(const char *chars)
{
   const unsigned char *bytes = (const unsigned char *)chars;
   return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t tgsi_load8(const char *chars)
{
   return tgsi_load4(chars) | (uint64_t)tgsi_load4(chars + 4) << 32;
}

/* A character of a word, in upper case; 0 for any other. */
extern const char tgsi_word_chars[256];

/* May be empty. */
static inline struct tgsi_word tgsi_word_at(const char *start)
{
   const char *at = start;
   while (tgsi_word_chars[(unsigned char)*at])
      at++;

   /* Of a word's characters, only lower-case letters have both bit 6 and bit 5. */
   size_t length = at - start;
   uint64_t head = tgsi_load8(start) & (length < 8 ? ((uint64_t)1 << 8 * length) - 1 : UINT64_MAX);
   return (struct tgsi_word){ start, length, head & ~(head >> 1 & 0x2020202020202020) };
}

static inline struct tgsi_word tgsi_scan_word(struct tgsi_scanner *s)
{
   tgsi_peek(s);
   struct tgsi_word word = tgsi_word_at(s->at);
   s->at += word.length;
   return word;
}

__attribute__((pure)) bool tgsi_word_is_long(const char *chars, size_t length,
                                             const tgsi_name name);

static inline bool tgsi_word_is(const struct tgsi_word *word, const tgsi_name name)
{
   return word->head == tgsi_load8(name) &&
          (word->length < 8 || tgsi_word_is_long(word->chars, word->length, name));
}

#define TGSI_WORD_IS(word, literal) tgsi_word_is(word, (const tgsi_name){ literal })

/* Returns the word's number, or -1. */
static inline int tgsi_find_name(const struct tgsi_vocabulary *vocabulary,
                                 const struct tgsi_word *word)
{
   const tgsi_name *names = vocabulary->names, *end = names + vocabulary->count;
   struct tgsi_word wanted = *word;
   for (const tgsi_name *name = names; name < end; name++) {
      if (tgsi_word_is(&wanted, *name))
         return (int)(name - names);
   }
   return -1;
}

/* Removes an upper-case suffix, if the word has it. */
bool tgsi_strip_suffix(struct tgsi_word *word, const char *suffix);

bool tgsi_fail_unknown(struct tgsi_scanner *s, const char *what, const struct tgsi_word *word);
bool tgsi_read_name(struct tgsi_scanner *s, const struct tgsi_vocabulary *vocabulary,
                    uint8_t *number);

/* Decimal. */
bool tgsi_read_uint(struct tgsi_scanner *s, uint32_t limit, uint32_t *value);

static inline unsigned tgsi_number_words(enum tgsi_number_type type)
{
   return type < TGSI_NUMBER_TYPE_FLT64 ? 1 : 2;
}

/* One value of an immediate, with its low word first. */
bool tgsi_read_number(struct tgsi_scanner *s, enum tgsi_number_type type, uint32_t *words);

/* In ASCII, the low two bits of x, y, z and w are 0, 1, 2 and 3, in either case. */
static inline bool tgsi_is_channel(char c)
{
   return (c | 0x20) >= 'w' && (c | 0x20) <= 'z';
}

/* Four such characters at once, as tgsi_load4() gives them. Returns false if one is no channel. */
static inline bool tgsi_spell_swizzle(uint32_t chars, uint16_t *swizzle)
{
   if (((chars | 0x20202020) - 0x01010101 * 'w') & 0xfcfcfcfc)
      return false;
   chars &= 0x03030303;
   chars |= chars >> 4;
   *swizzle = (chars & 0xff) | (chars >> 8 & 0xff00);
   return true;
}

/* An optional write mask, with its dot. */
bool tgsi_read_mask(struct tgsi_scanner *s, unsigned *mask);
