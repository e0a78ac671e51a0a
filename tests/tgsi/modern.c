/* Subgroups, stages, memory and lookups after GLSL 1.20, against values worked out by hand. */
#include "world.h"

/* ---- Other invocations ---- */

TEST(votes_stay_under_their_condition)
{
   struct world w = run(VERT,
                        "USGE TEMP[0].x, SV[0], IMM[0].zzzz USNE TEMP[1].x, SV[0], IMM[0].yyyy\n"
                        "VOTE_ALL OUT[0].x, TEMP[1] VOTE_ANY OUT[0].y, TEMP[0] VOTE_EQ OUT[0].z, "
                        "TEMP[1] BALLOT OUT[0].w, TEMP[1]\n"
                        "MOV OUT[1], IMM[1] UIF TEMP[0].xxxx\n"
                        "BALLOT OUT[1].x, TEMP[1] VOTE_ALL OUT[1].y, TEMP[1] READ_FIRST OUT[1].z, "
                        "SV[0] READ_INVOC OUT[1].w, SV[0], IMM[0].wwww ENDIF",
                        NOTHING);
   EXPECT(w.out[2][0], 0, -1, 0, 0);
   EXPECT(w.out[2][1], 0xc, -1, 2, 3);
   EXPECT(w.out[1][1], 4, 8, 12, 16);
}

TEST(a_demoted_fragment_is_a_helper_and_stores_nothing)
{
   struct world w = run("FRAG DCL SV[0], SUBGROUP_INVOCATION DCL OUT[0], COLOR DCL BUFFER[0]",
                        "READ_HELPER OUT[0].x UIF SV[0].xxxx DEMOTE ENDIF READ_HELPER OUT[0].y "
                        "ATOMUADD TEMP[0], BUFFER[0], IMM[0].xxxx, IMM[0].yyyy",
                        NOTHING);
   EXPECT(w.out[0][0], 0, 0);
   EXPECT(w.out[1][0], 0, -1);
   EXPECT(w.ssbo[0], 1);
}

TEST(control_shaders_share_their_outputs)
{
   struct world w =
      run("TESS_CTRL DCL SV[0], INVOCATIONID DCL IN[][0], GENERIC[0] DCL IN[][1], GENERIC[1] DCL "
          "OUT[][0], GENERIC[0] DCL OUT[1], PATCH",
          "UARL ADDR[1].x, SV[0] AND TEMP[0].x, SV[0], IMM[0].yyyy UARL ADDR[0].x, TEMP[0]\n"
          "MOV OUT[ADDR[1].x][0].x, IN[ADDR[1].x][ADDR[0].x] MOV OUT[0].z, SV[0] BARRIER\n"
          "USEQ TEMP[0].x, SV[0], IMM[0].yyyy UIF TEMP[0].xxxx MOV OUT[1].x, OUT[3][0] MOV "
          "OUT[1].y, SV[0] ENDIF BARRIER\n"
          "MOV OUT[ADDR[1].x][0].y, OUT[1].yyyy",
          NOTHING);
   EXPECT(w.out[2][0], 200, 1, 2, UNDEFINED);
   EXPECT(w.out[0][1], 304, 1, UNDEFINED, UNDEFINED);
}

TEST(emits_see_the_stores_before_them)
{
   struct world w = run("GEOM DCL IN[][0], POSITION DCL OUT[0], POSITION",
                        "MOV TEMP[0].x, IMM[0].xxxx BGNLOOP USEQ TEMP[1].x, TEMP[0], IMM[0].zzzz "
                        "UIF TEMP[1].xxxx BRK ENDIF\n"
                        "UARL ADDR[1].x, TEMP[0] MOV OUT[0], IN[ADDR[1].x+1][0] EMIT IMM[0].xxxx "
                        "UADD TEMP[0].x, TEMP[0], IMM[0].yyyy ENDLOOP\n"
                        "ENDPRIM IMM[0].xxxx EMIT IMM[0].zzzz",
                        NOTHING);
   assert_string_equal(w.log,
                       "emit_vertex 0 64;emit_vertex 0 c8;end_primitive 0;emit_vertex 2 dead;");
}

TEST(indexed_inputs_and_outputs)
{
   struct world w = run(VERT "DCL IN[0..3]",
                        "MOV OUT[0], IMM[0] MOV OUT[1], IMM[0] AND TEMP[0].x, SV[0], IMM[0].yyyy "
                        "UARL ADDR[0].x, TEMP[0]\n"
                        "MOV OUT[ADDR[0].x].y, IN[ADDR[0].x+2].wwww MOV OUT[0].x, OUT[1].yyyy",
                        NOTHING);
   EXPECT(w.out[0][0], 1, 11, 2, 3);
   EXPECT(w.out[1][0], 115, 1, 2, 3);
}

/* ---- Memory ---- */

