/* The Adreno model, on a frame with any bits flipped. The first byte chooses the chip. */
#include "../a2xx/frame.h"
#include "targets.h"

bool fuzz_a2xx_submission(const struct fuzz_input *input, const char *variant)
{
   (void)variant;
   struct fixture f = { .diag.log.arena = &f.arena };
   struct fuzz_input flips = *input;
   uint8_t chip = 0;
   fuzz_flip(&flips, &chip, 1);
   struct frame frame = new_frame(&f, chip & 1 ? 220 : 200);
   if (is_a20x(&frame))
      run_binning_pass(&frame);
   SET(&frame, 0x2082, 8 << 16 | 8); /* a small scissor, for speed */
   bind_texture(&frame, 8, 8, 0, 0);
   load_program(&frame, A2XX_STAGE_PIXEL, SHOW_TEXTURE);
   draw(&frame, 4, 3);
   resolve(&frame, 0, 0, 0);

   fuzz_flip(&flips, words_of(&frame, COMMANDS), frame.lengths[COMMANDS] * sizeof(uint32_t));
   fuzz_flip(&flips, words_of(&frame, DATA), VERTICES_AT + 0x80);
   bool drawn = submit(&frame);
   const char *log = take_log(&f);
   fuzz_require(drawn == !*log, "a fault has a message", log);
   free_frame(&frame);
   gir_arena_finish(&f.arena);
   return drawn;
}
