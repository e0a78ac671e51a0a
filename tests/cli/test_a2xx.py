"""What the commands tell of an Adreno 2xx program: its stages, its interface and its features."""

import json
import unittest

from command import EXAMPLES, SOURCE, CommandTest

LIGHTING = [EXAMPLES / "lighting.vert", EXAMPLES / "lighting.frag"]
VERTEX = """#version 110
attribute vec4 place; attribute vec2 size; varying vec4 first, second;
void main() { gl_Position = first = place; second = place * place; gl_PointSize = size.y; }
"""


class A2xx(CommandTest):
    def program(self, *arguments):
        return json.loads(self.gallite("compile", "-t", "a2xx", "--emit", "json", *arguments))

    def fragment(self, body):
        return self.write("a.frag", "#version 110\nvarying vec4 second; void main() { %s; }" % body)

    def test_a_vertex_shader_exports_what_its_fragment_shader_reads(self):
        vertex, fragment = (self.program("-S", stage, *LIGHTING) for stage in ("vert", "frag"))
        self.assertEqual(vertex["varyings"], fragment["varyings"])

        files = [self.write("a.vert", VERTEX), self.fragment("gl_FragColor = second.wwyy")]
        lanes = sum(self.program("-S", "vert", *files)["varyings"], [])
        self.assertEqual(sorted(filter(None, lanes)), ["second.w", "second.y"])

    def test_alone_it_exports_all(self):
        vertex = self.write("a.vert", VERTEX)
        self.assertEqual(len(self.program(vertex)["varyings"]), 2)

        refused = self.fragment("gl_FragColor = second; gl_FragDepth = 0.5")
        self.binary(vertex, refused, target="a2xx", status=1)
        self.assertEqual(self.program("-S", "vert", vertex, refused)["varyings"],
                         [["second." + lane for lane in "xyzw"]])
        self.assertEqual(self.errors, "")

    def test_a_driver_is_told_which_fetches_to_patch(self):
        program = self.program(self.write("a.vert", VERTEX))
        self.assertEqual(program["outputs"], {"position": 62, "point_size": 63})
        self.assertEqual(sorted(a["name"] for a in program["attributes"]), ["place", "size"])
        binary = bytes.fromhex(program["binary"])
        for attribute in program["attributes"]:
            word = int.from_bytes(binary[12 * attribute["slot"]:][:4], "little")
            self.assertEqual((word & 31, word >> 20 & 31, word >> 25 & 3),
                             (0, 20, attribute["location"]))

    def test_the_generated_parameter_follows_the_others(self):
        program = self.program(self.fragment("gl_FragColor = second * gl_FragCoord.x"))
        self.assertEqual(program["inputs"], {"generated": 1})
        self.assertIn("driver[0].x", sum(program["uniforms"], []))

    def test_the_binning_variant_has_no_varyings(self):
        program = self.program("--binning", *LIGHTING)
        self.assertEqual((program["stage"], program["varyings"]), ("vert", []))
        self.assertEqual(program["inputs"], {"vertex_count": 2})
        self.assertEqual(program["assembly"].count("alloc memory"), 8)

    def test_statistics_name_the_unproven_features(self):
        skinning = SOURCE / "tests/field-cases/vs-skinning-indexed-uniforms.shader_test"
        self.assertIn(", 1 unproven-address-register",
                      self.text("stats", "-t", "a2xx", "-S", "vert", skinning))
        self.assertNotIn("unproven", self.text("stats", "-t", "a2xx", EXAMPLES / "sprite.frag"))

    def test_a_binary_is_whole_slots(self):
        self.gallite("disasm", "-t", "a2xx", "-", stdin=bytes(16), status=1)
        self.assertIn("word 4: error: the program ends in the middle of a slot", self.errors)


if __name__ == "__main__":
    unittest.main()
