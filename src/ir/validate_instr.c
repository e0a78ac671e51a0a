/* Validates one instruction against its opcode: how many sources and words it has, their shapes,
 * and what its indices refer to. Its sources are already known to be well formed. */
#include "ir/intrinsic.h"
#include "ir/src.h"
#include "ir/validator.h"

static struct gir_src src_of(const struct gir_validator *v, unsigned index)
{
   return gir_srcs(v->impl, v->instr)[index];
}

static const struct gir_instr *def_of(const struct gir_validator *v, unsigned index)
{
   return gir_instr(v->impl, src_of(v, index).def);
}

static bool has_parts(const struct gir_validator *v, unsigned num_srcs, unsigned num_words)
{
   return GIR_RULE(v, v->instr->num_srcs == num_srcs, "expected %u sources, found %u", num_srcs,
                   v->instr->num_srcs) &&
          GIR_RULE(v, v->instr->num_words == num_words, "expected %u words, found %u", num_words,
                   v->instr->num_words);
}

static bool result_is(const struct gir_validator *v, unsigned num_components, unsigned bit_size)
{
   const struct gir_instr *instr = v->instr;
   return GIR_RULE(v, instr->num_components == num_components && instr->bit_size == bit_size,
                   "the result must be %ux%u, but is %ux%u", bit_size, num_components,
                   instr->bit_size, instr->num_components);
}

static bool src_is(const struct gir_validator *v, unsigned index, unsigned num_components,
                   unsigned bit_size)
{
   struct gir_src src = src_of(v, index);
   return GIR_RULE(v, src.num_components == num_components && src.bit_size == bit_size,
                   "source %u must be %ux%u, but is %ux%u", index, bit_size, num_components,
                   src.bit_size, src.num_components);
}

/* A number, where a deref or a register would be out of place. */
static bool is_value(const struct gir_validator *v, unsigned index, unsigned num_components,
                     unsigned bit_size)
{
   const struct gir_instr *def = def_of(v, index);
   return GIR_RULE(v,
                   def->type != GIR_INSTR_DEREF && !gir_is_intrinsic(def, GIR_INTRINSIC_decl_reg),
                   "source %u must be a value, not a deref or a register", index) &&
          src_is(v, index, num_components, bit_size);
}

static bool is_offset(const struct gir_validator *v, unsigned index)
{
   return is_value(v, index, 1, GIR_MAX(src_of(v, index).bit_size, 8));
}

static bool is_deref(const struct gir_validator *v, unsigned index)
{
   return GIR_RULE(v, def_of(v, index)->type == GIR_INSTR_DEREF, "source %u must be a deref",
                   index) &&
          src_is(v, index, 1, 32);
}

static uint32_t deref_word(const struct gir_validator *v, unsigned index, enum gir_deref_word word)
{
   return gir_words(v->impl, def_of(v, index))[word];
}

static const struct gir_type *pointee(const struct gir_validator *v, unsigned index)
{
   return gir_type(v->shader, deref_word(v, index, GIR_DEREF_WORD_TYPE));
}

/* For `vec` and phis. */
static bool check_gather(const struct gir_validator *v, unsigned num_srcs, unsigned src_components)
{
   bool ok = has_parts(v, num_srcs, 0);
   for (unsigned i = 0; ok && i < num_srcs; i++)
      ok = is_value(v, i, src_components, v->instr->bit_size);
   return ok;
}

static bool check_alu(const struct gir_validator *v)
{
   const struct gir_instr *instr = v->instr;
   const struct gir_op_info *info = &gir_op_infos[instr->op];
   if (instr->op == GIR_OP_vec)
      return check_gather(v, instr->num_components, 1);
   if (!has_parts(v, info->num_srcs, 0))
      return false;

   unsigned width = src_of(v, 0).num_components;
   unsigned size = src_of(v, instr->op == GIR_OP_bcsel).bit_size;
   for (unsigned i = 0; i < info->num_srcs; i++) {
      bool is_count = i == 1 && info->properties & GIR_SHIFTS;
      if (!is_value(v, i, width,
                    info->src_types[i] == GIR_BOOL ? 1
                    : is_count                     ? 32
                                                   : size) ||
          !GIR_RULE(v, gir_size_suits(info->src_types[i], src_of(v, i).bit_size),
                    "%s cannot read %u bits", info->name, size))
         return false;
   }

   if (info->result_type == GIR_BOOL || info->properties & GIR_CONVERTS)
      size = instr->bit_size;
   return result_is(v, info->properties & GIR_REDUCES ? 1 : width, size) &&
          GIR_RULE(v, gir_size_suits(info->result_type, size), "%s cannot give %u bits", info->name,
                   size);
}

