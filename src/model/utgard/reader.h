/* Reads and checks a structure in the GPU's memory. A job keeps only its first fault, so a decoder
 * can go on to its end and ask once whether all went well. */
#pragma once

#include "lima_pp/regs/table.h"
#include "model/utgard/job.h"
#include "util/bits.h"

struct mali_reader {
   struct mali_job *job;
   const char *what;
   uint32_t address;
   uint32_t word;    /* from `address` to the part being read */
   bool from_kernel; /* a frame, which has no address */
};

static inline bool mali_ok(const struct mali_job *job)
{
   return !job->diag->error;
}

/* Gives false. */
bool mali_fault(const struct mali_reader *r, const char *format, ...) GIR_PRINTF(2, 3);

#define mali_require(r, holds, ...) ((holds) ? true : mali_fault(r, __VA_ARGS__))

/* The same place, but at the word that holds this field. */
#define MALI_AT(r, field)                                                                     \
   (&(struct mali_reader){ (r)->job, (r)->what, (r)->address, (r)->word + (field).first / 32, \
                           (r)->from_kernel })

/* Both follow a pointer that `r` holds, and fault if there is nothing behind it. */
uint8_t *mali_reach(const struct mali_reader *r, const char *what, uint32_t address, uint64_t size);
bool mali_fetch(const struct mali_reader *r, const char *what, uint32_t address, void *copy,
                size_t size);

/* Item `index` of an array that starts at `array`, which is a model_rest_of_buffer(). */
static inline uint8_t *mali_item(const struct mali_reader *r, const char *what,
                                 struct model_region array, uint32_t index, uint32_t stride,
                                 uint32_t size)
{
   uint64_t offset = (uint64_t)index * stride;
   if (array.data && offset + size <= array.size)
      return array.data + offset;
   mali_fault(r, "bad address: %s %u of the array at 0x%08x is outside its buffer", what, index,
              array.address);
   return NULL;
}

/* A field whose value must be in the set `proven`; if it is not, the set's first is given. */
unsigned mali_get_code(const struct mali_reader *r, const uint32_t *words, struct gir_field field,
                       uint32_t proven, const char *name);
#define MALI_CODES_UP_TO(last) (UINT32_MAX >> (31 - (last)))

void mali_expect(const struct mali_reader *r, const uint32_t *words, struct gir_field field,
                 uint32_t value, const char *name);

/* Faults if a bit is set that lies in none of the fields. */
void mali_check_bits(const struct mali_reader *r, const uint32_t *words, unsigned word_count,
                     const struct gir_field *fields, size_t field_count);

#define MALI_ONLY(r, words, word_count, ...)                                        \
   mali_check_bits(r, words, word_count, (const struct gir_field[]){ __VA_ARGS__ }, \
                   sizeof((const struct gir_field[]){ __VA_ARGS__ }) / sizeof(struct gir_field))
#define MALI_AS_ITEM(NAME, word, first, width) MALI_##NAME,
#define MALI_WORD(word) ((struct gir_field){ 32 * (word), 32 })

/* Adds to the job's time, and faults once that has run out. */
bool mali_spend(const struct mali_reader *r, uint64_t time);
