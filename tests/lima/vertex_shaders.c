/* Vertex shaders on the CPU give what the interpreter gives for the shader as it was read. */
#include "../passes/generate.h"
#include "../tgsi/fixture.h"
#include "ir/rewrite.h"
#include "pipe/common/vertex/program.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A whole batch, and a part of one that is no whole group. */
enum { NUM_VERTICES = VERTEX_BATCH + 11, NUM_INPUTS = 16, NUM_UNIFORMS = 1024 };

struct data {
   uint32_t inputs[NUM_VERTICES][NUM_INPUTS][4], uniforms[NUM_UNIFORMS][4];
};

struct tally {
   unsigned lanes, agreeing, differing;
};

static bool is_full_run(void)
{
   const char *full = getenv("GALLITE_FULL");
   return full && *full == '1';
}

static void look_up(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4])
{
   (void)data;
   gir_for_each_bit (i, lookup->wanted) {
      const struct gir_lookup_point *p = &lookup->points[i];
      for (unsigned lane = 0; lane < 4; lane++)
         texels[i][lane] =
            3 * p->coord[0] + p->coord[1] + 2 * p->lod + (float)(101 * lookup->texture + lane);
   }
}

static bool is_same(uint32_t a, uint32_t b)
{
   return a == b;
}

static bool is_close(uint32_t a, uint32_t b)
{
   float x = gir_bits_float(a), y = gir_bits_float(b);
   return a == b || fabsf(x - y) <= 1e-3f * fmaxf(1, fabsf(x)) || !isfinite(x);
}

static struct vertex_draw draw_of(const struct data *data, struct vertex_stream *streams)
{
   for (unsigned slot = 0; slot < NUM_INPUTS; slot++) {
      streams[slot] = (struct vertex_stream){ (const uint8_t *)data->inputs[0][slot],
                                              sizeof(data->inputs) - slot * sizeof(uint32_t[4]),
                                              sizeof(data->inputs[0]),
                                              { .components = 4 } };
   }
   return (struct vertex_draw){ streams,      NUM_INPUTS, data->uniforms[0],
                                NUM_UNIFORMS, look_up,    .count = NUM_VERTICES,
                                .instance = 5 };
}

/* Compiles the shader. Lanes that the interpreter leaves undefined count only as `lanes`. */
static void compare(struct session *s, struct gir_shader *shader, const struct data *data,
                    bool (*agree)(uint32_t, uint32_t), struct tally *tally)
{
   struct gir_interp *interp = gir_interp_create(shader);
   struct vertex_program *program = vertex_compile(shader);
   require(s, interp && program);

   size_t slots = vertex_num_outputs(program);
   float(*outputs)[4] = gir_alloc(&s->arena, NUM_VERTICES * slots, sizeof(*outputs));
   struct vertex_stream streams[NUM_INPUTS];
   struct vertex_draw draw = draw_of(data, streams);
   assert_true(vertex_run(program, &draw, outputs));

   for (unsigned i = 0; i < NUM_VERTICES; i++) {
      struct gir_run run = { { data->uniforms[0], NUM_UNIFORMS }, .texture = look_up };
      struct gir_invocation *vertex = &run.invocations[0];
      *vertex = (struct gir_invocation){ { data->inputs[i][0], NUM_INPUTS },
                                         .vertex_id = i,
                                         .instance_id = draw.instance };
      assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
      for (size_t slot = 0; slot < slots; slot++) {
         const struct gir_result_slot *expected = &vertex->outputs[slot];
         tally->lanes += gir_count_bits(expected->written);
         gir_for_each_bit (lane, vertex->undefined_flow ? 0 : expected->defined) {
            bool agrees =
               agree(expected->words[lane], gir_float_bits(outputs[i * slots + slot][lane]));
            ++*(agrees ? &tally->agreeing : &tally->differing);
         }
      }
   }
}

static bool drop_discard(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   return gir_is_intrinsic(instr, GIR_INTRINSIC_discard) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_discard_if);
}

TEST(random_shaders_agree_to_the_bit)
{
   static struct data data;
   struct session s = { 0 };
   struct tally tally = { 0 };
   for (uint64_t seed = 0; seed < (is_full_run() ? 5000 : 150); seed++) {
      begin(&s);
      struct gir_shader *shader = generate_shader(&s.arena, &s.diag, seed);
      for (uint32_t i = 0; i < shader->functions.count; i++)
         require(&s, gir_rewrite(shader, shader->functions.items[i], drop_discard, NULL));
      shader->stage = GIR_STAGE_VERTEX;

      uint64_t random = seed;
      for (size_t i = 0; i < sizeof(data) / sizeof(uint32_t); i++)
         ((uint32_t *)&data)[i] = random_below(&random, 4) ? random_below(&random, 1000) : 0;
      compare(&s, shader, &data, is_same, &tally);
      if (tally.differing)
         fail_msg("seed %u", (unsigned)seed);
   }
   assert_true(tally.agreeing > tally.lanes / 2);
   gir_arena_finish(&s.arena);
}

