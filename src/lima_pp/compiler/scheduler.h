/* What the parts of the scheduler share.
 *
 * Chains are taken in their order, and each goes into the earliest instruction of its block that
 * has the units, the constants and the lanes for it. plan.c finds out whether one instruction does;
 * commit.c carries the plan out; schedule.c drives both and makes room when all fails, with the
 * help of spill.c; emit.c turns the result into a binary. */
#pragma once

#include "lima_pp/compiler/steps.h"
#include "vec4/lanes.h"

#define PP_UNIT(name) (1u << PP_UNIT_##name)

/* A moment is a stage of an instruction. */
enum {
   PP_STAGE_VARYING = 1,
   PP_STAGE_MULTIPLY = 4,
   PP_STAGE_LAST = 6,
   PP_STAGES = 8,
};

static inline v4_moment pp_moment(uint32_t bundle, unsigned stage)
{
   return PP_STAGES * bundle + stage;
}

/* The first instruction whose `stage` is not before the moment. */
static inline uint32_t pp_bundle_from(v4_moment moment, unsigned stage)
{
   return (moment + PP_STAGES - 1 - stage) / PP_STAGES;
}

/* The three vectors of immediates that an instruction has. The third may be a stack slot, or an
 * indexed load, instead. */
enum pp_pool { PP_POOL_CONST0, PP_POOL_CONST1, PP_POOL_UNIFORM, PP_POOL_COUNT };

struct pp_pools {
   struct v4_slot slots[PP_POOL_COUNT];
   uint8_t counts[PP_POOL_COUNT];
   bool indexed;
   uint32_t stack_slot; /* from 1 */
};

/* A texel that is due in a register. The move gets its unit last of all, since it shrinks or goes
 * when readers in the same instruction turn out to be the only ones. */
struct pp_texel_copy {
   uint8_t reg, lanes;
   uint8_t needed;            /* lanes that something has read from the register */
   uint8_t sources[V4_LANES]; /* by lane */
};

struct pp_bundle {
   struct pp_instr instr;
   struct pp_pools pools;
   struct pp_texel_copy copy;
   const struct v4_op *indexed_load;
};

/* A store that its block had no room for, and that gets an instruction before the block's branch.
 */
struct pp_late_store {
   uint8_t reg;
   uint32_t stack_slot;
};

struct pp_span {
   uint32_t first, end; /* bundles */
   GIR_ARRAY(struct pp_late_store) late_stores;
};

struct pp_stack_slot {
   const struct v4_value *owner;
   uint32_t loadable, storable; /* from which bundle */
};

/* What a register's lanes hold, apart from values. */
struct pp_contents {
   uint8_t varying, first_lane; /* what was loaded into the register's useful lanes */
   uint32_t sampled[V4_LANES];  /* the bundle whose texel copy writes the lane, plus 1 */
};

struct pp_scheduler {
   struct v4_program *program;
   struct gir_arena *arena;
   struct pp_span *spans;               /* by block */
   GIR_ARRAY(struct pp_bundle) bundles; /* some empty ones follow the last that is in use */
   uint32_t end, last_sync;

   struct v4_file file;
   struct v4_reg regs[PP_REG_COUNT];
   struct pp_contents contents[PP_REG_COUNT];
   unsigned first_pinnable;
   const struct pp_chain *waiting; /* for the move that is being placed; or NULL */
   GIR_ARRAY(struct pp_stack_slot) stack;
};

/* Inputs that the GPU makes are read like varyings, from slots after the real ones. */
enum { PP_INPUT_SLOTS = PP_VARYING_SLOTS + 3 };

static inline enum pp_source pp_input_source(unsigned slot)
{
   return slot < PP_VARYING_SLOTS ? PP_SOURCE_VAR : PP_SOURCE_FRAGCOORD + slot - PP_VARYING_SLOTS;
}

enum pp_link { PP_LINK_LOOKUP, PP_LINK_LEAD, PP_LINK_MAIN, PP_LINK_COUNT };

/* An operand that is not forwarded. */
struct pp_leaf {
   struct v4_operand *operand;
   uint8_t link, index; /* of its operation, and among that one's sources */
   uint8_t mask;        /* components */
};

enum { PP_MAX_LEAVES = 6 };

