"""The Mali-400 compiler computes cheap values again, where that spares it the stack."""

import random
import unittest

from backend import BackendTest
from test_random import SEEDS

DECLARATIONS = "uniform sampler2D t; uniform vec4 u[8]; uniform int n; varying vec4 v, w;"
COUNT = 7  # vectors: one more than the registers hold


def twice_read(value, between="", condition=None):
    """Every value is needed for the sum, and again after it."""
    first = "".join(f"vec4 a{i} = {value.format(i)}; s += a{i};\n" for i in range(COUNT))
    second = "".join(f"s = fract(s * a{i} + u[{i}]); s = s * s.yzwx + s.zwxy;\n"
                     f"s = s * s.wxyz + u[{i}].yxwz;\n" for i in range(COUNT))
    if condition:
        second = f"if ({condition}) {{ {second} }}"
    return f"vec4 s = u[7];\n{first}{between}{second}gl_FragColor = s;"


def crowded(seed):
    """Cheap values that stay live through arms and loops, a few more than fit."""
    rng = random.Random(seed)

    def swizzle():
        return "".join(rng.choices("xyzw", k=4))

    def define(names):
        name, uniform = f"a{len(names)}", f"u[{rng.randrange(8)}]"
        source = f"{rng.choice(['v', 'w', *names[-2:]])}.{swizzle()}"
        value = rng.choice([f"{source} * {uniform} + w", f"min({source}, {uniform}) * 0.5",
                            f"texture2D(t, v.xy + {uniform}.xy)", "texture2D(t, w.zw) * v",
                            f"v.x > {uniform}.y ? {source} : w"])
        part = rng.choice(["", f"{name}.zw = {name}.xy * {uniform}.zw;", f"{name}.y = v.w;"])
        return name, f"vec4 {name} = {value}; {part} s += {name};\n"

    def statements(names, depth):
        text = ""
        for _ in range(rng.randint(6, 10) if depth == 0 else rng.randint(3, 5)):
            if rng.random() < (0.6 if depth == 0 else 0.1) and len(names) < 8:
                name, definition = define(names)
                names, text = [*names, name], text + definition
            elif names and depth < 2 and rng.random() < 0.3:
                head = rng.choice(["if (u[0].x > 0.0)", "if (s.x > w.y)",
                                   "for (int i = 0; i < n && i < 3; i++)"])
                text += f"{head} {{\n{statements(names, depth + 1)}}}\n"
                if head.startswith("if") and rng.random() < 0.5:
                    text += f"else {{\n{statements(names, depth + 1)}}}\n"
            elif names:
                text += (f"s = clamp(s.{swizzle()} * 0.4 + {rng.choice(names)}.{swizzle()} * 0.3,"
                         " -2.0, 2.0) + sin(s) * 0.2;\n")
        if depth == 0:
            rng.shuffle(names)
            text += "".join(f"s = min(s * 0.5 + {name}, s.yzwx + 1.0);\n" for name in names)
        return text

    return f"vec4 s = u[7];\n{statements([], 0)}gl_FragColor = s;"


class Registers(BackendTest):
    target = "mali400"

    def lookups_and_stack(self, body):
        file = self.shader(DECLARATIONS, body)
        return self.assembly(file).count("sampler"), self.statistics(file)[0]["stack"]

    def assert_repeats_lookups(self, repeats, **arguments):
        lookups, stack = self.lookups_and_stack(
            twice_read("texture2D(t, v.xy + u[{}].xy)", **arguments))
        self.assertEqual((lookups > COUNT, stack == 0), (repeats, repeats), (lookups, stack))

    def test_a_product_of_inputs_is_made_again(self):
        self.assertEqual(self.lookups_and_stack(twice_read("fract(v * u[{}])"))[1], 0)

    def test_a_value_that_takes_long_is_spilled_instead(self):
        body = twice_read("exp2(sin(cos(v * u[{}])))")
        self.assertGreater(self.lookups_and_stack(body)[1], 0)

    def test_a_lookup_is_made_again(self):
        self.assert_repeats_lookups(True)

    def test_a_lookup_is_made_again_where_whole_quads_run(self):
        self.assert_repeats_lookups(True, condition="u[7].x > 0.0")

    def test_a_lookup_is_not_made_again_where_part_of_a_quad_may_run(self):
        self.assert_repeats_lookups(False, condition="s.x > 0.0")

    def test_a_lookup_is_not_made_again_after_a_discard(self):
        self.assert_repeats_lookups(False, between="if (s.x > 3.5) discard;")

    def test_random_crowded_shaders(self):
        files = [self.write(f"{seed}.frag",
                            f"#version 120\n{DECLARATIONS}\nvoid main() {{\n{crowded(seed)}\n}}\n")
                 for seed in SEEDS]
        report = self.text("check", "-t", self.target, "--no-preamble", *files, status=None)
        self.assertRegex(report, "0 failed, 0 not compiled", self.errors)
        self.assertGreater(report.count(": passed"), 0.8 * len(files), report)


if __name__ == "__main__":
    unittest.main()
