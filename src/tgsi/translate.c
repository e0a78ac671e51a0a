/* Translates a TGSI program into the IR, in one pass over its instructions. Only the channels of a
 * write mask are computed. */
#include "ir/validate.h"
#include "tgsi/tgsi.h"
#include "tgsi/translator.h"

struct gir_src tgsi_fail(struct tgsi_translator *t, enum gallite_error error, const char *format,
                         ...)
{
   struct gir_shader *shader = t->b.shader;
   va_list args;
   va_start(args, format);
   if (!t->failed)
      gir_vfail(shader->diag, gir_place_of(shader, t->b.loc), error, format, args);
   va_end(args);
   t->failed = true;
   return GIR_NO_SRC;
}

static struct gir_src apply_opcode(struct tgsi_translator *t, const struct tgsi_opcode_info *info,
                                   const struct tgsi_operand *sources, unsigned channels)
{
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   const uint8_t *types = gir_op_infos[info->ir_op].src_types;
   for (unsigned i = 0; i < info->num_srcs; i++)
      srcs[i] = tgsi_read_source(t, &sources[i], channels, types[i]);
   return gir_build_alu(&t->b, info->ir_op, 32, srcs);
}

/* Logic on booleans stays at 1 bit, and so leaves no masks behind. */
static struct gir_src apply_bitwise(struct tgsi_translator *t, const struct tgsi_opcode_info *info,
                                    const struct tgsi_operand *sources, unsigned channels)
{
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   for (unsigned i = 0; i < info->num_srcs; i++) {
      if (sources[i].modifiers || !tgsi_is_writable(sources[i].file))
         return apply_opcode(t, info, sources, channels);
      srcs[i] = tgsi_read_value(t, &sources[i], channels);
      if (srcs[i].bit_size != 1)
         return apply_opcode(t, info, sources, channels);
   }
   return gir_build_alu(&t->b, info->ir_op, 32, srcs);
}

static struct gir_src expand_compound(struct tgsi_translator *t, enum tgsi_opcode opcode,
                                      const struct tgsi_operand *sources, unsigned channels)
{
   struct gir_builder *b = &t->b;
   struct gir_src s[TGSI_MAX_SRCS] = { 0 };
   for (unsigned i = 0; i < tgsi_opcode_infos[opcode].num_srcs; i++) {
      s[i] = opcode == TGSI_OP_UCMP && i == 0
                ? tgsi_read_condition(t, sources, channels)
                : tgsi_read_source(t, &sources[i], channels,
                                   opcode == TGSI_OP_UMAD ? GIR_INT : GIR_FLOAT);
   }

   switch (opcode) {
   case TGSI_OP_UCMP: return GIR_ALU(b, bcsel, s[0], s[1], s[2]);
   case TGSI_OP_CMP:
      return GIR_ALU(b, bcsel, GIR_ALU(b, flt, s[0], gir_imm_float(b, 0)), s[1], s[2]);
   case TGSI_OP_LRP: return GIR_ALU(b, flrp, s[2], s[1], s[0]);
   case TGSI_OP_MAD: return GIR_ALU(b, fadd, GIR_ALU(b, fmul, s[0], s[1]), s[2]);
   case TGSI_OP_SGT: return GIR_ALU(b, b2f, GIR_ALU(b, flt, s[1], s[0]));
   case TGSI_OP_SLE: return GIR_ALU(b, b2f, GIR_ALU(b, fge, s[1], s[0]));
   case TGSI_OP_ARL: return GIR_ALU(b, f2i, GIR_ALU(b, ffloor, s[0]));
   case TGSI_OP_ARR: return GIR_ALU(b, f2i, GIR_ALU(b, fround_even, s[0]));
   default: return GIR_ALU(b, iadd, GIR_ALU(b, imul, s[0], s[1]), s[2]);
   }
}

static struct gir_src pack_halves(struct gir_builder *b, struct gir_src pair)
{
   return GIR_ALU(b, pack_half_2x16_split, gir_channel(pair, 0), gir_channel(pair, 1));
}

static struct gir_src unpack_halves(struct gir_builder *b, struct gir_src word)
{
   struct gir_src low = GIR_ALU(b, unpack_half_2x16_split_x, word);
   struct gir_src high = GIR_ALU(b, unpack_half_2x16_split_y, word);
   return gir_vec(b, (struct gir_src[]){ low, high, low, high }, 4);
}

