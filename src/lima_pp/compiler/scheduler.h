/* What the parts of the scheduler share.
 *
 * Chains are taken in their order, and each goes into the earliest instruction of its block that
 * has the units, the constants and the lanes for it. A lane may be taken there if it has no owner
 * now, and nothing placed so far touches it later. So taking it early never starves another chain.
 *
 *    schedule.c   drives the search, and makes room when all fails, with spill.c
 *    describe.c, plan.c   what a chain needs, and whether one instruction has it
 *    commit.c, spell.c    carry a plan out
 *    lifetimes.c, registers.c, pools.c, emit.c */
#pragma once

#include "lima_pp/compiler/steps.h"
#include "vec4/search.h"

#define PP_UNIT(name) (1u << PP_UNIT_##name)

/* The parts of an instruction that read and write registers, in order. */
enum pp_stage { PP_STAGE_VARYING, PP_STAGE_MULTIPLY, PP_STAGE_ADD, PP_STAGE_LAST, PP_STAGES };

/* A stage of an instruction. */
typedef uint32_t pp_moment;

static inline pp_moment pp_moment_of(uint32_t bundle, enum pp_stage stage)
{
   return PP_STAGES * bundle + stage;
}

/* Lanes of the register file: four bits for each register. */
typedef uint32_t pp_lanes;

#define PP_IN_EACH_REG(mask) ((pp_lanes)(mask)*0x111111)

static inline pp_lanes pp_lanes_in(unsigned reg, unsigned mask)
{
   return mask << V4_LANES * reg;
}

static inline unsigned pp_mask_in(pp_lanes lanes, unsigned reg)
{
   return lanes >> V4_LANES * reg & V4_ALL_LANES;
}

static inline pp_lanes pp_lanes_of(struct v4_home home, unsigned components)
{
   return pp_lanes_in(home.reg, v4_picked(home.lanes, components));
}

/* The three vectors of immediates that an instruction has. The third may be a stack slot, or an
 * indexed load, instead. */
enum pp_pool { PP_POOL_CONST0, PP_POOL_CONST1, PP_POOL_UNIFORM, PP_POOL_COUNT };

/* The lanes past the counts mean nothing, so a plan writes to them freely. */
struct pp_pool_use {
   uint8_t counts[PP_POOL_COUNT];
   bool indexed;
   uint32_t stack_slot; /* from 1 */
};

struct pp_bundle {
   pp_lanes busy[PP_STAGES]; /* up to which stage each cannot be written */
   struct pp_pool_use use;

   /* A lookup whose texel is due in a register. The move gets its unit last of all, since it
    * shrinks or goes when readers in the same instruction turn out to be the only ones. */
   const struct v4_op *copied;
   struct v4_home copy_home;
   uint8_t copy_needed; /* components that something has read from the register */

   struct v4_slot pools[PP_POOL_COUNT];
   const struct v4_op *indexed_load;
   struct pp_instr instr;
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

/* Where a temporary is at the end of the schedule so far. */
struct pp_residence {
   uint8_t live;     /* components that are yet to be read */
   uint8_t resident; /* those that have lanes */
   uint8_t written;
   bool saved;    /* the stack has all that is written */
   bool reloaded; /* it has its lanes only until the block ends */
   bool exported;
   bool in_memory; /* a phi that lives on the stack */
   struct v4_home on_stack;
   uint32_t stack_slot;
   uint32_t next_read;
};

struct pp_reg_state {
   struct v4_value *owners[V4_LANES]; /* of those lanes that are owned */

   /* What was loaded into its useful lanes, and from when it can be read. */
   uint8_t input, first_lane;
   pp_moment loaded;
};

enum pp_knob {
   PP_HOIST_REACH,   /* how many instructions before the end a chain may go */
   PP_FAVOURED_REGS, /* how many are filled first, however loosely; 0 is as good as all */
   PP_KNOBS,
};

struct pp_scheduler {
   struct v4_program *program;
   struct gir_arena *arena;
   uint8_t settings[PP_KNOBS];
   uint32_t block;
   struct pp_span *spans;               /* by block */
   GIR_ARRAY(struct pp_bundle) bundles; /* some empty ones follow the last that is in use */
   uint32_t end, last_sync;

   pp_lanes owned, favoured;
   pp_lanes useful; /* without an owner, but holding an input that may be read again */
   struct pp_reg_state regs[PP_REG_COUNT];
   GIR_ARRAY(struct pp_residence) residences; /* by value */

