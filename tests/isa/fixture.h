/* What the tests of every GPU's instruction set and model share. */
#pragma once

#include "../unit/test.h"

#include "isa/code.h"
#include "util/bits.h"

struct fixture {
   struct gir_arena arena;
   struct gir_diag diag;
};

static inline int set_up(void **state)
{
   struct fixture *f = *state = test_calloc(1, sizeof(*f));
   f->diag.log.arena = &f->arena;
   return 0;
}

static inline int tear_down(void **state)
{
   gir_arena_finish(&((struct fixture *)*state)->arena);
   test_free(*state);
   return 0;
}

#define FIXTURE_TEST(name)                 \
   static void name##_(struct fixture *f); \
   static void name(void **state)          \
   {                                       \
      name##_(*state);                     \
   }                                       \
   static void name##_(struct fixture *f)
#define WITH_FIXTURE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* Gives the diagnostics so far, and forgets them. */
static inline const char *take_log(struct fixture *f)
{
   const char *log = gir_text_string(&f->diag.log);
   f->diag = (struct gir_diag){ .log.arena = &f->arena };
   return log;
}

#define CODE(...)                                                                                  \
   ((struct isa_code){ (const uint32_t[]){ __VA_ARGS__ }, sizeof((uint32_t[]){ __VA_ARGS__ }) / 4, \
                       "test" })

static inline void assert_same_code(struct isa_code a, struct isa_code b)
{
   assert_int_equal(a.word_count, b.word_count);
   assert_memory_equal(a.words, b.words, a.word_count * sizeof(uint32_t));
}

/* xorshift32; the seed is not 0. */
static inline uint32_t next_random(uint32_t *seed)
{
   *seed ^= *seed << 13;
   *seed ^= *seed >> 17;
   return *seed ^= *seed << 5;
}

static inline uint32_t random_below(uint32_t *seed, uint32_t bound)
{
   return (uint64_t)next_random(seed) * bound >> 32;
}
