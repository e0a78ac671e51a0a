/* mutants COUNT FILE...: damages each module in so many ways, or ten times as many in a full run.
 * Each mutant is refused at a word; or it is valid, can be run, and is compiled or refused by TGSI.
 */
#include "ir/interp/interp.h"
#include "module_file.h"
#include "nir_to_tgsi/compile.h"

/* Seeded, and the same on every host. */
static uint32_t random_below(unsigned short seed[3], uint32_t limit)
{
   return nrand48(seed) % limit;
}

/* Most changes keep the instruction's length, and put one plausible id or opcode for another. */
static void mutate(uint32_t *words, size_t count, unsigned short seed[3])
{
   uint32_t *word = &words[random_below(seed, count)];
   uint32_t other = words[random_below(seed, count)];
   switch (random_below(seed, 4)) {
   case 0: *word ^= 1u << random_below(seed, 32); break;
   case 1: *word += random_below(seed, 7) - 3; break;
   default: *word = (*word & 0xffff0000) | (other & 0xffff); break;
   }
}

enum fate { REFUSED, ACCEPTED, MISHANDLED };

static enum fate try_mutant(struct gir_diag *diag, const char *file, unsigned trial)
{
   size_t size;
   uint32_t *words = (uint32_t *)clc_read_file(diag->log.arena, file, &size);
   unsigned short seed[3] = { 2, trial, trial >> 16 };
   for (unsigned n = 0; words && n <= trial % 3; n++)
      mutate(words, size / sizeof(*words), seed);

   const struct gir_spirv_options options = { file, .optimize = trial & 1,
                                              .only_floats = trial % 8 < 2,
                                              .combines_samplers = trial & 2 };
   struct gir_shader *shader =
      words ? gir_read_spirv(diag->log.arena, diag, words, size, &options) : NULL;
   if (!shader)
      return diag->error != GALLITE_ERROR_INTERNAL && strstr(log_as_line(diag), ":word ")
                ? REFUSED
                : MISHANDLED;
   if (!gir_validate(shader, GALLITE_ERROR_INTERNAL))
      return MISHANDLED;

   struct gir_interp *interp = gir_interp_create(shader);
   if (interp) {
      gir_interp_run(interp, &(struct gir_run){ .max_steps = 500 });
      ntt_compile(shader, &(struct ntt_options){ options.only_floats });
   }
   return diag->error == GALLITE_ERROR_INTERNAL ? MISHANDLED : ACCEPTED;
}

int main(int argc, char **argv)
{
   struct gir_arena arena = { 0 };
   unsigned count = argc > 2 ? strtoul(argv[1], NULL, 10) * (getenv("GALLITE_FULL") ? 10 : 1) : 0;
   bool passed = count;
   for (int i = 2; i < argc; i++) {
      unsigned fates[MISHANDLED + 1] = { 0 };
      for (unsigned trial = 0; trial < count; trial++, gir_arena_reset(&arena)) {
         struct gir_diag diag = { .log.arena = &arena };
         enum fate fate = try_mutant(&diag, argv[i], trial);
         if (fate == MISHANDLED)
            printf("%s, trial %u: %s\n", argv[i], trial, log_as_line(&diag));
         fates[fate]++;
      }
      passed &= !fates[MISHANDLED] && fates[ACCEPTED] > count / 50 && fates[REFUSED] > count / 10;
   }
   gir_arena_finish(&arena);
   return !passed;
}
