/* Reads what samples, gathers, fetches or asks about a texture, and what joins and parts the halves
 * of a sampled image. */
#include "spirv/memory.h"

/* The opcodes of the eight OpImageSample instructions count up through these. */
enum variant { EXPLICIT_LOD = 1 << 0, COMPARES = 1 << 1, PROJECTS = 1 << 2 };
enum { WORD_IMAGE = 3, WORD_COORDINATE, WORD_OPERANDS, GATHERED = 4 };

struct lookup {
   struct gir_tex tex;
   const struct spirv_type *image;
   const struct spirv_value *offsets; /* one for each texel of a gather; or NULL */
};

static const struct spirv_value *handle_at(struct spirv_reader *r, uint32_t word,
                                           enum spirv_type_kind kind)
{
   const struct spirv_value *handle = spirv_value_at(r, word);
   if (handle->type->kind != kind)
      spirv_invalid(r, "opcode %u needs %s", r->op,
                    kind == SPIRV_SAMPLED_IMAGE ? "a sampled image"
                    : kind == SPIRV_SAMPLER     ? "a sampler"
                                                : "an image that can be sampled");
   return handle;
}

static struct lookup begin(struct spirv_reader *r, enum gir_tex_op op, enum spirv_type_kind kind)
{
   const struct spirv_type *type = handle_at(r, WORD_IMAGE, kind)->type;
   const struct gir_type *ir = gir_type(r->shader, type->ir);
   unsigned dropped = op == GIR_TEX_lod || gir_tex_is_query(op) ? 0 : GIR_TEX_SHADOW;
   return (struct lookup){ { op, ir->dim, ir->tex_flags & ~dropped },
                           kind == SPIRV_SAMPLED_IMAGE ? type->element : type };
}

static struct gir_src finish(struct spirv_reader *r, struct gir_tex *tex)
{
   if (!gir_tex_op_suits(tex->op, tex->dim))
      spirv_invalid(r, "opcode %u does not suit this kind of image", r->op);
   spirv_name_units(r, tex, spirv_value_at(r, WORD_IMAGE));
   return gir_build_tex(r->b, tex);
}

/* Numbers of any size, which a lookup takes in 32 bits. */
static struct gir_src operand_at(struct spirv_reader *r, const struct gir_tex *tex,
                                 enum gir_tex_src kind, uint32_t word, unsigned length)
{
   if (gir_tex_src_type(tex->op, kind) == GIR_INT)
      return spirv_counts_at(r, word, length);
   return spirv_resize(r->b, GIR_OP_f2f, 32, spirv_src_at(r, word, GIR_FLOAT, length));
}

static void read_src(struct spirv_reader *r, struct gir_tex *tex, enum gir_tex_src kind,
                     uint32_t word, unsigned length)
{
   tex->srcs[kind] = operand_at(r, tex, kind, word, length);
}

/* The coordinate may have lanes to spare. */
static void read_coordinate(struct spirv_reader *r, struct gir_tex *tex, bool projects)
{
   unsigned length = gir_tex_coord_components(tex);
   struct gir_src given = operand_at(r, tex, GIR_TEX_SRC_coord, WORD_COORDINATE, 0);
   if (given.num_components < length + projects)
      spirv_invalid(r, "the coordinate needs %u components", length + projects);

   tex->srcs[GIR_TEX_SRC_coord] = gir_trim(given, length);
   if (projects)
      tex->srcs[GIR_TEX_SRC_projector] = gir_channel(given, length);
}

static void read_comparator(struct spirv_reader *r, struct gir_tex *tex)
{
   tex->flags |= GIR_TEX_SHADOW;
   read_src(r, tex, GIR_TEX_SRC_comparator, WORD_OPERANDS, 1);
}

