/* The programs that clear, restore and resolve tiles, and that pass on the CPU's vertices. */
#include "freedreno_a2xx/isa/builder.h"
#include "pipe/freedreno/freedreno.h"

static void export(struct a2xx_builder *b, unsigned number, struct a2xx_src src, bool serialize)
{
   src.swizzle = A2XX_SWIZZLE_XYZW;
   const struct a2xx_alu move = { .vector = { A2XX_VOP_MAX, number, 15 },
                                  .scalar.dest = number,
                                  .src = { src, src },
                                  .export = true };
   a2xx_add_alu(b, &move, serialize);
}

static struct a2xx_src reg(unsigned index)
{
   return (struct a2xx_src){ .index = index, .is_reg = true };
}

static void fetch_all_lanes(struct a2xx_builder *b, struct a2xx_fetch fetch)
{
   for (unsigned lane = 0; lane < 4; lane++)
      fetch.select[lane] = lane;
   a2xx_add_fetch(b, &fetch, !b->slots.count);
}

static struct a2xx_binary finish(const struct a2xx_builder *b, unsigned registers,
                                 unsigned parameters)
{
   uint32_t *words = GIR_NEW(b->arena, uint32_t, (size_t)A2XX_SLOT_WORDS * a2xx_slot_count(b));
   a2xx_finish(b, words);
   return (struct a2xx_binary){ words, a2xx_slot_count(b), .num_registers = registers,
                                .num_parameters = parameters };
}

static struct a2xx_binary pass_through(struct gir_arena *arena, unsigned parameters)
{
   struct a2xx_builder b = { .arena = arena };
   if (!parameters)
      a2xx_add_alloc(&b, A2XX_BUFFER_PARAMETERS, 1);
   for (unsigned i = 0; i <= parameters; i++) {
      struct a2xx_fetch fetch = a2xx_fetch_attribute(i);
      fetch.dest = 1 + i;
      fetch.vertex.follow = i;
      fetch.vertex.hint = i ? 2 : 3;
      fetch_all_lanes(&b, fetch);
   }

   a2xx_add_alloc(&b, A2XX_BUFFER_POSITION, 1);
   export(&b, A2XX_EXPORT_POSITION, reg(1), true);
   if (parameters)
      a2xx_add_alloc(&b, A2XX_BUFFER_PARAMETERS, parameters);
   for (unsigned i = 0; i < parameters; i++)
      export(&b, A2XX_EXPORT_PARAMETER0 + i, reg(2 + i), false);
   return finish(&b, 2 + parameters, parameters);
}

static struct a2xx_binary fill(struct gir_arena *arena, bool textured)
{
   struct a2xx_builder b = { .arena = arena };
   if (textured) {
      struct a2xx_fetch fetch = a2xx_texture_fetch(A2XX_FETCH_TEXTURE);
      fetch.swizzle = 1 << 2 | 1 << 4;
      fetch.texture.computed_lod = true;
      fetch_all_lanes(&b, fetch);
   }
   a2xx_add_alloc(&b, A2XX_BUFFER_COLOR, 1);
   export(&b, A2XX_EXPORT_COLOR, (struct a2xx_src){ .is_reg = textured }, true);
   return finish(&b, 1, textured);
}

static void build(void *data)
{
   struct fd_device *device = data;
   for (unsigned i = 0; i < GIR_COUNT_OF(device->pass_through); i++)
      device->pass_through[i] = pass_through(&device->arena, i);
   device->solid = fill(&device->arena, false);
   device->textured = fill(&device->arena, true);
}

bool fd_build_own_programs(struct fd_device *device)
{
   return gir_arena_guard(&device->arena, build, device);
}