   unsigned first_pinnable;
   pp_lanes being_cleared;         /* which a move must not take */
   const struct pp_chain *waiting; /* for the move that is being placed; or NULL */
   GIR_ARRAY(struct pp_stack_slot) stack;
   struct v4_source_map source_map; /* by bundle */
};

static inline struct pp_residence *pp_at(const struct pp_scheduler *s, const struct v4_value *value)
{
   return &s->residences.items[value->index];
}

static inline struct v4_value *pp_owner(const struct pp_scheduler *s, unsigned lane)
{
   return s->regs[lane / V4_LANES].owners[lane % V4_LANES];
}

/* Inputs that the GPU makes are read like varyings, from slots after the real ones. */
static inline enum pp_source pp_input_source(unsigned slot)
{
   return slot < PP_VARYING_SLOTS ? PP_SOURCE_VAR : PP_SOURCE_FRAGCOORD + slot - PP_VARYING_SLOTS;
}

enum pp_link { PP_LINK_LOOKUP, PP_LINK_LEAD, PP_LINK_MAIN, PP_LINK_COUNT };

enum pp_leaf_kind { PP_IN_REGISTER, PP_IMMEDIATE, PP_INPUT, PP_ON_STACK };

/* An operand that is neither forwarded nor a direct coordinate. */
struct pp_leaf {
   struct v4_operand *operand;
   struct pp_src *src;
   uint8_t link, kind;

   /* In a register: from when, and whether a lookup writes any or all of it. */
   bool has_texel;
   pp_moment readable;
   const struct v4_op *lookup;

   pp_lanes lanes; /* that the latest plan reads it from */
};

enum { PP_MAX_LEAVES = 6 };

/* Stands for a register in a source that the chain's lead forwards. */
enum { PP_FROM_MULTIPLIER = PP_REG_COUNT };

/* A lookup that goes to a register is the main link. */
struct pp_chain {
   struct v4_op *links[PP_LINK_COUNT];
   struct v4_op *lookup;
   bool direct;             /* the coordinate goes from its varying straight to the sampler */
   unsigned units;          /* that could run the main link */
   uint32_t earliest;       /* no instruction before this one can take it, */
   unsigned earliest_units; /* and in that one no other units can */
   pp_lanes dying;          /* that it reads for the last time */
   unsigned num_leaves;
   struct pp_leaf leaves[PP_MAX_LEAVES];

   /* As the latest plan has them, with swizzles by lane of their operation. A register number may
    * be a pipeline register's. */
   struct pp_src srcs[PP_LINK_COUNT][V4_MAX_SRCS];
};

struct pp_input_load {
   uint32_t bundle;
   uint8_t slot, first_lane, count, reg;
};

/* Lanes in one register. */
struct pp_request {
   uint8_t mask;    /* components that need them */
   uint8_t written; /* those that are written at `moment`; the others will be later */
   bool fixed;
   pp_moment moment;
   pp_lanes released, barred; /* to treat as free, and as taken */
};

enum pp_outcome { PP_FITS, PP_NOT_HERE, PP_NO_POOL, PP_NO_ROOM };

struct pp_plan {
   uint32_t bundle;
   uint8_t units[PP_LINK_COUNT];  /* enum pp_unit */
   uint8_t stages[PP_LINK_COUNT]; /* at which each link reads */
   unsigned all_units;
   struct pp_pool_use use;
   struct pp_input_load loads[PP_MAX_LEAVES];
   unsigned num_loads;
   pp_lanes inputs; /* that hold inputs for this chain */
   struct v4_home dest;

