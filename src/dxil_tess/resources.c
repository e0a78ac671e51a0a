/* Collects what each instruction uses, then sorts and merges that. A buffer or image becomes a
 * read-only view if every access says that it cannot be written, and none that it is coherent. */
#include "dxil_tess/resources.h"

#include "ir/intrinsic.h"
#include "ir/live.h"
#include "ir/src.h"

#include <stdlib.h>

enum { MAX_CONSTANT_ROWS = 4096, ROW_BYTES = 16, WORD_BYTES = 4 };

static enum dxil_resource_shape shape_of(enum gir_tex_dim dim, bool is_array)
{
   static const uint8_t shapes[GIR_DIM_COUNT][2] = {
      [GIR_DIM_1D] = { DXIL_1D, DXIL_1D_ARRAY },
      [GIR_DIM_2D] = { DXIL_2D, DXIL_2D_ARRAY },
      [GIR_DIM_3D] = { DXIL_3D, DXIL_NO_SHAPE },
      [GIR_DIM_CUBE] = { DXIL_CUBE, DXIL_CUBE_ARRAY },
      [GIR_DIM_RECT] = { DXIL_2D, DXIL_2D_ARRAY },
      [GIR_DIM_BUFFER] = { DXIL_TYPED_BUFFER, DXIL_NO_SHAPE },
      [GIR_DIM_MS] = { DXIL_2D_MS, DXIL_2D_MS_ARRAY },
   };
   return shapes[dim][is_array];
}

static enum gir_alu_type scalar_of(unsigned tex_flags)
{
   return tex_flags & GIR_TEX_INT ? GIR_INT : tex_flags & GIR_TEX_UINT ? GIR_UINT : GIR_FLOAT;
}

const struct gir_variable *dxil_variable_at(const struct gir_shader *shader, enum dxil_table table,
                                            uint32_t binding)
{
   static const uint8_t modes[DXIL_COUNTERS + 1] = {
      [DXIL_UNIFORM_BUFFERS] = GIR_MODE_UBO,  [DXIL_DRIVER_VALUES] = GIR_MODE_COUNT,
      [DXIL_SAMPLERS] = GIR_MODE_COUNT,       [DXIL_TEXTURES] = GIR_MODE_COUNT,
      [DXIL_STORAGE_BUFFERS] = GIR_MODE_SSBO, [DXIL_IMAGES] = GIR_MODE_IMAGE,
      [DXIL_COUNTERS] = GIR_MODE_COUNTER,
   };
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == modes[table] && variable->binding == binding)
         return variable;
   }
   return NULL;
}

/* Separate textures and samplers share one range, that of the longer array. */
static uint32_t units_in_reach(const struct gir_shader *shader, const struct gir_tex *tex,
                               uint32_t first)
{
   bool are_separate = tex->srcs[GIR_TEX_SRC_texture_offset].num_components > 1;
   for (uint32_t i = 0; are_separate && i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      uint32_t count = gir_type(shader, variable->type)->num_samplers;
      if (variable->mode == GIR_MODE_UNIFORM && first - variable->texture_unit < count)
         return GIR_MIN(tex->range, variable->texture_unit + count - first);
   }
   return tex->range;
}

struct dxil_units dxil_units_of(const struct gir_shader *shader, const struct gir_impl *impl,
                                const struct gir_tex *tex, enum dxil_table table)
{
   struct gir_src offset = tex->srcs[GIR_TEX_SRC_texture_offset];
   struct dxil_units units = { table == DXIL_SAMPLERS ? tex->sampler : tex->texture, 1 };
   if (!offset.num_components)
      return units;

   uint32_t count = units_in_reach(shader, tex, units.first);
   offset = gir_chase_lane(impl, offset, table == DXIL_SAMPLERS ? offset.num_components - 1 : 0);
   if (!gir_is_const(impl, offset))
      return (struct dxil_units){ units.first, count, offset };
   if (gir_const_bits(impl, offset, 0) < count)
      units.first += gir_const_bits(impl, offset, 0);
   return units;
}

