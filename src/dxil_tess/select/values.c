/* Types, operands and destinations. A register is an array of scalars on the stack. */
#include "dxil_tess/select/selector.h"
#include "dxil_tess/tess/outputs.h"

/* ---- Types ---- */

bc_value dxil_number_like(const struct dxil_selector *s, double value, bc_value like)
{
   bc_type type = bc_type_of(s->m, like);
   return bc_constant(s->m, type,
                      bc_is_float(type) ? gir_lane_from_float(value, bc_bit_size(type))
                                        : (uint64_t)(int64_t)value);
}

bc_value dxil_as(const struct dxil_selector *s, bool is_float, bc_value value)
{
   bc_type from = bc_type_of(s->m, value), to = dxil_scalar(is_float, bc_bit_size(from));
   if (from == to)
      return value;
   return bc_is_constant(s->m, value) ? bc_constant(s->m, to, bc_constant_bits(s->m, value))
                                      : bc_cast(s->m, BC_BITCAST, to, value);
}

static void want(const struct dxil_selector *s, struct gir_src src, unsigned as_float,
                 unsigned as_int)
{
   s->defs[src.def].as_float |= gir_components_read(src, as_float);
   s->defs[src.def].as_int |= gir_components_read(src, as_int);
}

static void want_as(const struct dxil_selector *s, struct gir_src src, unsigned lanes,
                    enum gir_alu_type type)
{
   want(s, src, type == GIR_FLOAT ? lanes : 0, type == GIR_FLOAT ? 0 : lanes);
}

static void pass_wants_of_alu(const struct dxil_selector *s, gir_def def)
{
   const struct gir_instr *instr = gir_instr(s->impl, def);
   const struct dxil_def *own = &s->defs[def];
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      struct gir_src src = gir_srcs(s->impl, instr)[i];
      if (gir_is_alu(instr, GIR_OP_vec))
         want(s, src, own->as_float >> i & 1, own->as_int >> i & 1);
      else if (instr->type == GIR_INSTR_PHI || gir_op_infos[instr->op].src_types[i] == GIR_ANY)
         want(s, src, own->as_float, own->as_int);
      else if (!gir_op_has(instr->op, GIR_SPLITS))
         want_as(s, src,
                 gir_is_lanewise(instr) ? s->legacy.live[def] : gir_mask(src.num_components),
                 gir_op_infos[instr->op].src_types[i]);
   }
}

static void pass_wants_of_intrinsic(const struct dxil_selector *s, gir_def def)
{
   const struct gir_instr *instr = gir_instr(s->impl, def);
   const struct gir_src *srcs = gir_srcs(s->impl, instr);
   if (dxil_stores_output(instr)) {
      struct dxil_access access = dxil_access_of(s->impl, instr);
      const struct gir_variable *output = gir_variable_at(s->shader, GIR_MODE_OUTPUT, access.base);
      if (output)
         want_as(s, access.value, access.write_mask, dxil_shape_of(s->shader, output->type).scalar);
   } else if (instr->op == GIR_INTRINSIC_load_reg || instr->op == GIR_INTRINSIC_load_reg_indirect) {
      want(s, srcs[0], s->defs[def].as_float != 0, s->defs[def].as_int != 0);
   } else if (instr->op == GIR_INTRINSIC_store_reg ||
              instr->op == GIR_INTRINSIC_store_reg_indirect) {
      const struct dxil_def *reg = &s->defs[srcs[0].def];
      unsigned lanes = gir_index(s->impl, instr, GIR_INDEX_write_mask);
      want(s, srcs[1], reg->as_float * lanes, reg->as_int * lanes);
   }
}

static void pass_wants_of_tex(const struct dxil_selector *s, const struct gir_instr *instr)
{
   struct gir_tex tex = gir_tex_unpack(s->impl, instr);
   for (enum gir_tex_src kind = 0; kind < GIR_TEX_SRC_COUNT; kind++)
      want_as(s, tex.srcs[kind], gir_mask(tex.srcs[kind].num_components),
              gir_tex_src_type(tex.op, kind));
}

/* A wish travels against the flow of values, so a second sweep takes it round each loop. */
void dxil_find_wanted_types(const struct dxil_selector *s)
{
   for (unsigned sweeps = s->impl->contains & GIR_CONTAINS_LOOP ? 2 : 1; sweeps > 0; sweeps--) {
      gir_for_each_def_reverse (def, s->impl) {
         const struct gir_instr *instr = gir_instr(s->impl, def);
         if (!s->legacy.live[def])
            continue;
         if (instr->type == GIR_INSTR_ALU || instr->type == GIR_INSTR_PHI)
            pass_wants_of_alu(s, def);
         else if (instr->type == GIR_INSTR_INTRINSIC)
            pass_wants_of_intrinsic(s, def);
         else if (instr->type == GIR_INSTR_TEX)
            pass_wants_of_tex(s, instr);
      }
   }
}

/* An integer must not travel as a float, which a GPU may flush. With 64 bits, integers are an
 * optional feature that a shader should not need by accident. */
static bool prefers_float(const struct dxil_def *def, unsigned lanes, unsigned bit_size)
{
   return bit_size > 1 && !(def->as_int & lanes) && (def->as_float & lanes || bit_size == 64);
}

