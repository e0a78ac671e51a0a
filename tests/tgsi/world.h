/* Runs a piece of TGSI in a small world of buffers and vertices: as it was written, and again after
 * the optimiser has had every chance to move what must not move. The two must agree. */
#pragma once

#include "fixture.h"

#include <stdio.h>

enum { WORDS = 16 };

static struct session session;

/* Everything that a run can see or change. */
struct world {
   uint32_t constants[WORDS], ubo[WORDS], vertices[GIR_QUAD][WORDS];
   uint32_t ssbo[2][WORDS], shared[WORDS], counters[WORDS];
   uint32_t out[GIR_QUAD][2][4]; /* the first two slots; what is undefined is UNDEFINED */
   char log[512];                /* a line for each request and lookup of invocation 0 */
};

#define UNDEFINED 0xdeadu

static GIR_PRINTF(2, 3) void note(struct world *world, const char *format, ...)
{
   size_t length = strlen(world->log);
   va_list args;
   va_start(args, format);
   vsnprintf(world->log + length, sizeof(world->log) - length, format, args);
   va_end(args);
}

static void serve(void *data, const struct gir_request *request, uint32_t result[4])
{
   for (unsigned lane = 0; lane < 4; lane++)
      result[lane] = 10 + lane;
   if (request->invocation)
      return;

   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[request->op];
   note(data, "%s %u", info->name, (unsigned)(request->indices.base + request->indices.stream));
   for (unsigned i = 0; i + 1 < info->num_srcs; i++)
      note(data, " %x,%x", (unsigned)request->srcs[i][0], (unsigned)request->srcs[i][1]);
   if (request->op == GIR_INTRINSIC_emit_vertex)
      note(data, " %x",
           request->outputs[0].defined & 1 ? (unsigned)request->outputs[0].words[0] : UNDEFINED);
   note(data, ";");
}

static void look_up(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
#define AS_NAME(name) #name,
   static const char *const names[] = { GIR_TEX_OPS(AS_NAME) };
   const struct gir_lookup_point *point = &lookup->points[0];
   note(data, "%s %g,%g lod %g sample %g offset %d component %u;", names[lookup->op],
        point->coord[0], point->coord[1], point->lod, point->sample, (int)point->offset[0],
        lookup->component);
   for (unsigned i = 0; i < 4 * GIR_QUAD; i++)
      texels[i / 4][i % 4] = (float)(20 + i % 4 + point->offset[0]);
}

static void run_in(struct world *w, const struct gir_shader *shader)
{
   struct gir_slots vertices[GIR_QUAD];
   for (unsigned i = 0; i < GIR_QUAD; i++)
      vertices[i] = (struct gir_slots){ w->vertices[i], WORDS / 4 };
   struct gir_run run = {
      .uniforms = { w->constants, WORDS / 4 },
      .num_invocations = GIR_QUAD,
      .vertices = vertices,
      .num_vertices = GIR_QUAD,
      .ubos = { (struct gir_buffer[]){ { 0 }, { 0 }, { w->ubo, WORDS } }, 3 },
      .ssbos = { (struct gir_buffer[]){ { w->ssbo[0], WORDS }, { w->ssbo[1], WORDS } }, 2 },
      .counters = { (struct gir_buffer[]){ { 0 }, { w->counters, WORDS } }, 2 },
      .shared = { w->shared, WORDS },
      .external = serve,
      .texture = look_up,
      .data = w,
   };
   for (unsigned i = 0; i < GIR_QUAD; i++)
      run.invocations[i].inputs = vertices[i];

   struct gir_interp *interp = gir_interp_create(shader);
   require(&session, interp);
   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      assert_false(run.invocations[i].undefined_flow);
      for (unsigned word = 0; word < 4 * GIR_MIN(gir_interp_num_slots(interp, GIR_MODE_OUTPUT), 2);
           word++) {
         const struct gir_result_slot *slot = &run.invocations[i].outputs[word / 4];
         w->out[i][word / 4][word % 4] =
            slot->defined >> word % 4 & 1 ? slot->words[word % 4] : UNDEFINED;
      }
   }
}

/* `head` is the stage and its own declarations. Word i of vertex v is 100 v + i. */
static struct world run(const char *head, const char *body, struct world before)
{
   struct world worlds[2];
   for (unsigned i = 0; i < GIR_QUAD * WORDS; i++)
      before.vertices[i / WORDS][i % WORDS] = 100 * (i / WORDS) + i % WORDS;

   for (unsigned optimize = 0; optimize < 2; optimize++) {
      begin(&session);
      struct gir_text text = { &session.arena };
      gir_text_printf(&text,
                      "%s\nDCL CONST[0..3] DCL TEMP[0..3] DCL ADDR[0..2]\n"
                      "IMM UINT32 {0, 1, 2, 3} IMM UINT32 {4, 8, 12, 16}\n%s\nEND",
                      head, body);
      struct gir_shader *shader =
         read_valid(&session, "t", text.chars.items, text.chars.count, optimize);
      require(&session, !optimize || (gir_optimize(shader) && gir_opt_flatten(shader, 1000) &&
                                      gir_opt_simplify(shader)));
      worlds[optimize] = before;
      run_in(&worlds[optimize], shader);
   }
   assert_memory_equal(&worlds[0], &worlds[1], sizeof(before));
   return worlds[0];
}

#define EXPECT(words, ...) \
   assert_memory_equal(words, ((uint32_t[]){ __VA_ARGS__ }), sizeof((uint32_t[]){ __VA_ARGS__ }))
#define F(value) gir_float_bits(value)
#define NOTHING ((struct world){ 0 })
#define VERT "VERT DCL SV[0], SUBGROUP_INVOCATION DCL OUT[0], GENERIC[0] DCL OUT[1], GENERIC[1] "
#define COMP \
   "COMP DCL SV[0], THREAD_ID DCL BUFFER[0..1] DCL MEMORY[1], SHARED DCL HWATOMIC[1][2..5] "
