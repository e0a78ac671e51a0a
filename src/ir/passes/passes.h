/* The passes. Each works on the entry point, takes time linear in the code that it reads and
 * writes, returns at once if it has nothing to do, and returns false after reporting an error. */
#pragma once

#include "ir/shader.h"

/* From what any reader makes to one function in SSA form with no derefs, by the four passes below.
 * It may leave dead code, which the next rewrite drops. */
bool gir_optimize(struct gir_shader *shader);

/* ---- The steps of gir_optimize(), in order ---- */

/* Inlines every call, turns returns into breaks, and drops the other functions. */
bool gir_inline_functions(struct gir_shader *shader);

/* gir_lower_variables(), but for the variables that would need selects or a `texture_offset`. Those
 * wait, since unrolling may yet make their indices constant. */
bool gir_vars_to_ssa(struct gir_shader *shader);

/* Unrolls loops whose trip count is known and small. */
bool gir_unroll_loops(struct gir_shader *shader);

/* Whether each store to an output must stay where it is: see GIR_PINS_OUTPUTS. A control shader's
 * invocations share theirs. */
static inline bool gir_outputs_are_pinned(const struct gir_shader *shader)
{
   return shader->stage == GIR_STAGE_TESS_CTRL ||
          shader->entry->impl->contains & GIR_CONTAINS_PINNED_OUTPUTS;
}

/* Turns a kernel's pointers into accesses to buffers, shared memory and variables. Each must lead
 * to one of them that is known here. It calls gir_vars_to_ssa(), and gir_lower_variables() calls
 * it. */
bool gir_lower_addresses(struct gir_shader *shader);

/* Replaces each access to an output through a deref by an intrinsic in the same place. */
bool gir_lower_outputs_in_place(struct gir_shader *shader);

/* Removes every deref. Uniforms and inputs are loaded by slot, and textures are named by unit. Each
 * output slot is stored once, outside all control flow, unless outputs are pinned. A variable index
 * becomes `load_uniform_indirect` or `texture_offset`, and anywhere else a chain of selects. */
bool gir_lower_variables(struct gir_shader *shader);

/* For a target that can index its registers, between gir_vars_to_ssa() and gir_lower_variables():
 * makes a register array of each temporary array that has a variable index. */
bool gir_arrays_to_regs(struct gir_shader *shader);

/* ---- Optimisation ---- */

/* Only what every rewrite does: folding, algebra, CSE, dead code and dead lanes. */
bool gir_opt_simplify(struct gir_shader *shader);

/* In operations. */
struct gir_flatten_limits {
   unsigned most;
   unsigned most_if_uniform; /* for an `if` that all invocations take alike: it can skip the work */
   bool skips_only_together; /* but not inside a loop, nor an `if` that they may take differently */
};

/* Replaces ifs and early exits by selects, where they guard no more than the limits. */
bool gir_opt_flatten_within(struct gir_shader *shader, struct gir_flatten_limits limits);

static inline bool gir_opt_flatten(struct gir_shader *shader, unsigned most)
{
   return gir_opt_flatten_within(shader, (struct gir_flatten_limits){ most, most });
}

/* Turns (A * B) * v into A * (B * v). That regroups products, so it is not for fp16. */
bool gir_opt_matrix_chains(struct gir_shader *shader);

/* Moves arithmetic on uniforms alone into the preamble, whose results take at most `max_slots`. The
 * host knows only the first `num_uniforms` slots. Results have 32 bits, so a condition moves only
 * once booleans are lowered. */
bool gir_opt_preamble(struct gir_shader *shader, uint32_t max_slots, uint32_t num_uniforms);

/* ---- Lowering, after gir_lower_variables() ---- */

/* Fails on what no GPU with only floats has: see GIR_CONTAINS_MODERN. */
bool gir_refuse_modern(const struct gir_shader *shader);

/* For GPUs with only floats, after gir_refuse_modern(), which it calls: every integer becomes a
 * whole float, offsets included, and an integer uniform is converted by the host. Types are
 * inferred, so untyped code is fine. What floats cannot express, such as most bitwise arithmetic,
 * is refused. */
bool gir_lower_ints_to_floats(struct gir_shader *shader);

/* After that: every boolean becomes 1.0 or 0.0, and `bcsel` becomes `fcsel`. Only `if` and
 * `discard_if` still read 1 bit, always straight from `flt`, `fge`, `feq` or `fneu`. */
bool gir_lower_bools_to_floats(struct gir_shader *shader);

static inline bool gir_touches_booleans(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return instr->bit_size == 1 || (instr->num_srcs && gir_srcs(impl, instr)[0].bit_size == 1);
}

/* Whether the only booleans are comparisons that branches read. */
bool gir_bools_are_lowered(const struct gir_impl *impl);

/* The same for one instruction, with the contract of a gir_rewrite_hook, so that a target can do it
 * in a rewrite of its own. That rewriter's `boolean_bit_size` must be 32. */
struct gir_rewriter;
bool gir_lower_bools_instr(struct gir_rewriter *rw, gir_def def);

struct gir_lower_tex_options {
   bool projector;      /* divide in the shader */
   bool shadow;         /* compare in the shader, by GL's default: comparator <= the texel's x */
   bool gradients;      /* turn `txd` into a lookup with a bias */
   bool texture_offset; /* look up each texture of the range, and select */
};

bool gir_lower_tex(struct gir_shader *shader, const struct gir_lower_tex_options *options);

/* The same for one instruction of any type, with the contract of a gir_rewrite_hook. */
bool gir_lower_tex_instr(struct gir_rewriter *rw, gir_def def,
                         const struct gir_lower_tex_options *options);

/* Out of SSA: every phi becomes a register, with a store on each edge and one load. */
bool gir_phis_to_regs(struct gir_shader *shader);
