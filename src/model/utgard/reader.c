/* Words a job's faults. */
#include "model/utgard/reader.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_WORDS 32

bool mali_fault(const struct mali_reader *r, const char *format, ...)
{
   if (!mali_ok(r->job))
      return false;
   char name[64];
   snprintf(name, sizeof(name), "%s at 0x%08x", r->what, r->address);
   struct gir_place place = { r->from_kernel ? r->what : name, .word = r->word, .in_binary = true };

   va_list args;
   va_start(args, format);
   gir_vfail(r->job->diag, place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
   return false;
}

uint8_t *mali_reach(const struct mali_reader *r, const char *what, uint32_t address, uint64_t size)
{
   uint8_t *data = model_reach(r->job->memory, address, size);
   if (!data)
      mali_fault(r, "bad address: no buffer holds the %" PRIu64 " bytes of %s at 0x%08x", size,
                 what, address);
   return data;
}

bool mali_fetch(const struct mali_reader *r, const char *what, uint32_t address, void *copy,
                size_t size)
{
   const uint8_t *data = mali_reach(r, what, address, size);
   if (data)
      memcpy(copy, data, size);
   return data;
}

unsigned mali_get_code(const struct mali_reader *r, const uint32_t *words, struct gir_field field,
                       uint32_t proven, const char *name)
{
   uint32_t code = gir_field_get(words, field);
   if (code < 32 && proven >> code & 1)
      return code;
   mali_fault(MALI_AT(r, field), "%s %u is unproven", name, code);
   return gir_first_bit(proven);
}

void mali_expect(const struct mali_reader *r, const uint32_t *words, struct gir_field field,
                 uint32_t value, const char *name)
{
   uint32_t found = gir_field_get(words, field);
   if (found != value)
      mali_fault(MALI_AT(r, field), "%s 0x%x is unproven; it must be 0x%x", name, found, value);
}

void mali_check_bits(const struct mali_reader *r, const uint32_t *words, unsigned word_count,
                     const struct gir_field *fields, size_t field_count)
{
   uint32_t known[MAX_WORDS] = { 0 };
   assert(word_count <= MAX_WORDS);
   for (size_t i = 0; i < field_count; i++)
      gir_field_put(known, fields[i], gir_field_max(fields[i]));
   for (unsigned i = 0; i < word_count; i++) {
      if (words[i] & ~known[i])
         mali_fault(MALI_AT(r, MALI_WORD(i)), "the bits 0x%08x are unproven", words[i] & ~known[i]);
   }
}

bool mali_spend(const struct mali_reader *r, uint64_t time)
{
   r->job->time += time;
   return mali_require(r, r->job->time <= r->job->time_limit, "the job has timed out");
}