static unsigned texture_uses(const struct gir_shader *shader, const struct gir_impl *impl,
                             const struct gir_instr *instr, struct dxil_resource uses[2])
{
   struct gir_tex tex = gir_tex_unpack(impl, instr);
   struct dxil_units textures = dxil_units_of(shader, impl, &tex, DXIL_TEXTURES);
   struct dxil_units samplers = dxil_units_of(shader, impl, &tex, DXIL_SAMPLERS);
   uses[0] = (struct dxil_resource){ DXIL_TEXTURES,
                                     textures.first,
                                     textures.count,
                                     shape_of(tex.dim, tex.flags & GIR_TEX_ARRAY),
                                     gir_tex_is_query(tex.op) ? GIR_NONE : scalar_of(tex.flags),
                                     .components = 4,
                                     .loc = instr->loc };
   uses[1] = (struct dxil_resource){ DXIL_SAMPLERS,
                                     samplers.first,
                                     samplers.count,
                                     DXIL_SAMPLER_STATE,
                                     .compares = tex.flags & GIR_TEX_SHADOW,
                                     .loc = instr->loc };
   return tex.op < GIR_TEX_txf ? 2 : 1;
}

/* A constant row must be inside the buffer, whatever is declared. */
static struct dxil_resource uniform_buffer(uint32_t binding, uint32_t count, uint64_t rows_read)
{
   return (struct dxil_resource){ DXIL_UNIFORM_BUFFERS, binding, count, DXIL_CONSTANT_BUFFER,
                                  .num_rows = GIR_MIN(rows_read, UINT32_MAX) };
}

static uint32_t rows_declared(const struct gir_shader *shader, uint32_t binding)
{
   const struct gir_variable *variable = dxil_variable_at(shader, DXIL_UNIFORM_BUFFERS, binding);
   return variable  ? gir_type(shader, variable->type)->num_slots
          : binding ? MAX_CONSTANT_ROWS
                    : gir_count_slots(shader, GIR_MODE_UNIFORM);
}

static uint64_t rows_read(const struct gir_impl *impl, const struct gir_instr *load)
{
   struct gir_src address = gir_chase_lane(impl, gir_srcs(impl, load)[0], 0);
   uint64_t first = gir_is_const(impl, address) ? gir_const_bits(impl, address, 0) : 0;
   return 1 + (load->op == GIR_INTRINSIC_load_ubo_vec4
                  ? first
                  : (first + WORD_BYTES * (load->num_components - 1)) / ROW_BYTES);
}

static struct dxil_resource storage(enum dxil_table table, const struct gir_instr *instr,
                                    const struct gir_indices *indices, unsigned access)
{
   bool only_reads = gir_intrinsic_infos[instr->op].properties & GIR_CAN_ELIMINATE;
   bool is_query = gir_intrinsic_infos[instr->op].properties & GIR_CAN_REORDER;
   return (struct dxil_resource){
      table,
      indices->base,
      indices->range,
      DXIL_RAW_BUFFER,
      .coherent = access & (GIR_ACCESS_COHERENT | GIR_ACCESS_VOLATILE),
      .may_write = !only_reads || !(access & GIR_ACCESS_NON_WRITABLE || is_query),
   };
}

static struct dxil_resource storage_buffer(const struct gir_shader *shader,
                                           const struct gir_instr *instr,
                                           const struct gir_indices *indices)
{
   const struct gir_variable *variable =
      dxil_variable_at(shader, DXIL_STORAGE_BUFFERS, indices->base);
   return storage(DXIL_STORAGE_BUFFERS, instr, indices,
                  indices->access | (variable ? variable->access : 0));
}

static enum gir_alu_type scalar_of_format(enum gir_format format)
{
   static const char *const names[GIR_FORMAT_COUNT] = {
#define AS_NAME(name, number) #name,
      GIR_FORMATS(AS_NAME)
#undef AS_NAME
   };
   return strstr(names[format], "SINT")   ? GIR_INT
          : strstr(names[format], "UINT") ? GIR_UINT
                                          : GIR_FLOAT;
}

/* A cube's faces are layers. */
static struct dxil_resource image(const struct gir_shader *shader, const struct gir_instr *instr,
                                  const struct gir_indices *indices)
{
   const struct gir_variable *variable = dxil_variable_at(shader, DXIL_IMAGES, indices->base);
   struct dxil_resource use =
      storage(DXIL_IMAGES, instr, indices, indices->access | (variable ? variable->access : 0));
   enum gir_format format = indices->format;
   use.shape = indices->image_dim == GIR_DIM_CUBE
                  ? DXIL_2D_ARRAY
                  : shape_of(indices->image_dim, indices->image_array);
   use.scalar = variable && !format ? scalar_of(gir_type(shader, variable->type)->tex_flags)
                                    : scalar_of_format(format);
   bool is_one_word = format == GIR_FORMAT_R32_FLOAT || format == GIR_FORMAT_R32_UINT ||
                      format == GIR_FORMAT_R32_SINT;
   use.components = is_one_word ? 1 : 4;
   return use;
}

