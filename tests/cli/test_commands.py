"""The commands on good input."""

import json
import os
import re
import subprocess
import unittest

from command import EXAMPLES, CommandTest

SPRITE = EXAMPLES / "sprite.frag"
FRAGMENTS = sorted(EXAMPLES.glob("*.frag"))
TGSI = """FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL CONST[0]
MUL OUT[0], IN[0], CONST[0]
END
"""
SHADER_TEST = """# A comment.
[require]
GLSL >= 1.10

[vertex shader passthrough]

[fragment shader]
void main() { gl_FragColor = gl_FragCoord; }
"""


class Compile(CommandTest):
    def test_listings_assemble_to_the_binary(self):
        for target in ("mali400", "a2xx", "ir"):
            for shader in FRAGMENTS:
                with self.subTest(target=target, shader=shader.name):
                    binary = self.binary(shader, target=target)
                    listing = self.gallite("compile", "-t", target, shader)
                    bare = self.gallite("disasm", "-t", target, "-", stdin=binary)
                    self.assertTrue(listing.endswith(bare))
                    self.gallite("asm", "-t", target, "-o", "out", "-", stdin=listing)
                    self.assertEqual(self.gallite("disasm", "-t", target, "out"), bare)
                    # IR text has its own lines for source locations.
                    if target != "ir":
                        self.assertEqual((self.folder / "out").read_bytes(), binary)

    def test_the_listing_tells_a_driver_what_it_needs(self):
        listing = self.text("compile", "-t", "mali400", *EXAMPLES.glob("lighting.*"))
        for line in (r"output color: \$[0-5]", r"varying \d: .*normal\.z", r"texture \d: sky",
                     r"uniform \d: .*lights\[1\]\.color\.y"):
            self.assertRegex(listing, "(?m)^; " + line)
        blur = self.text("compile", "-t", "mali400", EXAMPLES / "blur.frag")
        self.assertRegex(blur, r"(?m)^; uniform \d+: .*preamble\[0\]\.x")
        self.assertRegex(blur, r"(?m)^; .*store_preamble")
        self.assertNotIn("preamble", self.text("compile", "-t", "mali400", "--no-preamble",
                                               EXAMPLES / "blur.frag"))

    def test_json(self):
        program = json.loads(self.gallite("compile", "-t", "mali400", "--emit", "json", SPRITE))
        self.assertEqual((program["version"], program["target"], program["stage"]),
                         (1, "mali400", "frag"))
        self.assertEqual(bytes.fromhex(program["binary"]), self.binary(SPRITE))
        self.assertEqual(program["statistics"]["words"] * 8, len(program["binary"]))
        self.assertEqual(program["assembly"], self.text("compile", "-t", "mali400", SPRITE))
        self.assertEqual(program["varyings"], [["uv.x", "uv.y", None, None]])
        self.assertIn("cutoff", sum(program["uniforms"], []))
        self.assertEqual(program["textures"], ["atlas"])
        self.assertEqual(list(program["outputs"]), ["color"])
        self.assertTrue(program["discards"])

    def every_kind(self):
        self.write("b.frag", "#version 330\nin vec4 v; out vec4 c; void main() { c = v * v; }")
        subprocess.run("glslangValidator -G --aml --quiet -o a.spv b.frag".split(),
                       cwd=self.folder, check=True)
        return {
            "frag": SPRITE.read_bytes(),
            "tgsi": TGSI.encode(),
            "shader_test": SHADER_TEST.encode(),
            "gir": self.gallite("compile", "-t", "ir", SPRITE),
            "girb": self.binary(SPRITE, target="ir"),
            "spv": (self.folder / "a.spv").read_bytes(),
        }

    def test_standard_input_is_recognised(self):
        for kind, source in self.every_kind().items():
            with self.subTest(kind):
                binary = self.binary(self.write("a." + kind, source))
                self.assertEqual(self.binary("-", stdin=source), binary)
                self.assertEqual(self.binary("-x", kind, self.write("a.comp", source)), binary)

    def test_editors_and_paths_change_nothing(self):
        for kind, source in self.every_kind().items():
            if kind in ("girb", "spv"):
                continue
            binary = self.binary(self.write("a." + kind, source))
            variants = {
                "crlf": source.replace(b"\n", b"\r\n"),
                "bom": b"\xef\xbb\xbf" + source,
                "no last newline": source.rstrip(),
                "dépôt ñ/é à": source.replace(b"tinted", "teinté".encode()),
            }
            for name, variant in variants.items():
                with self.subTest(kind=kind, variant=name):
                    self.assertEqual(self.binary(self.write(f"{name}.{kind}", variant)), binary)

    def test_macros_and_includes(self):
        self.write("lib/gain.glsl", "const float gain = GAIN;\n")
        self.write("a.frag", '#include "gain.glsl"\nvoid main() { gl_FragColor = vec4(gain); }')
        self.write("b.frag", "void main() { gl_FragColor = vec4(0.25); }")
        self.assertEqual(self.binary("-I", "lib", "-DGAIN=0.25", "a.frag"), self.binary("b.frag"))

    def test_stage_choice(self):
        files = sorted(EXAMPLES.glob("lighting.*"))
        self.assertIn("stage frag", self.text("compile", "-t", "ir", *files))
        self.assertIn("stage vert", self.text("compile", "-t", "ir", "-S", "vert", *files))

    def test_warnings_fail_only_if_asked(self):
        self.write("a.frag", "#extension GL_no_such_thing : warn\n"
                             "void main() { gl_FragColor = vec4(1.0); }")
        self.binary("a.frag")
        self.assertRegex(self.errors, r"^a\.frag:1:\d+: warning: ")
        self.binary("-Werror", "-o", "out", "a.frag", status=1)
        self.assertFalse((self.folder / "out").exists())
        self.binary("-Werror", SPRITE)


