"""Usage: same_binaries.py FOREIGN-GALLITE
The command of another architecture gives the same bytes and messages as the one in GALLITE."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
sys.path += [str(SOURCE / "tests/backends"), str(SOURCE / "tests/cli")]

from command import EMULATOR, GALLITE  # noqa: E402
from random_glsl import random_shader  # noqa: E402

FOREIGN = [*EMULATOR, sys.argv[1]]
PATTERNS = ("examples/*.frag", "examples/*.vert", "tests/field-cases/*.shader_test",
            "tests/fuzz/shaders/*", "tests/ir/algebra*/*.gir", "tests/ir/formats/*")


def outcome(gallite, target, shader):
    run = subprocess.run([*gallite, "compile", "-t", target, "--emit", "bin", shader],
                         capture_output=True)
    return run.returncode, run.stdout, run.stderr


class SameBinaries(unittest.TestCase):
    def test_every_target(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for seed, stage in enumerate(("frag", "frag", "vert") * 4):
            (folder / f"{seed}.{stage}").write_text(random_shader(seed, stage))
        shaders = [*folder.iterdir(), *(path for each in PATTERNS for path in SOURCE.glob(each))]

        for target in ("mali400", "a2xx", "tgsi", "dxil", "ir"):
            compiled = 0
            for shader in shaders:
                with self.subTest(target=target, shader=shader.name):
                    native = outcome([GALLITE], target, shader)
                    self.assertEqual(outcome(FOREIGN, target, shader), native)
                    compiled += native[0] == 0
            print(f"{target}: {compiled} binaries of {len(shaders)} sources")
            self.assertGreater(compiled, len(shaders) / 3)

    def test_a_folder(self):
        arguments = ["stats", "-t", "mali400", SOURCE / "examples"]
        self.assertEqual(subprocess.check_output([*FOREIGN, *arguments]),
                         subprocess.check_output([GALLITE, *arguments]))


unittest.main(argv=sys.argv[:1])