static bool check_const(const struct gir_validator *v)
{
   const struct gir_instr *instr = v->instr;
   bool ok = has_parts(v, 0, instr->num_components * (instr->bit_size == 64 ? 2 : 1));
   for (unsigned i = 0; ok && instr->bit_size < 32 && i < instr->num_words; i++)
      ok = GIR_RULE(v, !(gir_words(v->impl, instr)[i] >> instr->bit_size),
                    "lane %u does not fit in %u bits", i, instr->bit_size);
   return ok;
}

static bool is_part(const struct gir_validator *v, const struct gir_type *whole, gir_type_id id,
                    uint32_t member)
{
   const struct gir_type *part = gir_type(v->shader, id);
   if (v->instr->op == GIR_DEREF_STRUCT)
      return whole->kind == GIR_TYPE_STRUCT && member < whole->length &&
             whole->members[member].type == id;
   if (whole->kind == GIR_TYPE_ARRAY)
      return whole->element == id;
   return whole->kind == GIR_TYPE_VECTOR && part->kind == GIR_TYPE_VECTOR && part->length == 1 &&
          part->scalar == whole->scalar && part->bit_size == whole->bit_size;
}

static bool check_deref(const struct gir_validator *v)
{
   enum gir_deref_op op = v->instr->op;
   if (!has_parts(v, op == GIR_DEREF_ARRAY ? 2 : op != GIR_DEREF_VAR, GIR_DEREF_WORD_COUNT) ||
       !result_is(v, 1, 32))
      return false;

   const uint32_t *words = gir_words(v->impl, v->instr);
   uint32_t type = words[GIR_DEREF_WORD_TYPE], mode = words[GIR_DEREF_WORD_MODE];
   uint32_t index = words[GIR_DEREF_WORD_INDEX];
   if (!GIR_RULE(v, type < v->shader->types.count && mode < GIR_MODE_COUNT,
                 "there is no such type or mode") ||
       !GIR_RULE(v, !index || op == GIR_DEREF_VAR || op == GIR_DEREF_STRUCT,
                 "this deref takes no constant index"))
      return false;

   if (op == GIR_DEREF_CAST)
      return def_of(v, 0)->type == GIR_INSTR_DEREF || is_value(v, 0, 1, 32);
   if (op == GIR_DEREF_VAR) {
      const struct gir_variable *variables = v->shader->variables.items;
      return GIR_RULE(v, index < v->shader->variables.count, "there is no such variable") &&
             GIR_RULE(v, variables[index].type == type && variables[index].mode == mode,
                      "a deref must have its variable's type and mode");
   }
   return is_deref(v, 0) && (op == GIR_DEREF_STRUCT || is_offset(v, 1)) &&
          GIR_RULE(v, is_part(v, pointee(v, 0), type, index), "the parent has no such part") &&
          GIR_RULE(v, deref_word(v, 0, GIR_DEREF_WORD_MODE) == mode,
                   "a deref must have its parent's mode");
}

/* Loads or stores a vector of this shape. A stored value is the source `index`. */
static bool transfers(const struct gir_validator *v, unsigned index, unsigned num_components,
                      unsigned bit_size)
{
   if (v->instr->num_components)
      return result_is(v, num_components, bit_size);

   unsigned width = GIR_MIN(src_of(v, index).num_components, num_components);
   return is_value(v, index, width, bit_size) &&
          GIR_RULE(v, !(gir_index(v->impl, v->instr, GIR_INDEX_write_mask) >> width),
                   "the write mask names a lane that the value lacks");
}

static bool check_deref_access(const struct gir_validator *v)
{
   if (!is_deref(v, 0))
      return false;

   const struct gir_type *type = pointee(v, 0);
   enum gir_mode mode = deref_word(v, 0, GIR_DEREF_WORD_MODE);
   return GIR_RULE(v, type->kind == GIR_TYPE_VECTOR, "only vectors are loaded and stored") &&
          GIR_RULE(v,
                   v->instr->num_components || (mode != GIR_MODE_INPUT && mode != GIR_MODE_UNIFORM),
                   "inputs and uniforms cannot be stored to") &&
          transfers(v, 1, type->length, type->bit_size);
}