class Stats(CommandTest):
    def test_folders_are_searched_in_order(self):
        lines = self.text("stats", "-t", "mali400", "-j", "1", EXAMPLES)
        found = re.findall(r"(?m)^(.*) - frag shader: \d+ instructions, \d+ words, ", lines)
        self.assertEqual(found, [str(shader) for shader in FRAGMENTS])
        self.assertEqual(self.text("stats", "-t", "mali400", "-j", "4", EXAMPLES), lines)
        self.assertIn("lighting.vert - vert shader", self.text("stats", "-t", "ir", EXAMPLES))

    def test_only_shaders_in_a_folder_count(self):
        self.write("d/a.tgsi", TGSI)
        self.write("d/b.tgsi", "VERT\nEND\n")
        self.write("d/notes.txt", "?")
        self.write("d/common.glsl", "float f;")
        os.mkfifo(self.folder / "d/pipe.frag")
        os.symlink(".", self.folder / "d/loop")
        self.assertEqual(len(self.text("stats", "-t", "mali400", "d").splitlines()), 1)
        self.gallite("stats", "-t", "mali400", "d/b.tgsi", status=1)

    def test_links_are_followed(self):
        self.write("d/b/a.tgsi", TGSI)
        os.symlink("b", self.folder / "d/a")
        os.symlink("..", self.folder / "d/b/up")
        os.symlink("absent", self.folder / "d/broken.frag")
        lines = self.text("stats", "-t", "mali400", "d/", status=1).splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["d/a/a.tgsi", "d/b/a.tgsi"])
        self.assertRegex(self.errors, r"^d/broken\.frag: error: cannot open")

    def test_it_goes_on_past_a_bad_file(self):
        files = [self.write("z.tgsi", TGSI), self.write("bad.tgsi", "FRAG\n?"), "absent.frag",
                 self.write(os.fsdecode(b'a"\xff.tgsi'), TGSI)]
        lines = self.gallite("stats", "-t", "mali400", *files, status=1).splitlines()
        self.assertEqual([line.split()[0] for line in lines], [b"z.tgsi", b'a"\xff.tgsi'])

        report = json.loads(self.text("stats", "-t", "mali400", "--json", *files, status=1))
        shaders = report["shaders"]
        self.assertEqual([s["file"] for s in shaders], [*files[:3], 'a"\ufffd.tgsi'])
        self.assertEqual([s["compiled"] for s in shaders], [True, False, False, True])
        self.assertEqual(shaders[0]["statistics"]["instructions"], 1)
        self.assertIn("bad.tgsi:2:1: error: ", shaders[1]["diagnostics"])


class Help(CommandTest):
    def test_each_command_has_help(self):
        overview = self.text("--help")
        for command in ("compile", "stats", "check", "asm", "disasm"):
            self.assertRegex(overview, rf"(?m)^ +{command} ")
            self.assertIn(f"Example: gallite {command} -t", self.text(command, "--help"))
        self.assertIn("mali400, a2xx, tgsi, ir", self.text("compile", "--help"))
        self.assertRegex(self.text("--version"), r"^gallite \d+\.\d+\.\d+\n$")


class Versions(CommandTest):
    def test_desktop_source_without_a_version_needs_no_precision(self):
        self.binary("-Werror", self.write("a.frag", "varying vec4 c; void main() "
                                                    "{ gl_FragColor = c; }"))


if __name__ == "__main__":
    unittest.main()