static uint32_t interesting_bits(uint64_t *random, enum gir_alu_type type)
{
   static const float floats[] = { 0,     -0.0f, 0.5f,        -0.5f,   1,        -1,         1.5f,
                                   -2.5f, 0.75f, 8388607.5f,  -1e10f,  3,        -7.25f,     2e-20f,
                                   NAN,   1e30f, -8388607.5f, 0x1p23f, INFINITY, 0.49999997f };
   static const uint32_t integers[] = { 0, 1, 2, 7, 16, 31, 32, -1u, -9u, 1u << 31, 0x7fffffff };
   if (type == GIR_BOOL)
      return random_below(random, 2);
   return type == GIR_FLOAT ? gir_float_bits(floats[random_below(random, GIR_COUNT_OF(floats))])
                            : integers[random_below(random, GIR_COUNT_OF(integers))];
}

static void check_kernel(enum gir_op op, uint64_t *random)
{
   const struct gir_op_info *info = &gir_op_infos[op];
   vertex_row srcs[GIR_MAX_ALU_SRCS], results;
   for (unsigned i = 0; i < GIR_MAX_ALU_SRCS * VERTEX_BATCH; i++)
      srcs[i / VERTEX_BATCH][i % VERTEX_BATCH] =
         interesting_bits(random, info->src_types[i / VERTEX_BATCH]);
   vertex_kernels[op](results, srcs[0], srcs[1], srcs[2], srcs[3], VERTEX_BATCH);

   for (unsigned v = 0; v < VERTEX_BATCH; v++) {
      uint64_t lanes[GIR_MAX_ALU_SRCS], expected;
      struct gir_operand operands[GIR_MAX_ALU_SRCS];
      bool is_huge = false;
      for (unsigned i = 0; i < info->num_srcs; i++) {
         lanes[i] = srcs[i][v];
         operands[i] = (struct gir_operand){ &lanes[i], 32 };
         is_huge |= fabsf(gir_bits_float(srcs[i][v])) > 1000;
      }
      gir_eval_alu(op, 1, operands, 32, &expected);

      /* These round more than once, which the interpreter does in double precision. */
      bool is_rough = gir_op_has(op, GIR_TRANSCENDENTAL) || op == GIR_OP_ffma ||
                      op == GIR_OP_flrp || op == GIR_OP_fmod;
      float want = gir_bits_float(expected), got = gir_bits_float(results[v]);
      bool agrees = results[v] == expected;
      if (info->result_type == GIR_FLOAT)
         agrees = want == got || (isnan(want) && isnan(got)) ||
                  (is_rough && (is_huge || fabsf(want - got) <= 1e-5f * fmaxf(1, fabsf(want))));
      if (!agrees)
         fail_msg("%s of %#x, %#x gives %#x, not %#x", info->name, srcs[0][v], srcs[1][v],
                  results[v], (unsigned)expected);
   }
}

TEST(every_kernel_agrees_with_the_opcode_table)
{
   uint64_t random = 1;
   for (unsigned i = 0; i < 20 * GIR_OP_COUNT; i++) {
      if (i % GIR_OP_COUNT != GIR_OP_vec)
         check_kernel(i % GIR_OP_COUNT, &random);
   }
}

static struct gir_shader *read_text(struct session *s, const char *text)
{
   begin(s);
   return read_valid(s, "test", text, strlen(text), false);
}

TEST(indices_out_of_range_and_unwritten_lanes_are_harmless)
{
   struct session s = { 0 };
   struct vertex_program *program = vertex_compile(
      read_text(&s, "VERT\nDCL SV[0], VERTEXID\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\n"
                    "DCL CONST[0..3]\nDCL TEMP[0..3], ARRAY(1)\nDCL ADDR[0]\n"
                    "UARL ADDR[0].x, SV[0].xxxx\nMOV TEMP[ADDR[0].x](1), CONST[1]\n"
                    "MOV OUT[0].x, CONST[ADDR[0].x]\nMOV OUT[1], TEMP[ADDR[0].x](1)\nEND\n"));
   require(&s, program);

   const uint32_t ids[] = { 1, 2, 4, 1u << 30, -1u };
   const float uniforms[2][4] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } };
   float outputs[GIR_COUNT_OF(ids)][2][4];
   struct vertex_draw draw = { .uniforms = (const uint32_t *)uniforms,
                               .num_uniform_slots = 2,
                               .ids = ids,
                               .count = GIR_COUNT_OF(ids) };
   assert_true(vertex_run(program, &draw, (float(*)[4])outputs));
   for (unsigned i = 0; i < draw.count; i++) {
      const float position[] = { i ? 0 : 5, 0, 0, 1 };
      assert_memory_equal(outputs[i][0], position, sizeof(position));
      assert_true(outputs[i][1][1] == (ids[i] < 4 ? 6 : 0));
   }
   gir_arena_finish(&s.arena);
}

