"""The statistics, as lines and as JSON, and -O3."""

import json
import re
import sys
import unittest

from command import EXAMPLES, SOURCE, CommandTest

sys.path.append(str(SOURCE / "tests/backends"))
from random_glsl import random_shader  # noqa: E402

ROWS = [("mali400", "frag"), ("a2xx", "frag"), ("a2xx", "vert")]
ANALYSED = ["shortest-path", "longest-path", "pressure", "spills", "fills"]
RELEASED = {
    "mali400": "instructions words loops registers stack varyings uniforms preamble".split(),
    "a2xx": "instructions slots loops registers fetches waits varyings uniforms preamble".split(),
}


class Figures(CommandTest):
    def shaders(self, target, *arguments, status=0):
        run = json.loads(self.gallite("stats", "-t", target, "--json", *arguments, status=status))
        self.assertEqual((list(run), run["version"], run["target"]),
                         (["version", "target", "shaders"], 1, target))
        return run["shaders"]

    def random_shaders(self, stage, count):
        return [self.write(f"{seed}.{stage}", random_shader(seed, stage)) for seed in range(count)]

    def test_lines_only_add_to_the_released_ones(self):
        for target, released in RELEASED.items():
            line = self.text("stats", "-t", target, EXAMPLES / "video.frag")
            counts = {name: int(count) for count, name in re.findall(r"[:,] (\d+) ([\w-]+)", line)}
            self.assertEqual(list(counts)[:len(released)], released)
            statistics = self.shaders(target, EXAMPLES / "video.frag")[0]["statistics"]
            self.assertEqual(list(statistics), list(counts) + ANALYSED)
            self.assertEqual(statistics, statistics | counts)

    def test_the_manual_has_the_shape(self):
        manual = (SOURCE / "docs/analyser.md").read_text()
        good, bad = self.shaders("a2xx", EXAMPLES / "fractal.frag", "none.frag", status=1)
        self.assertEqual(set(bad), {"file", "compiled", "diagnostics"})
        self.assertEqual(set(good) - set(bad), {"stage", "statistics", "limits", "unproven"})
        self.assertIn("loops", good["unproven"])
        for shader in (good, *self.shaders("mali400", EXAMPLES / "fractal.frag")):
            self.assertEqual(["unproven-" + feature for feature in shader["unproven"]],
                             [name for name in shader["statistics"] if "unproven" in name])
            for name in (*shader, *shader["statistics"], *shader["limits"]):
                self.assertIn("`unproven-" if "unproven-" in name else f"`{name}`", manual)
        other = self.shaders("tgsi", EXAMPLES / "fractal.frag")[0]
        self.assertEqual((other["limits"], other["unproven"]), ({}, []))

    def test_limits(self):
        def limits(target, *arguments):
            shader = self.shaders(target, *arguments)[0]
            for name, limit in shader["limits"].items():
                self.assertEqual(limit["used"], shader["statistics"].get(name, limit["used"]))
            return shader["limits"]

        mali, adreno = (limits(target, EXAMPLES / "video.frag") for target in RELEASED)
        self.assertEqual((mali["registers"]["limit"], adreno["registers"]["limit"]), (6, 64))
        self.assertEqual(mali["varyings"], {"used": 1, "limit": 12})
        self.assertEqual((mali["textures"], adreno["textures"]), ({"used": 2, "limit": 16},) * 2)
        self.write("a.vert", "uniform sampler2D s; void main() "
                             "{ gl_Position = texture2DLod(s, gl_Vertex.xy, 0.0); }")
        self.assertEqual(limits("a2xx", "a.vert")["textures"], {"used": 1, "limit": 4})

    def test_figures_agree_with_the_listing(self):
        spilling = branching = 0
        for target, stage in ROWS:
            for name in self.random_shaders(stage, 12):
                output = self.gallite("compile", "-t", target, "--emit", "json", name, status=None)
                if not output:
                    continue
                program = json.loads(output)
                counts, text = program["statistics"], program["assembly"]
                paths = counts["shortest-path"], counts["longest-path"], counts["instructions"]
                with self.subTest(target=target, name=name):
                    self.assertEqual(counts["spills"], len(re.findall(r"store +stack", text)))
                    self.assertEqual(counts["fills"], len(re.findall(r"uniform +stack", text)))
                    self.assertTrue(0 < counts["pressure"] <= 4 * counts["registers"])
                    self.assertEqual(paths, tuple(sorted(paths)))
                    if not re.search(r"(?m)^L\d+:|pred_exec", text):
                        self.assertEqual(paths[0], paths[2])
                spilling += counts["spills"] > 0
                branching += paths[0] < paths[1]
        self.assertTrue(spilling and branching)

    def test_searching_is_better_and_repeatable(self):
        for target, stage in ROWS[:2]:
            names = self.random_shaders(stage, 3)
            usual = self.text("stats", "-t", target, "--json", *names)
            self.assertEqual(self.text("stats", "-t", target, "--json", "-O2", *names), usual)
            searched = self.text("stats", "-t", target, "--json", "-O3", *names)
            self.assertEqual(self.text("stats", "-t", target, "--json", "-O3", *names), searched)
            report = self.text("report", "--fail-on-regression", self.write("usual.json", usual),
                               self.write("searched.json", searched))
            self.assertIn("instructions helped", report)
        self.gallite("stats", "-t", "a2xx", "-O4", *names, status=2)


if __name__ == "__main__":
    unittest.main()
