/* Compiles shaders for oracles.py, and runs the last one on the interpreter: either just as its
 * sources say, or as the two functions that it was split into. */
#include "api/input.h"
#include "api/interface.h"
#include "dxil_tess/program.h"
#include "ir/builder.h"
#include "ir/interp/interp.h"
#include "world.h"

#include <assert.h>

enum request { COMPILE, RUN_SOURCE, RUN_SPLIT };
enum { MAX_ITEMS = 8, NUM_BINDINGS = 4 };

struct server {
   struct gallite_context *context;
   struct gallite_program *program;
   struct gir_arena arena;
   struct gir_diag diag;
   struct gallite_source sources[MAX_ITEMS];
   struct gallite_option options[MAX_ITEMS];
   struct api_arguments arguments;
   struct gir_interp *interps[RUN_SPLIT + 1];
};

static const char *receive_string(struct server *s, size_t *size)
{
   *size = receive_word();
   char *string = GIR_NEW(&s->arena, char, *size + 1);
   receive(string, *size);
   return string;
}

/* A line for each slot: its mode, number, meaning, type and name. */
static void reply_with_slots(struct server *s)
{
   const struct gir_shader *shader = s->program->shader;
   struct gir_text text = { &s->arena };
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *v = &shader->variables.items[i];
      struct dxil_shape shape = dxil_shape_of(shader, v->type);
      for (uint32_t row = 0; gir_mode_has_slots(v->mode) && row < shape.rows; row++) {
         uint32_t slot = v->location + row;
         const char *name = v->mode == GIR_MODE_UNIFORM
                               ? api_origin_name(shader, (struct v4_origin){ V4_UNIFORM, 4 * slot })
                            : v->name ? v->name
                                      : "-";
         gir_text_printf(&text, "%u %u %u %u %u %u %s\n", v->mode, slot, v->semantic,
                         v->semantic_index + row, shape.scalar == GIR_FLOAT, shape.columns, name);
      }
   }
   reply(text.chars.items, text.chars.count);
}

/* Takes the stage, the settings, and a name and bytes for each source. */
static void compile(struct server *s)
{
   gir_arena_reset(&s->arena);
   s->diag = (struct gir_diag){ .log.arena = &s->arena };
   memset(s->interps, 0, sizeof(s->interps));

   size_t size, num_options = receive_word(), num_sources = receive_word();
   assert(num_options <= MAX_ITEMS && num_sources <= MAX_ITEMS);
   for (size_t i = 0; i < num_options; i++)
      s->options[i] = (struct gallite_option){ i ? GALLITE_OPTION_SETTING : GALLITE_OPTION_STAGE,
                                               receive_string(s, &size) };
   for (size_t i = 0; i < num_sources; i++) {
      s->sources[i].name = receive_string(s, &size);
      s->sources[i].bytes = receive_string(s, &s->sources[i].size);
   }
   s->arguments =
      (struct api_arguments){ "dxil", s->sources, num_sources, s->options, num_options };
   s->program =
      gallite_compile(s->context, "dxil", s->sources, num_sources, s->options, num_options);

   const char *log = gallite_program_diagnostics(s->program);
   const void *container = gallite_program_binary(s->program, &size);
   reply(log, strlen(log));
   reply(container, size);
   if (container)
      reply_with_slots(s);
}

/* ---- Running ---- */

static bool has(const struct gir_function *function, enum gir_intrinsic op)
{
   bool found = false;
   gir_for_each_def (def, function->impl)
      found |= gir_is_intrinsic(gir_instr(function->impl, def), op);
   return found;
}

static bool writes_memory(const struct gir_function *function)
{
   return has(function, GIR_INTRINSIC_store_ssbo) || has(function, GIR_INTRINSIC_ssbo_atomic);
}

/* The interpreter would let the two functions do what D3D12 does not. */
static bool keeps_to_its_part(const struct gir_function *point, const struct gir_function *patch)
{
   static const enum gir_intrinsic only_in_patch[] = {
      GIR_INTRINSIC_load_per_vertex_output,
      GIR_INTRINSIC_store_output,
      GIR_INTRINSIC_store_output_indirect,
   };
   bool strays = (writes_memory(point) && writes_memory(patch)) ||
                 has(patch, GIR_INTRINSIC_load_invocation_id) ||
                 has(patch, GIR_INTRINSIC_store_per_vertex_output);
   for (unsigned i = 0; i < GIR_COUNT_OF(only_in_patch); i++)
      strays |= has(point, only_in_patch[i]);
   for (unsigned i = 0; i < 2; i++)
      strays |= has(i ? patch : point, GIR_INTRINSIC_control_barrier) ||
                has(i ? patch : point, GIR_INTRINSIC_load_output);
   return !strays;
}

/* Gives the shader an entry point that calls its two functions as D3D12 does. */
static struct gir_shader *rejoin(const struct dxil_program *code)
{
   struct gir_shader *shader = code->shader;
   if (!keeps_to_its_part(shader->entry, code->patch_function))
      abort();

