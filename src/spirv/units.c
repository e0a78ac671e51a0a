/* Names the texture and the sampler of a lookup. Halves that came apart have a unit each, or one
 * for the pair if the target has no separate samplers. */
#include "ir/validate.h"
#include "spirv/memory.h"

/* The textures or samplers of one variable that a path may lead to. */
struct half {
   const struct spirv_global *global;
   struct gir_indices among;
   struct gir_src offset; /* or GIR_NO_SRC */
};

static struct half find_half(struct spirv_reader *r, const struct spirv_pointer *pointer)
{
   struct half half = { pointer->globals };
   half.offset = spirv_locate_in_variable(r, pointer, GIR_MODE_UNIFORM, &half.among);
   return half;
}

static void print_half(const struct spirv_reader *r, struct gir_text *text, const struct half *half)
{
   const struct spirv_notes *notes = &half->global->notes;
   uint32_t first = half->among.base, count = half->among.range;
   if (notes->name)
      gir_text_printf(text, "%s", notes->name);
   else
      gir_text_printf(text, "set%u.binding%u", notes->set, notes->binding);
   if (count < gir_type(r->shader, half->global->type->ir)->num_samplers)
      gir_text_printf(text, count > 1 ? "[%u..%u]" : "[%u]", first, first + count - 1);
}

/* An array, if either half has a variable index: every sampler for one texture, then the next. */
static uint32_t declare_pair(struct spirv_reader *r, const struct half halves[2], gir_type_id type)
{
   uint64_t count = (uint64_t)halves[0].among.range * halves[1].among.range;
   spirv_limit(r, "texture units", r->next_unit + count, GIR_MAX_SLOTS);
   struct gir_text name = { r->arena };
   print_half(r, &name, &halves[0]);
   gir_text_printf(&name, "+");
   print_half(r, &name, &halves[1]);
   spirv_spend(r, name.chars.count);

   struct gir_variable pair = { gir_text_string(&name),
                                count > 1 ? gir_array_type(r->shader, type, count) : type,
                                GIR_MODE_UNIFORM, .texture_unit = r->next_unit };
   r->next_unit += count;
   return gir_add_variable(r->shader, pair);
}

static struct gir_src deref_pair(struct spirv_reader *r, const struct spirv_value *handle)
{
   struct gir_builder *b = r->b;
   struct half halves[2] = { find_half(r, handle->image) };
   halves[1] = find_half(r, handle->sampler);

   struct gir_text key = { r->arena };
   for (const struct half *half = halves; half < halves + 2; half++)
      gir_text_printf(&key, "%u %u %u ", half->global->id, half->among.base, half->among.range);
   uint32_t *known =
      gir_names_at(&r->pairs, r->arena, (struct gir_name){ key.chars.items, key.chars.count });
   if (!*known)
      *known = 1 + declare_pair(r, halves, handle->type->ir);

   struct gir_src pair = gir_deref_var(b, *known - 1);
   uint32_t num_samplers = halves[1].among.range;
   if (halves[0].among.range == 1 || num_samplers == 1) {
      const struct half *indexed = &halves[num_samplers > 1];
      return indexed->among.range > 1 ? gir_deref_array(b, pair, indexed->offset) : pair;
   }
   struct gir_src first = GIR_ALU(b, imul, halves[0].offset, gir_imm_int(b, (int32_t)num_samplers));
   return gir_deref_array(b, pair, GIR_ALU(b, iadd, first, halves[1].offset));
}

static void name_by_number(struct spirv_reader *r, struct gir_tex *tex,
                           const struct spirv_pointer *image, const struct spirv_pointer *sampler)
{
   struct gir_indices units[2] = { 0 };
   struct gir_src offsets[2] = { spirv_locate_resource(r, image, &units[0]) };
   offsets[1] = spirv_locate_resource(r, sampler, &units[1]);
   tex->texture = units[0].base;
   tex->sampler = units[1].base;
   if (units[0].range > 1 || units[1].range > 1) {
      tex->range = GIR_MAX(units[0].range, units[1].range);
      tex->srcs[GIR_TEX_SRC_texture_offset] =
         gir_vec(r->b, offsets, tex->texture == tex->sampler ? 1 : 2);
   }
}

void spirv_name_units(struct spirv_reader *r, struct gir_tex *tex, const struct spirv_value *handle)
{
   const struct spirv_pointer *image = handle->image, *sampler = handle->sampler;
   if (image->access & GIR_ACCESS_NON_UNIFORM)
      tex->flags |= GIR_TEX_TEXTURE_NON_UNIFORM;
   if (sampler && sampler->access & GIR_ACCESS_NON_UNIFORM)
      tex->flags |= GIR_TEX_SAMPLER_NON_UNIFORM;

   bool came_apart = sampler && sampler->pointee->kind == SPIRV_SAMPLER;
   bool has_derefs = image->globals->type->slot_ir == image->globals->type->ir;
   if (came_apart && (r->options->combines_samplers || r->options->only_floats))
      tex->srcs[GIR_TEX_SRC_texture_deref] = deref_pair(r, handle);
   else if (came_apart || !has_derefs)
      name_by_number(r, tex, image, came_apart ? sampler : image);
   else
      tex->srcs[GIR_TEX_SRC_texture_deref] = spirv_deref(r, image);
}
