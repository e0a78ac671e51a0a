/* Steps through command streams. */
#include "model/utgard/gp/gp.h"

#define COMMAND_TIME 16

bool gp_run_stream(const struct gp_job *gp, enum mali_gp_frame_word start, const char *name,
                   gp_command *run, void *state)
{
   uint32_t address = gp->frame[start], size = gp->frame[start + 1] - address;
   uint32_t words[MALI_COMMAND_WORDS];
   if (!size)
      return true;
   struct mali_reader frame = { gp->job, "frame", 0, start, true }, r = { gp->job, name, address };
   mali_require(&frame, (address | size) % sizeof(words) == 0,
                "the %s is not made of whole commands", name);
   const uint8_t *stream = mali_reach(&frame, "commands", address, size);
   for (; r.word < size / 4 && mali_ok(gp->job); r.word += MALI_COMMAND_WORDS) {
      memcpy(words, stream + (size_t)4 * r.word, sizeof(words));
      run(state, &r, words);
      mali_spend(&r, COMMAND_TIME);
   }
   return mali_ok(gp->job);
}

bool mali_run_gp(struct mali_job *job, const uint32_t *frame)
{
   struct gp_job gp = { job, frame };
   return gp_run_vs(&gp) && gp_run_plbu(&gp);
}
