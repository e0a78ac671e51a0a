/* Both compilers lay code out in the order of its source. So a loop is the steps from a backward
 * branch's target to the last such branch, and without those branches no path goes back. */
#include "analyser/paths.h"

#define NO_WAY UINT32_MAX

/* By the first step of a loop: the one after its last. Otherwise 0. */
static const uint32_t *find_loop_ends(const struct an_listing *listing)
{
   uint32_t *ends = GIR_NEW(listing->arena, uint32_t, listing->steps.count);
   for (uint32_t i = 0; i < listing->steps.count; i++) {
      if (listing->steps.items[i].target <= i)
         ends[listing->steps.items[i].target] = i + 1;
   }
   return ends;
}

const bool *an_find_loops(const struct an_listing *listing)
{
   const uint32_t *ends = find_loop_ends(listing);
   bool *in_loop = GIR_NEW_UNSET(listing->arena, bool, listing->steps.count);
   for (uint32_t i = 0, end = 0; i < listing->steps.count; i++) {
      end = GIR_MAX(end, ends[i]);
      in_loop[i] = i < end;
   }
   return in_loop;
}

static struct an_paths either(struct an_paths a, struct an_paths b)
{
   return (struct an_paths){ GIR_MIN(a.shortest, b.shortest), GIR_MAX(a.longest, b.longest) };
}

struct an_paths an_measure_paths(const struct an_listing *listing)
{
   const uint32_t *loop_ends = find_loop_ends(listing);
   struct an_paths *from = GIR_NEW(listing->arena, struct an_paths, listing->steps.count + 1);
   from[listing->steps.count].shortest = NO_WAY;

   for (uint32_t i = listing->steps.count; i-- > 0;) {
      const struct an_step *step = &listing->steps.items[i];
      struct an_paths rest = step->goes_on                ? from[i + 1]
                             : step->target == AN_NO_STEP ? (struct an_paths){ 0, 0 }
                                                          : (struct an_paths){ NO_WAY, 0 };
      if (step->target <= i)
         rest = either(rest, (struct an_paths){ NO_WAY, from[loop_ends[step->target]].longest });
      else if (step->target != AN_NO_STEP)
         rest = either(rest, from[step->target]);
      from[i].shortest = rest.shortest == NO_WAY ? NO_WAY : rest.shortest + step->is_instr;
      from[i].longest = rest.longest + step->is_instr;
   }
   /* A program may never end. */
   return (struct an_paths){ GIR_MIN(from->shortest, from->longest), from->longest };
}
