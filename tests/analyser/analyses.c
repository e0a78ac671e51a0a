/* Paths and pressure: of small programs whose figures can be counted by eye, and against what the
 * Mali's model executes. */
#include "../unit/test.h"

#include "analyser/paths.h"
#include "analyser/pressure.h"
#include "lima_pp/compiler/compile.h"
#include "model/utgard/pp.h"

static int set_up(void **state)
{
   *state = gallite_context_create();
   return !*state;
}

static int tear_down(void **state)
{
   gallite_context_destroy(*state);
   return 0;
}

static struct gallite_program *compile(void **state, const char *target, const char *glsl)
{
   struct gallite_source source = { "test.frag", NULL, glsl, strlen(glsl) };
   struct gallite_program *program = gallite_compile(*state, target, &source, 1, NULL, 0);
   assert_string_equal(gallite_program_diagnostics(program), "");
   return program;
}

/* The text takes the place of a program with one varying, and its colour in the first register. */
static void expect(void **state, const char *target, const char *text, struct an_paths paths,
                   const char *pressures)
{
   struct gallite_program *program =
      compile(state, target, "varying vec4 v; void main() { gl_FragColor = v; }");
   if (program->target == &api_target_mali400)
      ((struct pp_binary *)program->code)->color_register = 0;
   struct gallite_source source = { "test.s", NULL, text, strlen(text) };
   if (!program->target->assemble(&source, program->shader->arena, &program->diag,
                                  &program->binary))
      fail_msg("%s", gallite_program_diagnostics(program));

   struct an_listing listing = an_decode(program);
   assert_int_equal(an_measure_paths(&listing).shortest, paths.shortest);
   assert_int_equal(an_measure_paths(&listing).longest, paths.longest);

   const uint32_t *pressure = an_measure_pressure(&listing);
   struct gir_text found = { listing.arena };
   for (uint32_t i = 0; i < listing.steps.count; i++) {
      if (listing.steps.items[i].is_instr)
         gir_text_printf(&found, "%s%u", found.chars.count ? " " : "", pressure[i]);
   }
   assert_string_equal(gir_text_string(&found), pressures);
}

static void mali_lanes(void **state)
{
   expect(state, "mali400",
          "varying $1 = var[0]\n"
          "vmul ^vmul = mul $1.xyz, $1.xyz | vadd $2.x = sum3 ^vmul\n"
          "combine $2.y = sqrt $2.x\n"
          "vmul $0 = mov $2.y | stop\n",
          (struct an_paths){ 4, 4 }, "4 4 2 5");
}

static void mali_branches(void **state)
{
   expect(state, "mali400",
          "varying $0 = var[0] | branch other if $0.x < $0.y\n"
          "vadd $1.x = add $0.x, $0.y\n"
          "vadd $0 = add $0, $1.x\n"
          "branch end\n"
          "other: branch cut if $0.z < $0.w\n"
          "end: vadd $0 = mov $0 | stop\n"
          "cut: branch discard | stop\n",
          (struct an_paths){ 3, 5 }, "4 5 5 4 4 4 0");
}

/* $1.x is kept all the way round, and the test at the top leaves before the body. */
static void mali_loop(void **state)
{
   expect(state, "mali400",
          "varying $0 = var[0] | smul $1.x = mov $0.w\n"
          "top: branch end if $0.x > $1.x\n"
          "vadd $0 = add $0, $0\n"
          "branch top\n"
          "end: vadd $0 = mov $0 | stop\n",
          (struct an_paths){ 3, 5 }, "5 5 5 5 4");
   expect(state, "mali400", "top: branch top\nvadd $0 = mov $0 | stop\n", (struct an_paths){ 2, 2 },
          "0 4");
}

/* r1.y is written under the predicate and read after it, so its earlier value counts. r1.z is only
 * read under it, so its earlier value does not. */
static void adreno_predicates(void **state)
{
   expect(state, "a2xx",
          "exec\n"
          "   vector r1.yz = add r0.x, r0.y\n"
          "   scalar r1.x = pred_ne r0.z\n"
          "exec\n"
          "   if p scalar r1.z = sqrt r0.w\n"
          "   if p scalar r1.y = sin r1.z\n"
          "alloc out\n"
          "exec_end\n"
          "   vector out0 = max r1.y, r1.y\n",
          (struct an_paths){ 5, 5 }, "6 4 3 2 1");
}

static void adreno_jumps(void **state)
{
   expect(state, "a2xx",
          "exec\n"
          "   scalar r1.x = pred_ne r0.x\n"
          "jump end if !p\n"
          "top: exec\n"
          "   tfetch r0.xy = texture[0], r0.xy\n"
          "exec\n"
          "   serialize scalar r1.x = pred_ne r0.y\n"
          "jump top if p\n"
          "end: alloc out\n"
          "exec_end\n"
          "   vector out0 = max r0.x, r0.x\n",
          (struct an_paths){ 2, 4 }, "3 2 3 1");
}

#define WAVES(name) #name " = sin(cos(sin(cos(sin(cos(sin(cos(sin(cos(" #name "))))))))));"
#define LONG_WORK "{" WAVES(c) WAVES(c) WAVES(c) WAVES(c) "}"

/* Each condition has a lane of its own, so some fragment takes each path. */
static void paths_are_what_the_model_executes(void **state)
{
   const struct gallite_program *program =
      compile(state, "mali400",
              "varying vec4 v; void main() { vec4 c = v;"
              "if (v.x > 0.5) " LONG_WORK " else if (v.y > 0.5) discard;"
              "if (v.z > 0.5) { c *= c; " LONG_WORK "} else if (v.w > 0.5) " LONG_WORK
              "gl_FragColor = c; }");
   const struct pp_binary *binary = program->code;
   struct an_listing listing = an_decode((struct gallite_program *)program);
   struct gir_diag diag = { .log.arena = listing.arena };
   const struct pp_shader shader = { { binary->words, binary->num_words },
                                     binary->words[0] & 31,
                                     .output_lanes = 15u << 4 * binary->color_register };
   struct pp_model *model = pp_model_create(&shader, listing.arena, &diag);
   assert_non_null(model);

   struct an_paths executed = { UINT32_MAX, 0 };
   for (unsigned taken = 0; taken < 16; taken++) {
      struct pp_quad quad = { 0 };
      gir_for_each_bit (lane, taken)
         quad.fragments->varyings[0][lane] = 1;
      assert_true(pp_model_run(model, &(struct pp_draw){ .varying_slots = 1 }, &quad, &diag));
      executed.shortest = GIR_MIN(executed.shortest, quad.fragments->executed);
      executed.longest = GIR_MAX(executed.longest, quad.fragments->executed);
   }
   assert_true(executed.shortest < executed.longest && executed.longest < binary->num_instrs);
   assert_int_equal(an_measure_paths(&listing).shortest, executed.shortest);
   assert_int_equal(an_measure_paths(&listing).longest, executed.longest);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(mali_lanes),   cmocka_unit_test(mali_branches),
      cmocka_unit_test(mali_loop),    cmocka_unit_test(adreno_predicates),
      cmocka_unit_test(adreno_jumps), cmocka_unit_test(paths_are_what_the_model_executes),
   };
   return cmocka_run_group_tests(tests, set_up, tear_down);
}
