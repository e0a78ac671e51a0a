#include "ir/text/syntax.h"

#include "ir/src.h"

#define WORDS(name, what, ...)                                \
   static const char *const name##_names[] = { __VA_ARGS__ }; \
   const struct gir_words gir_##name##_words = { what, name##_names, GIR_COUNT_OF(name##_names) }
#define AS_NAME(name) #name,
#define AS_FORMAT_NAME(name, number) #name,

const struct gir_words gir_stage_words = { "a stage", gir_stage_names, GIR_STAGE_COUNT };
const struct gir_words gir_index_words = { "an index", gir_index_names, GIR_INDEX_COUNT };
const struct gir_words gir_info_words = { "a field of the shader's info", gir_info_names,
                                          GIR_INFO_COUNT };
WORDS(mode, "a mode", "function_temp", "shader_temp", "input", "output", "uniform", "ubo", "ssbo",
      "shared", "counter", "image");
WORDS(access, "an access", "non_readable", "non_writable", "restrict", "volatile", "coherent",
      "non_uniform");
WORDS(semantic, "a semantic", "generic", "position", "color", "back_color", "fog", "texcoord",
      "point_size", "clip_vertex", "clip_distance", "edge_flag", "frag_color", "frag_data",
      "frag_depth", "frag_stencil", "sample_mask", "primitive_id", "layer", "viewport_index",
      "viewport_mask", "patch", "tess_level_outer", "tess_level_inner");
WORDS(interpolation, "an interpolation", "perspective", "linear", "flat", "color");
WORDS(precision, "a precision", "full", "relaxed");
WORDS(convert, "a conversion", "none", "int_to_float", "uint_to_float");
WORDS(sampling, "a place in the pixel", "center", "centroid", "sample");
WORDS(atomic_op, "an atomic operation", "iadd", "fadd", "xchg", "iand", "ior", "ixor", "umin",
      "umax", "imin", "imax");
WORDS(memory, "a kind of memory", "ssbo", "counter", "image", "shared", "workgroup", "private",
      "uniform");
WORDS(format, "a format", GIR_FORMATS(AS_FORMAT_NAME));
WORDS(instr_flag, "a flag", "divergent", "exact", "nsw", "nuw");
WORDS(dim, "a dimension", "1d", "2d", "3d", "cube", "rect", "buffer", "ms");
WORDS(tex_flag, "a texture flag", "array", "shadow", "texture_non_uniform", "sampler_non_uniform",
      "int", "uint", "state");
WORDS(tex_src, "a texture source", GIR_TEX_SRCS(AS_NAME));

_Static_assert(GIR_COUNT_OF(mode_names) == GIR_MODE_COUNT &&
                  GIR_COUNT_OF(semantic_names) == GIR_SEMANTIC_COUNT &&
                  GIR_COUNT_OF(interpolation_names) == GIR_INTERP_COUNT &&
                  GIR_COUNT_OF(dim_names) == GIR_DIM_COUNT &&
                  GIR_COUNT_OF(atomic_op_names) == GIR_ATOMIC_COUNT,
               "every value needs a word");

const char *gir_opcode_name(enum gir_instr_type type, unsigned op)
{
   enum { MAX_OPS = GIR_TEX_OP_COUNT };
   static const char *const names[GIR_INSTR_TYPE_COUNT][MAX_OPS] = {
      [GIR_INSTR_UNDEF] = { "undef" },
      [GIR_INSTR_CONST] = { "const" },
      [GIR_INSTR_PHI] = { "phi" },
      [GIR_INSTR_DEREF] = { "deref_var", "deref_array", "deref_struct", "deref_cast" },
      [GIR_INSTR_TEX] = { GIR_TEX_OPS(AS_NAME) },
      [GIR_INSTR_CALL] = { "call" },
      [GIR_INSTR_JUMP] = { "break", "continue", "return" },
      [GIR_INSTR_CF] = { "if", "else", "endif", "loop", "endloop" },
   };
   switch (type) {
   case GIR_INSTR_ALU: return op < GIR_OP_COUNT ? gir_op_infos[op].name : NULL;
   case GIR_INSTR_INTRINSIC: return op < GIR_INTRINSIC_COUNT ? gir_intrinsic_infos[op].name : NULL;
   default: return op < MAX_OPS ? names[type][op] : NULL;
   }
}

struct gir_src gir_pointee_shape(const struct gir_shader *shader, const struct gir_impl *impl,
                                 struct gir_src pointer)
{
   const struct gir_instr *instr = gir_instr(impl, pointer.def);
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_decl_reg)) {
      struct gir_indices reg = gir_unpack_indices(impl, instr);
      if (reg.num_components - 1 < GIR_MAX_COMPONENTS && reg.bit_size - 1 < 64)
         return gir_undef(reg.num_components, reg.bit_size);
   } else if (instr->type == GIR_INSTR_DEREF) {
      const struct gir_type *type = gir_type(shader, gir_words(impl, instr)[GIR_DEREF_WORD_TYPE]);
      if (type->kind == GIR_TYPE_VECTOR)
         return gir_undef(type->length, type->bit_size);
   }
   return gir_undef(1, 32);
}

