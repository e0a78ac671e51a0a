/* The TGSI pipeline. */
#include "ir/passes/passes.h"
#include "nir_to_tgsi/code.h"

#include <stdlib.h>

/* No more than the branch itself; what else pays depends on the consumer. */
enum { MAX_FLATTENED_COST = 4 };

/* Consumers with only floats are old, and may have neither loops nor arrays of temporaries. Any
 * other knows better than we do what to unroll. */
static bool optimize(struct gir_shader *shader, const struct ntt_options *options)
{
   if (options->only_floats)
      return gir_optimize(shader) && gir_opt_flatten(shader, MAX_FLATTENED_COST) &&
             gir_lower_ints_to_floats(shader) && gir_lower_bools_to_floats(shader);
   return gir_inline_functions(shader) && gir_lower_addresses(shader) && gir_vars_to_ssa(shader) &&
          gir_arrays_to_regs(shader) && gir_lower_variables(shader) &&
          gir_opt_flatten(shader, MAX_FLATTENED_COST);
}

static uint64_t rank_of(const struct tgsi_declaration *decl)
{
   static const uint8_t ranks[TGSI_FILE_COUNT] = {
      [TGSI_FILE_IN] = 0,     [TGSI_FILE_SV] = 1,       [TGSI_FILE_OUT] = 2,
      [TGSI_FILE_SAMP] = 3,   [TGSI_FILE_SVIEW] = 4,    [TGSI_FILE_IMAGE] = 5,
      [TGSI_FILE_BUFFER] = 6, [TGSI_FILE_HWATOMIC] = 7, [TGSI_FILE_MEMORY] = 8,
      [TGSI_FILE_CONST] = 9,  [TGSI_FILE_TEMP] = 10,    [TGSI_FILE_ADDR] = 11,
   };
   return (uint64_t)ranks[decl->file] << 48 | (uint64_t)decl->buffer << 32 |
          (uint32_t)decl->first << 16 | decl->last;
}

static int compare_declarations(const void *a, const void *b)
{
   return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static void finish(const struct ntt_code *code)
{
   struct tgsi_program *program = code->program;
   if (program->declarations.count)
      qsort(program->declarations.items, program->declarations.count,
            sizeof(*program->declarations.items), compare_declarations);

   GIR_RESERVE(code->shader->arena, program->instructions, code->ops.count);
   for (uint32_t i = 0; i < code->ops.count; i++) {
      const struct tgsi_instruction *instr = &code->ops.items[i].instr;
      if (instr->opcode != TGSI_OP_NOP)
         program->instructions.items[program->instructions.count++] = *instr;
      program->has_ifs |= instr->opcode == TGSI_OP_ENDIF;
      program->has_loops |= instr->opcode == TGSI_OP_ENDLOOP;
   }
}

struct tgsi_program *ntt_compile(struct gir_shader *shader, const struct ntt_options *options)
{
   struct ntt_code code = { shader, options, GIR_NEW(shader->arena, struct tgsi_program, 1) };
   code.program->file = gir_place_of(shader, 0).file;
   code.program->stage = (enum tgsi_stage)shader->stage;
   if (!optimize(shader, options) || !ntt_lower(shader, options) || !gir_phis_to_regs(shader) ||
       !ntt_widen(shader, options) || !ntt_select(&code))
      return NULL;

   ntt_prune(&code);
   ntt_coalesce(&code);
   if (!ntt_allocate(&code) || !ntt_pack_immediates(&code))
      return NULL;
   finish(&code);
   return code.program;
}
