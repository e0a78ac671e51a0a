"""scripts/piglit.py, on a fake piglit whose tests misbehave to order."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUNNER = Path(os.environ["GALLITE_SOURCE_DIR"]) / "scripts/piglit.py"
FAKE = Path(__file__).resolve().with_name("fake_piglit.py")
VERDICTS = {"pass": "pass", "spoilt": "pass", "skip": "skip", "warn": "warn", "fail": "fail",
            "quit": "fail", "refused": "fail", "crash": "crash", "fatal": "server-crash"}


class Runner(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "tests").mkdir()
        (self.folder / "bin").mkdir()
        for program in "glinfo", "shader_runner":
            (self.folder / "bin" / program).symlink_to(FAKE)

    def run_runner(self, *arguments, status):
        run = subprocess.run([sys.executable, RUNNER, *arguments], cwd=self.folder, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(run.returncode, status, run.stdout)
        return run.stdout

    def run_tests(self, behaviours, *options, status, expected="", renderer="gallite"):
        table = "test\trunner\tfile\n"
        for index, behaviour in enumerate(behaviours):
            (self.folder / f"tests/{index}").write_text(behaviour)
            table += f"test {index:02}\tshader_runner\ttests/{index}\n"
        (self.folder / "suite.tsv").write_text(table)
        (self.folder / "expected").write_text(expected)
        return self.run_runner("suite.tsv", f"--piglit={self.folder}", "--output=verdicts",
                               "--expect=expected", f"--wrapper=env RENDERER={renderer}", *options,
                               status=status)

    def verdicts(self):
        return [line.split("\t")[1] for line in (self.folder / "verdicts").read_text().splitlines()]

    def test_passing_tests_share_processes(self):
        output = self.run_tests(["pass"] * 25, "--batch=10", "-j1", status=0)
        self.assertIn("25/25: 25 pass; 0 unexpected", output)
        self.assertEqual((self.folder / "log").read_text().split(), ["10", "10", "5"])

    def test_each_fault_is_blamed_on_its_test(self):
        behaviours = [*VERDICTS] * 2 + ["pass"] * 20
        random.Random(1).shuffle(behaviours)
        self.run_tests(behaviours, "--batch=12", "-j2", status=1)
        self.assertEqual(self.verdicts(), [VERDICTS[behaviour] for behaviour in behaviours])

    def test_a_hang_is_a_time_out(self):
        self.run_tests(["pass", "hang", "ignored"], "--timeout=5", "--batch=1", "-j3", status=1)
        self.assertEqual(self.verdicts(), ["pass", "timeout", "server-timeout"])

    def test_a_rerun_updates_the_results(self):
        self.run_tests(["pass", "skip", "fail"], status=1)
        for choice, verdicts in (("missing", ["pass", "skip", "fail", "warn"]),
                                 ("failing", ["pass", "skip", "warn", "warn"]),
                                 ("unskipped", ["warn", "skip", "warn", "warn"])):
            self.run_tests(["warn"] * 4, "--rerun", choice, status=1)
            self.assertEqual(self.verdicts(), verdicts)

    def test_groups_that_the_renderer_lacks_are_left_out(self):
        offered = ["spec@!opengl 2.1@a", "spec@arb_sync@a", "spec@glsl-1.20@a",
                   "spec@glsl-es-1.00@a", "spec@oes_texture_float@a"]
        lacking = ["spec@!opengl 3.0@a", "spec@!opengl es 3.0@a", "spec@arb_gpu_shader5@a",
                   "spec@glsl-1.30@a"]
        (self.folder / "suite.tsv").write_text(
            "test\trunner\tfile\n" + "".join(f"{name}\tr\tf\n" for name in offered + lacking))
        output = self.run_runner("suite.tsv", f"--piglit={self.folder}", "--offered", "--list",
                                 "--renderer=llvmpipe", status=0)
        self.assertEqual(output.splitlines()[1:], offered)

    def test_expectations(self):
        expected = "# Note.\ncause: known\nfail test 00\n\nskip test 01\n"
        self.run_tests(["fail", "skip"], expected=expected, status=0)
        output = self.run_tests(["pass", "crash", "skip"], expected=expected, status=1)
        for line in ("pass instead of fail: test 00", "crash instead of skip: test 01",
                     "skip instead of pass: test 02"):
            self.assertIn(line, output)
        self.run_tests(["pass", "skip"], "--may-skip", status=0)

    def test_bad_expectations(self):
        for expected, error in (("fail a\n", "1: error: a has no cause"),
                                ("cause: x\nfail a\ncrash a\n", "3: error: a is listed twice"),
                                ("cause: x\npass a\n", "2: error: expected")):
            output = self.run_tests(["pass"], expected=expected, status=2)
            self.assertIn("expected:" + error, output)

    def test_the_wrong_renderer_runs_nothing(self):
        output = self.run_tests(["pass"], renderer="llvmpipe", status=2)
        self.assertIn("the renderer is 'llvmpipe'", output)
        self.assertFalse((self.folder / "log").exists())

    def test_choosing_nothing_is_an_error(self):
        self.assertIn("no test", self.run_tests(["pass"], "-t", "absent", status=2))
        self.assertIn("absent.xml.gz: error", self.run_runner("absent", status=2))

    def test_the_rules_cover_their_ground_in_the_installed_piglit(self):
        names = self.run_runner("--list", "glsl-430", status=0).splitlines()
        self.assertGreaterEqual(len(names), 2500)
        for group in ("glsl-1.30", "glsl-4.30", "uniform_buffer", "storage_buffer", "fp64", "image",
                      "atomic", "geometry", "tessellation", "compute", "gpu_shader5"):
            self.assertTrue(any(group in name for name in names), group)


if __name__ == "__main__":
    unittest.main()
