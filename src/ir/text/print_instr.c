/* Prints instructions, one a line, leaving out whatever the parser infers. */
#include "ir/builder.h"
#include "ir/text/printer.h"

#include <inttypes.h>

enum { INDENT = 3, MAX_INDENTS = 32 };

struct line {
   struct gir_printer *p;
   const struct gir_impl *impl;
   const uint32_t *numbers; /* by def */
   const struct gir_instr *instr;
   unsigned num_operands;
};

static bool is_literal(const struct gir_printer *p, const struct gir_instr *instr)
{
   return p->options & GIR_PRINT_LITERALS && instr->type == GIR_INSTR_CONST;
}

static void next_operand(struct line *line)
{
   GIR_PUT(line->p, "%s", line->num_operands++ ? ", " : " ");
}

static void print_constant(const struct line *line, struct gir_src src, enum gir_alu_type type)
{
   uint64_t lanes[GIR_MAX_COMPONENTS];
   for (unsigned lane = 0; lane < src.num_components; lane++)
      lanes[lane] = gir_const_bits(line->impl, src, lane);
   gir_print_literal(&line->p->text, lanes, src.num_components, type, src.bit_size);
   if (src.bit_size != 1 && src.bit_size != 32)
      GIR_PUT(line->p, ":%u", src.bit_size);
}

static void print_src(const struct line *line, struct gir_src src, enum gir_alu_type type)
{
   struct gir_printer *p = line->p;
   if (src.def == GIR_UNDEF) {
      GIR_PUT(p, "undef:");
      gir_print_shape(p, src.num_components, src.bit_size);
   } else if (is_literal(p, gir_instr(line->impl, src.def))) {
      print_constant(line, src, type);
   } else {
      GIR_PUT(p, "%%%" PRIu32, line->numbers[src.def]);
      if (gir_src_equal(src, gir_whole(line->impl, src.def)))
         return;
      for (unsigned lane = 0; lane < src.num_components; lane++)
         GIR_PUT(p, "%s%c", lane ? "" : ".", GIR_LANE_LETTERS[gir_src_component(src, lane)]);
   }
}

static void print_srcs(struct line *line)
{
   for (unsigned i = 0; i < line->instr->num_srcs; i++) {
      next_operand(line);
      print_src(line, gir_srcs(line->impl, line->instr)[i], GIR_ANY);
   }
}

/* A literal that repeats one number is written once, if another operand shows the width. */
static void print_alu(struct line *line)
{
   const struct gir_instr *instr = line->instr;
   const struct gir_src *srcs = gir_srcs(line->impl, instr);
   bool width_shows = false;
   for (unsigned i = 0; i < instr->num_srcs; i++)
      width_shows |= !gir_is_const(line->impl, srcs[i]);

   for (unsigned i = 0; i < instr->num_srcs; i++) {
      bool once = width_shows && is_literal(line->p, gir_instr(line->impl, srcs[i].def)) &&
                  gir_is_splat(srcs[i]);
      next_operand(line);
      print_src(line, once ? gir_channel(srcs[i], 0) : srcs[i], gir_alu_literal_type(instr->op, i));
   }
}

static void print_deref(struct line *line)
{
   struct gir_printer *p = line->p;
   const uint32_t *words = gir_words(line->impl, line->instr);
   print_srcs(line);
   if (line->instr->op == GIR_DEREF_VAR) {
      GIR_PUT(p, " @%s", p->variable_labels[words[GIR_DEREF_WORD_INDEX]]);
   } else if (line->instr->op == GIR_DEREF_STRUCT) {
      GIR_PUT(p, ", %" PRIu32, words[GIR_DEREF_WORD_INDEX]);
   } else if (line->instr->op == GIR_DEREF_CAST) {
      GIR_PUT(p, ", %s ", gir_mode_words.names[words[GIR_DEREF_WORD_MODE]]);
      gir_print_type(p, words[GIR_DEREF_WORD_TYPE]);
   }
}

static void print_index(struct gir_printer *p, enum gir_index index, uint32_t value)
{
   bool is_mask;
   const struct gir_words *values = gir_index_values(index, &is_mask);
   GIR_PUT(p, " %s=", gir_index_names[index]);
   if (index == GIR_INDEX_write_mask && value) {
      gir_for_each_bit (lane, value)
         GIR_PUT(p, "%c", GIR_LANE_LETTERS[lane]);
   } else if (is_mask) {
      gir_print_mask(p, values, value, "", "|");
   } else if (values) {
      GIR_PUT(p, "%s", values->names[value]);
   } else {
      GIR_PUT(p, "%" PRIu32, value);
   }
}

