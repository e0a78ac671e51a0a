/* The Mali model, on one of Mesa's frames with any bits flipped. */
#include "../utgard/scene.h"
#include "targets.h"

bool fuzz_mali_job(const struct fuzz_input *input, const char *variant)
{
   (void)variant;
   static const struct {
      uint32_t address, size;
   } parts[] = {
      { GP_FRAME, 4 * 6 },       { PP_FRAME, 4 * 78 }, { VERTEX_SHADER, 0x40 },
      { FRAGMENT_SHADER, 0x60 }, { BLOCK_TABLE, 16 },  { VERTICES, SPARE - VERTICES },
   };
   struct fixture f = { .diag.log.arena = &f.arena };
   struct scene *s = new_scene(&f, 20);
   s->settings.time_limit = 1 << 16;
   struct fuzz_input flips = *input;
   for (size_t i = 0; i < GIR_COUNT_OF(parts); i++)
      fuzz_flip(&flips, word_at(s, parts[i].address), parts[i].size);
   bool drawn = !*run_scene(s);
   free_scene(s);
   gir_arena_finish(&f.arena);
   return drawn;
}
