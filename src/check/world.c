#include "check/world.h"

enum {
   MAX_BINDINGS = 128,
   BUFFER_WORDS = 64,
   UBO_WORDS = 256,
   NUM_VERTICES = 6,
   MAX_EFFECTS = 8,
   SMALL_INTEGERS = 4,
};

static uint32_t count_bindings(const struct gir_shader *shader, enum gir_mode mode)
{
   uint32_t count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == mode && variable->binding < MAX_BINDINGS)
         count = GIR_MAX(count, variable->binding + 1);
   }
   return count;
}

/* Takes `count` buffers from the front of `*rest`, which has the size of one. */
static struct gir_buffers carve(struct gir_arena *arena, struct gir_buffer *rest, uint32_t count)
{
   struct gir_buffer *buffers = GIR_NEW_UNSET(arena, struct gir_buffer, count);
   for (uint32_t i = 0; i < count; i++) {
      buffers[i] = *rest;
      rest->words += rest->count;
      if (rest->undefined)
         rest->undefined += rest->count;
   }
   return (struct gir_buffers){ buffers, count };
}

static void create_memory(const struct gir_shader *shader, struct check_world *world)
{
   struct gir_arena *arena = shader->arena;
   uint32_t ssbos = count_bindings(shader, GIR_MODE_SSBO);
   uint32_t counters = count_bindings(shader, GIR_MODE_COUNTER);
   bool shares = count_bindings(shader, GIR_MODE_SHARED);
   world->memory_size = BUFFER_WORDS * (ssbos + counters + shares);
   world->memory = GIR_NEW_UNSET(arena, uint32_t, world->memory_size);
   world->initial_memory = GIR_NEW_UNSET(arena, uint32_t, world->memory_size);
   world->undefined = GIR_NEW_UNSET(arena, bool, world->memory_size);

   struct gir_buffer rest = { world->memory, BUFFER_WORDS, world->undefined };
   world->resources.ssbos = carve(arena, &rest, ssbos);
   world->resources.counters = carve(arena, &rest, counters);
   if (shares)
      world->resources.shared = rest;
}

static void create_constants(const struct gir_shader *shader, uint32_t num_input_slots,
                             struct check_world *world)
{
   struct gir_arena *arena = shader->arena;
   uint32_t ubos = count_bindings(shader, GIR_MODE_UBO);
   bool has_vertices = shader->stage > GIR_STAGE_VERTEX && shader->stage < GIR_STAGE_FRAGMENT;
   uint32_t num_vertices = has_vertices ? NUM_VERTICES : 0;
   world->num_constants = UBO_WORDS * ubos + 4 * num_input_slots * num_vertices;
   world->constants = GIR_NEW_UNSET(arena, uint32_t, world->num_constants);

   struct gir_buffer rest = { world->constants, UBO_WORDS };
   world->resources.ubos = carve(arena, &rest, ubos);
   struct gir_slots *vertices = GIR_NEW_UNSET(arena, struct gir_slots, num_vertices);
   for (size_t i = 0; i < num_vertices; i++)
      vertices[i] = (struct gir_slots){ rest.words + 4 * i * num_input_slots, num_input_slots };
   world->resources.vertices = vertices;
   world->resources.num_vertices = num_vertices;
}

struct check_world *check_create_world(const struct gir_shader *shader,
                                       const struct gir_interp *interp)
{
   struct check_world *world = GIR_NEW(shader->arena, struct check_world, 1);
   world->num_output_slots = gir_interp_num_slots(interp, GIR_MODE_OUTPUT);
   create_memory(shader, world);
   create_constants(shader, gir_interp_num_slots(interp, GIR_MODE_INPUT), world);

   bool emits = shader->stage == GIR_STAGE_GEOMETRY;
   world->max_effects = emits || count_bindings(shader, GIR_MODE_IMAGE) ? MAX_EFFECTS : 0;
   world->effect_size =
      1 + 4 * GIR_MAX(emits ? world->num_output_slots : 0, GIR_MAX_INTRINSIC_SRCS);
   for (unsigned i = 0; i < GIR_QUAD; i++)
      world->effects[i] =
         GIR_NEW(shader->arena, struct check_word, (size_t)world->max_effects * world->effect_size);
   return world;
}

