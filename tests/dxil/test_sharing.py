"""Every kind of GLSL output and local crosses a barrier, and computes as the unsplit shader."""

import random
import unittest

from oracles import PRIMITIVE_ID
from shaders import Refused, ShaderTest

HEAD = """#version 450
#extension GL_ARB_gpu_shader_int64 : enable
#define AT(n) layout(location = n)
#define id gl_InvocationID
"""

# The number of invocations, the outputs, and the body, in which | is a barrier.
CASES = [
    (4, "struct S { float f; ivec2 i; mat2 m; }; AT(0) out S o[]; AT(8) out S r[];"
     "AT(16) patch out S p;",
     "o[id] = S(v[id].x, ivec2(v[id].yz), mat2(v[id])); | r[id] = o[3 - id];"
     "if (id == 1) p = o[2];"),
    (4, "AT(0) out dvec4 o[]; AT(4) out dvec3 r[]; AT(8) patch out double p[3];",
     "o[id] = dvec4(v[id]) / 3; | r[id] = o[(id + 1) % 4].yzw; if (id < 3) p[id] = o[id][3 - id];"),
    (4, "AT(0) out mat4 o[]; AT(4) patch out mat3 p[2];",
     "o[id] = mat4(v[0], v[1], v[2], v[id]); | if (id < 2) p[id] = mat3(o[id + 1]);"),
    (4, "AT(0) out B { vec3 n; float w[3]; } b[]; AT(5) patch out C { vec2 u[4]; uint z; };",
     "b[id].n = v[id].xyz; for (int i = 0; i < 3; i++) b[id].w[i] = v[id][i]; |"
     "u[id] = vec2(b[3 - id].w[id % 3], b[id].n[id % 3]); z = gl_PrimitiveID;"),
    (4, "AT(0) out float a[]; layout(location = 0, component = 1) out vec2 b[];"
     "layout(location = 0, component = 3) out float c[];"
     "layout(location = 1, component = 2) patch out ivec2 q; AT(1) patch out int w;",
     "a[id] = v[id].x; b[id] = v[id].yz; | c[id] = a[(id + 1) % 4] + b[0][id & 1];"
     "if (id < 2) q[id] = id + 3; if (id == 3) w = 9;"),
    (3, "AT(0) out vec4 o[];",
     "gl_out[id].gl_Position = v[id]; gl_out[id].gl_PointSize = v[id].y;"
     "gl_out[id].gl_ClipDistance[6] = v[id].z; | o[id] = gl_out[(id + 2) % 3].gl_Position"
     "+ gl_out[0].gl_PointSize + gl_out[1].gl_ClipDistance[6];"),
    (4, "AT(0) out vec4 o[];",
     "gl_TessLevelOuter[id] = v[id].x; if (id < 2) gl_TessLevelInner[id] = v[id].y; |"
     "o[id] = vec4(gl_TessLevelOuter[3 - id], gl_TessLevelInner[id & 1], 0, 0);"),
    (4, "AT(0) out vec4 o[]; AT(1) patch out vec4 p;",
     "bvec4 b = greaterThan(v[id], vec4(1)); bool c[3] = bool[](b.x, b.y, !b.z);"
     "int64_t k = int64_t(id) << 40; double d = v[id].x / 7.0lf; if (id == 0) p = v[1]; |"
     "o[id] = mix(p, v[0], b) + float(c[id % 3]) + float(k >> 39) + float(d);"),
    (4, "AT(0) out vec4 o[]; AT(1) patch out vec4 p;",
     "p[id] = v[id].x; | switch (id) { case 0: o[id] = p.wzyx; break; case 1: o[id] = p;"
     "case 2: o[id].y = p[id]; break; default: return; } if (id == 2) o[id].x = 1;"),
    (32, "AT(0) out vec4 o[]; AT(1) out vec4 r[];",
     "vec4 t[200]; for (int i = 0; i < 200; i++) t[i] = v[id] * i; o[id] = t[id * 3]; |"
     "r[id] = t[int(o[1].x)] + o[31 - id];"),
    (4, "AT(0) out vec4 o[];",
     "if (v[id].x > 1) words[id] = v[id]; memoryBarrierBuffer(); o[id] = words[id];"
     "if (id == 2) return; words[id + 4] = o[id];"),
    (4, "AT(0) out vec4 o[];",
     "o[id] = words[id] = v[id]; memoryBarrierBuffer(); | words[4 + id] = words[3 - id];"),
]


def program(points, outputs, body):
    return {"a.tesc": f"""{HEAD} layout(vertices = {points}) out; AT(0) in vec4 v[]; {outputs}
                layout(binding = 0) buffer Memory {{ vec4 words[8]; }};
                void main() {{ {body.replace('|', 'barrier();')} }}""",
            "a.tese": f"""{HEAD} layout(triangles) in; {outputs.replace(' out ', ' in ')}
                void main() {{}}"""}


class Sharing(ShaderTest):
    def test_cases(self):
        source, trials = random.Random(1), []
        for case in CASES:
            shader = self.compile(program(*case))
            shader.name = case[-1]
            world = shader.fill_inputs(lambda vertex, slot, lane: source.randrange(12) / 4)
            trials.append(self.trial(shader, world | {PRIMITIVE_ID: 3}))
            self.assertGreater(len(trials[-1].expected), 12, shader.name)
        self.assert_dxil_agrees(trials, tolerance=1e-6)

    def test_too_much_to_keep(self):
        with self.assertRaisesRegex(Refused, "across a barrier: needs 128000, the limit is 65536"):
            self.compile(program(32, "AT(0) out vec4 o[]; AT(1) out vec4 r[];",
                                 "vec4 t[4000]; o[id] = t[id] = v[id]; | r[id] = t[id] + o[0];"))


if __name__ == "__main__":
    unittest.main()