TEST(loads_and_stores_keep_their_order)
{
   struct world w =
      run(COMP,
          "LOAD TEMP[0].yz, BUFFER[0], IMM[1].xxxx STORE BUFFER[0].y, IMM[1].xxxx, IMM[1].wwww\n"
          "LOAD TEMP[1].yz, BUFFER[0], IMM[1].xxxx MOV TEMP[0].x, TEMP[1].yyyy RESQ TEMP[0].w, "
          "BUFFER[1]\n"
          "UARL ADDR[2].x, CONST[0] STORE BUFFER[ADDR[2].x], IMM[0].xxxx, TEMP[0], COHERENT\n"
          "UIF CONST[0].yyyy STORE BUFFER[0].x, IMM[0].xxxx, IMM[1] ENDIF",
          (struct world){ .constants = { 1 }, .ssbo = { { 50, 51, 52, 53 } } });
   EXPECT(w.ssbo[0], 50, 51, 16, 53);
   EXPECT(w.ssbo[1], 16, 52, 53, 64);

   w = run(
      COMP,
      "UMUL TEMP[0].x, SV[0], IMM[1] STORE MEMORY[0].x, TEMP[0], SV[0] MEMBAR IMM[1].yyyy BARRIER\n"
      "XOR TEMP[1].x, TEMP[0], IMM[1].zzzz LOAD TEMP[1].x, MEMORY[0], TEMP[1] STORE BUFFER[0].x, "
      "TEMP[0], TEMP[1]",
      NOTHING);
   EXPECT(w.ssbo[0], 3, 2, 1, 0, 0);
}

TEST(uniform_buffers)
{
   struct world w =
      run(VERT "DCL CONST[1][0] DCL CONST[2][0..3]",
          "UARL ADDR[0].xy, CONST[0] MOV OUT[0], CONST[ADDR[0].x+1][ADDR[0].y-1] LOAD OUT[1].xy, "
          "CONST[2][0], IMM[1].zzzz LOAD OUT[1].z, CONST[0], IMM[0].xxxx MOV OUT[1].w, CONST[2][0]",
          (struct world){ .constants = { 1, 2, 9 }, .ubo = { 50, 51, 52, 53, 54, 55, 56, 57 } });
   EXPECT(w.out[0][0], 54, 55, 56, 57);
   EXPECT(w.out[0][1], 53, 54, 9, 53);
}

TEST(atomics_run_once_for_each_invocation)
{
   static const struct {
      const char *opcode;
      uint32_t before, data, after;
   } cases[] = {
      { "ATOMUADD", 1, 2, 9 },   { "ATOMFADD", 0x3f800000, 0x40000000, 0x41100000 },
      { "ATOMXCHG", 1, 2, 2 },   { "ATOMAND", 12, 10, 8 },
      { "ATOMOR", 12, 10, 14 },  { "ATOMXOR", 12, 10, 12 },
      { "ATOMUMIN", -1, 1, 1 },  { "ATOMUMAX", 1, -1, -1 },
      { "ATOMIMIN", 1, -1, -1 }, { "ATOMIMAX", -1, 1, 1 },
   };
   for (unsigned i = 0; i < GIR_COUNT_OF(cases); i++) {
      char body[256];
      const char *opcode = cases[i].opcode;
      sprintf(body,
              "%s TEMP[0], BUFFER[1], IMM[1], CONST[0] %s TEMP[0], MEMORY[0], IMM[1], CONST[0] %s "
              "TEMP[0], HWATOMIC[1][3], IMM[0], CONST[0]",
              opcode, opcode, opcode);
      uint32_t before = cases[i].before;
      struct world w = run(
         COMP, body,
         (struct world){
            { cases[i].data }, .ssbo[1][1] = before, .shared[1] = before, .counters[3] = before });
      EXPECT(((uint32_t[]){ w.ssbo[1][1], w.shared[1], w.counters[3] }), cases[i].after,
             cases[i].after, cases[i].after);
   }

   struct world w = run(COMP,
                        "UMUL TEMP[0].x, SV[0], IMM[1] UARL ADDR[2].x, SV[0] ATOMCAS TEMP[1].x, "
                        "MEMORY[0], IMM[0], SV[0], IMM[0].zzzz\n"
                        "LOAD TEMP[2].x, HWATOMIC[1][ADDR[2].x+2], IMM[0] STORE BUFFER[0].x, "
                        "TEMP[0], TEMP[1] STORE BUFFER[1].x, TEMP[0], TEMP[2]",
                        (struct world){ .shared = { 1 }, .counters = { 50, 51, 52, 53, 54, 55 } });
   EXPECT(w.ssbo[0], 1, 1, 2, 2);
   EXPECT(w.ssbo[1], 52, 53, 54, 55);
}

/* ---- What the world outside serves ---- */