static bool check_register_access(const struct gir_validator *v, uint32_t base, bool indirect)
{
   if (!GIR_RULE(v, gir_is_intrinsic(def_of(v, 0), GIR_INTRINSIC_decl_reg),
                 "source 0 must be a register"))
      return false;

   struct gir_indices reg = gir_unpack_indices(v->impl, def_of(v, 0));
   return src_is(v, 0, 1, 32) && transfers(v, 1, reg.num_components, reg.bit_size) &&
          GIR_RULE(v, base < GIR_MAX(reg.num_array_elems, !indirect),
                   "the register has no such element") &&
          (!indirect || is_offset(v, v->instr->num_srcs - 1));
}

static bool check_operands(const struct gir_validator *v, struct gir_indices indices)
{
   const struct gir_function *function = v->impl->function;
   switch ((enum gir_intrinsic)v->instr->op) {
   case GIR_INTRINSIC_load_deref:
   case GIR_INTRINSIC_store_deref: return check_deref_access(v);
   case GIR_INTRINSIC_load_param:
      return GIR_RULE(v, indices.base < function->num_params, "there is no such parameter") &&
             result_is(v, function->params[indices.base].num_components,
                       function->params[indices.base].bit_size);
   case GIR_INTRINSIC_load_input:
   case GIR_INTRINSIC_load_uniform:
   case GIR_INTRINSIC_load_preamble:
   case GIR_INTRINSIC_load_frag_coord:
   case GIR_INTRINSIC_load_window_position:
   case GIR_INTRINSIC_store_output: return transfers(v, 0, 4, 32);
   case GIR_INTRINSIC_load_uniform_indirect:
      return GIR_RULE(v, indices.range, "the range is empty") && is_offset(v, 0) &&
             result_is(v, 4, 32);
   case GIR_INTRINSIC_store_preamble:
      return GIR_RULE(v, function == v->shader->preamble, "only the preamble stores its results") &&
             transfers(v, 0, 4, 32);
   case GIR_INTRINSIC_load_front_face: return result_is(v, 1, v->instr->bit_size == 1 ? 1 : 32);
   case GIR_INTRINSIC_load_point_coord: return result_is(v, 2, 32);
   case GIR_INTRINSIC_load_vertex_id:
   case GIR_INTRINSIC_load_instance_id: return result_is(v, 1, 32);
   case GIR_INTRINSIC_discard_if: return is_value(v, 0, 1, 1);
   case GIR_INTRINSIC_decl_reg:
      return GIR_RULE(v, gir_is_shape(indices.num_components, indices.bit_size),
                      "the register has no valid shape") &&
             gir_within_limit(v, "elements of a register", indices.num_array_elems,
                              GIR_MAX_SLOTS) &&
             result_is(v, 1, 32);
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_store_reg: return check_register_access(v, indices.base, false);
   case GIR_INTRINSIC_load_reg_indirect:
   case GIR_INTRINSIC_store_reg_indirect: return check_register_access(v, indices.base, true);
   case GIR_INTRINSIC_discard:
   case GIR_INTRINSIC_COUNT: break;
   }
   return true;
}

static bool check_intrinsic(const struct gir_validator *v)
{
   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[v->instr->op];
   if (!has_parts(v, info->num_srcs, gir_count_bits(info->indices)))
      return false;

   struct gir_indices indices = gir_unpack_indices(v->impl, v->instr);
   return GIR_RULE(v, indices.access < 2 * GIR_ACCESS_NON_UNIFORM, "there is no such access") &&
          GIR_RULE(v, indices.convert <= GIR_CONVERT_UINT_TO_FLOAT,
                   "there is no such conversion") &&
          gir_within_limit(v, "slots", (uint64_t)indices.base + GIR_MAX(indices.range, 1),
                           GIR_MAX_SLOTS) &&
          check_operands(v, indices);
}