static struct gir_src alu_shape(const struct gir_instr *instr, const struct gir_src *srcs)
{
   const struct gir_op_info *info = &gir_op_infos[instr->op];
   unsigned width = instr->op == GIR_OP_vec          ? instr->num_srcs
                    : info->properties & GIR_REDUCES ? 1
                                                     : srcs[0].num_components;
   if (instr->op == GIR_OP_pack_64_2x32_split)
      return gir_undef(width, 64);

   unsigned size = info->result_type == GIR_BOOL     ? 1
                   : info->properties & GIR_CONVERTS ? 32
                                                     : srcs[instr->op == GIR_OP_bcsel].bit_size;
   return gir_undef(width, size);
}

static struct gir_src intrinsic_shape(const struct gir_shader *shader,
                                      const struct gir_function *function,
                                      const struct gir_impl *impl, enum gir_intrinsic op,
                                      const struct gir_src *srcs, const uint32_t *words)
{
   switch (op) {
   case GIR_INTRINSIC_load_deref:
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_load_reg_indirect: return gir_pointee_shape(shader, impl, srcs[0]);
   case GIR_INTRINSIC_load_param:
      if (*words >= function->num_params)
         return gir_undef(1, 32);
      return gir_undef(function->params[*words].num_components, function->params[*words].bit_size);
   case GIR_INTRINSIC_read_first_invocation:
   case GIR_INTRINSIC_read_invocation: return srcs[0];
   default: break;
   }

   char shape = gir_intrinsic_infos[op].result;
   switch (shape) {
   case GIR_SHAPE_NONE: return GIR_NO_SRC;
   case GIR_SHAPE_BOOL: return gir_undef(1, 1);
   case GIR_SHAPE_OWN:
   case GIR_SHAPE_WORDS: return gir_undef(1, 32);
   default: return gir_undef(gir_shape_words(shape), 32);
   }
}

void gir_infer_shape(const struct gir_shader *shader, const struct gir_function *function,
                     const struct gir_impl *impl, struct gir_instr *instr,
                     const struct gir_src *srcs, const uint32_t *words)
{
   struct gir_src shape = GIR_NO_SRC;
   switch (instr->type) {
   case GIR_INSTR_UNDEF:
   case GIR_INSTR_DEREF: shape = gir_undef(1, 32); break;
   case GIR_INSTR_CONST: shape = gir_undef(instr->num_components, instr->bit_size); break;
   case GIR_INSTR_ALU: shape = alu_shape(instr, srcs); break;
   case GIR_INSTR_PHI: shape = srcs[0]; break;
   case GIR_INSTR_TEX: shape = gir_undef(4, 32); break;
   case GIR_INSTR_INTRINSIC:
      shape = intrinsic_shape(shader, function, impl, instr->op, srcs, words);
      break;
   default: break;
   }
   instr->num_components = shape.num_components;
   instr->bit_size = shape.bit_size;
}

struct gir_indices gir_default_indices(enum gir_intrinsic op, const struct gir_src *srcs)
{
   struct gir_indices indices = {
      .range = 1, .num_components = 1, .bit_size = 32, .image_dim = GIR_DIM_2D
   };
   if (gir_has_index(op, GIR_INDEX_write_mask))
      indices.write_mask = gir_mask(srcs[gir_stored_src(op)].num_components);
   return indices;
}

bool gir_base_leads(enum gir_intrinsic op)
{
   return gir_has_index(op, GIR_INDEX_base) &&
          (op < GIR_INTRINSIC_load_reg || op > GIR_INTRINSIC_store_reg_indirect);
}

enum gir_alu_type gir_alu_literal_type(enum gir_op op, unsigned index)
{
   return gir_op_infos[op].src_types[op == GIR_OP_vec ? 0 : index];
}

enum gir_alu_type gir_tex_literal_type(enum gir_tex_op op, enum gir_tex_src kind)
{
   return gir_tex_src_type(op, kind) == GIR_FLOAT ? GIR_FLOAT : GIR_ANY;
}

const struct gir_words *gir_index_values(enum gir_index index, bool *is_mask)
{
   *is_mask = index == GIR_INDEX_access || index == GIR_INDEX_memory;
   switch (index) {
   case GIR_INDEX_access: return &gir_access_words;
   case GIR_INDEX_memory: return &gir_memory_words;
   case GIR_INDEX_convert: return &gir_convert_words;
   case GIR_INDEX_atomic_op: return &gir_atomic_op_words;
   case GIR_INDEX_image_dim: return &gir_dim_words;
   case GIR_INDEX_format: return &gir_format_words;
   default: return NULL;
   }
}
