"""The commands on bad input, wrong usage and output that cannot be written."""

import os
import resource
import unittest

from command import EXAMPLES, CommandTest

SPRITE = EXAMPLES / "sprite.frag"
SPIRV_HEADER = bytes.fromhex("03022307 00000100 00000000 10000000 00000000")
VARYINGS = [f"v{i}" for i in range(13)]

# The file's name, its content, and the start of the message after that name.
BAD_SOURCES = [
    ("syntax.frag", "void main() {\n gl_FragColor = ; }", r":2:\d+: error: .*syntax"),
    ("undeclared.frag", "void main() {\n\n gl_FragColor = c; }", r":3:\d+: error: .*'c'"),
    ("include.frag", '\n#include "absent.glsl"\n', r":2:\d+: error: .*absent\.glsl"),
    ("empty.frag", "", r"[:\d]*: error: .*(main|entry)"),
    ("stage.vert", "void main() { gl_Position = gl_Vertex; }", ": error: there is no frag shader"),
    ("bits.frag", "#version 130\nuniform int a, b;\nvoid main() { gl_FragColor = vec4(a ^ b); }",
     r":3:\d+: error: "),
    ("varyings.frag", f"#version 110\nvarying vec4 {', '.join(VARYINGS)};\n"
     f"void main() {{ gl_FragColor = {' * '.join(VARYINGS)}; }}",
     r"[:\d]*: error: .*needs \d+, the limit is (12|48)"),
    ("empty.shader_test", "[require]\nGLSL >= 1.10\n", r"[:\d]*: error: .*shader"),
    ("opcode.tgsi", "FRAG\nDCL OUT[0], COLOR\nFOO OUT[0]\nEND\n", ":3:1: error: .*FOO"),
    ("register.tgsi", "FRAG\nDCL OUT[0], COLOR\nMOV OUT[0], TEMP[7]\nEND\n",
     r":3:\d+: error: .*TEMP\[7\]"),
    ("magic.spv", b"\0" * 20, ":word 0: error: "),
    ("short.spv", SPIRV_HEADER + bytes.fromhex("11000900"), ":word 5: error: "),
    ("opcode.gir", "gir 1\nstage frag\nentry @main {\n %a = frobnicate\n}\n",
     r":4:\d+: error: .*frobnicate"),
    ("library.gir", "gir 1\nstage frag\n", ": error: .*no entry point"),
    ("magic.girb", b"\xff" * 64, r"(:word \d+)?: error: "),
]


class BadInput(CommandTest):
    def refused(self, command, name, message, target="mali400"):
        self.assertEqual(self.gallite(command, "-t", target, "-o", "out", name, status=1), b"")
        self.assertRegex(self.errors, "^" + name + message)
        self.assertFalse((self.folder / "out").exists())

    def test_sources(self):
        for name, content, message in BAD_SOURCES:
            with self.subTest(name):
                self.refused("compile", self.write(name, content), message)
                for command in ("stats", "check"):
                    self.gallite(command, "-t", "mali400", name, status=1)
                    self.assertRegex(self.errors, "^" + name + message)

    def test_files_that_cannot_be_read(self):
        (self.folder / "folder.frag").mkdir()
        for command in ("compile", "asm", "disasm"):
            self.refused(command, "absent.frag", ": error: cannot open: No such file")
            self.refused(command, "folder.frag", ": error: cannot read: Is a directory")
            self.refused(command, "/dev/zero", ": error: the file is too large")
        self.gallite("stats", "-t", "mali400", "folder.frag", status=1)
        self.assertIn("there is no shader here", self.errors)

    def test_glsl_of_no_known_stage(self):
        self.refused("compile", self.write("a.glsl", "void main() {}"), ": error: .*stage", "ir")

    def test_assembly_and_binaries(self):
        binary = self.binary(SPRITE)
        self.refused("asm", self.write("a.s", "\nfrobnicate\n"), ":2:1: error: ")
        self.refused("disasm", self.write("odd", binary[:-1]), r":word \d+: error: .*middle")
        self.refused("disasm", self.write("cut", binary[:-4]), r":word \d+: error: ")
        damaged = self.binary(SPRITE, target="ir")[:-1] + b"?"
        self.refused("disasm", self.write("damaged", damaged), r"(:word \d+)?: error: ", "ir")


class BadOutput(CommandTest):
    def test_a_full_disk(self):
        self.binary("-o", "/dev/full", SPRITE, status=1)
        self.assertIn("/dev/full: error: cannot write: No space left", self.errors)
        for command in (["compile"], ["stats"], ["stats", "--json"], ["check"]):
            with open("/dev/full", "wb") as full:
                self.gallite(*command, "-t", "mali400", SPRITE, stdout=full, status=1)
            self.assertIn("<stdout>: error: cannot write: No space left", self.errors)

    def test_a_partial_file_is_removed(self):
        self.binary("-o", "out", SPRITE, status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)))
        self.assertIn("out: error: cannot write", self.errors)
        self.assertFalse((self.folder / "out").exists())

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.binary(SPRITE, stdout=writer, status=1)
        os.close(writer)
        self.assertIn("Broken pipe", self.errors)

    def test_a_missing_folder(self):
        self.binary("-o", "absent/out", SPRITE, status=1)
        self.assertIn("absent/out: error: cannot create", self.errors)


class WrongUsage(CommandTest):
    def test_status_and_cause(self):
        for arguments, cause in [
            ("", "Usage"),
            ("assemble", "no command 'assemble'"),
            ("compile a.frag", "choose a target"),
            ("compile -t mali a.frag", "no target 'mali'"),
            ("compile -t mali400", "no input file"),
            ("compile -t mali400 -S vert a.frag", "no stage 'vert'"),
            ("compile -t mali400 --binning a.vert", "no binning variant"),
            ("compile -t a2xx --binning -S frag a.frag", "no binning variant"),
            ("compile -t ir -S pixel a.frag", "no stage 'pixel'"),
            ("compile -t ir -x hlsl a.frag", "no kind of source 'hlsl'"),
            ("compile -t ir --emit elf a.frag", "no form 'elf'"),
            ("compile -t ir -Wall a.frag", "no warning 'all'"),
            ("compile -t ir --json a.frag", "unrecognized option"),
            ("stats -t ir -j 0 a.frag", "'0' is not a number from 1"),
            ("check -t mali400 --seed -1 a.frag", "'-1' is not a number"),
            ("check -t mali400 --mutate 3x a.frag", "'3x' is not a number"),
            ("check -t ir a.frag", "no model"),
            ("asm -t mali400 a.s b.s", "only one file"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.gallite(*arguments.split(), status=2), b"")
                self.assertIn(cause, self.errors)


if __name__ == "__main__":
    unittest.main()