bool dxil_prefers_float(const struct dxil_selector *s, gir_def def, unsigned lanes)
{
   return prefers_float(&s->defs[def], lanes, gir_instr(s->impl, def)->bit_size);
}

/* ---- Operands ---- */

/* LLVM has no register operands. So a register is read where its load stands, even if the chase
 * says that it could wait, and all its readers share that value. */
bc_value dxil_read(const struct dxil_selector *s, struct gir_src src, unsigned lane)
{
   src = gir_chase_lane(s->impl, gir_legacy_chase_src(&s->legacy, src).ssa, lane);
   bool is_const = gir_is_const(s->impl, src);
   if (is_const || gir_is_undef(s->impl, src))
      return bc_constant(s->m, dxil_scalar(false, src.bit_size),
                         is_const ? gir_const_bits(s->impl, src, 0) : 0);
   return s->defs[src.def].lanes[gir_src_component(src, 0)];
}

bc_value dxil_read_float(const struct dxil_selector *s, struct gir_src src, unsigned lane)
{
   return dxil_as(s, true, dxil_read(s, src, lane));
}

bc_value dxil_read_int(const struct dxil_selector *s, struct gir_src src, unsigned lane)
{
   return dxil_as(s, false, dxil_read(s, src, lane));
}

bc_value dxil_read_index(struct dxil_selector *s, uint32_t base, struct gir_src offset)
{
   if (!offset.num_components)
      return dxil_int(s, base);
   return DXIL_ALU(s, iadd, DXIL_ALU(s, u2u, dxil_read(s, offset, 0)), dxil_int(s, base));
}

/* ---- Registers ---- */

struct element {
   bc_value array, first_lane;
   bool is_float;
};

/* An index is clamped, since the stack has no bounds of its own. */
static struct element find_element(struct dxil_selector *s, struct gir_legacy_reg reg)
{
   struct gir_indices shape = gir_unpack_indices(s->impl, gir_instr(s->impl, reg.decl));
   bc_value last = dxil_int(s, GIR_MAX(shape.num_array_elems, 1) - 1);
   bc_value index = DXIL_ALU(s, umin, dxil_read_index(s, reg.base, reg.indirect), last);
   return (struct element){ s->defs[reg.decl].lanes[0],
                            DXIL_ALU(s, imul, index, dxil_int(s, shape.num_components)),
                            prefers_float(&s->defs[reg.decl], 0x1, shape.bit_size) };
}

static bc_value address_of(struct dxil_selector *s, struct element element, unsigned lane)
{
   return bc_element(s->m, element.array, DXIL_ALU(s, iadd, element.first_lane, dxil_int(s, lane)));
}

/* A boolean is kept as a word. */
static void store_lane(struct dxil_selector *s, struct element element, unsigned lane,
                       bc_value value)
{
   value = bc_type_of(s->m, value) == BC_I1 ? DXIL_ALU(s, b2i, value)
                                            : dxil_as(s, element.is_float, value);
   bc_store(s->m, address_of(s, element, lane), value);
}

void dxil_write(struct dxil_selector *s, struct gir_legacy_dest dest)
{
   if (dest.is_ssa) {
      s->defs[dest.ssa].lanes =
         gir_memdup(s->m->arena, s->result, gir_bit_width(dest.write_mask), sizeof(*s->result));
      return;
   }

   struct element element = find_element(s, dest.reg);
   gir_for_each_bit (lane, dest.write_mask)
      store_lane(s, element, lane,
                 s->result[gir_src_component((struct gir_src){ .swizzle = dest.swizzle }, lane)]);
}

static void declare_register(struct dxil_selector *s)
{
   struct gir_indices shape = gir_unpack_indices(s->impl, s->instr);
   bc_type type = dxil_scalar(prefers_float(&s->defs[s->def], 0x1, shape.bit_size),
                              GIR_MAX(shape.bit_size, 32));
   s->result[0] = bc_alloca(s->m, type, GIR_MAX(shape.num_array_elems, 1) * shape.num_components);
}

static void load_register(struct dxil_selector *s)
{
   struct element element = find_element(s, gir_legacy_reg_of(&s->legacy, s->def));
   gir_for_each_bit (lane, s->live) {
      bc_value value = bc_load(s->m, address_of(s, element, lane));
      s->result[lane] = s->instr->bit_size == 1 ? DXIL_ALU(s, ine, value, dxil_int(s, 0)) : value;
   }
}

static void store_register(struct dxil_selector *s)
{
   struct element element = find_element(s, gir_legacy_reg_of(&s->legacy, s->def));
   gir_for_each_bit (lane, gir_index(s->impl, s->instr, GIR_INDEX_write_mask))
      store_lane(s, element, lane, dxil_read(s, dxil_src(s, 1), lane));
}

bool dxil_select_register(struct dxil_selector *s)
{
   switch (s->instr->op) {
   case GIR_INTRINSIC_decl_reg: declare_register(s); return true;
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_load_reg_indirect: load_register(s); return true;
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect:
      if (!gir_legacy_reg_access_folds(&s->legacy, s->def))
         store_register(s);
      return true;
   default: return false;
   }
}
