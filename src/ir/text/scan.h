/* Reads the words, numbers and punctuation of text IR, a line at a time. Blanks and comments are
 * skipped. The first error is reported and ends the input, so callers may read on and test `failed`
 * where it suits them. */
#pragma once

#include "ir/text/names.h"
#include "ir/text/syntax.h"

struct gir_scanner {
   struct gir_arena *arena;
   struct gir_diag *diag;
   const char *file;
   const char *at, *end, *line_start;
   uint32_t line;
   bool failed;
};

struct gir_scanner gir_scan_begin(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                  const char *text, size_t length);

/* Where the next token is, and its first character: a newline at the end of the input too. */
struct gir_place gir_scan_place(struct gir_scanner *s);
int gir_scan_peek(struct gir_scanner *s);

void gir_scan_fail(struct gir_scanner *s, struct gir_place place, const char *format, ...)
   GIR_PRINTF(3, 4);
void gir_scan_expected(struct gir_scanner *s, const char *what);

/* Skips empty lines. Returns false at the end of the input. */
bool gir_scan_next_line(struct gir_scanner *s);
void gir_scan_end_line(struct gir_scanner *s);

/* A token is punctuation or a whole word. */
bool gir_scan_accept(struct gir_scanner *s, const char *token);
void gir_scan_expect(struct gir_scanner *s, const char *token);
bool gir_scan_key(struct gir_scanner *s, const char *key); /* accepts `key=` */

/* One of the words, by its number; -1 if there is none. The others report that as an error. */
int gir_scan_accept_word(struct gir_scanner *s, const struct gir_words *words);
unsigned gir_scan_word(struct gir_scanner *s, const struct gir_words *words);
unsigned gir_scan_mask(struct gir_scanner *s, const struct gir_words *words); /* a|b */

struct gir_name gir_scan_name(struct gir_scanner *s);
uint32_t gir_scan_uint(struct gir_scanner *s);
const char *gir_scan_string(struct gir_scanner *s);

/* `32x4` or `16`, perhaps after a scalar's letter. It comes back as an undef of that shape. */
struct gir_src gir_scan_shape(struct gir_scanner *s, enum gir_alu_type *scalar);

/* Letters of GIR_LANE_LETTERS. Returns how many. */
unsigned gir_scan_lanes(struct gir_scanner *s, uint8_t lanes[GIR_MAX_COMPONENTS]);

/* ---- Literals (literal.c) ---- */

struct gir_number {
   enum { GIR_NUMBER_WHOLE, GIR_NUMBER_FLOAT, GIR_NUMBER_BITS, GIR_NUMBER_BOOL } kind;
   bool negative;
   uint64_t magnitude;
   double value;
};

/* A number, or several in brackets. Its bits depend on where it is used. */
struct gir_literal {
   struct gir_place place;
   GIR_ARRAY(struct gir_number) numbers;
   bool has_float;
};

struct gir_literal gir_scan_literal(struct gir_scanner *s);
uint64_t gir_literal_lane(struct gir_scanner *s, const struct gir_literal *literal, uint32_t lane,
                          enum gir_alu_type type, unsigned bit_size);

/* Prints what gir_literal_lane() reads back to the same bits, given the same type. */
void gir_print_literal(struct gir_text *text, const uint64_t *lanes, uint32_t count,
                       enum gir_alu_type type, unsigned bit_size);
