"""What D3D12 must be told of each stage, and the conventions between it and GL or Vulkan."""

import itertools
import re
import unittest

from container import parts_of, points_of, rows_of, words_of
from oracles import (CONSTANTS, COORD, INPUTS, OUTPUTS, PATCH, SPACE, Jit, metadata_of, parse)
from pipeline import STAGES, mismatches, run_pipeline
from shaders import Refused, ShaderTest, as_float, bits, to_spirv

DRIVER = (CONSTANTS, SPACE)


def program(**stages):
    return {f"a.{stage}": f"#version 450\n{text}\n" for stage, text in stages.items()}


def properties_of(shader, tag):
    pairs = metadata_of(*parse([shader.container]))["dx.entryPoints"][4]
    return pairs[pairs.index(tag, len(pairs) - 2) + 1]


def floats(written, table, index, words):
    return [as_float(written[table, index, word]) for word in words]


class Stages(ShaderTest):
    def pipeline(self, sources, settings=(), stages=STAGES):
        shaders = {stage: self.compile(sources, stage, settings) for stage in stages}
        for producer, consumer in zip(stages, stages[1:]):
            self.assertEqual(mismatches(shaders[producer], shaders[consumer]), [])
        return shaders

    def test_modes(self):
        domains = {"isolines": (1, [16, 15]), "triangles": (2, [13, 13, 13, 14]),
                   "quads": (3, [11, 11, 11, 11, 12, 12])}
        spacings = {"": 1, ", fractional_odd_spacing": 3, ", fractional_even_spacing": 4}
        # The output primitive in GL, and in Vulkan.
        orders = {"": (3, 4), ", cw": (4, 3), ", point_mode": (1, 1)}
        for domain, spacing, order, vulkan in itertools.product(domains, spacings, orders, (0, 1)):
            with self.subTest(domain + spacing + order, vulkan=vulkan):
                hull, evaluation = self.pipeline(program(
                    tesc="layout(vertices = 5) out; void main() {"
                    "gl_TessLevelOuter = float[](1, 2, 3, 4); gl_TessLevelInner[1] = 6; }",
                    tese=f"layout({domain}{spacing}{order}) in;"
                    "void main() { gl_Position = vec4(gl_TessCoord, gl_TessLevelInner[1]); }"),
                    ["patch-vertices=2"] + ["vulkan"] * vulkan, ("tesc", "tese")).values()
                number, codes = domains[domain]
                primitive = 2 if number == 1 and "point" not in order else orders[order][vulkan]
                self.assertEqual(properties_of(hull, 3)[1:6],
                                 [2, 5, number, spacings[spacing], primitive])
                self.assertEqual(properties_of(evaluation, 2), [number, 5])
                self.assertEqual([row.code for row in rows_of(hull.container, "PSG1")], codes)

    def test_spirv_may_state_a_mode_in_either_stage(self):
        def swap_modes(assembly):
            modes = ["Quads", "OutputVertices 5"] if "TessellationEvaluation" in assembly else \
                ["SpacingFractionalOdd", "VertexOrderCw"]
            return re.sub(r"( *OpExecutionMode .*\n)+",
                          "".join(f"OpExecutionMode %main {mode}\n" for mode in modes), assembly)

        hull, evaluation = self.pipeline(to_spirv(program(
            tesc="layout(vertices = 5) out; void main() {}",
            tese="layout(quads) in; void main() {}"), swap_modes),
            ["vulkan"], ("tesc", "tese")).values()
        self.assertEqual(properties_of(hull, 3)[1:6], [5, 5, 3, 3, 3])
        self.assertEqual(properties_of(evaluation, 2), [3, 5])

    def test_the_size_of_the_input_patch(self):
        def sized(read, settings=()):
            return self.compile(program(
                tesc="layout(vertices = 2) out; patch out vec4 p;"
                f"void main() {{ p = gl_in[{read}].gl_Position + gl_PatchVerticesIn; }}",
                tese="layout(quads) in; void main() {}"), settings=settings)

        shaders = [sized(0), sized(6), sized(6, ["patch-vertices=32"]),
                   sized(6, ["patch-vertices=3"])]
        with Jit([shader.container for shader in shaders]) as jit:
            for shader, size in zip(shaders, (2, 7, 32, 3)):
                word = words_of(shader.container, "PSG1")["PATCH", 0, 0]
                self.assertEqual(points_of(shader.container), (size, 2))
                self.assertEqual(floats(jit.run(shader.container, {}), PATCH, 0, [word]), [size])
        with self.assertRaisesRegex(Refused, "input patch: needs 33, the limit is 32"):
            sized(0, ["patch-vertices=33"])

    def test_a_generated_hull_shader(self):
        shaders = self.pipeline(program(
            vert="in vec4 a; out float f[2]; out ivec2 n;"
            "void main() { gl_Position = a; f = float[](a.x, a.y); n = ivec2(a.zw); }",
            tese="layout(quads) in; in float f[][2]; in ivec2 n[]; out vec4 c; void main() {"
            "c = vec4(f[3][1], n[2].y + gl_in[1].gl_Position.z, gl_TessLevelOuter[3],"
            "gl_TessLevelInner[1] + gl_PatchVerticesIn); }",
            frag="in vec4 c; out vec4 o; void main() { o = c; }"))
        self.assertEqual(points_of(shaders["tesc"].container), (4, 4))

        levels = {(*DRIVER, word): bits(100.0 * (word + 1)) for word in range(6)}
        vertices = [{"a": [10 * i + lane for lane in range(4)]} for i in range(4)]
        with Jit([shader.container for shader in shaders.values()]) as jit:
            self.assertEqual(run_pipeline(jit, shaders, vertices, (0, 0, 0), state=levels),
                             [31, 23 + 12, 400, 600 + 4])

    def test_only_the_last_stage_changes_the_position(self):
        vertex = "void main() { gl_Position = vec4(1, 2, 3, 5); }"
        evaluation = "layout(quads) in; void main() { gl_Position = gl_in[0].gl_Position" \
            "+ vec4(0, 0, gl_TessCoord.z, 0); }"
        alone, both = program(vert=vertex), program(vert=vertex, tese=evaluation)
        cases = [(self.compile(alone, "vert"), [1, 2, 4, 5]),
                 (self.compile(alone, "vert", ["vulkan"]), [1, -2, 3, 5]),
                 (self.compile(both, "vert"), [1, 2, 3, 5]),
                 (self.compile(both, "tese"), [1, 2, 4, 5]),
                 (self.compile(both, "tese", ["vulkan"]), [1, -2, 3, 5])]
        world = {(INPUTS, 0, lane): bits(float(x)) for lane, x in enumerate((1, 2, 3, 5))}
        world[COORD[0], 0, COORD[2] + 2] = bits(9.0)
        with Jit([shader.container for shader, _ in cases]) as jit:
            for shader, position in cases:
                self.assertEqual(floats(jit.run(shader.container, world), OUTPUTS, 0, range(4)),
                                 position)

    def test_ids_and_window_coordinates(self):
        coord = "out vec4 o; void main() { o = gl_FragCoord; }"
        cases = [(self.compile(program(frag=coord), "frag"), [1, 98, 3, 0.25]),
                 (self.compile(program(frag="layout(origin_upper_left) in vec4 gl_FragCoord;" +
                                       coord), "frag"), [1, 2, 3, 0.25]),
                 (self.compile(program(frag=coord), "frag", ["vulkan"]), [1, 2, 3, 0.25]),
                 (self.compile(program(vert="void main() { gl_Position = vec4(gl_VertexID"
                                       "- floatBitsToInt(1.0), 0, 0, 0); }"), "vert"),
                  [7, 0, 0, 0])]
        world = {(INPUTS, 0, lane): bits(lane + 1.0) for lane in range(4)}
        world |= {(*DRIVER, 6): bits(100.0), (*DRIVER, 8): 7}
        with Jit([shader.container for shader, _ in cases]) as jit:
            for shader, result in cases:
                self.assertEqual(floats(jit.run(shader.container, world), OUTPUTS, 0, range(4)),
                                 result)

    def test_system_values_and_interpolation(self):
        varyings = "flat {0} int i; noperspective {0} float l; centroid {0} vec2 c;" \
            "sample {0} float s; {0} vec3 p; {0} float a[3];"
        distances = "float gl_ClipDistance[3]; {0} float gl_CullDistance[2];"
        shaders = self.pipeline(program(
            vert="#extension GL_ARB_shader_viewport_layer_array : enable\nin vec4 v;" +
            f"{varyings} out {distances}".format("out") + """void main() {
               gl_Position = v; i = gl_InstanceID; l = s = v.x; c = v.xy; p = v.xyz; a[i] = v.w;
               gl_ClipDistance[i] = gl_CullDistance[1] = gl_PointSize = l;
               gl_Layer = gl_ViewportIndex = i; }""",
            frag=f"{varyings} in {distances}".format("in") + """
               layout(location = 0) out vec4 o; layout(location = 2) out uvec2 u; void main() {
               o = vec4(l + s + a[i], c + gl_SamplePosition, gl_ClipDistance[i]) + p.x
                  + gl_CullDistance[1] + interpolateAtOffset(l, c) + interpolateAtSample(l, i)
                  + interpolateAtCentroid(l) + dFdy(l) + gl_PointCoord.x;
               u = uvec2(gl_FrontFacing, gl_PrimitiveID + gl_Layer + gl_ViewportIndex);
               if (gl_HelperInvocation) discard;
               gl_FragDepth = l; gl_SampleMask[0] = gl_SampleMaskIn[0] + gl_SampleID; }"""),
            stages=("vert", "frag"))
        _, _, (inputs, outputs, _), *_ = metadata_of(
            *parse([shaders["frag"].container]))["dx.entryPoints"]
        distances = [e for e in inputs if "Distance" in e[1]]
        self.assertEqual(sorted((e[5], e[6], e[7]) for e in inputs if e[1] == "TEXCOORD"),
                         [(1, 1, 1), (2, 1, 3), (2, 3, 1), (3, 1, 2), (4, 1, 1), (6, 1, 1)])
        self.assertEqual([(e[1], e[8] - distances[0][8], e[9], e[7]) for e in distances],
                         [("SV_ClipDistance", 0, 0, 3), ("SV_CullDistance", 0, 3, 1),
                          ("SV_CullDistance", 1, 0, 1)])
        self.assertEqual(sorted((e[1], e[2], e[8]) for e in outputs),
                         [("SV_Coverage", 5, -1), ("SV_Depth", 9, -1), ("SV_Target", 5, 2),
                          ("SV_Target", 9, 0)])
        self.assertEqual(parts_of(shaders["vert"].container)["SFI0"][:2], b"\x00\x20")

    def test_a_stage_needs_no_earlier_one_to_match_it(self):
        sources = program(
            vert="out vec3 unread, n; out float w; void main() { gl_Position = vec4(1);"
            "gl_PointSize = w = 2; unread = n = vec3(3); }",
            tesc="layout(vertices = 1) out; in float w[]; in vec3 n[]; out vec4 c[];"
            "void main() { c[gl_InvocationID] = vec4(n[0], w[0]); }",
            tese="layout(quads) in; in vec4 c[]; out vec2 t, s;"
            "void main() { gl_Position = c[0]; gl_ClipDistance[0] = 1; t = s = c[0].xy; }",
            frag="in vec2 s; out vec4 o; void main() { o = s.xyxy; }")
        for producer, consumer, later in [("vert", "tesc", ["tese"]), ("tese", "frag", [])]:
            alone = {f"a.{stage}": sources[f"a.{stage}"] for stage in [consumer, *later]}
            self.assertEqual(mismatches(self.compile(sources, producer),
                                        self.compile(alone, consumer)), [])

    def test_small_varyings_share_rows(self):
        def between(kind):
            return self.pipeline(program(
                tesc=f"layout(vertices = 1) out; patch out {kind} a[26], b[2];"
                "void main() { a[25] = b[1] = a[0]; }",
                tese=f"layout(quads) in; patch in {kind} a[26], b[2];"
                "void main() { gl_Position = vec4((a[25] + b[1]).x); }"), stages=("tesc", "tese"))

        self.assertEqual(max(row.row for row in rows_of(between("vec2")["tesc"].container, "PSG1")),
                         31)
        with self.assertRaisesRegex(Refused, "varyings and levels: needs 34, the limit is 32"):
            between("vec3")

    def test_refusals(self):
        for stage, sources, reason in [
            ("tesc", program(tesc="layout(vertices = 1) out; void main() {}"),
             "needs the evaluation shader"),
            ("tesc", program(tesc="layout(vertices = 32) out; out vec4 o[][32];"
                             "void main() { o[gl_InvocationID][31] = vec4(1); }",
                             tese="layout(quads) in; in vec4 o[][32];"
                             "void main() { gl_Position = o[0][31]; }"),
             "control points: needs 4096, the limit is 3968"),
            ("vert", program(vert="void main() { for (;;) gl_Position.x++; }"), "never ends"),
            ("vert", program(vert="uniform isampler2D t; void main() {"
                             "gl_Position = texture(t, vec2(0)); }"), "cannot sample integers"),
            ("vert", {"a.gir": "stage vert\noutput @o: f32\n%u = load_uniform 0\n%h = f2f.16 %u.x\n"
                      "%s = fsin %h\n%f = f2f.32 %s\nstore_output 0, %f"}, "numbers of 16 bits"),
            ("vert", {"a.gir": "stage vert\nstore_output 3, 1.0"}, "slot 3 needs a declaration"),
        ]:
            with self.subTest(reason), self.assertRaisesRegex(Refused, reason):
                self.compile(sources, stage)


if __name__ == "__main__":
    unittest.main()
