/* Validates one instruction against its opcode: how many sources and words it has, their shapes,
 * and what its indices refer to. Its sources are already known to be well formed. */
#include "ir/validate_operand.h"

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

   if (info->properties & (GIR_ON_WORDS | GIR_SPLITS)) {
      bool splits = info->properties & GIR_SPLITS,
           joins = !splits && info->properties & GIR_CONVERTS;
      return src_is(v, 0, width, splits ? 64 : 32) && result_is(v, width, joins ? 64 : 32);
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
       !GIR_RULE(v, !gir_mode_is_resource(mode), "a resource has no derefs") ||
       !GIR_RULE(v, !index || op == GIR_DEREF_VAR || op == GIR_DEREF_STRUCT,
                 "this deref takes no constant index"))
      return false;

   if (op == GIR_DEREF_CAST)
      return def_of(v, 0)->type == GIR_INSTR_DEREF || is_value(v, 0, 1, 32);
   if (op == GIR_DEREF_VAR) {
      const struct gir_variable *variables = v->shader->variables.items;
      return GIR_RULE(v, index < v->shader->variables.count, "there is no such variable") &&
             GIR_RULE(v, !variables[index].per_vertex, "only intrinsics can name a vertex") &&
             GIR_RULE(v, variables[index].type == type && variables[index].mode == mode,
                      "a deref must have its variable's type and mode");
   }
   return is_deref(v, 0) && (op == GIR_DEREF_STRUCT || is_offset(v, 1)) &&
          GIR_RULE(v, is_part(v, pointee(v, 0), type, index), "the parent has no such part") &&
          GIR_RULE(v, deref_word(v, 0, GIR_DEREF_WORD_MODE) == mode,
                   "a deref must have its parent's mode");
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
   case GIR_INSTR_INTRINSIC: return gir_validate_intrinsic(v);
   case GIR_INSTR_TEX: return gir_validate_tex(v);
   case GIR_INSTR_CALL: return check_call(v);
   default:
      return gir_is_cf(instr, GIR_CF_IF) ? has_parts(v, 1, 0) && is_value(v, 0, 1, 1)
                                         : has_parts(v, 0, 0);
   }
}