enum dxil_driver_value dxil_driver_value_of(const struct gir_shader *shader,
                                            const struct gir_instr *intrinsic)
{
   bool is_hull = shader->stage == GIR_STAGE_TESS_CTRL;
   switch (intrinsic->op) {
   case GIR_INTRINSIC_load_base_vertex: return DXIL_BASE_VERTEX;
   case GIR_INTRINSIC_load_base_instance: return DXIL_BASE_INSTANCE;
   case GIR_INTRINSIC_load_draw_id: return DXIL_DRAW_ID;
   case GIR_INTRINSIC_load_tess_level_outer:
      return is_hull ? DXIL_DEFAULT_OUTER_LEVELS : DXIL_DRIVER_WORDS;
   case GIR_INTRINSIC_load_tess_level_inner:
      return is_hull ? DXIL_DEFAULT_INNER_LEVELS : DXIL_DRIVER_WORDS;
   case GIR_INTRINSIC_load_window_position:
      return shader->info[GIR_INFO_origin_lower_left] ? DXIL_FRAMEBUFFER_HEIGHT : DXIL_DRIVER_WORDS;
   default: return DXIL_DRIVER_WORDS;
   }
}

static bool intrinsic_use(const struct gir_shader *shader, const struct gir_impl *impl,
                          const struct gir_instr *instr, struct dxil_resource *use)
{
   struct gir_indices indices = gir_unpack_indices(impl, instr);
   switch (instr->op) {
   case GIR_INTRINSIC_load_uniform:
   case GIR_INTRINSIC_load_uniform_indirect:
      *use = uniform_buffer(0, 1, (uint64_t)indices.base + GIR_MAX(indices.range, 1));
      return true;
   case GIR_INTRINSIC_load_ubo_vec4:
   case GIR_INTRINSIC_load_ubo:
      *use = uniform_buffer(indices.base, indices.range, rows_read(impl, instr));
      return true;
   case GIR_INTRINSIC_load_ssbo:
   case GIR_INTRINSIC_store_ssbo:
   case GIR_INTRINSIC_ssbo_atomic:
   case GIR_INTRINSIC_ssbo_atomic_swap:
   case GIR_INTRINSIC_get_ssbo_size: *use = storage_buffer(shader, instr, &indices); return true;
   case GIR_INTRINSIC_load_counter:
   case GIR_INTRINSIC_counter_atomic:
   case GIR_INTRINSIC_counter_atomic_swap:
      *use = (struct dxil_resource){ DXIL_COUNTERS,   indices.binding,  1,
                                     DXIL_RAW_BUFFER, .coherent = true, .may_write = true };
      return true;
   default: break;
   }

   bool is_image = gir_has_index(instr->op, GIR_INDEX_image_dim);
   *use = is_image ? image(shader, instr, &indices)
                   : (struct dxil_resource){ DXIL_DRIVER_VALUES, 0, 1, DXIL_CONSTANT_BUFFER,
                                             .num_rows = DXIL_DRIVER_WORDS / 4 };
   return is_image || dxil_driver_value_of(shader, instr) != DXIL_DRIVER_WORDS;
}

unsigned dxil_resources_of(const struct gir_shader *shader, const struct gir_impl *impl,
                           const struct gir_instr *instr, struct dxil_resource uses[2])
{
   if (instr->type == GIR_INSTR_TEX)
      return texture_uses(shader, impl, instr, uses);
   if (instr->type != GIR_INSTR_INTRINSIC || !intrinsic_use(shader, impl, instr, uses))
      return 0;
   uses->loc = instr->loc;
   return 1;
}

/* ---- Merging ---- */

static int compare_uses(const void *left, const void *right)
{
   const struct dxil_resource *a = left, *b = right;
   if (a->table != b->table)
      return a->table < b->table ? -1 : 1;
   if (a->first != b->first)
      return a->first < b->first ? -1 : 1;
   return (a->loc > b->loc) - (a->loc < b->loc);
}