TEST(images_clocks_and_interpolation)
{
   struct world w =
      run(VERT "DCL IMAGE[0], 2D, PIPE_FORMAT_R32_UINT, WR DCL IMAGE[1], 2D_MSAA, PIPE_FORMAT_NONE",
          "LOAD OUT[0].x, IMAGE[0], IMM[1], 2D STORE IMAGE[0], IMM[1], IMM[0], 2D, "
          "PIPE_FORMAT_R32_UINT LOAD OUT[0].y, IMAGE[0], IMM[1], 2D\n"
          "ATOMCAS TEMP[0], IMAGE[0], IMM[1], IMM[0].yyyy, IMM[0].zzzz, 2D LOAD OUT[0].z, "
          "IMAGE[1], IMM[1], 2D_MSAA\n"
          "RESQ OUT[1].yw, IMAGE[1] CLOCK OUT[1].x CLOCK OUT[1].z",
          NOTHING);
   assert_string_equal(
      w.log, "image_load 0 4,8 0,0;image_store 0 0,1 4,8 0,0;image_load 0 4,8 "
             "0,0;image_atomic_swap 0 4,8 0,0 1,0 2,0;"
             "image_load 1 4,8 10,0;image_size 1;image_samples 1;shader_clock 0;shader_clock 0;");
   EXPECT(w.out[0][1], 10, 11, 10, 10);

   w = run("FRAG DCL IN[3], GENERIC[0], LINEAR DCL SV[0], SAMPLEPOS DCL OUT[0], COLOR DCL OUT[1], "
           "STENCIL",
           "INTERP_CENTROID OUT[0].x, IN[3].wwww INTERP_SAMPLE OUT[0].y, IN[3], IMM[1] "
           "INTERP_OFFSET OUT[0].z, IN[3], IMM[1]\n"
           "FBFETCH OUT[0].w, OUT[0].xxxx MOV OUT[1].y, SV[0]",
           NOTHING);
   assert_string_equal(w.log,
                       "load_input_at_centroid 3;load_input_at_sample 3 4,0;load_input_at_offset 3 "
                       "4,8;load_framebuffer 0;load_sample_pos 0;");
   EXPECT(w.out[0][0], 13, 11, 12, 10);
   EXPECT(w.out[0][1], 11, UNDEFINED);
}

TEST(fetches_queries_and_gathers)
{
#define SAMPLERS VERT "DCL SAMP[0..1] DCL SVIEW[0], 2D, UINT DCL SVIEW[1], 2D_MSAA, FLOAT"
   struct world w =
      run(SAMPLERS,
          "TXF OUT[0].x, IMM[1], SAMP[0], 2D, IMM[0].yyy TXF OUT[0].y, IMM[1], SAMP[1], 2D_MSAA\n"
          "TXQ OUT[1].yw, IMM[1], SAMP[0], 2D TXQS OUT[1].x, SAMP[1], 2D_MSAA",
          NOTHING);
   assert_string_equal(w.log, "txf 4,8 lod 16 sample 0 offset 1 component 0;txf_ms 4,8 lod 0 "
                              "sample 16 offset 0 component 0;"
                              "txs 0,0 lod 4 sample 0 offset 0 component 0;query_levels 0,0 lod 0 "
                              "sample 0 offset 0 component 0;"
                              "texture_samples 0,0 lod 0 sample 0 offset 0 component 0;");
   EXPECT(w.out[0][0], 21, F(21));
   EXPECT(w.out[0][1], 20, 21, UNDEFINED, 20);

   w = run(SAMPLERS,
           "LODQ OUT[1].y, IMM[0].xxxx, SAMP[0], 2D\n"
           "TG4 OUT[0].yz, IMM[0].xxxx, IMM[0].zzzz, SAMP[0], 2D, IMM[1].xxx, IMM[1].yyy, "
           "IMM[1].zzz, IMM[1].www",
           NOTHING);
   assert_non_null(strstr(
      w.log, ";tg4 0,0 lod 0 sample 0 offset 8 component 2;tg4 0,0 lod 0 sample 0 offset 12"));
   EXPECT(w.out[0][0], UNDEFINED, 31, 35);
   assert_int_equal(w.out[0][1][1], F(21));
}

/* Only the lowering to floats may take a uniform for a boolean. */
TEST(uniforms_are_plain_bits)
{
   struct world w = run(VERT,
                        "AND OUT[0].x, CONST[0].xxxx, CONST[0].yyyy XOR OUT[0].y, CONST[0].xxxx, "
                        "CONST[0].yyyy NOT TEMP[0].x, CONST[0]\n"
                        "UCMP OUT[0].z, TEMP[0].xxxx, IMM[0].yyyy, IMM[0].zzzz",
                        (struct world){ .constants = { 12, 10 } });
   EXPECT(w.out[0][0], 8, 6, 1);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(votes_stay_under_their_condition),
      cmocka_unit_test(a_demoted_fragment_is_a_helper_and_stores_nothing),
      cmocka_unit_test(control_shaders_share_their_outputs),
      cmocka_unit_test(emits_see_the_stores_before_them),
      cmocka_unit_test(indexed_inputs_and_outputs),
      cmocka_unit_test(loads_and_stores_keep_their_order),
      cmocka_unit_test(uniform_buffers),
      cmocka_unit_test(atomics_run_once_for_each_invocation),
      cmocka_unit_test(images_clocks_and_interpolation),
      cmocka_unit_test(fetches_queries_and_gathers),
      cmocka_unit_test(uniforms_are_plain_bits),
   };
   int failures = cmocka_run_group_tests(tests, NULL, NULL);
   gir_arena_finish(&session.arena);
   return failures;
}
