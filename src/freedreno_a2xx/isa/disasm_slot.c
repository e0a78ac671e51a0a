/* The text of ALU and fetch instructions. It may leave fields out: disasm.c adds those in braces.
 */
#include "freedreno_a2xx/isa/disasm_slot.h"

#include "freedreno_a2xx/isa/syntax.h"
#include "util/bits.h"

static void print_predicate(struct gir_text *out, enum a2xx_predicate predicate)
{
   if (predicate != A2XX_ALWAYS)
      gir_text_printf(out, "if %s ", a2xx_predicate_names[predicate]);
}

/* A code without a name is `prefix` and its number. */
static void print_name(struct gir_text *out, const char *name, const char *prefix, unsigned code)
{
   if (name)
      gir_text_printf(out, "%s", name);
   else
      gir_text_printf(out, "%s%u", prefix, code);
}

static void print_reg(struct gir_text *out, unsigned reg, bool relative)
{
   gir_text_printf(out, relative ? "r[aL + %u]" : "r%u", reg);
}

static void print_lanes(struct gir_text *out, unsigned swizzle, unsigned count)
{
   gir_text_printf(out, ".");
   for (unsigned i = 0; i < count; i++)
      gir_text_append(out, &a2xx_select_names[a2xx_swizzle_lane(swizzle, i)], 1);
}

static void print_short_swizzle(struct gir_text *out, unsigned swizzle, unsigned count)
{
   while (count > 1 &&
          a2xx_swizzle_lane(swizzle, count - 1) == a2xx_swizzle_lane(swizzle, count - 2))
      count--;
   print_lanes(out, swizzle, count);
}

static void print_scalar_swizzle(struct gir_text *out, unsigned swizzle)
{
   unsigned a = a2xx_swizzle_lane(swizzle, 3), b = a2xx_swizzle_lane(swizzle, 0);
   if (swizzle == a2xx_scalar_swizzle(a, b))
      print_short_swizzle(out, a | b << 2, 2);
   else
      print_lanes(out, swizzle, 4);
}

static void print_constant(struct gir_text *out, unsigned index, enum a2xx_addressing addressing)
{
   switch (addressing) {
   case A2XX_BY_LOOP_INDEX: gir_text_printf(out, "c[aL + %u]", index); break;
   case A2XX_BY_ADDRESS_REGISTER: gir_text_printf(out, "c[a0 + %u]", index); break;
   case A2XX_ABSOLUTE: gir_text_printf(out, "store%u", index); break;
   default: gir_text_printf(out, "c%u", index); break;
   }
}

static void print_src(struct gir_text *out, struct a2xx_src src, enum a2xx_addressing addressing,
                      bool scalar)
{
   gir_text_printf(out, " %s%s", src.neg ? "-" : "", src.abs ? "abs(" : "");
   if (src.is_reg)
      print_reg(out, src.index, src.relative);
   else
      print_constant(out, src.index, addressing);

   if (scalar)
      print_scalar_swizzle(out, src.swizzle);
   else if (src.swizzle != A2XX_SWIZZLE_XYZW)
      print_short_swizzle(out, src.swizzle, 4);
   if (src.abs)
      gir_text_printf(out, ")");
}

static void print_dest(struct gir_text *out, const struct a2xx_half *half, bool export)
{
   if (!half->mask)
      gir_text_printf(out, "_");
   else if (export)
      print_name(out, a2xx_export_names[half->dest], "out", half->dest);
   else
      print_reg(out, half->dest, half->relative);

   if (half->mask && half->mask != 0xf) {
      gir_text_printf(out, ".");
      gir_for_each_bit (lane, half->mask)
         gir_text_append(out, &a2xx_select_names[lane], 1);
   }
}

static void print_half(struct gir_text *out, const struct a2xx_alu *alu, bool scalar)
{
   const struct a2xx_half *half = scalar ? &alu->scalar : &alu->vector;
   const struct a2xx_op_info *info =
      scalar ? &a2xx_scalar_ops[half->op] : &a2xx_vector_ops[half->op];
   gir_text_printf(out, scalar ? "scalar " : "vector ");
   print_dest(out, half, alu->export);
   gir_text_printf(out, " = ");
   print_name(out, info->name, "op", half->op);
   if (half->clamp)
      gir_text_printf(out, ".sat");

   if (scalar && a2xx_is_const_form(half->op)) {
      struct a2xx_const_form form = a2xx_get_const_form(alu);
      print_src(out, form.constant, a2xx_addressing_of(alu, 2), true);
      gir_text_printf(out, ",");
      print_src(out, form.reg, A2XX_IN_WINDOW, true);
      return;
   }
   unsigned first = scalar ? 2 : 0, end = GIR_MIN(first + info->sources, 3);
   for (unsigned i = first; i < end; i++) {
      if (i > first)
         gir_text_printf(out, ",");
      print_src(out, alu->src[i], a2xx_addressing_of(alu, i), scalar);
   }
}

void a2xx_print_alu(struct gir_text *out, const struct a2xx_alu *alu)
{
   bool scalar = alu->scalar.mask || alu->scalar.op;
   bool vector = alu->vector.mask || alu->vector.op || !scalar;
   print_predicate(out, alu->predicate);
   if (vector)
      print_half(out, alu, false);
   if (vector && scalar)
      gir_text_printf(out, "\n | ");
   if (scalar)
      print_half(out, alu, true);
}

static void print_fetch_dest(struct gir_text *out, const struct a2xx_fetch *fetch)
{
   char letters[5] = "";
   for (unsigned lane = 0; lane < gir_bit_width(a2xx_fetch_mask(fetch)); lane++)
      letters[lane] = a2xx_select_names[fetch->select[lane]];

   if (*letters)
      print_reg(out, fetch->dest, fetch->dest_relative);
   if (strcmp(letters, "xyzw") != 0)
      gir_text_printf(out, *letters ? ".%s" : "_%s", letters);
}

void a2xx_print_fetch(struct gir_text *out, const struct a2xx_fetch *fetch)
{
   bool vertex = fetch->op == A2XX_FETCH_VERTEX;
   print_predicate(out, fetch->predicated ? a2xx_predicate_for(fetch->condition) : A2XX_ALWAYS);
   print_name(out, a2xx_fetch_ops[fetch->op].name, "fetch", fetch->op);
   gir_text_printf(out, " ");

   if (a2xx_fetch_has_result(fetch->op)) {
      print_fetch_dest(out, fetch);
      gir_text_printf(out, " = ");
      if (vertex) {
         print_name(out, a2xx_formats[fetch->vertex.format].name, "format", fetch->vertex.format);
         gir_text_printf(out, " buffer[%u, %u], ", fetch->slot, fetch->vertex.buffer);
      } else {
         gir_text_printf(out, "texture[%u], ", fetch->slot);
      }
   }
   print_reg(out, fetch->src, fetch->src_relative);
   print_short_swizzle(out, fetch->swizzle, vertex ? 1 : 3);
}
