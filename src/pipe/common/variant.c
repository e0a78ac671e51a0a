#include "pipe/common/variant.h"

#include "pipe/common/screen.h"
#include "pipe/common/vertex/vertex.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const struct pipe_caps pipe_cpu_caps = {
   .textures_1d = true, .textures_3d = true, .texel_coordinates = true, .any_border = true
};

struct request {
   const struct gallite_shader *shader;
   const struct pipe_key *key;
   const struct pipe_variant *fragment;
   struct pipe_variant *variant;
};

static void compile(void *data)
{
   const struct request *r = data;
   const struct pipe_shader_facts *facts = &r->shader->facts;
   struct gallite_screen *screen = r->shader->screen;
   struct pipe_variant *variant = r->variant;
   struct pipe_program *program = &variant->program;

   const struct pipe_lowering lowering = { r->key,
                                           r->key->on_cpu ? &pipe_cpu_caps : &screen->device.caps,
                                           facts->num_constants,
                                           pipe_unit_uniform(gir_bit_width(facts->units), 0) };
   variant->num_constants = lowering.first_extra + lowering.num_extra;
   variant->constants =
      gir_zalloc(&variant->arena, variant->num_constants, sizeof(*variant->constants));

   struct gir_shader *ir = program->shader = pipe_shader_ir(r->shader, &variant->diag);
   if (!ir || !pipe_lower(ir, &lowering))
      return;
   if (r->key->on_cpu) {
      variant->on_cpu = vertex_compile(ir);
      return;
   }

   const struct pipe_compile_options options = { screen->preamble,
                                                 r->fragment ? &r->fragment->program : NULL };
   program->serial = ++screen->variants.compiles;
   if (!screen->driver->compile(&screen->device, program, &options)) {
      if (!variant->diag.error)
         variant->diag.error = GALLITE_ERROR_OUT_OF_MEMORY;
      return;
   }
   variant->uniforms =
      gir_alloc(&variant->arena, program->num_uniforms, sizeof(*variant->uniforms));
   variant->uniforms_are_stale = true;
   variant->preamble = ir->preamble ? gir_interp_create(ir) : NULL;
}

static void destroy(struct pipe_variant *variant)
{
   pipe_bo_unref(variant->program.bo);
   gir_arena_finish(&variant->arena);
   free(variant);
}

static struct pipe_variant *create(struct request request, XXH128_hash_t hash)
{
   struct gallite_screen *screen = request.shader->screen;
   struct pipe_variant *variant = request.variant = pipe_calloc(screen, 1, sizeof(*variant));
   if (!variant)
      return NULL;

   *variant = (struct pipe_variant){ .diag.log.arena = &variant->arena,
                                     .hash = { hash.low64, hash.high64 } };
   pipe_run_compiler(screen, &variant->diag, compile, &request);
   if (variant->diag.error != GALLITE_ERROR_OUT_OF_MEMORY)
      return variant;
   destroy(variant);
   pipe_fail_memory(screen);
   return NULL;
}

static XXH128_hash_t hash_of(const struct request *r)
{
   struct {
      uint64_t shader[2], fragment[2];
      struct pipe_key key;
   } name;
   memset(&name, 0, sizeof(name));
   memcpy(name.shader, r->shader->hash, sizeof(name.shader));
   if (r->fragment)
      memcpy(name.fragment, r->fragment->hash, sizeof(name.fragment));
   name.key = *r->key;
   return XXH3_128bits(&name, sizeof(name));
}

struct pipe_variant *pipe_variant(const struct gallite_shader *shader, const struct pipe_key *key,
                                  const struct pipe_variant *fragment)
{
   struct pipe_variants *cache = &shader->screen->variants;
   struct request request = { shader, key, fragment };
   XXH128_hash_t hash = hash_of(&request);

   uint32_t place = 0;
   while (place < cache->count && (cache->items[place]->hash[0] != hash.low64 ||
                                   cache->items[place]->hash[1] != hash.high64))
      place++;
   struct pipe_variant *variant =
      place < cache->count ? cache->items[place] : create(request, hash);
   if (!variant)
      return NULL;

   if (place == PIPE_MAX_VARIANTS)
      destroy(cache->items[--place]);
   else if (place == cache->count)
      cache->count++;
   for (; place; place--)
      cache->items[place] = cache->items[place - 1];
   return cache->items[0] = variant;
}

void pipe_variants_finish(struct pipe_variants *variants)
{
   while (variants->count)
      destroy(variants->items[--variants->count]);
}
