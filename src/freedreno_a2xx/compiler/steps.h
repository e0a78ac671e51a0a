/* The steps of a2xx_compile(), in order. */
#pragma once

#include "freedreno_a2xx/compiler/compile.h"
#include "freedreno_a2xx/isa/isa.h"
#include "vec4/program.h"

/* Slots that the compiler names in the IR for its own ends, above any that a shader can use here.
 */
enum {
   A2XX_GENERATED_INPUT = GIR_MAX_SLOTS - 1, /* the generated parameter, or the vertex counter */
   A2XX_WINDOW_OUTPUT = GIR_MAX_SLOTS - 1,
   A2XX_INDEX_OUTPUT = GIR_MAX_SLOTS - 2,
};

enum { A2XX_MAX_OUTPUTS = A2XX_PARAMETER_COUNT + 2 };

/* Exports go buffer by buffer. */
enum a2xx_rank { A2XX_RANK_KEPT, A2XX_RANK_FIRST /* position or colour */, A2XX_RANK_PARAMETERS };

/* Rewrites float code into the operations that the GPU has. After it `fddy` follows the rows. */
bool a2xx_lower(struct gir_shader *shader, const struct a2xx_options *options);

/* After that: stores the two outputs above. */
bool a2xx_add_binning_outputs(struct gir_shader *shader);

/* Sets the target's outputs; and afterwards says in the binary what became of them. */
bool a2xx_list_outputs(struct gir_shader *shader, const struct a2xx_options *options,
                       struct v4_target *target);
void a2xx_describe_outputs(const struct v4_program *program, struct a2xx_binary *binary);

/* The values that are in registers when the program starts, by register; or NULL. */
struct a2xx_inputs {
   struct v4_value *values[A2XX_PARAMETER_COUNT + 1];
   unsigned count;
   bool generated;
   GIR_ARRAY(struct v4_op *) fetches; /* of attributes; they are in no block */
};

static inline bool a2xx_is_fetch(const struct v4_op *op)
{
   return op->kind == V4_TEX || (op->kind == V4_ALU && gir_op_has(op->op, GIR_DERIVATIVE));
}

bool a2xx_has_opcode(const struct v4_op *op);

/* Makes multiply-adds. */
void a2xx_fuse(struct v4_program *program);

/* Two of its steps, for operations that are not exact, where a, b and c are literals. In a product
 * or a multiply-add, (x + a) * b + c becomes x * b + (a * b + c). In a product or a dot product,
 * (x * a) * y * b becomes x * y * (a * b). */
void a2xx_distribute(struct v4_program *program, struct v4_op *op, uint32_t block);
void a2xx_merge_factors(struct v4_program *program, struct v4_op *op, uint32_t block);

/* For a product, a multiply-add or a select that is not exact. It may give a new operation, which
 * must go before it. */
struct v4_op *a2xx_move_factor(struct v4_program *program, struct v4_op *op, uint32_t block);

/* Gives every operation operands of the kinds that it can read. */
bool a2xx_prepare(struct v4_program *program, struct a2xx_inputs *inputs);

/* By block: whether lanes may disagree at the `if` or in the loop that follows it. The blocks must
 * be linked, and still in their written order. */
const bool *a2xx_find_divergence(const struct v4_program *program,
                                 const struct a2xx_inputs *inputs);

/* Packs the program into instructions, allocates registers, and fills in the binary. The words are
 * missing if the program is beyond a limit. */
void a2xx_schedule(struct v4_program *program, const struct a2xx_inputs *inputs, bool binning,
                   struct a2xx_binary *binary);
