/* Validates an intrinsic: its indices, and its operands by the table's signature or its own rules.
 */
#include "ir/validate_operand.h"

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

static bool is_words(const struct gir_validator *v, unsigned index)
{
   return is_value(v, index, GIR_MIN(src_of(v, index).num_components, 4), 32);
}

static bool check_src(const struct gir_validator *v, unsigned index, char shape)
{
   switch (shape) {
   case GIR_SHAPE_WORDS: return is_words(v, index);
   case GIR_SHAPE_STORED: return transfers(v, index, 4, 32);
   case GIR_SHAPE_BOOL: return is_value(v, index, 1, 1);
   case GIR_SHAPE_OFFSET: return is_offset(v, index);
   default: return is_value(v, index, gir_shape_words(shape), 32);
   }
}

static bool check_result(const struct gir_validator *v, char shape)
{
   switch (shape) {
   case GIR_SHAPE_NONE: return true;
   case GIR_SHAPE_WORDS: return result_is(v, GIR_MIN(v->instr->num_components, 4), 32);
   case GIR_SHAPE_BOOL: return result_is(v, 1, 1);
   default: return result_is(v, gir_shape_words(shape), 32);
   }
}

static bool check_signature(const struct gir_validator *v)
{
   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[v->instr->op];
   bool ok = true;
   for (unsigned i = 0; ok && i < info->num_srcs; i++)
      ok = check_src(v, i, info->srcs[i]);
   return ok && check_result(v, info->result);
}

static bool check_image_coordinate(const struct gir_validator *v, struct gir_indices indices)
{
   const char *shapes = gir_intrinsic_infos[v->instr->op].srcs;
   const char *coordinate = strchr(shapes, GIR_SHAPE_WORDS);
   return !coordinate ||
          src_is(v, coordinate - shapes,
                 gir_image_coord_components(indices.image_dim, indices.image_array), 32);
}

static bool gives_address(const struct gir_validator *v)
{
   return result_is(v, 1, v->instr->bit_size == 32 ? 32 : 64);
}

static bool check_deref_address(const struct gir_validator *v)
{
   if (!is_deref(v, 0) || !gives_address(v))
      return false;

   enum gir_mode mode = deref_word(v, 0, GIR_DEREF_WORD_MODE);
   const struct gir_type *type = pointee(v, 0);
   const struct gir_type *part =
      type->kind == GIR_TYPE_ARRAY ? gir_type(v->shader, type->element) : type;
   return GIR_RULE(v,
                   def_of(v, 0)->op == GIR_DEREF_VAR && mode != GIR_MODE_INPUT &&
                      mode != GIR_MODE_OUTPUT && part != type && part->kind == GIR_TYPE_VECTOR &&
                      part->bit_size == 32 && part->length == (mode == GIR_MODE_UNIFORM ? 4 : 1),
                   "only a temporary array of words, or a uniform one of slots, has an address");
}

static bool check_memory_access(const struct gir_validator *v)
{
   bool stores = !v->instr->num_components;
   struct gir_src value =
      stores ? src_of(v, 0) : gir_undef(v->instr->num_components, v->instr->bit_size);
   return GIR_RULE(v, value.bit_size > 1, "memory holds no booleans") && is_offset(v, stores) &&
          (!stores || is_value(v, 0, value.num_components, value.bit_size));
}

static bool check_operands(const struct gir_validator *v, struct gir_indices indices)
{
   const struct gir_function *function = v->impl->function;
   switch (v->instr->op) {
   case GIR_INTRINSIC_load_deref:
   case GIR_INTRINSIC_store_deref: return check_deref_access(v);
   case GIR_INTRINSIC_load_param:
      return GIR_RULE(v, indices.base < function->num_params, "there is no such parameter") &&
             result_is(v, function->params[indices.base].num_components,
                       function->params[indices.base].bit_size);
   case GIR_INTRINSIC_store_preamble:
      return GIR_RULE(v, function == v->shader->preamble, "only the preamble stores its results") &&
             check_signature(v);
   case GIR_INTRINSIC_load_front_face: return result_is(v, 1, v->instr->bit_size == 1 ? 1 : 32);
   case GIR_INTRINSIC_read_first_invocation:
   case GIR_INTRINSIC_read_invocation:
      return check_signature(v) && result_is(v, src_of(v, 0).num_components, 32);
   case GIR_INTRINSIC_decl_reg:
      return GIR_RULE(v, gir_is_shape(indices.num_components, indices.bit_size),
                      "the register has no valid shape") &&
             gir_within_limit(v, "elements of a register", indices.num_array_elems,
                              GIR_MAX_SLOTS) &&
             check_signature(v);
   case GIR_INTRINSIC_deref_address: return check_deref_address(v);
   case GIR_INTRINSIC_ssbo_address:
   case GIR_INTRINSIC_shared_address: return gives_address(v);
   case GIR_INTRINSIC_load_memory:
   case GIR_INTRINSIC_store_memory: return check_memory_access(v);
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_store_reg: return check_register_access(v, indices.base, false);
   case GIR_INTRINSIC_load_reg_indirect:
   case GIR_INTRINSIC_store_reg_indirect: return check_register_access(v, indices.base, true);
   default:
      return check_signature(v) && (!gir_has_index(v->instr->op, GIR_INDEX_image_dim) ||
                                    check_image_coordinate(v, indices));
   }
}

static bool check_indices(const struct gir_validator *v, struct gir_indices indices)
{
   unsigned last_memory =
      v->instr->op == GIR_INTRINSIC_memory_barrier ? GIR_MEMORY_WORKGROUP : GIR_MEMORY_UNIFORM;
   return GIR_RULE(v, indices.access < 2 * GIR_ACCESS_NON_UNIFORM, "there is no such access") &&
          GIR_RULE(v, indices.convert <= GIR_CONVERT_UINT_TO_FLOAT,
                   "there is no such conversion") &&
          GIR_RULE(v, indices.atomic_op < GIR_ATOMIC_COUNT, "there is no such atomic operation") &&
          GIR_RULE(v,
                   indices.image_dim < GIR_DIM_COUNT && indices.image_array <= 1 &&
                      indices.format < GIR_FORMAT_COUNT,
                   "there is no such image dimension or format") &&
          GIR_RULE(v, indices.stream < GIR_MAX_STREAMS, "there is no such stream") &&
          GIR_RULE(v, indices.memory < 2 * last_memory, "there is no such memory") &&
          GIR_RULE(v, indices.range || !gir_has_index(v->instr->op, GIR_INDEX_range),
                   "the range is empty") &&
          gir_within_limit(v, "bindings", indices.binding + 1ull, GIR_MAX_SLOTS) &&
          gir_within_limit(v, "slots", (uint64_t)indices.base + GIR_MAX(indices.range, 1),
                           GIR_MAX_SLOTS);
}

bool gir_validate_intrinsic(const struct gir_validator *v)
{
   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[v->instr->op];
   if (!has_parts(v, info->num_srcs, gir_count_bits(info->indices)))
      return false;

   struct gir_indices indices = gir_unpack_indices(v->impl, v->instr);
   return check_indices(v, indices) && check_operands(v, indices);
}
