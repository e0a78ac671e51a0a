"""Buffers, textures and images: their bindings, their access flags, and what they compute."""

import itertools
import random
import re
import unittest

from command import CommandTest
from container import parts_of
from oracles import BUFFERS, CONSTANTS, metadata_of, parse
from shaders import Refused, ShaderTest, bits, to_spirv

SRV, UAV, CBV, SAMPLER = range(4)
EVALUATION = "#version 450\nlayout(triangles) in;\nvoid main() {}\n"
SEPARATE = "layout(binding = 0) uniform texture2D t[3]; layout(binding = 1) uniform sampler s[2];"


def control(declarations, body):
    return {"a.tesc": f"""#version 450
#extension GL_EXT_nonuniform_qualifier : enable
layout(vertices = 3) out;
layout(location = 0) in vec4 v[];
layout(location = 0) out vec4 o[];
layout(location = 1) patch out vec4 p;
#define id gl_InvocationID
{declarations}
void main() {{ {body} }}
""", "a.tese": EVALUATION}


def pixel(instruction):
    """%f and %i are floats and integers that are not constant."""
    return {"a.gir": "input @f: f32x4\ninput @i: i32x4 interpolation=flat semantic_index=1\n"
            "output @c: f32x4 semantic=frag_data\n%f = load_input 0\n%i = load_input 1\n"
            f"{instruction}\nstore_output 0, %r\n"}


def resources_of(shader):
    """For each class, the space, first register and count of each, and then its own items."""
    text, = parse([shader.container])
    lists = metadata_of(text).get("dx.resources", [None] * 4)
    return text, [[resource[3:] for resource in members or []] for members in lists]


