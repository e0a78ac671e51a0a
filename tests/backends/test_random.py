"""Each GPU's code agrees with the interpreter on random shaders. GALLITE_SEEDS=FIRST:END chooses
which."""

import os
import re
import unittest

from backend import BackendTest
from random_glsl import random_shader

USUAL_SEEDS = "0:600" if os.environ.get("GALLITE_FULL") == "1" else "0:40"
SEEDS = range(*map(int, os.environ.get("GALLITE_SEEDS", USUAL_SEEDS).split(":")))


class Random(BackendTest):
    def check(self, target, stage):
        """Gives the statistics of some of the shaders that fit the GPU."""
        self.target = target
        files = [self.write(f"{seed}.{stage}", random_shader(seed, stage)) for seed in SEEDS]
        passed = []
        for arguments in (["--no-preamble", *files[::2]], files[1::2]):
            report = self.text("check", "-t", target, *arguments, status=None)
            print(target, stage, report.splitlines()[-1], flush=True)
            self.assertNotIn("FAILED", report, self.errors)
            for error in re.findall(r"error: .*", self.errors):
                self.assertRegex(error, r"(instruction slots|registers): needs \d+, the limit is")
            passed += re.findall(r"(?m)^(.*): passed", report)

        self.assertGreater(len(passed), 0.8 * len(files), self.errors)
        statistics = self.statistics(*passed[:100])
        for shader in statistics:
            self.assertIn(shader["lower-bound"], range(1, shader["instructions"] + 1))
        return statistics

    def assert_many_have(self, statistics, name):
        self.assertGreater(sum(bool(shader[name]) for shader in statistics), len(statistics) / 4)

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