   struct gir_builder b = gir_builder_create(shader, 0, true);
   gir_build_call(&b, shader->entry, NULL);
   struct gir_src id = gir_build_intrinsic(&b, GIR_INTRINSIC_load_invocation_id, 1, 32, NULL, NULL);
   gir_push_if(&b, GIR_ALU(&b, ieq, id, gir_imm_int(&b, 0)));
   gir_build_call(&b, code->patch_function, NULL);
   gir_pop_if(&b);
   shader->entry = gir_add_function(shader, "hull");
   gir_function_set_impl(shader->entry, b.impl);
   return shader;
}

static struct gir_shader *read_source(struct server *s)
{
   struct api_request request;
   api_parse_request(&s->arguments, &s->arena, &s->diag, &request);
   return api_read(&request, false, &s->arena, &s->diag, NULL);
}

static void serve_system_value(void *data, const struct gir_request *request, uint32_t result[4])
{
   (void)data;
   if (request->op == GIR_INTRINSIC_load_primitive_id)
      result[0] = get(SYSTEM, 0, PRIMITIVE_ID);
   else
      set(SYSTEM, 0, FAULT, request->op);
}

static void serve_texture(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   (void)data;
   gir_for_each_bit (i, lookup->wanted) {
      struct gir_lookup_point p = lookup->points[i];
      bool fetches = lookup->op == GIR_TEX_txf;
      for (unsigned lane = 0; fetches && lane < GIR_COUNT_OF(p.offset); lane++) {
         p.coord[lane] += (float)p.offset[lane];
         p.offset[lane] = 0;
      }
      for (unsigned lane = 0; lane < 4; lane++)
         texels[i][lane] = lookup->op == GIR_TEX_txs
                              ? (float)texture_size(lookup->texture, (uint32_t)p.lod, lane)
                              : texel(lookup->texture, fetches ? 0 : lookup->sampler, p.coord,
                                      p.lod, p.offset, lane);
   }
}

/* What is undefined is left out. */
static void collect_outputs(const struct gir_shader *shader, const struct gir_interp *interp,
                            const struct gir_invocation *invocation, uint32_t point)
{
   if (invocation->undefined_flow)
      set(SYSTEM, 0, FAULT, true);
   for (uint32_t slot = 0; slot < gir_interp_num_slots(interp, GIR_MODE_OUTPUT); slot++) {
      const struct gir_variable *variable = gir_variable_at(shader, GIR_MODE_OUTPUT, slot);
      const struct gir_result_slot *result = &invocation->outputs[slot];
      gir_for_each_bit (lane, variable && (variable->per_vertex || !point) ? result->defined : 0)
         set(variable->per_vertex ? OUTPUTS : PATCH, point, 4 * slot + lane, result->words[lane]);
   }
}

/* Only control shaders run. */
static void run_patch(struct server *s, enum request request)
{
   const struct dxil_program *code = s->program->code;
   struct gir_interp **interp = &s->interps[request];
   if (!*interp)
      *interp = gir_interp_create(request == RUN_SPLIT ? rejoin(code) : read_source(s));

   struct gir_slots vertices[DXIL_MAX_POINTS];
   for (uint32_t i = 0; i < DXIL_MAX_POINTS; i++)
      vertices[i] = (struct gir_slots){ world[INPUTS][i], NUM_WORDS / 4 };

   struct gir_buffer ubos[NUM_BINDINGS], ssbos[NUM_BINDINGS];
   uint32_t words[NUM_BINDINGS][BUFFER_WORDS];
   for (uint32_t i = 0; i < NUM_BINDINGS; i++) {
      ubos[i] = (struct gir_buffer){ world[CONSTANTS][i], NUM_WORDS };
      ssbos[i] = (struct gir_buffer){ words[i], BUFFER_WORDS };
      memcpy(words[i], world[BUFFERS][i], sizeof(words[i]));
   }

   struct gir_invocation invocations[DXIL_MAX_POINTS] = { 0 };
   struct gir_run run = {
      .patch = invocations,
      .uniforms = { world[CONSTANTS][0], NUM_WORDS / 4 },
      .num_invocations = code->patch.output_points,
      .vertices = vertices,
      .num_vertices = code->patch.input_points,
      .ubos = { ubos, NUM_BINDINGS },
      .ssbos = { ssbos, NUM_BINDINGS },
      .external = serve_system_value,
      .texture = serve_texture,
   };
   if (gir_interp_run(*interp, &run) != GIR_RUN_DONE) {
      set(SYSTEM, 0, FAULT, true);
      return;
   }

   for (uint32_t point = 0; point < run.num_invocations; point++)
      collect_outputs(code->shader, *interp, &invocations[point], point);
   for (uint32_t i = 0; i < NUM_BINDINGS; i++) {
      for (uint32_t word = 0; word < BUFFER_WORDS; word++) {
         if (words[i][word] != world[BUFFERS][i][word])
            set(BUFFERS, i, word, words[i][word]);
      }
   }
}

static void serve(void *data)
{
   for (;;) {
      enum request request = receive_word();
      if (request == COMPILE) {
         compile(data);
      } else {
         receive_world();
         run_patch(data, request);
         reply_with_changes();
      }
   }
}

int main(void)
{
   static struct server server;
   server.context = gallite_context_create();
   gir_arena_guard(&server.arena, serve, &server);
   return 1;
}