class Resources(ShaderTest, CommandTest):
    def is_valid(self, sources):
        files = [self.write(*source) for source in sources.items()]
        return bool(self.gallite("compile", "-t", "ir", *files, status=None))

    def assert_runs(self, *programs, translate=dict):
        source, trials = random.Random(3), []
        for declarations, body in programs:
            shader = self.compile(translate(control(declarations, body)))
            world = shader.fill_inputs(lambda vertex, slot, lane: source.randrange(12) / 4)
            world |= {(table, binding, word): bits(source.randrange(1, 99) / 4)
                      for table in (CONSTANTS, BUFFERS) for binding in range(4)
                      for word in range(64)}
            trials.append(self.trial(shader, world))
            self.assertTrue(trials[-1].expected, body)
        self.assert_dxil_agrees(trials, tolerance=1e-6)

    def test_buffers(self):
        block = "layout(std140, binding = 1) uniform U { float x; vec3 y; float a[3]; mat3 m; } u;"
        storage = "layout(std430, binding = 1) buffer S { uint n[8]; int s; vec4 w[3]; } s;"
        self.assert_runs(
            (block, "o[id] = vec4(u.m * u.y, u.x + u.a[id]); p = vec4(u.y[int(v[0].x)]);"),
            ("layout(binding = 0) uniform U { vec4 x; } u[3];", "o[id] = u[int(v[0].y)].x;"),
            ("layout(binding = 0) uniform U { dvec2 d; };",
             "o[id] = vec4(sqrt(d), floor(d * id));"),
            (storage, "s.w[id].xzw = v[id].xyz; o[id] = v[2 - id];"),
            (storage, "atomicMin(s.n[0], id); atomicMax(s.n[1], ~id);"
             "atomicAnd(s.n[2], ~(1 << 29 + id));"
             "atomicOr(s.n[3], id); atomicXor(s.n[4], 1 << id); atomicMin(s.s, -id);"
             "if (id == 1) p = vec4(atomicExchange(s.n[5], 9) >> 20,"
             "atomicCompSwap(s.n[5], 9, 4), atomicCompSwap(s.n[6], 9, 4) >> 20, 0);"),
            ("layout(binding = 2) readonly buffer S { vec4 w[]; };", "o[id] = w[id + 1];"))

    def test_textures(self):
        self.assert_runs(*[(f"uniform sampler{kind} t, s[3];", f"o[id] = {lookup};")
                           for kind, lookup in [
            ("2D", "texture(t, v[id].xy) + textureLodOffset(s[1], v[0].xy, v[1].z, ivec2(-8, 7))"),
            ("2D", "textureProj(s[int(v[0].w)], v[id].xyz + 1)"),
            ("1DArray", "textureLod(t, v[id].xy, 2)"),
            ("CubeArray", "textureLod(t, v[id], v[0].x)"),
            ("3D", "texelFetchOffset(t, ivec3(v[id]), id, ivec3(1, 2, 3))"),
            ("2DArray", "vec4(textureSize(s[2], id), 0)")]])

    def test_separate_samplers_and_push_constants(self):
        self.assert_runs(
            (SEPARATE, "o[id] = texture(sampler2D(t[2], s[0]), v[id].xy)"
             "+ texture(sampler2D(t[2], s[1]), v[0].zw);"),
            (SEPARATE, "o[id] = texture(sampler2D(t[id], s[1]), v[id].xy);"
             "p = texture(sampler2D(t[1], s[int(v[0].x) % 2]), v[0].xy);"),
            (SEPARATE + "vec4 f(texture2D a, sampler b) {"
             "return texture(sampler2D(a, b), v[0].xy); }", "o[id] = f(t[id], s[id % 2]);"),
            ("layout(push_constant) uniform P { vec3 x; float a[3]; };", "o[id] = vec4(x, a[id]);"),
            translate=to_spirv)

    def test_an_array_of_samplers_ends_where_it_is_declared_to(self):
        _, found = resources_of(self.compile(to_spirv(control(
            SEPARATE + "layout(binding = 2) uniform sampler2DShadow depth;",
            "o[id] = texture(sampler2D(t[id], s[id % 2]), v[0].xy) + texture(depth, v[1].xyz);"))))
        self.assertEqual([resource[2:4] for resource in found[SAMPLER]], [[2, 0], [1, 1]])

    def test_every_lookup_is_valid_or_refused_with_a_reason(self):
        sources = {"tex": "", "txb": "bias=%f.w", "txl": "lod=%f.w", "txd": "ddx={0} ddy={0}",
                   "tg4": "component=1", "lod": "", "txf": "lod=%i.w", "txf_ms": "ms_index=%i.w",
                   "txs": "lod=%i.w", "query_levels": "", "texture_samples": ""}
        dims = {"1d": 1, "2d": 2, "3d": 3, "cube": 3, "rect": 2, "buffer": 1, "ms": 2}
        compiled = 0
        for op, dim, array, flag in itertools.product(sources, dims, ("", ".array"),
                                                      ("", ".shadow", ".uint")):
            lanes = "xyzw"[:dims[dim] + bool(array and op != "lod")]
            coord = "" if op in ("txs", "query_levels", "texture_samples") else \
                f"%{'i' if 'txf' in op else 'f'}.{lanes}"
            extra = sources[op].format("%f." + "xyz"[:dims[dim]])
            extra = "" if dim in ("buffer", "ms") and "lod=" in extra else extra
            extra += " comparator=%f.x" * (flag == ".shadow" and op in "tex txb txl txd tg4")
            source = pixel(f"%r = {op}.{dim}{array}{flag} {coord} {extra}")
            try:
                self.compile(source, "frag")
                compiled += 1
            except Refused as refusal:
                self.assertRegex(str(refusal),
                                 "shader model 6.0|DXIL" if self.is_valid(source) else "invalid IR")
        self.assertGreater(compiled, 150)

    def test_every_image_access_is_valid_or_refused_with_a_reason(self):
        dims = {"1d": 1, "2d": 2, "3d": 3, "cube": 3, "buffer": 1, "ms": 2}
        accesses = ["%r = image_load 0, {0}, %i.w, 0i", "%r = image_size 0, 0i",
                    "%r = mov %f\nimage_store 0, %f, {0}, %i.w, 0i",
                    "%r = image_atomic 0, {0}, %i.w, %i.x, 0i atomic_op=umax",
                    "%r = image_atomic_swap 0, {0}, %i.w, %i.x, %i.y, 0i"]
        compiled = 0
        for access, dim, array, form, flag in itertools.product(
                accesses, dims, (0, 1), ("R32_UINT", "R8G8B8A8_UNORM", "R16G16_SINT"),
                ("", "access=non_writable")):
            coord = "%i." + "xyz"[:dims[dim] + array]
            try:
                self.compile(pixel(f"{access.format(coord)} image_dim={dim} image_array={array} "
                                   f"format={form} {flag}"), "frag")
                compiled += 1
            except Refused as refusal:
                self.assertRegex(str(refusal), "must be read-only|atomics only on|no arrays")
        self.assertGreater(compiled, 150)

    def test_registers(self):
        _, found = resources_of(self.compile(control(
            "uniform vec4 k[3]; layout(binding = 2) uniform U { mat4 m; }; uniform sampler2D t[2];"
            "layout(binding = 3) buffer S { vec4 w; }; layout(binding = 0) uniform atomic_uint n;"
            "layout(binding = 4, r32f) uniform image2D i;",
            "o[id] = k[id] * m + texture(t[int(k[0].x)], v[0].xy); w = v[1];"
            "imageStore(i, ivec2(atomicCounterIncrement(n)), v[2]);")))
        self.assertEqual([[resource[:3] for resource in members] for members in found],
                         [[[0, 0, 2]], [[0, 3, 1], [1, 4, 1], [2, 0, 1]],
                          [[0, 0, 1], [0, 3, 1]], [[0, 0, 2]]])
        self.assertEqual([resource[3] for resource in found[CBV]], [48, 64])

    def test_access_flags(self):
        kinds = [("layout(binding = 1) {} buffer S {{ vec4 w; }};", "w", 0, 1),
                 ("layout(binding = 1) buffer S {{ {} vec4 w; }};", "w", 0, 1),
                 ("layout(binding = 1, rgba8) uniform {} image2D i;",
                  "imageLoad(i, ivec2(0))", 1, 2)]
        for declaration, load, space, read_only_space in kinds:
            for flags, kind, coherent, fences in [
                    ("", UAV, False, 0), ("restrict", UAV, False, 0), ("readonly", SRV, None, 0),
                    ("coherent", UAV, True, 0), ("readonly coherent", UAV, True, 0),
                    ("volatile", UAV, True, 2)]:
                with self.subTest(declaration, flags=flags):
                    text, found = resources_of(self.compile(control(
                        declaration.format(flags), f"p = {load}; p += {load};")))
                    resource, = found[kind]
                    self.assertEqual(resource[:2], [space if kind == UAV else read_only_space, 1])
                    self.assertEqual(resource[4] if kind == UAV else None, coherent)
                    self.assertEqual(text.count("call void @dx.op.barrier"), fences)

    def test_a_store_has_its_access_flags(self):
        for flags, coherent, fences in [("writeonly", False, 0), ("coherent", True, 0),
                                        ("volatile", True, 2)]:
            with self.subTest(flags):
                text, found = resources_of(self.compile(control(
                    f"layout(binding = 0) {flags} buffer S {{ float w; }};"
                    f"layout(binding = 0, r32f) uniform {flags} image1D i;",
                    "if (id == 0) { w = v[0].x; imageStore(i, 1, v[1]); }")))
                self.assertEqual([resource[4] for resource in found[UAV]], [coherent] * 2)
                self.assertEqual(text.count("call void @dx.op.barrier"), fences)
                self.assertEqual(re.findall(r"call void @dx.op.(\w+)Store", text),
                                 ["buffer", "texture"])

    def test_one_writable_member_keeps_a_buffer_writable(self):
        _, found = resources_of(self.compile(control(
            "layout(binding = 0) buffer S { readonly vec4 r; vec4 w; };"
            "layout(binding = 1) buffer T { readonly vec4 s; vec4 unused; };", "w = r + s;")))
        self.assertEqual([[resource[:2] for resource in found[kind]] for kind in (UAV, SRV)],
                         [[[0, 0]], [[1, 1]]])

    def non_uniform_handles(self, sources):
        """For each handle with a variable index: its class, and whether it is marked."""
        text, _ = resources_of(self.compile(sources))
        return [(int(kind), marked == "true") for kind, marked in re.findall(
            r"createHandle\(i32 57, i8 (\d), i32 \d+, i32 %\S+, i1 (\w+)", text)]

    def test_a_non_uniform_index_marks_only_its_own_handle(self):
        for declaration, use, kinds in [
                ("buffer S { vec4 w; }", "s[{}].w", [UAV]),
                ("readonly buffer S { vec4 w; }", "s[{}].w", [SRV]),
                ("buffer S { uint n; }", "vec4(atomicAdd(s[{}].n, 1))", [UAV]),
                ("layout(r32i) uniform iimage1D", "imageLoad(s[{}], 0)", [UAV]),
                ("layout(r32i) uniform iimage1D", "vec4(imageAtomicOr(s[{}], 0, 1))", [UAV]),
                ("uniform sampler2D", "texelFetch(s[{}], ivec2(0), 0)", [SRV]),
                ("uniform sampler2D", "texture(s[{}], vec2(0))", [SRV, SAMPLER])]:
            with self.subTest(use):
                self.assertEqual(self.non_uniform_handles(control(
                    f"layout(binding = 0) {declaration} s[3];",
                    f"if (id == 0) p = {use.format('nonuniformEXT(int(v[1].x))')} + "
                    f"{use.format('int(v[0].x)')};")),
                    [(kind, marked) for marked in (True, False) for kind in kinds])

    def test_each_half_of_a_sampled_image_has_its_own_mark(self):
        for texture, sampler in [(True, False), (False, True)]:
            indices = ["nonuniformEXT(id)" if marked else "int(v[0].x)"
                       for marked in (texture, sampler)]
            self.assertEqual(self.non_uniform_handles(to_spirv(control(
                SEPARATE, "o[id] = texture(sampler2D(t[{}], s[{}]), v[0].xy);".format(*indices)))),
                [(SRV, texture), (SAMPLER, sampler)])

    def test_a_choice_of_uniform_block_is_always_marked(self):
        self.assertEqual(self.non_uniform_handles(control(
            "layout(binding = 0) uniform U { vec4 w; } u[3];", "o[id] = u[nonuniformEXT(id)].w;")),
            [(CBV, True)])

    def test_features_are_asked_for_only_when_used(self):
        for declaration, body, features in [
                ("uniform vec4 k;", "p = k;", 0), ("uniform double d;", "p = vec4(d * d);", 0x1),
                ("uniform double d;", "p = vec4(3 / d);", 0x21),
                ("layout(binding = 0) buffer S { vec4 w; };", "w = v[0];", 0x4),
                ("layout(binding = 0) buffer S { vec4 w; } s[9];", "s[id].w = v[0];", 0xc),
                ("uniform uint k;", "uint h, l; umulExtended(k, k, h, l); p = vec4(h);", 0)]:
            container = self.compile(control(declaration, body)).container
            self.assertEqual(parts_of(container)["SFI0"], features.to_bytes(8, "little"), body)


if __name__ == "__main__":
    unittest.main()