/* A lookup that goes to a register is the main link. */
struct pp_chain {
   struct v4_op *links[PP_LINK_COUNT];
   struct v4_op *lookup;
   struct pp_leaf leaves[PP_MAX_LEAVES];
   unsigned num_leaves;
   bool direct;                 /* the coordinate goes from its varying straight to the sampler */
   uint8_t dying[PP_REG_COUNT]; /* lanes that it reads for the last time */
   uint8_t inputs[PP_INPUT_SLOTS]; /* lanes that it needs loaded */
};

struct pp_input_load {
   uint32_t bundle;
   uint8_t slot, first_lane, count, reg;
};

enum pp_outcome { PP_FITS, PP_NOT_HERE, PP_NO_POOL, PP_NO_ROOM };

struct pp_plan {
   uint32_t bundle;
   uint8_t units[PP_LINK_COUNT]; /* enum pp_unit */
   unsigned all_units;
   struct pp_pools pools;
   struct v4_home reads[PP_MAX_LEAVES]; /* a register number may be a pipeline register's */
   struct pp_input_load loads[PP_MAX_LEAVES];
   unsigned num_loads;
   uint8_t barred[PP_REG_COUNT]; /* lanes that hold inputs for this chain */
   struct v4_home dest;

   unsigned failed_leaf;     /* for PP_NO_POOL */
   struct v4_request wanted; /* for PP_NO_ROOM */
   uint8_t wanted_barred[PP_REG_COUNT];
};

static inline unsigned pp_stage_of(const struct pp_chain *chain, const struct pp_plan *plan,
                                   enum pp_link link)
{
   return chain->links[link]->kind == V4_TEX || chain->links[link]->kind == V4_LOAD
             ? PP_STAGE_VARYING
             : pp_unit_infos[plan->units[link]].stage;
}

static inline bool pp_is_direct_leaf(const struct pp_chain *chain, const struct pp_leaf *leaf)
{
   return chain->direct && leaf->operand == &chain->lookup->srcs[0];
}

/* ---- describe.c ---- */

void pp_describe_chain(const struct pp_scheduler *s, struct v4_op *op, struct pp_chain *chain);

/* No instruction before this one can take the chain. */
uint32_t pp_earliest_bundle(const struct pp_scheduler *s, const struct pp_chain *chain);

/* ---- pools.c: these say where the operand is read, or leave the pools as they were ---- */

bool pp_find_immediate(struct pp_pools *pools, const struct v4_slot *origins, unsigned mask,
                       struct v4_home *read);
bool pp_find_on_stack(struct pp_pools *pools, const struct v4_value *value, struct v4_home *read);

/* ---- plan.c ---- */

enum pp_outcome pp_plan_chain(const struct pp_scheduler *s, const struct pp_chain *chain,
                              uint32_t bundle, struct pp_plan *plan);

/* A unit that is not among `used` and can copy these lanes of a texel, or -1. */
int pp_copy_unit(unsigned used, unsigned lanes);

/* ---- spell.c ---- */

struct pp_varying pp_varying_from(unsigned slot, unsigned first_lane, unsigned count);
void pp_spell_chain(const struct pp_chain *chain, const struct pp_plan *plan,
                    struct pp_instr *instr);

/* ---- commit.c ---- */

void pp_commit(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan);

/* Both make the bundle if there is none; the second counts it as in use. */
struct pp_bundle *pp_bundle_at(struct pp_scheduler *s, uint32_t index);
struct pp_bundle *pp_use_bundle(struct pp_scheduler *s, uint32_t index);
void pp_note_read(struct pp_scheduler *s, unsigned reg, unsigned lanes, v4_moment moment);

/* ---- spill.c ---- */

struct pp_access pp_stack_access(uint32_t stack_slot);

/* Takes away a value's lanes, after saving it if the stack does not have it. */
void pp_evict(struct pp_scheduler *s, struct v4_value *value);

/* Evicts what is needed last, among the values that are in the way and not in the chain. */
bool pp_make_room(struct pp_scheduler *s, const struct pp_chain *chain,
                  const struct v4_request *wanted);

/* ---- emit.c ---- */

void pp_emit(struct pp_scheduler *s, struct pp_binary *binary);
