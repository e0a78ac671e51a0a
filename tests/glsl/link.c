/* Stage linking: what is matched, what is dropped, and what is an error. */
#include "fixture.h"

static bool link_stages(struct fixture *f, const char *vertex, const char *fragment)
{
   return read_text(f, "a.shader_test",
                    format(f, "[require]\nGLSL >= 1.20\n[vertex shader]\n%s\n[fragment shader]\n%s",
                           vertex, fragment));
}

static const struct gir_variable *in_vertex(const struct fixture *f, const char *name)
{
   return variable_named(f->program.stages[GIR_STAGE_VERTEX], name);
}

static const struct gir_variable *in_fragment(const struct fixture *f, const char *name)
{
   return variable_named(f->program.stages[GIR_STAGE_FRAGMENT], name);
}

READER_TEST(varyings_match_and_dead_ones_go)
{
   assert_true(
      link_stages(f,
                  "varying vec4 dead; varying mat3 m; varying vec2 v; void main() {"
                  " gl_Position = gl_Vertex; dead = gl_Vertex; m = mat3(dead.x); v = dead.xy;"
                  " gl_TexCoord[2] = gl_BackColor = gl_BackSecondaryColor = dead; }",
                  "varying vec2 v; varying vec4 dead, unmatched; varying mat3 m; void main() {"
                  " gl_FragColor = gl_TexCoord[0] + v.x + m[1].x + gl_Color; }"));

   const char *names[] = { "gl_TexCoord", "v", "m" };
   for (size_t i = 0; i < GIR_COUNT_OF(names); i++) {
      assert_int_equal(in_vertex(f, names[i])->mode, GIR_MODE_OUTPUT);
      assert_int_equal(in_vertex(f, names[i])->location, in_fragment(f, names[i])->location);
      assert_int_equal(in_vertex(f, names[i])->semantic_index,
                       in_fragment(f, names[i])->semantic_index);
   }
   assert_int_equal(in_vertex(f, "dead")->mode, GIR_MODE_SHADER_TEMP);
   assert_int_equal(in_vertex(f, "gl_BackColor")->mode, GIR_MODE_OUTPUT);
   assert_int_equal(in_vertex(f, "gl_BackSecondaryColor")->mode, GIR_MODE_SHADER_TEMP);
   assert_null(in_fragment(f, "dead"));
   assert_null(in_fragment(f, "unmatched"));
}

READER_TEST(places_do_not_depend_on_optimisation)
{
   for (int optimize = 0; optimize < 2; optimize++) {
      f->options.optimize = optimize;
      assert_true(link_stages(
         f, "varying vec4 a, b; void main() { gl_Position = a = b = gl_Vertex; }",
         "varying vec4 a, b; uniform vec4 unused[9], u, v;"
         "void main() { if (false) gl_FragColor = a + u; else gl_FragColor = b + v; }"));
      assert_int_equal(in_fragment(f, "b")->location, 1);
      assert_int_equal(in_fragment(f, "v")->location, 1);
      assert_null(in_fragment(f, "unused"));
   }
}

READER_TEST(an_initializer_reaches_both_stages)
{
   assert_true(link_stages(f, "uniform float u = 2.0; void main() { gl_Position = vec4(0); }",
                           "uniform float u; void main() { gl_FragColor = vec4(u); }"));
   assert_int_equal(in_fragment(f, "u")->initializer[0], gir_float_bits(2));
}

READER_TEST(mismatches_are_errors)
{
   static const struct {
      const char *vertex, *fragment, *message;
   } cases[] = {
      { "", "varying vec2 x;", "a.shader_test:7:1: error: the varying 'x' is not declared in" },
      { "varying vec3 x;", "varying vec2 x;", "the varying 'x' has another type" },
      { "uniform ivec2 x;", "uniform vec2 x;", "the uniform 'x' has another type" },
      { "uniform float x[3];", "uniform float x[2];", "the uniform 'x' has another type" },
      { "uniform vec2 x = vec2(1);", "uniform vec2 x = vec2(2);", "has another initialiser" },
      { "void f(); float y = (f(), 1.0);", "vec2 x;", "No function definition" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      assert_false(link_stages(
         f, format(f, "%s void main() { gl_Position = vec4(0); }", cases[i].vertex),
         format(f, "%s\nvoid main() { gl_FragColor = vec4(x[0]); }", cases[i].fragment)));
      expect_log(f, GALLITE_ERROR_LINK, cases[i].message);
   }
}

static bool has_exact_instr(const struct gir_shader *shader)
{
   gir_for_each_def (def, shader->entry->impl) {
      if (gir_instr(shader->entry->impl, def)->flags & GIR_EXACT)
         return true;
   }
   return false;
}

READER_TEST(invariance_makes_arithmetic_exact)
{
   const char *prefixes[] = { "", "invariant gl_Position;", "#pragma STDGL invariant(all)" };
   for (size_t i = 0; i < GIR_COUNT_OF(prefixes); i++) {
      assert_true(
         link_stages(f, format(f, "%s\nvoid main() { gl_Position = ftransform(); }", prefixes[i]),
                     "void main() {}"));
      assert_int_equal(has_exact_instr(f->program.stages[GIR_STAGE_VERTEX]), i > 0);
      assert_int_equal(in_vertex(f, "gl_Position")->invariant, i > 0);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(varyings_match_and_dead_ones_go),
      cmocka_unit_test(places_do_not_depend_on_optimisation),
      cmocka_unit_test(an_initializer_reaches_both_stages),
      cmocka_unit_test(mismatches_are_errors),
      cmocka_unit_test(invariance_makes_arithmetic_exact),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
