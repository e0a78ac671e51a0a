/* The operand fields of one instruction that a mutation could change. Each mutation is a slip that
 * a compiler could make: it keeps to valid values, so that the static checker stops few mutants. */
#pragma once

#include "check/gpu.h"

enum { CHECK_MAX_SITES = 32 };

/* Start with `{ .mutation = mutation }`. */
struct check_sites {
   struct check_site {
      uint8_t *field;
      unsigned choices; /* of a number; or a swizzle's selectors */
      unsigned copies;
   } items[CHECK_MAX_SITES];
   unsigned count;
   enum check_mutation mutation;
};

static inline void check_add_number(struct check_sites *sites, uint8_t *number, unsigned limit)
{
   if (sites->mutation == CHECK_REGISTER)
      sites->items[sites->count++] = (struct check_site){ number, limit };
}

/* A change to a selector is multiplied by `copies`, for a swizzle that must repeat itself. */
static inline void check_add_swizzle(struct check_sites *sites, uint8_t *swizzle,
                                     unsigned selectors, unsigned copies)
{
   if (sites->mutation == CHECK_SWIZZLE)
      sites->items[sites->count++] = (struct check_site){ swizzle, selectors, copies };
}

static inline void check_mutate_site(const struct check_sites *sites, struct check_random *random)
{
   if (!sites->count)
      return;
   const struct check_site *site = &sites->items[check_random_below(random, sites->count)];
   unsigned choice = check_random_below(random, site->choices);
   if (sites->mutation == CHECK_REGISTER)
      *site->field = choice;
   else
      *site->field ^= check_random_below(random, 4) * site->copies << 2 * choice;
}