/* Nothing says what type a word has, so each seed has its own share of integers. */
static uint32_t draw_word(const struct check_world *world, struct check_random *random)
{
   if (check_random_below(random, 2) < world->seed % 3)
      return check_random_below(random, SMALL_INTEGERS);
   return gir_float_bits(check_random_between(random, -1, 2));
}

void check_reset_world(struct check_world *world, uint64_t seed, struct gir_run *run)
{
   struct check_random random = { seed };
   world->seed = seed;
   for (uint32_t i = 0; i < world->memory_size; i++) {
      world->memory[i] = world->initial_memory[i] = draw_word(world, &random);
      world->undefined[i] = false;
   }
   for (uint32_t i = 0; i < world->num_constants; i++)
      world->constants[i] = draw_word(world, &random);
   memset(world->num_effects, 0, sizeof(world->num_effects));

   run->vertices = world->resources.vertices;
   run->num_vertices = world->resources.num_vertices;
   run->ubos = world->resources.ubos;
   run->ssbos = world->resources.ssbos;
   run->counters = world->resources.counters;
   run->shared = world->resources.shared;
}

static void stir(struct check_random *random, uint32_t word)
{
   random->state = check_random_bits(random) + word;
}

static void keep_effect(struct check_world *world, const struct gir_request *request, uint32_t kind)
{
   size_t count = world->num_effects[request->invocation]++;
   if (count >= world->max_effects)
      return;

   struct check_word *words = &world->effects[request->invocation][count * world->effect_size];
   memset(words, 0, world->effect_size * sizeof(*words));
   *words++ = (struct check_word){ kind, true, .incidental = true };
   if (request->op == GIR_INTRINSIC_emit_vertex) {
      check_copy_slots(request->outputs, world->num_output_slots, words);
      return;
   }
   for (unsigned i = 0; i < 4u * gir_intrinsic_infos[request->op].num_srcs; i++)
      words[i] = (struct check_word){ request->srcs[i / 4][i % 4],
                                      !(request->undefined[i / 4] >> i % 4 & 1) };
}

static uint32_t answer(const struct check_world *world, const struct gir_request *request,
                       unsigned lane, struct check_random *random)
{
   switch (request->op) {
   case GIR_INTRINSIC_load_invocation_id: return request->invocation;
   case GIR_INTRINSIC_load_local_invocation_id: return lane ? 0 : request->invocation;
   case GIR_INTRINSIC_image_load: return draw_word(world, random);
   case GIR_INTRINSIC_load_input_at_offset:
      return gir_float_bits(check_random_between(random, 0, 1) +
                            gir_bits_float(request->srcs[0][0]) +
                            2 * gir_bits_float(request->srcs[0][1]));
   case GIR_INTRINSIC_load_input_at_centroid:
   case GIR_INTRINSIC_load_input_at_sample:
   case GIR_INTRINSIC_load_framebuffer:
   case GIR_INTRINSIC_load_sample_pos:
   case GIR_INTRINSIC_load_tess_coord:
   case GIR_INTRINSIC_load_tess_level_outer:
   case GIR_INTRINSIC_load_tess_level_inner:
      return gir_float_bits(check_random_between(random, 0, 1));
   default: return check_random_below(random, SMALL_INTEGERS);
   }
}

/* An answer depends on all that is asked. A texel also depends on how many writes came before. */
void check_serve(struct check_world *world, const struct gir_request *request, uint32_t result[4])
{
   struct check_random random = { request->op };
   uint32_t indices[GIR_INDEX_COUNT];
   struct gir_indices asked = request->indices;
   asked.access &= GIR_ACCESS_COHERENT | GIR_ACCESS_RESTRICT | GIR_ACCESS_VOLATILE; /* as in TGSI */
   for (unsigned i = gir_pack_indices(request->op, &asked, indices); i-- > 0;)
      stir(&random, indices[i]);

   unsigned properties = gir_intrinsic_infos[request->op].properties;
   if (!(properties & GIR_CAN_ELIMINATE))
      keep_effect(world, request, (uint32_t)random.state % (1 << 16));

   random.state += world->seed + request->invocation;
   if (!(properties & GIR_CAN_REORDER))
      stir(&random, world->num_effects[request->invocation]);
   for (unsigned i = 0; request->op != GIR_INTRINSIC_load_input_at_offset && i < 8; i++)
      stir(&random, request->srcs[i / 4][i % 4]);
   for (unsigned lane = 0; lane < 4; lane++)
      result[lane] = answer(world, request, lane, &random);
}
