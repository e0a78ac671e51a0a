"""What the Mali-400 compiler promises about its code."""

import unittest

from backend import BackendTest


class Mali400(BackendTest):
    target = "mali400"

    def assert_instructions(self, count, declarations, body):
        file = self.shader(declarations, body)
        code = self.assembly(file)
        self.assertEqual(self.statistics(file)[0]["instructions"], count, code)
        return code

    def test_a_lookup_a_product_and_a_sum_share_an_instruction(self):
        self.assert_instructions(1, "uniform sampler2D t; uniform vec4 a; varying vec2 uv;",
                                 "gl_FragColor = texture2D(t, uv) * a + vec4(0, 0, 0.25, 0);")

    def test_two_readers_of_a_texel_need_no_copy(self):
        code = self.assert_instructions(
            1, "uniform sampler2D t; uniform float a; varying vec2 uv;",
            "vec4 c = texture2D(t, uv); gl_FragColor = vec4(c.rgb * a, c.a + a);")
        self.assertNotIn("mov", code)

    def test_scattered_uniforms_and_varyings_are_laid_out_together(self):
        self.assert_instructions(1, "uniform float a, b, c; varying float x, y; varying vec2 z;",
                                 "gl_FragColor = vec4(x, z.yx, y) * vec4(a, b, 2.0, c);")

    def test_a_coordinate_in_any_lanes_stays_precise(self):
        code = self.assert_instructions(1, "uniform sampler2D t; varying vec4 v;",
                                        "gl_FragColor = texture2D(t, v.wy);")
        self.assertIn("varying _.xy = var[0].xy", code)

    def test_the_sampler_projects(self):
        code = self.assert_instructions(1, "uniform sampler2D t; varying vec4 v;",
                                        "gl_FragColor = texture2DProj(t, v);")
        self.assertIn("var_div_z", code)

    def test_a_factor_beyond_fp16_is_applied_in_two_steps(self):
        code = self.assembly(self.shader("varying vec4 v;", "gl_FragColor = v / 262144.0;"))
        self.assertEqual(code.count("= mul"), 2, code)

    def test_a_tiny_threshold_does_not_round_to_zero(self):
        guarded = self.assembly(self.shader("varying vec4 v;", "gl_FragColor = max(v, 1e-6);"))
        self.assertIn("6.104e-05", guarded)
        tested = self.assembly(self.shader("varying vec4 v;",
                                           "gl_FragColor = abs(v.x) < 1e-6 ? v : v.wzyx;"))
        self.assertIn("6.104e-05", tested)
        added = self.assembly(self.shader("varying vec4 v;", "gl_FragColor = v + 1e-6;"))
        self.assertNotIn("6.104e-05", added)

    def test_only_a_test_of_uniforms_branches_around_a_little_work(self):
        for tested, branches in (("u", True), ("v.x", False)):
            code = self.assembly(self.shader(
                "uniform float u; varying vec4 v;",
                f"gl_FragColor = v; if ({tested} > 0.5) gl_FragColor = sqrt(abs(sin(v)));"))
            self.assertEqual("branch" in code, branches, code)

    def test_varyings_that_only_fit_as_declared(self):
        names = [f"v{i}" for i in range(12)]
        terms = [f"{a} * vec4({a}.xy, {b}.zw)" for a, b in zip(names, names[1:] + names[:1])]
        file = self.shader(f"uniform sampler2D t; varying vec4 {', '.join(names)};",
                           f"gl_FragColor = texture2D(t, v0.xy) + {' + '.join(terms)};")
        self.assembly(file)
        self.assertEqual(self.statistics(file)[0]["varyings"], 12)

    def test_a_loop_value_that_starts_undefined(self):
        self.assembly(self.shader(
            "uniform int n; varying vec4 v;",
            "vec4 last, sum = v; for (int i = 0; i < n; i++) {"
            " if (i > 0) sum += last; last = sin(sum); } gl_FragColor = sum;"))

    def test_uniforms_that_are_read_again_and_again_fit(self):
        steps = "".join(f"x = min(x.yzwx, u[{i % 40}]) + v;" for i in range(2400))
        file = self.shader("uniform vec4 u[40]; varying vec4 v;",
                           f"vec4 x = v; {steps} gl_FragColor = x;")
        self.assembly(file)
        self.assertLess(self.statistics(file)[0]["uniforms"], 1100)

    def test_too_many_varyings(self):
        loads = "".join(f"%v{i} = load_input {i}\n%s{i + 1} = fadd %s{i}, %v{i}\n"
                        for i in range(14))
        file = self.write("wide.gir", f"%s0 = load_uniform 0\n{loads}store_output 0, %s14\n")
        self.assert_refused(file, "varying vectors: needs 14, the limit is 12")

    def test_registers_in_the_input_are_refused(self):
        file = self.write("regs.gir", "%r = decl_reg num_components=4 bit_size=32\n"
                                      "%v = load_reg %r\nstore_output 0, %v\n")
        self.assert_refused(file, "regs.gir:1:.*without registers")


if __name__ == "__main__":
    unittest.main()
