"""`gallite gl`, `model` and `selftest` for the GPU that GALLITE_TARGET names, as users run them."""

import os
import re
import signal
import subprocess
import unittest
from pathlib import Path

from peers import GALLITE, PATIENCE, GlTest

TARGET = os.environ["GALLITE_TARGET"]
PIGLIT = next(Path("/usr/lib").glob("*/piglit"))
GLINFO = [f"{PIGLIT}/bin/glinfo", "-auto", "-fbo"]
CHIPS = {"mali400": {"mali400": "Mali-400", "mali450": "Mali-450"},
         "a2xx": {"a200": "Adreno 200", "a201": "Adreno 201", "a220": "Adreno 220"}}[TARGET]

SHADER_TEST = """[require]
GLSL >= 1.10
[vertex shader passthrough]
[fragment shader]
uniform float half_green, limit;
void main() {
   float green = 0.0;
   while (green < limit) green += half_green;
   gl_FragColor = vec4(0.0, green, 0.0, 1.0);
}
[test]
uniform float half_green %g
uniform float limit 1.0
draw rect -1 -1 0.05 0.05
probe rgba 0 0 0.0 1.0 0.0 1.0
"""


class Command(GlTest):
    target = TARGET

    def gallite(self, *arguments, status=0):
        run = subprocess.run([GALLITE, *arguments], env=self.environment, cwd=self.folder,
                             capture_output=True, text=True, timeout=10 * PATIENCE)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def shader_runner(self, step=0.5):
        (self.folder / "loop.shader_test").write_text(SHADER_TEST % step)
        return [f"{PIGLIT}/bin/shader_runner", "loop.shader_test", "-auto", "-fbo"]


class Gl(Command):
    def test_each_chip_is_named_and_called_a_model(self):
        for chip, name in CHIPS.items():
            run = self.gallite("model", "-t", chip, GALLITE, "gl", "-t", TARGET, *GLINFO)
            self.assertRegex(run.stdout, rf"GL_RENDERER = virgl \(gallite on a model of the {name}")
            self.assertIn("GL_VERSION = 2.1 ", run.stdout)
            self.assertRegex(run.stderr, rf"\A.* drawing on a model of the {name}.*\n\Z")

    def test_several_run_at_once_and_keep_their_statuses(self):
        command = " ".join(self.shader_runner())
        runs = [self.start("sh", "-c", f"{command}; cat; exit {status}") for status in (0, 2)]
        for run in runs:
            self.assertIn('"result": "pass"', run.stdout.readline())
        for run, status in zip(runs, (0, 2)):
            self.finish(run, status, r"drawing on .*\n\Z")

    def test_a_signal_reaches_the_command(self):
        run = self.start("sh", "-c", "echo; exec sleep 1000")
        run.stdout.readline()
        run.terminate()
        run.wait(PATIENCE)
        self.finish(run, 128 + signal.SIGTERM, "drawing on")

    def test_a_named_device_never_gives_way_to_the_model(self):
        run = self.gallite("gl", "-t", TARGET, "--device=absent", "--", "echo", "ran", status=1)
        self.assertEqual((run.stdout, "absent" in run.stderr), ("", True))

    def test_shaders_are_saved(self):
        self.gallite("gl", "-t", TARGET, "--save-shaders=saved", "--", *self.shader_runner())
        saved, = (self.folder / "saved").glob("*.frag.in.tgsi")
        self.gallite("compile", "-t", TARGET, saved)

    def test_wrong_usage(self):
        for arguments in (["gl", "-t", TARGET, "--direct", "true"], ["gl", "-t", "dxil", "true"],
                          ["gl", "-t", "tgsi", "--device=x", "true"], ["model", "true"],
                          ["model", "-t", "tgsi", "true"], ["model", "-t", TARGET], ["selftest"]):
            self.gallite(*arguments, status=2)


class Model(Command):
    def executed(self, iterations):
        self.gallite("model", "-t", TARGET, "--statistics=counts", GALLITE, "gl", "-t", TARGET,
                     "--no-preamble", *self.shader_runner(1 / iterations))
        counts = re.findall(r"(\d+) fragment instructions", (self.folder / "counts").read_text())
        return sum(map(int, counts))

    def test_each_iteration_adds_the_same_instructions(self):
        two, four, sixteen = map(self.executed, (2, 4, 16))
        self.assertLess(two, four)
        self.assertEqual(sixteen - two, 7 * (four - two))

    def test_a_fault_fails_a_program_that_succeeds(self):
        command = " ".join(self.shader_runner(step=0))
        run = self.gallite("gl", "-t", TARGET, "sh", "-c", f"{command}; true", status=1)
        self.assertRegex(run.stderr, "fault in job(?s:.*)model has reported a fault")


class Selftest(Command):
    def selftest(self, *model_options, status):
        run = self.gallite("model", *model_options, "--", GALLITE, "selftest", "-t", TARGET,
                           status=status)
        self.assertIn("On a model of", run.stdout)
        return (self.folder / "gallite-selftest.txt").read_text()

    def test_another_chip_agrees(self):
        report = self.selftest("-t", [*CHIPS][-1], status=0)
        self.assertRegex(report, r"\n([3-9]\d\d) of \1 draws agree")
        self.assertEqual(report.count("? Yes.\n") > 10, TARGET == "a2xx")

    def test_a_defect_is_found_where_it_is(self):
        report = self.selftest("-t", TARGET, "--defect=sin", status=1)
        self.assertRegex(report, r"\n  functions \d+: \d+ pixels differ.*\n    drawn:\n")
        self.assertRegex(report, r"\narithmetic: (\d+) of \1 agree")

    def test_it_does_not_pass_the_model_off_as_a_board(self):
        self.gallite("selftest", "-t", TARGET, "--device=absent", status=1)
        self.assertFalse((self.folder / "gallite-selftest.txt").exists())


if __name__ == "__main__":
    unittest.main()