static bool check_tex_src(const struct gir_validator *v, const struct gir_tex *tex,
                          enum gir_tex_src kind, unsigned index)
{
   unsigned axes = gir_dim_components(tex->dim);
   unsigned size = tex->srcs[kind].bit_size == 16 ? 16 : 32;
   switch (kind) {
   case GIR_TEX_SRC_coord: return is_value(v, index, axes + !!(tex->flags & GIR_TEX_ARRAY), size);
   case GIR_TEX_SRC_ddx:
   case GIR_TEX_SRC_ddy:
   case GIR_TEX_SRC_offset: return is_value(v, index, axes, size);
   case GIR_TEX_SRC_texture_deref:
      return is_deref(v, index) && GIR_RULE(v, pointee(v, index)->kind == GIR_TYPE_SAMPLER,
                                            "`texture_deref` must be a sampler");
   case GIR_TEX_SRC_texture_offset:
      return GIR_RULE(v, tex->range && !gir_tex_has(tex, GIR_TEX_SRC_texture_deref),
                      "`texture_offset` needs a range, and no `texture_deref`") &&
             is_offset(v, index);
   default: return is_value(v, index, 1, size);
   }
}

static bool check_tex(const struct gir_validator *v)
{
   if (!has_parts(v, v->instr->num_srcs, GIR_TEX_WORD_COUNT))
      return false;

   uint32_t present = gir_words(v->impl, v->instr)[GIR_TEX_WORD_SRC_MASK];
   if (!GIR_RULE(v, !(present >> GIR_TEX_SRC_COUNT), "there is no such texture source") ||
       !has_parts(v, gir_count_bits(present), GIR_TEX_WORD_COUNT))
      return false;

   struct gir_tex tex = gir_tex_unpack(v->impl, v->instr);
   bool ok =
      result_is(v, 4, 32) &&
      GIR_RULE(v, tex.dim < GIR_DIM_COUNT && tex.flags < 2 * GIR_TEX_SAMPLER_NON_UNIFORM,
               "there is no such dimension or texture flag") &&
      gir_within_limit(v, "texture units",
                       (uint64_t)GIR_MAX(tex.texture, tex.sampler) + GIR_MAX(tex.range, 1),
                       GIR_MAX_SLOTS) &&
      GIR_RULE(v, gir_tex_has(&tex, GIR_TEX_SRC_coord), "a lookup needs a coordinate") &&
      GIR_RULE(v, gir_tex_has(&tex, GIR_TEX_SRC_comparator) == !!(tex.flags & GIR_TEX_SHADOW),
               "a shadow lookup, and no other, has a comparator") &&
      GIR_RULE(v,
               gir_tex_has(&tex, GIR_TEX_SRC_bias) == (tex.op == GIR_TEX_txb) &&
                  gir_tex_has(&tex, GIR_TEX_SRC_lod) == (tex.op == GIR_TEX_txl) &&
                  gir_tex_has(&tex, GIR_TEX_SRC_ddx) == (tex.op == GIR_TEX_txd) &&
                  gir_tex_has(&tex, GIR_TEX_SRC_ddy) == (tex.op == GIR_TEX_txd),
               "`txb` alone has a bias, `txl` a lod, and `txd` both gradients");

   unsigned index = 0;
   gir_for_each_bit (kind, present)
      ok = ok && check_tex_src(v, &tex, kind, index++);
   return ok;
}

static bool check_call(const struct gir_validator *v)
{
   if (!has_parts(v, v->instr->num_srcs, 1))
      return false;

   uint32_t index = *gir_words(v->impl, v->instr);
   if (!GIR_RULE(v, index < v->shader->functions.count, "there is no such function"))
      return false;

   const struct gir_function *callee = v->shader->functions.items[index];
   bool ok = has_parts(v, callee->num_params, 1);
   for (unsigned i = 0; ok && i < callee->num_params; i++) {
      struct gir_param param = callee->params[i];
      ok = def_of(v, i)->type == GIR_INSTR_DEREF
              ? src_is(v, i, param.num_components, param.bit_size)
              : is_value(v, i, param.num_components, param.bit_size);
   }
   return ok;
}

bool gir_validate_instr(const struct gir_validator *v)
{
   const struct gir_instr *instr = v->instr;
   switch (instr->type) {
   case GIR_INSTR_CONST: return check_const(v);
   case GIR_INSTR_ALU: return check_alu(v);
   case GIR_INSTR_PHI: return check_gather(v, instr->num_srcs, instr->num_components);
   case GIR_INSTR_DEREF: return check_deref(v);
   case GIR_INSTR_INTRINSIC: return check_intrinsic(v);
   case GIR_INSTR_TEX: return check_tex(v);
   case GIR_INSTR_CALL: return check_call(v);
   default:
      return gir_is_cf(instr, GIR_CF_IF) ? has_parts(v, 1, 0) && is_value(v, 0, 1, 1)
                                         : has_parts(v, 0, 0);
   }
}