static bool merge(const struct gir_shader *shader, struct dxil_resource *all,
                  const struct dxil_resource *use)
{
   if (all->shape != use->shape || all->compares != use->compares ||
       (all->scalar && use->scalar && all->scalar != use->scalar)) {
      return gir_fail(shader->diag, gir_place_of(shader, use->loc), GALLITE_ERROR_UNSUPPORTED,
                      "%s %u is used as two different types",
                      use->table == DXIL_SAMPLERS ? "sampler"
                      : use->table == DXIL_IMAGES ? "image"
                                                  : "texture",
                      use->first);
   }
   all->count = GIR_MAX(all->count, use->first + use->count - all->first);
   all->scalar = GIR_MAX(all->scalar, use->scalar);
   all->components = GIR_MAX(all->components, use->components);
   all->num_rows = GIR_MAX(all->num_rows, use->num_rows);
   all->coherent |= use->coherent;
   all->may_write |= use->may_write;
   return true;
}

static bool bind(const struct gir_shader *shader, struct dxil_resource *resource,
                 uint32_t *next_ids)
{
   static const struct {
      uint8_t class, space, read_only_space;
   } homes[] = {
      [DXIL_UNIFORM_BUFFERS] = { DXIL_CBV, 0 },    [DXIL_DRIVER_VALUES] = { DXIL_CBV, 1 },
      [DXIL_SAMPLERS] = { DXIL_SAMPLER, 0 },       [DXIL_TEXTURES] = { DXIL_SRV, 0 },
      [DXIL_STORAGE_BUFFERS] = { DXIL_UAV, 0, 1 }, [DXIL_IMAGES] = { DXIL_UAV, 1, 2 },
      [DXIL_COUNTERS] = { DXIL_UAV, 2 },
   };
   resource->class = homes[resource->table].class;
   resource->space = homes[resource->table].space;
   if (resource->class == DXIL_UAV && !resource->may_write && !resource->coherent) {
      resource->class = DXIL_SRV;
      resource->space = homes[resource->table].read_only_space;
   }
   resource->id = next_ids[resource->class]++;
   resource->scalar = resource->scalar ? resource->scalar : GIR_FLOAT;
   if (resource->table == DXIL_UNIFORM_BUFFERS) {
      uint32_t declared = rows_declared(shader, resource->first);
      resource->num_rows = GIR_MAX(resource->num_rows, declared);
   }

   struct gir_place place = gir_place_of(shader, resource->loc);
   if (!resource->shape)
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED,
                      "DXIL has no arrays of 3D textures or of buffers");
   if (resource->class == DXIL_UAV &&
       (resource->shape == DXIL_2D_MS || resource->shape == DXIL_2D_MS_ARRAY))
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED,
                      "in shader model 6.0, an image with samples must be read-only");
   return resource->num_rows <= MAX_CONSTANT_ROWS ||
          gir_fail_limit(shader->diag, place, "vectors in a constant buffer", resource->num_rows,
                         MAX_CONSTANT_ROWS);
}

static void collect(const struct gir_shader *shader, const struct gir_impl *impl,
                    dxil_resources *uses)
{
   struct gir_blocks blocks = gir_find_blocks(shader->arena, impl);
   const uint16_t *live = gir_find_live_lanes(shader->arena, impl, &blocks);
   gir_for_each_def (def, impl) {
      GIR_RESERVE(shader->arena, *uses, 2);
      if (live[def])
         uses->count +=
            dxil_resources_of(shader, impl, gir_instr(impl, def), &uses->items[uses->count]);
   }
}

bool dxil_find_resources(const struct gir_shader *shader, dxil_resources *resources)
{
   for (uint32_t i = 0; i < shader->functions.count; i++)
      collect(shader, shader->functions.items[i]->impl, resources);
   if (!resources->count)
      return true;
   qsort(resources->items, resources->count, sizeof(*resources->items), compare_uses);

   struct dxil_resource *last = resources->items, *end = last + resources->count;
   for (const struct dxil_resource *use = last + 1; use < end; use++) {
      if (use->table != last->table || use->first - last->first >= last->count)
         *++last = *use;
      else if (!merge(shader, last, use))
         return false;
   }
   resources->count = last + 1 - resources->items;

   uint32_t next_ids[DXIL_CLASS_COUNT] = { 0 };
   for (uint32_t i = 0; i < resources->count; i++) {
      if (!bind(shader, &resources->items[i], next_ids))
         return false;
   }
   return true;
}

const struct dxil_resource *dxil_resource_at(const dxil_resources *resources, enum dxil_table table,
                                             uint32_t index)
{
   const struct dxil_resource *resource = resources->items;
   while (resource->table != table || index - resource->first >= resource->count)
      resource++;
   return resource;
}