TEST(an_endless_loop_is_stopped_and_the_program_still_works)
{
   struct session s = { 0 };
   struct vertex_program *program = vertex_compile(
      read_text(&s, "VERT\nDCL SV[0], VERTEXID\nDCL OUT[0], POSITION\nDCL TEMP[0..1]\n"
                    "IMM[0] UINT32 {0, 2, 0, 0}\nMOV TEMP[0].x, IMM[0].xxxx\nBGNLOOP\n"
                    "USEQ TEMP[1].x, TEMP[0].xxxx, SV[0].xxxx\nUIF TEMP[1].xxxx\nBRK\nENDIF\n"
                    "UADD TEMP[0].x, TEMP[0].xxxx, IMM[0].yyyy\nENDLOOP\n"
                    "U2F OUT[0], TEMP[0].xxxx\nEND\n"));
   require(&s, program);

   float outputs[2][4];
   assert_false(vertex_run(program, &(struct vertex_draw){ .first = 6, .count = 2 }, outputs));
   assert_true(vertex_run(program, &(struct vertex_draw){ .first = 6, .count = 1 }, outputs));
   assert_true(outputs[0][0] == 6);
   gir_arena_finish(&s.arena);
}

TEST(doubles_are_refused_at_their_line)
{
   struct session s = { 0 };
   assert_null(vertex_compile(
      read_text(&s, "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDADD OUT[0], IN[0], IN[0]\nEND\n")));
   assert_int_equal(s.diag.error, GALLITE_ERROR_UNSUPPORTED);
   assert_non_null(strstr(gir_text_string(&s.diag.log), "test:4:"));
   gir_arena_finish(&s.arena);
}

/* Every uniform is a float, so the two shaders that loop up to an integer one are left out. */
TEST(the_corpus_agrees_but_for_rounding)
{
   const char *shared = getenv("GALLITE_SHARED");
   static struct data data;
   uint64_t random = 1;
   for (size_t i = 0; i < sizeof(data) / sizeof(uint32_t); i++)
      ((uint32_t *)&data)[i] = gir_float_bits(0.05f + (float)random_below(&random, 9973) / 9973);

   char *pattern, *text = NULL;
   size_t capacity = 0;
   glob_t paths;
   assert_true(asprintf(&pattern, "%s/data/corpus/*/*.vert.tgsi", shared) > 0);
   assert_int_equal(glob(pattern, 0, NULL, &paths), 0);

   struct session s = { 0 };
   unsigned agreeing = 0;
   for (size_t i = 0; i < paths.gl_pathc; i += is_full_run() ? 1 : 3) {
      FILE *file = fopen(paths.gl_pathv[i], "r");
      assert_true(file && getdelim(&text, &capacity, '\0', file) > 0 && !fclose(file));
      if (strstr(text, "BGNLOOP"))
         continue;

      struct tally tally = { 0 };
      compare(&s, read_text(&s, text), &data, is_close, &tally);
      if (tally.differing)
         fail_msg("%s: %u of %u lanes differ", paths.gl_pathv[i], tally.differing, tally.lanes);
      agreeing += tally.agreeing;
   }
   assert_true(agreeing > paths.gl_pathc * NUM_VERTICES);
   gir_arena_finish(&s.arena);
   globfree(&paths);
   free(pattern);
   free(text);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_shaders_agree_to_the_bit),
      cmocka_unit_test(every_kernel_agrees_with_the_opcode_table),
      cmocka_unit_test(indices_out_of_range_and_unwritten_lanes_are_harmless),
      cmocka_unit_test(an_endless_loop_is_stopped_and_the_program_still_works),
      cmocka_unit_test(doubles_are_refused_at_their_line),
   };
   const struct CMUnitTest corpus[] = { cmocka_unit_test(the_corpus_agrees_but_for_rounding) };
   const char *shared = getenv("GALLITE_SHARED");
   return cmocka_run_group_tests(tests, NULL, NULL) ||
          (shared && *shared && cmocka_run_group_tests(corpus, NULL, NULL));
}
