"""Input past a limit of docs/limits.md is refused, and so is input that crashes glslang.
It prints what each refusal cost."""

import os
import resource
import unittest
from unittest import mock

from command import EXAMPLES, CommandTest

MANY = 100_000


def glsl(body, declarations=""):
    return (f"#version 120\nvarying vec4 v;\n{declarations}\n"
            f"void main() {{ vec4 c = v; {body} gl_FragColor = c; }}\n")


def chain(first, step, length):
    """Each line after the first names the one before it."""
    return "\n".join([first, *(step.format(last=i, next=i + 1) for i in range(length))])


def calls(body, length):
    return glsl(f"c = f{length}(c);", chain("vec4 f0(vec4 a) { return sin(a); }",
                                            "vec4 f{next}(vec4 a) {{ return %s; }}" % body, length))


def structs(length):
    return glsl(f"S{length} s;", chain("struct S0 { float a; };",
                                       "struct S{next} {{ S{last} a, b; }};", length))


def nest(opening, middle, closing, depth):
    return opening * depth + middle + closing * depth


MACROS = chain("#define M0 c += v;", "#define M{next} M{last} M{last}", 40)
TWICE = "#define TWICE(unused, x) x x"
TOO_MUCH = {
    "ifs.frag": (glsl(nest("if (c.x > v.y) {\n", "c = v;", "}\n", MANY)), "tokens.* 524288"),
    "bare-ifs.frag": (glsl("if (b)" * MANY + ";", "uniform bool b;"), "nested too deeply"),
    "braces.frag": (glsl(nest("{", "", "}", MANY)), "nesting of braces.* 512"),
    "brackets.frag": (glsl(nest("(", "c", ")", MANY) + ";"), "depth of an expression.* 4096"),
    "tree.frag": (calls("f{last}(f{last}(a))", 40), "instructions after inlining.* 262144"),
    "functions.frag": (calls("f{last}(a)", 5000), "functions.* 2048"),
    "macros.frag": (glsl("M40", MACROS), "tokens.* 524288"),
    "arguments.frag": (glsl(nest("TWICE((0, 0), ", "c += v;", ")", 40), TWICE), "tokens.* 524288"),
    "nested-macros.frag": (glsl(nest("F(", "", ")", MANY), "#define F(x) x"), "macros.* 256"),
    "defines.frag": (glsl("", "#define A\n" * MANY), "macros.* 32768"),
    "structs.frag": (structs(40), "members of a struct.* 65536"),
    "array.frag": (glsl("c = a[1];", "uniform vec4 a[2000000000];"), "parts.* 65536"),
    "lines.frag": ("\n" * 10_000_000, "lines of source.* 262144"),
    "sections.shader_test": ("[fragment shader]\n" * MANY, "shaders of one stage.* 256"),
    "ifs.tgsi": ("FRAG\nDCL CONST[0]\n" + nest("IF CONST[0]\n", "", "ENDIF\n", MANY) + "END\n",
                 "nested control flow.* 256"),
    "ifs.gir": ("%a = load_input 0\n%b = flt %a.x, 0.0\n" + nest("if %b\n", "", "endif\n", MANY),
                "nested ifs and loops.* 256"),
}

CRASHES = {
    "generator.vert": "#undef ftransform\nvoid main() { gl_Position = ftransform(); }",
    "stack.vert": f"#if {nest('(', '1', ')', 2 * MANY)}\n#endif\n",
}


def cap_memory():
    """A sanitizer reserves far more than it uses."""
    if os.environ["GALLITE_SANITIZERS"] == "none":
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


def processor_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Limits(CommandTest):
    def assert_refused(self, name, message):
        before = processor_time()
        self.binary(name, target="a2xx", status=1, preexec_fn=cap_memory)
        print(f"{name}: {processor_time() - before:.2f} s")
        self.assertRegex(self.errors, rf"\A[^ ]+: error: .*{message}")

    def test_too_much(self):
        for name, (text, message) in TOO_MUCH.items():
            with self.subTest(name):
                self.assert_refused(self.write(name, text), message)

    def test_a_file_of_100_mb(self):
        os.truncate(self.folder / self.write("large.frag", ""), 100 << 20)
        self.assert_refused("large.frag", "too large")

    def test_includes_that_double(self):
        for i in range(40):
            self.write(f"{i}.frag", f'#include "{i + 1}.frag"\n' * 2)
        self.write("40.frag", "")
        self.assert_refused("0.frag", "includes.* 16384")

    def test_much_is_not_too_much(self):
        once = "#if 0\n#define ONCE(a, b) a a a a b\n#else\n#define ONCE(a, b) b\n#endif"
        for text in (glsl("M9", MACROS), structs(8), calls("f{last}(f{last}(a))", 8),
                     glsl(nest("ONCE(c, ", "c += v;", ")", 100), once),
                     glsl("/* M40 */ // M40\n", MACROS),
                     glsl("c = v;", "#define v (v * v)")):
            self.binary(self.write("a.frag", text), target="ir", preexec_fn=cap_memory)


class Crashes(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("leaks", "leak:operator new\n")
        self.enterContext(mock.patch.dict(os.environ, LSAN_OPTIONS="suppressions=leaks"))

    def test_each_is_an_error(self):
        for name, text in CRASHES.items():
            self.binary(self.write(name, text), target="a2xx", status=1)
            self.assertRegex(self.errors, rf"\A{name}: error: glslang crashes")

    def test_a_batch_goes_on(self):
        good = EXAMPLES / "lighting.vert"
        files = [*(self.write(name, text) for name, text in CRASHES.items()), good] * 3
        line = self.text("stats", "-t", "a2xx", good)
        for jobs in "13":
            report = self.text("stats", "-t", "a2xx", "-j", jobs, *files, status=1)
            self.assertEqual(report, line * 3)
            self.assertEqual(self.errors.count("glslang crashes"), 3 * len(CRASHES))


if __name__ == "__main__":
    unittest.main()