static void print_intrinsic(struct line *line)
{
   enum gir_intrinsic op = line->instr->op;
   const uint32_t *words = gir_words(line->impl, line->instr);
   struct gir_indices defaults = gir_default_indices(op, gir_srcs(line->impl, line->instr));
   if (gir_base_leads(op)) {
      defaults.base = gir_index(line->impl, line->instr, GIR_INDEX_base);
      next_operand(line);
      GIR_PUT(line->p, "%" PRIu32, defaults.base);
   }
   print_srcs(line);

   uint32_t unsaid[GIR_INDEX_COUNT];
   gir_pack_indices(op, &defaults, unsaid);
   unsigned i = 0;
   gir_for_each_bit (index, gir_intrinsic_infos[op].indices) {
      if (words[i] != unsaid[i])
         print_index(line->p, index, words[i]);
      i++;
   }
}

static void print_tex(struct line *line)
{
   struct gir_printer *p = line->p;
   struct gir_tex tex = gir_tex_unpack(line->impl, line->instr);
   GIR_PUT(p, ".%s", gir_dim_words.names[tex.dim]);
   gir_print_mask(p, &gir_tex_flag_words, tex.flags, ".", ".");

   gir_for_each_bit (kind, gir_words(line->impl, line->instr)[GIR_TEX_WORD_SRC_MASK]) {
      GIR_PUT(p, " ");
      if (kind != GIR_TEX_SRC_coord)
         GIR_PUT(p, "%s=", gir_tex_src_words.names[kind]);
      print_src(line, tex.srcs[kind], gir_tex_literal_type(tex.op, kind));
   }
   if (tex.texture || !gir_tex_has(&tex, GIR_TEX_SRC_texture_deref))
      GIR_PUT(p, " texture=%" PRIu32, tex.texture);
   if (tex.sampler != tex.texture)
      GIR_PUT(p, " sampler=%" PRIu32, tex.sampler);
   if (tex.range)
      GIR_PUT(p, " range=%" PRIu32, tex.range);
   if (tex.component)
      GIR_PUT(p, " component=%u", tex.component);
}

static void print_opcode(const struct line *line)
{
   struct gir_printer *p = line->p;
   const struct gir_impl *impl = line->impl;
   const struct gir_instr *instr = line->instr;
   const struct gir_src *srcs = gir_srcs(impl, instr);
   GIR_PUT(p, "%s", gir_opcode_name(instr->type, instr->op));

   bool is_phi = instr->type == GIR_INSTR_PHI;
   unsigned unsaid = is_phi ? GIR_DIVERGENT : gir_divergence(impl, instr, srcs);
   gir_print_mask(p, &gir_instr_flag_words, instr->flags & ~unsaid, ".", ".");
   if (unsaid & ~instr->flags)
      GIR_PUT(p, ".convergent");

   struct gir_instr inferred = *instr;
   gir_infer_shape(p->shader, impl->function, impl, &inferred, srcs, gir_words(impl, instr));
   if (inferred.num_components != instr->num_components || inferred.bit_size != instr->bit_size) {
      GIR_PUT(p, ".");
      gir_print_shape(p, instr->num_components, instr->bit_size);
   }
}

static void print_operands(struct line *line, gir_def def)
{
   switch (line->instr->type) {
   case GIR_INSTR_CONST:
      next_operand(line);
      print_constant(line, gir_whole(line->impl, def), GIR_ANY);
      break;
   case GIR_INSTR_ALU: print_alu(line); break;
   case GIR_INSTR_DEREF: print_deref(line); break;
   case GIR_INSTR_INTRINSIC: print_intrinsic(line); break;
   case GIR_INSTR_TEX: print_tex(line); break;
   case GIR_INSTR_CALL:
      next_operand(line);
      GIR_PUT(line->p, "@%s", line->p->function_labels[*gir_words(line->impl, line->instr)]);
      print_srcs(line);
      break;
   default: print_srcs(line); break;
   }
}

void gir_print_impl(struct gir_printer *p, const struct gir_impl *impl)
{
   uint32_t *numbers = GIR_NEW(p->shader->arena, uint32_t, impl->instrs.count), count = 0;
   gir_for_each_def (def, impl) {
      if (gir_instr(impl, def)->num_components && !is_literal(p, gir_instr(impl, def)))
         numbers[def] = ++count;
   }

   int depth = 1;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (is_literal(p, instr))
         continue;

      bool is_marker = instr->type == GIR_INSTR_CF;
      depth -= is_marker && instr->op != GIR_CF_IF && instr->op != GIR_CF_LOOP;
      GIR_PUT(p, "%*s", INDENT * GIR_MIN(depth, MAX_INDENTS), "");
      depth += is_marker && instr->op != GIR_CF_ENDIF && instr->op != GIR_CF_ENDLOOP;

      struct line line = { p, impl, numbers, instr };
      if (numbers[def])
         GIR_PUT(p, "%%%" PRIu32 " = ", numbers[def]);
      print_opcode(&line);
      print_operands(&line, def);
      if (p->options & GIR_PRINT_LOCATIONS && instr->loc) {
         GIR_PUT(p, " at");
         gir_print_place(p, instr->loc);
      }
      GIR_PUT(p, "\n");
   }
}
