"""The command's forms of output. LLVM judges the listing, on our containers and on DXC's."""

import json
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from command import SOURCE, CommandTest
from container import bitcode_of
from generate import generate
from oracles import (CONSTANTS, FULL, INPUTS, OUTPUTS, PATCH, PRIMITIVE_ID, Jit, metadata_of,
                     output_of, parse, validate)
from shaders import as_float, bits

CASE = SOURCE / "tests/field-cases/tcs-barrier-neighbour-outputs.shader_test"
SHARED = os.environ["GALLITE_SHARED"]
SAMPLES = sorted(Path(SHARED, "data/dxil").glob("*.dxil")) if SHARED else []


def instructions_of(text):
    """Without DXC's hints, which the listing leaves out."""
    found = re.findall(r"^  .*?(?=, !|$)", text, re.M)
    assert found
    return found


class Command(CommandTest):
    def hull(self, *arguments):
        return self.gallite("compile", "-t", "dxil", "-S", "tesc", *arguments)

    def test_forms(self):
        ir = self.hull("--emit", "ir", CASE).decode()
        self.assertRegex(ir, r"(?s)entry @main \{.*function @PatchConstantFunc \{")
        self.assertNotIn("control_barrier", ir)

        container, listing = self.hull("--emit", "bin", CASE), self.hull(CASE).decode()
        self.assertRegex(listing, r"; patch +3\.x--- float SV_InsideTessFactor 0\n")
        self.assertIn("; 3 points in, 3 out; triangles", listing)
        self.assertRegex(listing, r"@dx.op.storePatchConstant.f32\(i32 106.*; StorePatchConstant\n")
        self.assertIn(self.text("disasm", "-t", "dxil", self.write("a.dxil", container)), listing)
        document = json.loads(self.hull("--emit", "json", CASE))
        self.assertIn(f'"bytes": {len(container)}', json.dumps(document))

        self.gallite("asm", "-t", "dxil", self.write("a.ll", listing), status=1)
        self.assertIn("has no assembler", self.errors)

    def test_registers_and_attributes_are_named(self):
        source = self.write("a.vert", """#version 450
            layout(location = 5) in vec4 weights; layout(location = 2) in vec2 uv;
            layout(binding = 3) uniform Bones { mat4 m; }; uniform sampler2D heights;
            layout(binding = 1) readonly buffer Morph { vec4 w; };
            layout(binding = 4, r32f) uniform image1D marks;
            void main() { gl_Position = m * weights + texture(heights, uv) + w
                                        + imageLoad(marks, gl_VertexID); }""")
        document = json.loads(self.gallite("compile", "-t", "dxil", "--emit", "json", source))
        self.assertEqual([tuple(binding.values()) for binding in document["bindings"]],
                         [("Bones", "b", 4, 0), (None, "b", 0, 1), ("heights", "s", 0, 0),
                          ("heights", "t", 0, 0), ("Morph", "t", 1, 1), ("marks", "u", 4, 1)])
        self.assertEqual(document["attributes"], [{"name": "uv", "location": 2, "slot": 0},
                                                  {"name": "weights", "location": 5, "slot": 1}])
        self.assertIn("; register t1 in space 1: Morph\n", document["assembly"])
        self.assertIn("; input    1.xyzw float TEXCOORD 5\n", document["assembly"])

    def test_llvm_reads_the_listing_as_it_reads_the_bitcode(self):
        containers = [self.hull("--emit", "bin", self.write("a.gir", generate(seed)))
                      for seed in range(4)]
        containers += [self.binary("-S", stage, CASE, target="dxil") for stage in ("tese", "frag")]
        for container in containers + [path.read_bytes() for path in SAMPLES]:
            self.write("a.bc", bitcode_of(container))
            self.write("a.ll", self.text("disasm", "-t", "dxil", self.write("a.dxil", container)))
            ours, theirs = (output_of("opt-14", "-S", "--mtriple=x86_64", "--passes=strip", name,
                                      cwd=self.folder) for name in ("a.ll", "a.bc"))
            self.assertEqual(instructions_of(ours), instructions_of(theirs))
            self.assertEqual(metadata_of(ours), metadata_of(theirs))

    def test_a_damaged_container_is_refused_or_listed(self):
        source = random.Random(1)
        for container in [self.hull("--emit", "bin", CASE), *map(Path.read_bytes, SAMPLES[:1])]:
            self.gallite("disasm", "-t", "dxil", self.write("a", container[:-9]), status=1)
            self.assertRegex(self.errors, "a:word 0: error: the container ends early")
            for _ in range(400 if FULL else 60):
                damaged = bytearray(container)
                damaged[source.randrange(len(damaged))] ^= 1 << source.randrange(8)
                self.gallite("disasm", "-t", "dxil", self.write("a", bytes(damaged)), status=None)

    @unittest.skipUnless(SAMPLES, "DXC's samples are extra data")
    def test_the_harness_runs_what_dxc_wrote(self):
        hull, = (path.read_bytes() for path in SAMPLES if path.name == "hs_tri.dxil")
        world = {(INPUTS, point, word): bits(10.0 * (point + 1) + word % 4)
                 for point in range(3) for word in range(8)}
        world |= {(CONSTANTS, 0, word): bits(word + 2.0) for word in range(8)} | {PRIMITIVE_ID: 7}
        with Jit([hull]) as jit:
            found = {key: as_float(value) for key, value in jit.run(hull, world).items()}
        self.assertEqual([found[OUTPUTS, 1, word] for word in range(6)], [40, 63, 88, 115, 30, 31])
        self.assertEqual([found[PATCH, 0, word] for word in (3, 7, 11, 12, 16, 19)],
                         [16, 26, 36, 14, 120, 345])

    def test_the_oracles_can_fail(self):
        good = self.hull("--emit", "bin", CASE)
        with self.assertRaises(subprocess.CalledProcessError):
            parse([good[:-200] + bytes(200)])
        if FULL:
            unsigned = good[:4] + bytes(16) + good[20:]
            renamed = good.replace(b"TEXCOORD", b"TEXCOORE", 1)
            verdicts = validate([good, unsigned, renamed])
            self.assertEqual(verdicts[:2], ["valid", "the digest is wrong"])
            self.assertIn("does not match", verdicts[2])


if __name__ == "__main__":
    unittest.main()
