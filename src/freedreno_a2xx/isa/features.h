/* What a program may rely on that is documented, by the vendor or for the Xbox 360's related GPU,
 * but that no open driver has run on an Adreno. A program without features is proven throughout. */
#pragma once

#include <stdint.h>

/* clang-format off */
#define A2XX_FEATURES(F)                                                                          \
   F(LOOPS,              "loops")              /* backward jumps, at which lanes may disagree */  \
   F(COUNTED_LOOPS,      "counted-loops")      /* loop constants, and indexing by aL */           \
   F(CALLS,              "calls")                                                                 \
   F(BOOL_CONSTANTS,     "bool-constants")                                                        \
   F(SKIPPED_CLAUSES,    "skipped-clauses")    /* a clause that tests the predicate */            \
   F(FREE_CLAUSES,       "free-clauses")       /* empty, mixed, or going on after p is set */     \
   F(INVERSE_PREDICATE,  "inverse-predicate")  /* an ALU instruction that runs where p is 0 */    \
   F(ADDRESS_REGISTER,   "address-register")                                                      \
   F(GRADIENTS,          "gradients")          /* dFdx and dFdy */                                \
   F(EXPLICIT_GRADIENTS, "explicit-gradients")                                                    \
   F(PIXEL_LOD,          "pixel-lod")          /* an explicit LOD in a pixel program */           \
   F(FETCH_MODIFIERS,    "fetch-modifiers")    /* fetch fields that Mesa leaves constant */       \
   F(LONG_PROGRAM,       "long-program")       /* more than the stage's usual share of slots */   \
   F(HIGH_CONSTANTS,     "high-constants")     /* past the first A2XX_PROVEN_CONSTANTS */         \
   F(EXTRA_OPCODES,      "extra-opcodes")      /* those that no other feature covers */           \
   F(PREVIOUS_SCALAR,    "previous-scalar")                                                       \
   F(SHARED_SOURCE,      "shared-source")      /* both halves read source 3 */                    \
   F(OPERAND_LANES,      "operand-lanes")      /* see a2xx_scalar_swizzle() */
/* clang-format on */

#define A2XX_AS_FEATURE_BIT(NAME, name) A2XX_FEATURE_BIT_##NAME,
enum { A2XX_FEATURES(A2XX_AS_FEATURE_BIT) A2XX_FEATURE_COUNT };

/* Masks, to be or-ed. */
#define A2XX_AS_FEATURE(NAME, name) A2XX_FEATURE_##NAME = 1 << A2XX_FEATURE_BIT_##NAME,
enum a2xx_feature {
   A2XX_FEATURE_NONE = 0,
   A2XX_FEATURES(A2XX_AS_FEATURE) A2XX_ALL_FEATURES = (1 << A2XX_FEATURE_COUNT) - 1,
   /* In the tables: no source says what it does, so no mask allows it. */
   A2XX_FEATURE_UNKNOWN = 1 << A2XX_FEATURE_COUNT,
};

/* By bit number. */
extern const char *const a2xx_feature_names[A2XX_FEATURE_COUNT];
