"""Piglit through `gallite gl`, on the model of the GPU that GALLITE_TARGET names: the field cases
and a sample of each suite, or all with GALLITE_FULL=1."""

import os
import shlex
import subprocess
import unittest
from pathlib import Path

from peers import GALLITE

TARGET = os.environ["GALLITE_TARGET"]
SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
SAMPLE = [] if os.environ.get("GALLITE_FULL") == "1" else ["--sample=12"]
SHADER_SUITES = ["glsl-120", SOURCE / "tests/field-cases"]
RACY = "glx@glx-multithread-texture"  # Mesa's virpipe lets its threads' messages mix


class Piglit(unittest.TestCase):
    def expect(self, lists, *arguments, options=(), under=()):
        wrapper = shlex.join([str(GALLITE), "gl", "-t", TARGET, *options, "--"])
        command = [*under, SOURCE / "scripts/piglit.py", f"--wrapper={wrapper}", "--timeout=900",
                   "--renderer=gallite on a model", *SAMPLE, *arguments,
                   *(f"--expect={SOURCE}/tests/gl/{name}-expected.txt" for name in lists)]
        self.assertEqual(subprocess.call(command), 0)

    def test_shaders(self):
        self.expect([TARGET], *SHADER_SUITES)

    def test_shaders_without_the_preamble(self):
        self.expect([TARGET, f"{TARGET}-no-preamble"], *SHADER_SUITES, options=["--no-preamble"])

    def test_quick_gl_in_windows(self):
        # While Xvfb resets after its last client, it refuses the next.
        self.expect(["quick-gl", f"{TARGET}-quick-gl"], "--platform=mixed_glx_egl", "--offered",
                    f"--tests=^(?!{RACY})", "quick_gl",
                    under=["xvfb-run", "--auto-servernum",
                           "--server-args=-noreset -screen 0 1024x768x24"])


if __name__ == "__main__":
    unittest.main()
