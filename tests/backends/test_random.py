"""Each GPU's code agrees with the interpreter on random shaders."""

import os
import re
import unittest

from backend import BackendTest
from random_glsl import random_shader

SEEDS = range(600 if os.environ.get("GALLITE_FULL") == "1" else 40)


class Random(BackendTest):
    def check(self, target, stage):
        """Gives the statistics of the shaders that fit the GPU."""
        self.target = target
        files = [self.write(f"{seed}.{stage}", random_shader(seed, stage)) for seed in SEEDS]
        report = self.text("check", "-t", target, "--no-preamble", *files, status=None)
        self.assertNotIn("FAILED", report, self.errors)
        for error in re.findall(r"error: .*", self.errors):
            self.assertRegex(error, r"instruction slots: needs \d+, the limit is")

        passed = re.findall(r"(?m)^(.*): passed", report)
        self.assertGreater(len(passed), 0.8 * len(files), self.errors)
        return self.statistics(*passed)

    def assert_many_have(self, statistics, name):
        self.assertGreater(sum(bool(shader[name]) for shader in statistics), len(SEEDS) / 4)

    def test_mali400(self):
        statistics = self.check("mali400", "frag")
        self.assert_many_have(statistics, "stack")
        self.assert_many_have(statistics, "loops")

    def test_a2xx_fragment(self):
        self.assert_many_have(self.check("a2xx", "frag"), "loops")

    def test_a2xx_vertex(self):
        self.assert_many_have(self.check("a2xx", "vert"), "loops")


if __name__ == "__main__":
    unittest.main()
