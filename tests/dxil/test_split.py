"""The split, on shaders whose results are known by hand. Each is executed as DXIL."""

import re
import unittest

from command import SOURCE
from oracles import BUFFERS, OUTPUTS, PATCH, Jit, parse
from pipeline import STAGES, run_pipeline
from shaders import NAMES, OUTPUT, Refused, ShaderTest, as_float, bits, to_spirv

HEAD = """#version 450
layout(vertices = 4) out;
layout(location = 0) in float v[];
layout(location = 0) out float a[];
layout(location = 1) out float b[];
layout(location = 2) patch out float p;
layout(location = 3) patch out float q[4];
layout(binding = 0) buffer Memory { uint c; float scale; float words[]; };
#define id gl_InvocationID
void main() {
"""
EVALUATION = """#version 450
layout(quads) in;
layout(location = 0) in float a[];
layout(location = 1) in float b[];
layout(location = 2) patch in float p;
layout(location = 3) patch in float q[4];
void main() { gl_Position = vec4(a[0], b[1], p, q[3]); }
"""
LOCATIONS = {"a": [0], "b": [1], "p": [2], "q": [3, 4, 5, 6]}

# N is 4, v[i] is 10 (i + 1), and | is a barrier. The first 14 are those that Mesa's split was
# tried on.
CASES = [
    ("a[id] = v[id]; p = v[0];", {"p": 10}),
    ("a[id] = v[id]; | if (id == 0) p = a[0] + a[1] + a[2] + a[3];", {"p": 100}),
    ("if (id == 2) p = 1; | if (id == 1) p += 2; | if (id == 0) p *= 5;", {"p": 15}),
    ("if (id != 2) return; p = v[id];", {"p": 30}),
    ("a[id] = v[id]; a[id] += 1; b[id] = a[id];", {"b": [11, 21, 31, 41]}),
    ("a[id] = v[id]; | b[id] = a[(id + 1) & 3];", {"b": [20, 30, 40, 10]}),
    ("a[id] = 1; if (v[id] > 15) a[id] = v[id]; b[id] = a[id] + 1;", {"b": [2, 21, 31, 41]}),
    ("if (id == 0) p = v[1]; | b[id] = p;", {"b": [20, 20, 20, 20]}),
    ("float t = v[id]; if (id == 0) p = t; | if (id == 1) p = t;", {"p": 20}),
    ("float t = v[id]; if (id == 0) p = t; | p = 1; | if (t == 20) p = t;", {"p": 20}),
    ("a[id] = v[id]; | if (id == 0) p = a[1]; | a[id] = 7;", {"p": 20, "a": [7, 7, 7, 7]}),
    ("uint n = atomicAdd(c, 1); if (id == 0) p = n;", {"c": 4}),
    ("float t[40]; for (int i = 0; i < 40; i++) t[i] = 2 * i; p = t[int(v[0])];", {"p": 20}),
    ("p = 0; | for (int i = int(v[0]) - 7; i >= 0; i--) { if (id == i) p = 10 * p + i + 1; | }",
     {"p": 4321}),

    ("q[3 - id] = v[id];", {"q": [40, 30, 20, 10]}),
    ("q[id] = v[id]; | b[id] = q[3 - id];", {"b": [40, 30, 20, 10]}),
    ("float t[3] = float[](1, 2, 3); t[id % 3] = v[id]; a[id] = t[1]; | "
     "b[id] = t[int(a[1]) % 3 - 2] + a[0];", {"b": [12, 3, 3, 42]}),
    ("a[id] = v[id]; if (v[0] > 5) { | b[id] = a[3 - id]; } else { b[id] = 0; }",
     {"b": [40, 30, 20, 10]}),
    ("a[id] = v[id]; for (int step = 1; step < int(v[0]) / 2 - 1; step *= 2) { | "
     "float t = a[id ^ step]; | a[id] += t; }", {"a": [100, 100, 100, 100]}),
    ("atomicAdd(c, id); a[id] = scale * v[id];", {"c": 6, "a": [20, 40, 60, 80]}),
    ("a[id] = words[id] + 1; words[id] = v[id]; | if (id == 3) p = words[1];",
     {"a": [1, 1, 1, 1], "p": 20}),
    ("a[id] = atomicAdd(c, 1) < 4 ? v[id] : 0; | if (id == 0) p = a[1] * scale;",
     {"c": 4, "a": [10, 20, 30, 40], "p": 40}),
    ("if (v[id] > 15) words[id] += v[id]; a[id] = words[id] + 1; atomicAdd(c, 2); | q[id] = a[id];",
     {"c": 8, "q": [1, 21, 31, 41]}),
    ("gl_TessLevelOuter[id] = v[id]; | p = gl_TessLevelOuter[3] + gl_TessLevelOuter[0];",
     {"p": 50}),
]