/* Returns GIR_NO_SRC after an error, and for STORE. */
static inline struct gir_src compute(struct tgsi_translator *t,
                                     const struct tgsi_instruction *instr,
                                     const struct tgsi_operand *dst)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct tgsi_operand *sources = dst + 1;
   struct gir_builder *b = &t->b;
   unsigned channels = dst->channels;

   switch (info->form) {
   case TGSI_FORM_LANEWISE: break;
   case TGSI_FORM_SCALAR: channels = 0x1; break;
   case TGSI_FORM_DOT2: channels = 0x3; break;
   case TGSI_FORM_DOT3: channels = 0x7; break;
   case TGSI_FORM_DOT4: channels = 0xf; break;
   case TGSI_FORM_BITWISE: return apply_bitwise(t, info, sources, channels);
   case TGSI_FORM_SET: return GIR_ALU(b, b2f, apply_opcode(t, info, sources, channels));
   case TGSI_FORM_COPY:
      return tgsi_read_source(t, sources, channels,
                              instr->opcode == TGSI_OP_MOV ? GIR_FLOAT : GIR_INT);
   case TGSI_FORM_PACK: return pack_halves(b, tgsi_read_source(t, sources, 0x3, GIR_FLOAT));
   case TGSI_FORM_UNPACK:
      return gir_pick(unpack_halves(b, tgsi_read_source(t, sources, 0x1, GIR_UINT)), channels);
   case TGSI_FORM_TEXTURE: return tgsi_translate_texture(t, instr);
   case TGSI_FORM_WIDE:
   case TGSI_FORM_WIDEN:
   case TGSI_FORM_NARROW: return tgsi_translate_wide(t, instr);
   case TGSI_FORM_MEMORY: return tgsi_translate_memory(t, instr);
   case TGSI_FORM_INTERPOLATE: return tgsi_translate_interpolation(t, instr);
   case TGSI_FORM_INVOCATION: return tgsi_translate_invocation(t, instr);
   default: return expand_compound(t, instr->opcode, sources, channels);
   }
   return apply_opcode(t, info, sources, channels);
}

static void assign(struct tgsi_translator *t, const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *dst = tgsi_operands(t->program, instr);
   enum tgsi_form form = tgsi_opcode_infos[instr->opcode].form;
   if (form == TGSI_FORM_COPY && !instr->saturate && !dst[1].modifiers) {
      tgsi_copy(t, dst, &dst[1]);
      return;
   }

   struct gir_src value = compute(t, instr, dst);
   if (!value.num_components)
      return;
   if (instr->saturate && (form < TGSI_FORM_WIDE || form > TGSI_FORM_NARROW))
      value = GIR_ALU(&t->b, fsat, tgsi_as_bits(&t->b, value));
   tgsi_write(t, dst, value);
}

static void change_block(struct tgsi_translator *t, const struct tgsi_instruction *instr)
{
   struct gir_builder *b = &t->b;
   const struct tgsi_operand *source = tgsi_sources(t->program, instr);
   struct gir_src condition = GIR_NO_SRC;
   if (instr->opcode == TGSI_OP_UIF) {
      condition = tgsi_read_condition(t, source, 0x1);
   } else if (instr->opcode == TGSI_OP_IF) {
      condition = tgsi_read_source(t, source, 0x1, GIR_FLOAT);
      condition = GIR_ALU(b, fneu, condition, gir_imm_float(b, 0));
   }

   tgsi_leave_block(t);
   switch (instr->opcode) {
   case TGSI_OP_ELSE: gir_push_else(b); break;
   case TGSI_OP_ENDIF: gir_pop_if(b); break;
   case TGSI_OP_BGNLOOP: tgsi_push_loop(t); break;
   case TGSI_OP_ENDLOOP: gir_pop_loop(b); break;
   case TGSI_OP_BRK: gir_jump(b, GIR_JUMP_BREAK); break;
   case TGSI_OP_CONT: gir_jump(b, GIR_JUMP_CONTINUE); break;
   default: gir_push_if(b, condition); break;
   }
   tgsi_enter_block(t);
}

