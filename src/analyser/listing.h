/* A GPU's program as the analyses see it, in the same terms for every GPU.
 *
 * It is decoded from the binary, on request, so it describes what will really run and costs a
 * compile nothing. All of it lives in the program's arena: work under api_guard(). */
#pragma once

#include "api/program.h"
#include "isa/code.h"
#include "vec4/source_map.h"

enum { AN_MAX_UNITS = V4_MAX_UNITS, AN_MAX_REGS = 64, AN_MAX_LIMITS = 6 };

#define AN_NO_STEP UINT32_MAX

/* A set of register lanes: four bits for each register. */
struct an_lanes {
   uint64_t words[AN_MAX_REGS / 16];
};

/* An instruction, or a piece of control flow that does not count as one. Steps are in the order of
 * the assembly text. */
struct an_step {
   bool is_instr;
   bool goes_on;    /* may be followed by the next step */
   uint32_t target; /* another that may follow; or AN_NO_STEP */

   uint16_t units;              /* a bit for each that works */
   uint8_t lanes[AN_MAX_UNITS]; /* of a vector unit: those that it uses */
   struct v4_locs locs;

   struct an_lanes reads; /* of what earlier steps left */
   struct an_lanes writes;
   bool is_predicated, changes_predicate;
};

struct an_unit {
   const char *name;
   bool is_vector;
};

struct an_limit {
   const char *name;
   uint32_t used, most;
};

struct an_listing {
   struct gallite_program *program;
   struct gir_arena *arena;
   GIR_ARRAY(struct an_step) steps;

   struct an_unit units[AN_MAX_UNITS]; /* in the order of an instruction's statements */
   unsigned num_units;
   struct an_limit limits[AN_MAX_LIMITS]; /* they end at the first that has no name */

   struct an_lanes inputs; /* that hold something at the start */
   uint32_t textures;      /* units, up to the last that it samples */
   uint32_t spills, fills; /* stores to the stack, and loads from it */
};

bool an_can_decode(const struct api_target *target);

/* For a program that has compiled. */
struct an_listing an_decode(struct gallite_program *program);

/* ---- For each GPU's decoder ---- */

void an_decode_mali400(struct isa_code code, struct an_listing *listing);
void an_decode_a2xx(struct isa_code code, struct an_listing *listing);

static inline struct an_step *an_add_step(struct an_listing *listing, bool is_instr)
{
   struct an_step *step = GIR_PUSH(listing->arena, listing->steps);
   *step = (struct an_step){ is_instr, true, AN_NO_STEP };
   return step;
}

static inline void an_add_lanes(struct an_lanes *set, unsigned reg, unsigned mask)
{
   set->words[reg / 16] |= (uint64_t)mask << 4 * (reg % 16);
}

/* Reads what `lanes` pick through a swizzle of two bits a lane. What the step has already written
 * does not count. */
void an_read(struct an_step *step, unsigned reg, unsigned swizzle, unsigned lanes);