def with_barriers(assembly):
    """GLSL allows barrier() only at the top of main(), so it is put in afterwards."""
    return re.sub(r"OpMemoryBarrier (\S+)", r"OpControlBarrier \1 \1", assembly)


def results_of(shader, written, name):
    if name == "c":
        return written[BUFFERS, 0, 0]
    slots = [slot for slot in shader.of_mode(OUTPUT)
             if slot.index in LOCATIONS[name] and "TessFactor" not in NAMES[slot.semantic]]
    keys = [(OUTPUTS, point, 4 * slots[0].number) for point in range(4)] if name in "ab" else \
        [(PATCH, 0, 4 * slot.number) for slot in slots]
    values = [as_float(written[key]) for key in keys]
    return values if len(values) > 1 else values[0]


class Split(ShaderTest):
    def hull(self, body):
        if "{ |" in body or "| }" in body:
            sources = {"a.tesc": HEAD + body.replace("|", "memoryBarrier();") + "}",
                       "a.tese": EVALUATION}
            return self.compile(to_spirv(sources, with_barriers))
        return self.compile({"a.tesc": HEAD + body.replace("|", "barrier();") + "}",
                             "a.tese": EVALUATION})

    def test_cases(self):
        shaders = [self.hull(body) for body, _ in CASES]
        with Jit([shader.container for shader in shaders]) as jit:
            for shader, (body, expected) in zip(shaders, CASES):
                world = shader.fill_inputs(lambda vertex, slot, lane: 10.0 * (vertex + 1))
                written = shader.run(jit, world | {(BUFFERS, 0, 1): bits(2.0)})
                with self.subTest(body):
                    self.assertEqual({name: results_of(shader, written, name) for name in expected},
                                     expected)

    def test_neighbours_outputs_reach_the_probes(self):
        text = (SOURCE / "tests/field-cases/tcs-barrier-neighbour-outputs.shader_test").read_text()
        shaders = {stage: self.compile({"a.shader_test": text}, stage) for stage in STAGES}
        rows = [list(map(float, line.split())) for line in re.findall(r"^-?1 .*", text, re.M)]
        vertices = [{"corner": row[:2], "load": row[2:]} for row in rows]
        probes = re.findall(r"^probe rgba (\d+) (\d+) (.*)", text, re.M)
        self.assertEqual((len(vertices), len(probes)), (6, 4))

        with Jit([shader.container for shader in shaders.values()]) as jit:
            for x, y, colour in probes:
                # The window is 250 pixels square. The second triangle is the first, turned over.
                s, t = (int(x) + 0.5) / 250, (int(y) + 0.5) / 250
                patch, (s, t) = (vertices[:3], (s, t)) if s + t < 1 else \
                    (vertices[3:], (1 - s, 1 - t))
                found = run_pipeline(jit, shaders, patch, (1 - s - t, s, t))
                for got, want in zip(found, map(float, colour.split())):
                    self.assertAlmostEqual(got, want, delta=0.004)

    def test_ordinary_shaders_pay_nothing(self):
        for body, stores in [
            ("a[id] = v[id] * 2; p = v[0]; gl_TessLevelOuter = float[](1, 2, 3, 4);", 7),
            ("a[id] = v[id]; | if (id == 0) { p = a[1] + a[2]; gl_TessLevelInner[0] = p; }", 7),
            ("a[id] = v[id]; a[id] += 1; | if (id != 0) return; p = a[3];", 7),
            ("a[id] = v[id]; q[id] = v[id];", 10),
        ]:
            with self.subTest(body):
                text, = parse([self.hull(body).container])
                point = text[text.index("@main"):text.index("@PatchConstantFunc")]
                self.assertNotRegex(text, "alloca| br | phi ")
                self.assertEqual(point.count("call float @dx.op.loadInput"), 1)
                self.assertEqual(text.count("call void @dx.op.storePatchConstant"), stores)

    def test_effects_that_fit_neither_function(self):
        for body, reason in [
            ("uint n = atomicAdd(c, 1); a[id] = n; if (id == 0) p = n;", "atomic.*the patch's"),
            ("if (id == 0) p = words[0]; a[id] = atomicAdd(c, 1); if (id == 0) words[0] = 1;",
             "this atomic.*the patch's"),
            ("words[id] = v[id]; | a[id] = words[0];", "may have written.*a barrier"),
            ("a[id] = atomicAdd(c, 1); | if (id == 0) c = 0;", "this atomic.*a barrier"),
            ("if (id == 0) p = atomicAdd(c, 1); | a[id] = p;", "this atomic.*share outputs"),
        ]:
            with self.subTest(body), self.assertRaisesRegex(Refused, f"a.tesc:11:.*{reason}"):
                self.hull(body)

        with self.assertRaisesRegex(Refused, "this atomic.*a barrier"):
            self.hull("for (int i = 0; i < v[0]; i++) { a[id] = atomicAdd(c, 1); | }")


if __name__ == "__main__":
    unittest.main()
