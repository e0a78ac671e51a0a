"""`gallite gl` and `gallite model` for the GPU that GALLITE_TARGET names, as users run them."""

import os
import re
import signal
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

    def shader_runner(self, step=0.5):
        (self.folder / "loop.shader_test").write_text(SHADER_TEST % step)
        return [f"{PIGLIT}/bin/shader_runner", "loop.shader_test", "-auto", "-fbo"]


class Gl(Command):
    def test_each_chip_is_named_and_called_a_model(self):
        for chip, name in CHIPS.items():
            run = self.run_gallite("model", "-t", chip, GALLITE, "gl", "-t", TARGET, *GLINFO)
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
        run = self.run_gallite("gl", "-t", TARGET, "--device=absent", "--", "echo", "ran", status=1)
        self.assertEqual((run.stdout, "absent" in run.stderr), ("", True))

    def test_the_program_does_not_see_the_model(self):
        run = self.run_gallite("gl", "-t", TARGET, "--", "sh", "-c", 'echo "<$GALLITE_MODEL>"')
        self.assertEqual(run.stdout, "<>\n")

    def test_shaders_are_saved(self):
        self.run_gallite("gl", "-t", TARGET, "--save-shaders=saved", "--", *self.shader_runner())
        saved, = (self.folder / "saved").glob("*.frag.in.tgsi")
        self.run_gallite("compile", "-t", TARGET, saved)

    def test_wrong_usage(self):
        for arguments in (["gl", "-t", TARGET, "--direct", "true"], ["gl", "-t", "dxil", "true"],
                          ["gl", "-t", "tgsi", "--device=x", "true"], ["model", "true"],
                          ["model", "-t", "tgsi", "true"], ["model", "-t", TARGET], ["selftest"]):
            self.run_gallite(*arguments, status=2)


class Model(Command):
    def executed(self, iterations):
        self.run_gallite("model", "-t", TARGET, "--statistics=counts", GALLITE, "gl", "-t", TARGET,
                         "--no-preamble", *self.shader_runner(1 / iterations))
        counts = re.findall(r"(\d+) fragment instructions", (self.folder / "counts").read_text())
        return sum(map(int, counts))

    def test_each_iteration_adds_the_same_instructions(self):
        two, four, sixteen = map(self.executed, (2, 4, 16))
        self.assertLess(two, four)
        self.assertEqual(sixteen - two, 7 * (four - two))

    def test_a_fault_fails_a_program_that_succeeds(self):
        command = " ".join(self.shader_runner(step=0))
        run = self.run_gallite("gl", "-t", TARGET, "sh", "-c", f"{command}; true", status=1)
        self.assertRegex(run.stderr, "fault in job(?s:.*)model has reported a fault")


if __name__ == "__main__":
    unittest.main()
