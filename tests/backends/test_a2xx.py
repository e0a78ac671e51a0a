"""What the Adreno 2xx compiler promises about its code."""

import re
import unittest

from backend import BackendTest


class A2xx(BackendTest):
    target = "a2xx"

    def compiled(self, declarations, body, stage="frag"):
        file = self.shader(declarations, body, stage)
        return self.assembly(file), self.statistics(file)[0]

    def test_a_transform_is_a_fetch_and_four_instructions(self):
        code, statistics = self.compiled("uniform mat4 m; attribute vec4 p;",
                                         "gl_Position = m * p;", "vert")
        self.assertEqual(statistics["instructions"], 5, code)
        self.assertEqual(statistics["lower-bound"], 5, code)
        self.assertEqual(statistics["registers"], 2, code)

    def test_invariant_arithmetic_is_not_fused(self):
        code, _ = self.compiled("uniform mat4 m; attribute vec4 p; invariant gl_Position;",
                                "gl_Position = m * p;", "vert")
        self.assertNotIn("muladd", code)

    def test_both_halves_write_the_export(self):
        code, statistics = self.compiled("uniform float a; varying vec3 v;",
                                         "gl_FragColor = vec4(-abs(v) * a, sqrt(a));")
        self.assertEqual(statistics["instructions"], 1, code)

    def test_independent_fetches_share_one_wait(self):
        code, _ = self.compiled("uniform sampler2D t; varying vec2 a, b, c;",
                                "gl_FragColor = texture2D(t, a) * texture2D(t, b)"
                                " + texture2D(t, c);")
        self.assertEqual(code.count("serialize"), 2, code)  # the first instruction has one too

    def test_a_dependent_fetch_waits(self):
        code, _ = self.compiled("uniform sampler2D t; varying vec2 a;",
                                "gl_FragColor = texture2D(t, texture2D(t, a).xy);")
        self.assertEqual(code.count("serialize tfetch"), 2, code)

    def test_every_kind_of_lookup_in_both_stages(self):
        samplers = ("uniform sampler1D a; uniform sampler3D b; uniform samplerCube c;"
                    " uniform sampler2DShadow d;")
        self.compiled(samplers + " varying vec4 v;",
                      "gl_FragColor = texture1DProj(a, v, 1.0) + texture3D(b, v.xyz)"
                      " + textureCube(c, v.zyx, v.w) + shadow2DProj(d, v);")
        self.compiled(samplers + " attribute vec4 v;",
                      "gl_Position = texture1DLod(a, v.x, 1.0) + texture3DProj(b, v)"
                      " + textureCubeLod(c, v.zyx, v.w) + shadow2D(d, v.xyz);", "vert")

    def executed(self, declarations, body, stage="frag"):
        file = self.shader(declarations, body, stage)
        report = self.text("check", "-t", "a2xx", "--no-preamble", "--executed", file)
        return float(re.search(r"passed; executes ([\d.]+)", report)[1])

    def test_only_a_test_of_uniforms_skips_its_work(self):
        work = "x = x * x.yzwx + 0.25;" * 26
        for test, skips in (("u > 1e30", True), ("v.x > 1e30", False)):
            executed = self.executed("uniform float u; varying vec4 v;",
                                     f"vec4 x = v; if ({test}) {{ {work} }} gl_FragColor = x;")
            self.assertEqual(executed < 10, skips, executed)
            self.assertEqual(executed > 26, not skips, executed)

    def test_skips_nest_and_wait_for_what_they_jump_over(self):
        work = "x = x * 0.5 + texture2D(t, fract(x.xy) * 0.01 + v.xy);" * 8
        code, _ = self.compiled(
            "uniform vec2 u; uniform sampler2D t; varying vec4 v;",
            f"vec4 early = texture2D(t, v.zw), x = v; if (u.x > 0.0) {{ {work}"
            f" if (u.y > 0.0) {{ x += early; {work} }} }} else {{ x = x.wzyx; {work} }}"
            " gl_FragColor = x + early;")
        self.assertEqual(len(re.findall(r"jump .* if !p", code)), 2, code)
        self.assertNotIn("if p", code)

    def test_nothing_is_skipped_where_lanes_may_disagree(self):
        work = "x = x * x.yzwx + 0.25;" * 26
        code, _ = self.compiled(
            "uniform float u; varying vec4 v;",
            f"vec4 x = v; if (v.x > 0.0) {{ if (u > 0.0) {{ {work} }} }} gl_FragColor = x;")
        self.assertNotIn("jump", code)

    def test_only_a_loop_that_lanes_may_leave_apart_is_predicated(self):
        for body, predicated in (("x = x * 0.5 + v;", False),
                                 ("if (i == m) continue; if (i > 2 * m) break; x += v;", False),
                                 ("x = x * 0.5 + v; if (x.x > 1.0) break;", True),
                                 ("if (a > 0.5) break; a = b; b = v.x; x += v;", True),
                                 ("if (a > 0.5) break; a = b; b = c; c = d; d = e; e = f;"
                                  " f = v.x; x += v;", True)):
            code, _ = self.compiled(
                "uniform int n, m; varying vec4 v;",
                "vec4 x = v; float a = 0.0, b = 0.1, c = 0.2, d = 0.3, e = 0.4, f = 0.0;"
                f" for (int i = 0; i < n; i++) {{ {body} }} gl_FragColor = x;")
            self.assertEqual("if p" in code, predicated, code)

    def test_a_small_loop_is_unrolled_for_many_trips(self):
        loop = "vec4 x = v; for (int i = 0; i < 60; i++) x = x * 0.5 + v; gl_FragColor = x;"
        self.assertLessEqual(self.executed("varying vec4 v;", loop), 60)

    def test_constant_factors_meet(self):
        for value, count in (("(v * 3.0) * (v * 3.0) * 0.3", 2), ("-(v * 3.0).wzyx * w * 0.3", 2),
                             ("vec4(dot((v * 3.0) * w, vec4(0.1, 0.2, 0.3, 0.4)))", 2)):
            code, statistics = self.compiled("varying vec4 v, w;", f"gl_FragColor = {value};")
            self.assertEqual(statistics["instructions"], count, code)

    def test_system_values(self):
        self.compiled("", "gl_FragColor = gl_FrontFacing ? gl_FragCoord * 0.01"
                          " : vec4(gl_PointCoord, dFdy(gl_FragCoord.yx));")

    def test_skinning_sets_the_address_once_a_bone(self):
        code, statistics = self.compiled(
            "uniform mat4 bones[50]; attribute vec4 p; attribute float bone;",
            "gl_Position = bones[int(bone)] * p; gl_PointSize = bone;", "vert")
        self.assertEqual(code.count("mova"), 1, code)
        self.assertIn("unproven-address-register", statistics)
        self.assertIn("unproven-high-constants", statistics)

    def test_a_loop_too_long_unrolled_is_kept_rolled(self):
        _, statistics = self.compiled(
            "varying vec4 v;",
            "vec4 x = v; for (int i = 0; i < 32; i++)"
            " x = sin(x) * cos(x.yzwx) * 0.25 + sqrt(abs(x)) * exp2(-abs(v + x));"
            " gl_FragColor = x;")
        self.assertEqual(statistics["loops"], 1)

    def test_the_preamble_multiplies_no_infinity_by_zero(self):
        file = self.shader("uniform float size; varying vec3 v;",
                           "float d = 1.0 / size; gl_FragColor = vec4(v + vec3(0, -d, d), 1);")
        self.assertNotIn("fmul", self.text("compile", "-t", "a2xx", file))
        self.assertIn(": passed", self.text("check", "-t", "a2xx", file))

    def test_a_product_of_matrices_is_applied_one_by_one(self):
        code, statistics = self.compiled("uniform mat4 a, b; attribute vec4 p;",
                                         "gl_Position = a * b * p;", "vert")
        self.assertEqual(statistics["instructions"], 9, code)

    def test_limits(self):
        long = self.shader("varying vec4 v;",
                           "vec4 x = v;" + "x = sin(x) + v;" * 80 + "gl_FragColor = x;")
        self.assert_refused(long, r"instruction slots: needs \d+, the limit is 509")
        wide = self.shader("uniform vec4 u[230]; uniform int i;", "gl_FragColor = u[i];")
        self.assert_refused(wide, "constant vectors: needs 230, the limit is 224")
        deep = self.shader("", "gl_FragDepth = 0.5;")
        self.assert_refused(deep, "depth outputs.*needs 1, the limit is 0")


if __name__ == "__main__":
    unittest.main()
