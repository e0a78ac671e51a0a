"""The target tgsi on many shaders: random ones, our own, and the corpus if there is one."""

import os
import re
import unittest
from pathlib import Path

from command import EXAMPLES
from random_glsl import random_shader
from random_tgsi import random_tgsi
from tgsi_backend import TgsiTest, instructions, interface, settings

FULL = os.environ.get("GALLITE_FULL") == "1"
SHARED = os.environ.get("GALLITE_SHARED")
MODES = ([], ["virgl", "ubo-loads"], ["only-floats"])


class Many(TgsiTest):
    def assert_all_pass(self, files, *options):
        report = self.text("check", "-t", "tgsi", *options, *files, status=None)
        self.assertIn(f"read back: {len(files)} passed, 0 inconclusive, 0 failed", report,
                      self.errors)


class Own(Many):
    def test_random_tgsi(self):
        files = [self.write(f"{seed}.tgsi", random_tgsi(seed))
                 for seed in range(2000 if FULL else 60)]
        for mode in MODES[:2]:
            self.assert_all_pass(files, *settings(*mode))

    def test_random_glsl_and_the_examples(self):
        files = [self.write(f"{seed}.{stage}", random_shader(seed, stage))
                 for seed in range(150 if FULL else 5) for stage in ("vert", "frag")]
        for mode in MODES:
            self.assert_all_pass(files + sorted(EXAMPLES.glob("*.frag")), *settings(*mode))


class Corpus(Many):
    def files(self, pattern, one_in=1):
        files = sorted(Path(SHARED, "data/corpus").rglob(pattern))
        self.assertGreater(len(files), 400)
        return files if FULL else files[::one_in]

    def test_the_output_is_smaller(self):
        files = self.files("*.tgsi")
        texts = [file.read_text() for file in files]
        declared = sum(max(map(int, re.findall(r"DCL TEMP\[(?:\d+\.\.)?(\d+)", text))) + 1
                       for text in texts)
        ours = self.statistics(*files)
        self.assertLessEqual(sum(shader["instructions"] for shader in ours),
                             0.85 * sum(len(instructions(text)) for text in texts))
        self.assertLessEqual(sum(shader["temporaries"] for shader in ours), declared / 2)

    def test_varyings_come_back(self):
        def varyings(text):
            return [line for line in interface(text)
                    if re.match("DCL (IN|OUT)", line) and not re.search("POSITION|FACE|PCO", line)]

        for file in self.files("*.tgsi", 29):
            self.assertEqual(varyings(self.text("compile", "-t", "tgsi", file)),
                             varyings(file.read_text()), file)

    def test_each_mode_passes(self):
        for mode in MODES:
            self.assert_all_pass(self.files("*.tgsi", 29), *settings(*mode))
            for stage in ("vert", "frag"):
                self.assert_all_pass(self.files("*.shader_test", 59), "-S", stage, *settings(*mode))


if __name__ == "__main__":
    unittest.main(defaultTest=["Own", "Corpus"] if SHARED else ["Own"])