/* `allowed` are those of the operands with a value that the instruction can take. */
static void read_operands(struct spirv_reader *r, struct lookup *lookup, uint32_t word,
                          unsigned allowed)
{
   const unsigned levels =
      SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask;
   const unsigned hints = SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsSignExtendMask |
                          SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask;
   struct gir_tex *tex = &lookup->tex;
   unsigned length = gir_dim_components(tex->dim);
   uint32_t mask = word < r->length ? spirv_word(r, word++) & ~hints : 0;
   allowed |= SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
   if (gir_count_bits(mask & levels) > 1)
      spirv_invalid(r, "a lookup takes only one of a bias, a level and gradients");
   if (mask & ~allowed)
      spirv_unsupported(r, "image operand %u in opcode %u", gir_first_bit(mask & ~allowed), r->op);

   gir_for_each_bit (kind, mask) {
      switch (kind) {
      case SpvImageOperandsBiasShift:
         tex->op = GIR_TEX_txb;
         read_src(r, tex, GIR_TEX_SRC_bias, word++, 1);
         break;
      case SpvImageOperandsLodShift:
         tex->op = tex->op == GIR_TEX_tex ? GIR_TEX_txl : tex->op;
         read_src(r, tex, GIR_TEX_SRC_lod, word++, 1);
         break;
      case SpvImageOperandsGradShift:
         tex->op = GIR_TEX_txd;
         read_src(r, tex, GIR_TEX_SRC_ddx, word++, length);
         read_src(r, tex, GIR_TEX_SRC_ddy, word++, length);
         break;
      case SpvImageOperandsSampleShift: read_src(r, tex, GIR_TEX_SRC_ms_index, word++, 1); break;
      case SpvImageOperandsConstOffsetShift:
      case SpvImageOperandsOffsetShift: read_src(r, tex, GIR_TEX_SRC_offset, word++, length); break;
      default: lookup->offsets = spirv_value_at(r, word++);
      }
   }
}

static struct gir_src sample(struct spirv_reader *r)
{
   unsigned variant = r->op - SpvOpImageSampleImplicitLod;
   struct lookup lookup = begin(r, GIR_TEX_tex, SPIRV_SAMPLED_IMAGE);
   struct gir_tex *tex = &lookup.tex;
   read_coordinate(r, tex, variant & PROJECTS);
   if (variant & COMPARES)
      read_comparator(r, tex);
   read_operands(r, &lookup, WORD_OPERANDS + !!(variant & COMPARES),
                 SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask);
   if ((tex->op == GIR_TEX_txl || tex->op == GIR_TEX_txd) != (variant & EXPLICIT_LOD))
      spirv_invalid(r, "explicit lookups, and only those, take a level or gradients");
   return gir_trim(finish(r, tex), variant & COMPARES ? 1 : 4);
}

/* With four offsets, each texel is the last of a gather of its own: the one at the coordinate. */
static struct gir_src gather(struct spirv_reader *r)
{
   struct lookup lookup = begin(r, GIR_TEX_tg4, SPIRV_SAMPLED_IMAGE);
   read_coordinate(r, &lookup.tex, false);
   if (r->op == SpvOpImageDrefGather)
      read_comparator(r, &lookup.tex);
   else
      lookup.tex.component = spirv_constant_at(r, WORD_OPERANDS) % GATHERED;
   read_operands(r, &lookup, WORD_OPERANDS + 1,
                 SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask);
   if (!lookup.offsets)
      return finish(r, &lookup.tex);

   const struct spirv_type *array = lookup.offsets->type;
   if (array->kind != SPIRV_ARRAY || array->length != GATHERED)
      spirv_invalid(r, "a gather takes four offsets");
   spirv_expect_vector(r, array->element, GIR_INT, gir_dim_components(lookup.tex.dim));

   struct gir_src texels[GATHERED];
   for (unsigned i = 0; i < GATHERED; i++) {
      lookup.tex.srcs[GIR_TEX_SRC_offset] =
         spirv_resize(r->b, GIR_OP_i2i, 32, spirv_src(r, lookup.offsets->parts[i]));
      texels[i] = gir_channel(finish(r, &lookup.tex), GATHERED - 1);
   }
   return gir_vec(r->b, texels, GATHERED);
}

