/* Seeded random numbers, the same on every host. The generator is SplitMix64.
 *
 * C leaves the order of operands and arguments open, so an expression draws at most once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct check_random {
   uint64_t state;
};

static inline uint64_t check_random_bits(struct check_random *random)
{
   uint64_t bits = random->state += 0x9e3779b97f4a7c15;
   bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
   bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
   return bits ^ bits >> 31;
}

/* A stream of its own, so that how much is drawn from one does not change the other. */
static inline struct check_random check_random_fork(struct check_random *random)
{
   return (struct check_random){ check_random_bits(random) };
}

static inline uint32_t check_random_below(struct check_random *random, uint32_t count)
{
   return (check_random_bits(random) >> 32) * count >> 32;
}

static inline bool check_one_in(struct check_random *random, uint32_t count)
{
   return check_random_below(random, count) == 0;
}

static inline float check_random_between(struct check_random *random, float low, float high)
{
   return low + (high - low) * ((float)(check_random_bits(random) >> 40) * 0x1p-24f);
}

#define CHECK_PICK(random, array) \
   (array)[check_random_below(random, sizeof(array) / sizeof((array)[0]))]