/* A bit for each stage that may have the opcode. */
static unsigned stages_with(enum tgsi_opcode opcode)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[opcode];
   if (info->form == TGSI_FORM_DISCARD || info->form == TGSI_FORM_INTERPOLATE ||
       opcode == TGSI_OP_READ_HELPER || gir_op_has(info->ir_op, GIR_DERIVATIVE))
      return 1 << GIR_STAGE_FRAGMENT;
   if (opcode == TGSI_OP_EMIT || opcode == TGSI_OP_ENDPRIM)
      return 1 << GIR_STAGE_GEOMETRY;
   return opcode == TGSI_OP_BARRIER ? 1 << GIR_STAGE_TESS_CTRL | 1 << GIR_STAGE_COMPUTE
                                    : gir_mask(GIR_STAGE_COUNT);
}

static bool suits_stage(struct tgsi_translator *t, enum tgsi_opcode opcode)
{
   if (stages_with(opcode) >> t->program->stage & 1)
      return true;
   tgsi_fail(t, GALLITE_ERROR_INVALID, "%s cannot stand in a %s shader",
             tgsi_opcode_names.names[opcode], tgsi_stage_names.names[t->program->stage]);
   return false;
}

static void translate_instruction(struct tgsi_translator *t, const struct tgsi_instruction *instr)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   if ((info->form > TGSI_FORM_TEXTURE || gir_op_has(info->ir_op, GIR_DERIVATIVE)) &&
       !suits_stage(t, instr->opcode))
      return;

   if (info->num_dsts)
      assign(t, instr);
   else if (instr->opcode == TGSI_OP_END)
      tgsi_store_final_outputs(t);
   else if (info->form == TGSI_FORM_CONTROL)
      change_block(t, instr);
   else if (info->form != TGSI_FORM_NOTHING)
      tgsi_translate_invocation(t, instr);
}

/* TGSI does not say what feeds an invariant output, so all of such a shader is exact. */
static bool has_invariant_output(const struct tgsi_program *program)
{
   for (uint32_t i = 0; i < program->declarations.count; i++) {
      const struct tgsi_declaration *decl = &program->declarations.items[i];
      if (decl->invariant && decl->file == TGSI_FILE_OUT)
         return true;
   }
   return false;
}

/* One for each instruction. Gives the first. */
static uint32_t add_places(struct gir_shader *shader, const struct tgsi_program *program)
{
   uint32_t first = shader->places.count, count = program->instructions.count;
   GIR_RESERVE(shader->arena, shader->places, count);
   shader->places.count += count;
   for (uint32_t i = 0; i < count; i++)
      shader->places.items[first + i] =
         tgsi_place(program, program->instructions.items[i].position);
   return first;
}

static bool translate(struct gir_shader *shader, const struct tgsi_program *program, bool optimize)
{
   enum { SPARE_INSTRS = 16 };
   uint32_t count = program->instructions.count;
   struct tgsi_translator t = { gir_builder_create(shader, 2 * count + SPARE_INSTRS, optimize),
                                program };
   uint32_t first_loc = add_places(shader, program);
   tgsi_create_registers(&t);
   if (!tgsi_declare_interface(&t))
      return false;

   bool all_exact = has_invariant_output(program);
   for (; t.place < count; t.place++) {
      const struct tgsi_instruction *instr = &program->instructions.items[t.place];
      t.b.loc = first_loc + t.place;
      t.b.alu_flags = all_exact || instr->precise ? GIR_EXACT : 0;
      translate_instruction(&t, instr);
   }
   if (t.failed)
      return false;

   shader->entry = gir_add_function(shader, "main");
   gir_function_set_impl(shader->entry, t.b.impl);
   return gir_check_pass(shader);
}

struct gir_shader *tgsi_read(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                             const void *bytes, size_t size, bool optimize)
{
   const struct tgsi_program *program = tgsi_are_tokens(bytes, size)
                                           ? tgsi_decode(arena, diag, file, bytes, size)
                                           : tgsi_parse(arena, diag, file, bytes, size);
   if (!program)
      return NULL;

   struct gir_shader *shader = gir_shader_create(arena, diag, (enum gir_stage)program->stage, file);
   return translate(shader, program, optimize) ? shader : NULL;
}