static struct gir_src fetch(struct spirv_reader *r)
{
   struct gir_builder *b = r->b;
   struct lookup lookup = begin(r, GIR_TEX_txf, SPIRV_TEXTURE);
   struct gir_tex *tex = &lookup.tex;
   bool has_samples = tex->dim == GIR_DIM_MS;
   tex->op = has_samples ? GIR_TEX_txf_ms : GIR_TEX_txf;
   tex->srcs[has_samples ? GIR_TEX_SRC_ms_index : GIR_TEX_SRC_lod] = gir_imm_int(b, 0);
   read_coordinate(r, tex, false);
   read_operands(r, &lookup, WORD_OPERANDS,
                 has_samples ? SpvImageOperandsSampleMask : SpvImageOperandsLodMask);

   if (lookup.image->is_subpass) {
      spirv_expect_stages(r, 1 << GIR_STAGE_FRAGMENT, "subpass inputs");
      struct gir_src *at = &tex->srcs[GIR_TEX_SRC_coord];
      struct gir_src pixel =
         gir_build_intrinsic(b, GIR_INTRINSIC_load_frag_coord, 4, 32, NULL, NULL);
      *at = GIR_ALU(b, iadd, *at, GIR_ALU(b, f2i, gir_trim(pixel, at->num_components)));
   }
   return finish(r, tex);
}

static struct gir_src query(struct spirv_reader *r, enum gir_tex_op op)
{
   struct lookup lookup = begin(r, op, op == GIR_TEX_lod ? SPIRV_SAMPLED_IMAGE : SPIRV_TEXTURE);
   if (op == GIR_TEX_lod)
      read_coordinate(r, &lookup.tex, false);
   if (op == GIR_TEX_txs)
      lookup.tex.srcs[GIR_TEX_SRC_lod] = r->op == SpvOpImageQuerySizeLod
                                            ? spirv_counts_at(r, WORD_COORDINATE, 1)
                                            : gir_imm_int(r->b, 0);
   return finish(r, &lookup.tex);
}

static bool is_lookup(SpvOp op)
{
   return op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod;
}

bool spirv_widens_shadow(struct spirv_reader *r)
{
   enum { WORD_ALPHA = 6 };
   return r->is_old_desktop_glsl && r->length > WORD_ALPHA &&
          is_lookup(r->words[spirv_id(r, spirv_word(r, WORD_ALPHA))->at] & SpvOpCodeMask);
}

/* Each half keeps the path that it came by, and so its own decorations. */
static void regroup(struct spirv_reader *r)
{
   bool joins = r->op == SpvOpSampledImage;
   const struct spirv_type *type = spirv_type_at(r, 1);
   if (type->kind != (joins ? SPIRV_SAMPLED_IMAGE : SPIRV_TEXTURE))
      spirv_invalid(r, "opcode %u has a result of the wrong type", r->op);

   struct spirv_value *value = spirv_new_value(r, type);
   value->image = handle_at(r, WORD_IMAGE, joins ? SPIRV_TEXTURE : SPIRV_SAMPLED_IMAGE)->image;
   value->sampler = joins ? handle_at(r, WORD_IMAGE + 1, SPIRV_SAMPLER)->sampler : NULL;
   spirv_set_value(r, value);
}

static struct gir_src read_lookup(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpImageGather:
   case SpvOpImageDrefGather: return gather(r);
   case SpvOpImageFetch:
   case SpvOpImageRead: return fetch(r);
   case SpvOpImageQuerySize:
   case SpvOpImageQuerySizeLod: return query(r, GIR_TEX_txs);
   case SpvOpImageQueryLod: return query(r, GIR_TEX_lod);
   case SpvOpImageQueryLevels: return query(r, GIR_TEX_query_levels);
   case SpvOpImageQuerySamples: return query(r, GIR_TEX_texture_samples);
   default: return is_lookup(r->op) ? sample(r) : GIR_NO_SRC;
   }
}

bool spirv_read_texture(struct spirv_reader *r)
{
   if (r->op == SpvOpSampledImage || r->op == SpvOpImage) {
      regroup(r);
      return true;
   }
   struct gir_src result = read_lookup(r);
   if (result.num_components)
      spirv_set_src(r, gir_trim(result, GIR_MIN(spirv_result_vector(r, GIR_ANY)->length,
                                                result.num_components)));
   return result.num_components;
}
