/* Reads the types of images and samplers. A texture and a sampler each take a texture unit, whether
 * they come apart or combined. */
#include "spirv/reader.h"

enum { WORD_TEXEL = 2, WORD_DIM, WORD_DEPTH, WORD_ARRAYED, WORD_MS, WORD_SAMPLED, WORD_FORMAT };
enum { FOR_STORAGE = 2 };

#define F(spirv, ir) [SpvImageFormat##spirv] = GIR_FORMAT_##ir,

/* clang-format off */
static const uint8_t formats[] = {
   F(Rgba32f, R32G32B32A32_FLOAT) F(Rg32f, R32G32_FLOAT) F(R32f, R32_FLOAT)
   F(Rgba16f, R16G16B16A16_FLOAT) F(Rg16f, R16G16_FLOAT) F(R16f, R16_FLOAT)
   F(Rgba16, R16G16B16A16_UNORM) F(Rg16, R16G16_UNORM) F(R16, R16_UNORM)
   F(Rgba8, R8G8B8A8_UNORM) F(Rg8, R8G8_UNORM) F(R8, R8_UNORM)
   F(Rgba16Snorm, R16G16B16A16_SNORM) F(Rg16Snorm, R16G16_SNORM) F(R16Snorm, R16_SNORM)
   F(Rgba8Snorm, R8G8B8A8_SNORM) F(Rg8Snorm, R8G8_SNORM) F(R8Snorm, R8_SNORM)
   F(Rgba32ui, R32G32B32A32_UINT) F(Rg32ui, R32G32_UINT) F(R32ui, R32_UINT)
   F(Rgba16ui, R16G16B16A16_UINT) F(Rg16ui, R16G16_UINT) F(R16ui, R16_UINT)
   F(Rgba8ui, R8G8B8A8_UINT) F(Rg8ui, R8G8_UINT) F(R8ui, R8_UINT)
   F(Rgba32i, R32G32B32A32_SINT) F(Rg32i, R32G32_SINT) F(R32i, R32_SINT)
   F(Rgba16i, R16G16B16A16_SINT) F(Rg16i, R16G16_SINT) F(R16i, R16_SINT)
   F(Rgba8i, R8G8B8A8_SINT) F(Rg8i, R8G8_SINT) F(R8i, R8_SINT)
   F(R11fG11fB10f, R11G11B10_FLOAT) F(Rgb10A2, R10G10B10A2_UNORM) F(Rgb10a2ui, R10G10B10A2_UINT)
};
/* clang-format on */

static enum gir_tex_dim read_dim(struct spirv_reader *r)
{
   uint32_t dim = spirv_word(r, WORD_DIM);
   if (dim == SpvDim2D || dim == SpvDimSubpassData)
      return spirv_word(r, WORD_MS) ? GIR_DIM_MS : GIR_DIM_2D;

   switch (spirv_word(r, WORD_MS) ? SpvDimMax : dim) {
   case SpvDim1D: return GIR_DIM_1D;
   case SpvDim3D: return GIR_DIM_3D;
   case SpvDimCube: return GIR_DIM_CUBE;
   case SpvDimRect: return GIR_DIM_RECT;
   case SpvDimBuffer: return GIR_DIM_BUFFER;
   default: spirv_invalid(r, "there is no such image dimension");
   }
}

/* A subpass input is a texture, which is fetched at the fragment. */
static void read_image(struct spirv_reader *r, struct spirv_type *type)
{
   const struct spirv_type *texel = spirv_type_at(r, WORD_TEXEL);
   if (texel->kind != SPIRV_VECTOR || texel->bit_size != 32)
      spirv_unsupported(r, "an image whose texels do not have 32 bits");
   if (spirv_word(r, WORD_FORMAT) >= GIR_COUNT_OF(formats))
      spirv_unsupported(r, "image format %u", spirv_word(r, WORD_FORMAT));

   type->is_subpass = spirv_word(r, WORD_DIM) == SpvDimSubpassData;
   type->num_images = spirv_word(r, WORD_SAMPLED) == FOR_STORAGE && !type->is_subpass;
   type->kind = type->num_images ? SPIRV_IMAGE : SPIRV_TEXTURE;
   type->scalar = texel->scalar;
   type->format = formats[spirv_word(r, WORD_FORMAT)];

   struct gir_type ir = { type->num_images ? GIR_TYPE_IMAGE : GIR_TYPE_SAMPLER,
                          .dim = read_dim(r) };
   ir.tex_flags = (spirv_word(r, WORD_DEPTH) == 1 && !type->num_images ? GIR_TEX_SHADOW : 0) |
                  (spirv_word(r, WORD_ARRAYED) ? GIR_TEX_ARRAY : 0) |
                  (texel->scalar == GIR_INT ? GIR_TEX_INT : 0) |
                  (texel->scalar == GIR_UINT ? GIR_TEX_UINT : 0);
   if (ir.tex_flags & GIR_TEX_ARRAY && (ir.dim == GIR_DIM_3D || ir.dim == GIR_DIM_BUFFER))
      spirv_invalid(r, "an image of this dimension has no layers");
   type->ir = gir_add_type(r->shader, ir);
}

void spirv_read_handle_type(struct spirv_reader *r, struct spirv_type *type)
{
   if (spirv_is_kernel(r))
      spirv_unsupported(r, "an image or a sampler in a kernel");

   if (r->op == SpvOpTypeImage) {
      read_image(r, type);
   } else if (r->op == SpvOpTypeSampler) {
      type->kind = SPIRV_SAMPLER;
      type->ir = gir_add_type(r->shader, (struct gir_type){ GIR_TYPE_SAMPLER, .dim = GIR_DIM_2D,
                                                            .tex_flags = GIR_TEX_STATE });
   } else {
      type->kind = SPIRV_SAMPLED_IMAGE;
      type->element = spirv_type_at(r, 2);
      type->ir = type->element->ir;
      if (type->element->kind != SPIRV_TEXTURE)
         spirv_invalid(r, "a sampled image needs an image type that can be sampled");
   }
   type->slot_ir = type->ir;
   type->num_parts = 1;
   type->has_handles = true;
}