   const struct pp_leaf *failed; /* for PP_NO_POOL */
   struct pp_request wanted;     /* for PP_NO_ROOM */
   bool pins;                    /* likewise: it is for a phi, which may take only some registers */
};

/* A texel's copy counts as a multiplier's work. */
static inline enum pp_stage pp_write_stage(const struct pp_plan *plan)
{
   unsigned unit = plan->units[PP_LINK_MAIN];
   return unit < PP_UNIT_VADD      ? PP_STAGE_MULTIPLY
          : unit < PP_UNIT_COMBINE ? PP_STAGE_ADD
                                   : PP_STAGE_LAST;
}

/* ---- registers.c ---- */

/* The lanes that cannot be written at a moment, since something placed so far needs them then. */
static inline pp_lanes pp_busy_at(const struct pp_scheduler *s, pp_moment moment)
{
   pp_lanes busy = s->bundles.items[moment / PP_STAGES].busy[moment % PP_STAGES];
   for (uint32_t later = moment / PP_STAGES + 1; later < s->end; later++)
      busy |= s->bundles.items[later].busy[PP_STAGE_VARYING];
   return busy;
}

/* A write keeps its lanes busy to the last stage, and a read to its own. */
static inline void pp_touch(struct pp_bundle *bundle, pp_lanes lanes, enum pp_stage until)
{
   static const pp_lanes reached[PP_STAGES][PP_STAGES] = {
      { ~0u }, { ~0u, ~0u }, { ~0u, ~0u, ~0u }, { ~0u, ~0u, ~0u, ~0u }
   };
   for (unsigned stage = 0; stage < PP_STAGES; stage++)
      bundle->busy[stage] |= lanes & reached[until][stage];
}

/* From `first` on, skips the instructions where a result would find no `count` lanes. */
uint32_t pp_first_with_room(const struct pp_scheduler *s, uint32_t first, pp_lanes released,
                            unsigned count);

/* Finds the tightest fit, and changes nothing. */
bool pp_find_room(const struct pp_scheduler *s, const struct pp_request *request,
                  struct v4_home *home);

static inline void pp_release(struct pp_scheduler *s, const struct v4_value *value,
                              unsigned components)
{
   struct pp_residence *at = pp_at(s, value);
   s->owned &= ~pp_lanes_of(value->home, components & at->resident);
   at->resident &= ~components;
}

/* Goes on to the next block. Only what every path has in a register stays there. */
void pp_leave_block(struct pp_scheduler *s);

/* ---- describe.c ---- */

void pp_describe_chain(const struct pp_scheduler *s, struct v4_op *op, struct pp_chain *chain);

/* ---- pools.c: these set the source's register and swizzle, or leave `use` as it was ---- */

bool pp_find_immediate(struct v4_slot *pools, struct pp_pool_use *use,
                       const struct v4_operand *operand, struct pp_src *src);
bool pp_find_on_stack(struct pp_pool_use *use, const struct pp_residence *at,
                      const struct v4_operand *operand, struct pp_src *src);

/* ---- plan.c ---- */

/* Tries the instructions in turn, until one fits or a new one would not either. */
enum pp_outcome pp_plan_chain(struct pp_scheduler *s, struct pp_chain *chain, struct pp_plan *plan);

/* A unit that is not among `used` and can copy this many lanes of a texel, or -1. */
static inline int pp_copy_unit(unsigned used, unsigned components)
{
   unsigned able = v4_is_single(components) ? PP_MULS | PP_ADDS : PP_UNIT(VMUL) | PP_UNIT(VADD);
   return able & ~used ? (int)gir_first_bit(able & ~used) : -1;
}

/* ---- spell.c ---- */

struct pp_varying pp_varying_from(unsigned slot, unsigned first_lane, unsigned count);
void pp_spell_chain(const struct pp_chain *chain, const struct pp_plan *plan,
                    struct pp_instr *instr);

/* ---- commit.c ---- */

void pp_commit(struct pp_scheduler *s, const struct pp_chain *chain, const struct pp_plan *plan);

void pp_add_bundles(struct pp_scheduler *s, uint32_t last);

/* Both make the bundle if there is none; the second counts it as in use. */
static inline struct pp_bundle *pp_bundle_at(struct pp_scheduler *s, uint32_t index)
{
   if (index >= s->bundles.count)
      pp_add_bundles(s, index);
   return &s->bundles.items[index];
}

static inline struct pp_bundle *pp_use_bundle(struct pp_scheduler *s, uint32_t index)
{
   s->end = GIR_MAX(s->end, index + 1);
   return pp_bundle_at(s, index);
}

/* Says that these components are read from their register, and not only from the sampler. */
void pp_need_in_register(struct pp_scheduler *s, const struct v4_value *value, unsigned components);

/* ---- spill.c ---- */

struct pp_access pp_stack_access(uint32_t stack_slot);

/* Takes away a value's lanes, after saving it if the stack does not have it. */
void pp_evict(struct pp_scheduler *s, struct v4_value *value);

/* A value that could move to another register, and so help to make room; or NULL. */
struct v4_value *pp_find_obstacle(const struct pp_scheduler *s, const struct pp_chain *chain,
                                  const struct pp_request *wanted);

/* Evicts what is needed last, among the values that are in the way and not in the chain. */
bool pp_make_room(struct pp_scheduler *s, const struct pp_chain *chain,
                  const struct pp_request *wanted);

/* ---- emit.c ---- */

void pp_emit(struct pp_scheduler *s, struct pp_binary *binary);
