/* Liveness by lane. Each sweep carries it over one more backward branch, so the sweeps number about
 * the depth of the loops. */
#include "analyser/pressure.h"

struct state {
   struct an_lanes needed;
   struct an_lanes needed_if; /* only under the present predicate, whose writes will do */
   struct an_lanes defined;   /* on some path: code also reads lanes that it has no use for */
};

#define for_each_word(word) for (unsigned word = 0; word < AN_MAX_REGS / 16; word++)

/* Returns whether that added any. */
static bool add(uint64_t *set, uint64_t lanes)
{
   bool grows = lanes & ~*set;
   *set |= lanes;
   return grows;
}

static bool carry(const struct an_step *step, struct state *before, struct state *after)
{
   bool changed = false;
   for_each_word(word)
   {
      uint64_t reads = step->reads.words[word], writes = step->writes.words[word];
      uint64_t needed = after->needed.words[word], needed_if = after->needed_if.words[word];
      if (step->changes_predicate) {
         needed |= needed_if;
         needed_if = 0;
      }
      needed = step->is_predicated ? needed : (needed & ~writes) | reads;
      needed_if = (needed_if & ~writes) | reads;

      changed |= add(&before->needed.words[word], needed);
      changed |= add(&before->needed_if.words[word], needed_if);
      changed |= add(&after->defined.words[word], before->defined.words[word] | writes);
   }
   return changed;
}

static bool visit(const struct an_listing *listing, struct state *states, uint32_t index)
{
   const struct an_step *step = &listing->steps.items[index];
   bool changed = step->target != AN_NO_STEP && carry(step, &states[index], &states[step->target]);
   if (step->goes_on || step->target == AN_NO_STEP)
      changed |=
         carry(step, &states[index], &states[step->goes_on ? index + 1 : listing->steps.count]);
   return changed;
}

const uint32_t *an_measure_pressure(const struct an_listing *listing)
{
   uint32_t count = listing->steps.count;
   struct state *states = GIR_NEW(listing->arena, struct state, count + 1); /* before each step */
   states->defined = listing->inputs;
   for (bool changed = true; changed;) {
      changed = false;
      for (uint32_t i = 0; i < count; i++) {
         changed |= visit(listing, states, i);
         changed |= visit(listing, states, count - 1 - i);
      }
   }

   uint32_t *pressure = GIR_NEW(listing->arena, uint32_t, count);
   for (uint32_t i = 0; i < count; i++) {
      for_each_word(word)
      {
         uint64_t needed = states[i].needed.words[word] | states[i].needed_if.words[word];
         pressure[i] += __builtin_popcountll((needed & states[i].defined.words[word]) |
                                             listing->steps.items[i].writes.words[word]);
      }
   }
   return pressure;
}
