"""gallite report."""

import json
import unittest

from command import CommandTest

SHORT = "varying vec4 v; void main() { gl_FragColor = v; }"
LONG = "varying vec4 v; void main() { gl_FragColor = sin(v); }"


def run(shaders, target="mali400"):
    """None stands for a shader that did not compile, and a number for its instructions."""
    def entry(file, counts):
        if counts is None:
            return {"file": file, "compiled": False, "diagnostics": "error"}
        counts = counts if isinstance(counts, dict) else {"instructions": counts}
        return {"file": file, "compiled": True, "stage": "frag", "statistics": counts}
    return json.dumps({"version": 1, "target": target,
                       "shaders": [entry(*shader) for shader in shaders.items()]})


class Report(CommandTest):
    def report(self, before, after, *options, status=0):
        return self.text("report", *options, self.write("a.json", run(before)),
                         self.write("b.json", run(after)), status=status)

    def test_the_whole_form(self):
        before = {"same": 50, "worse": 10, "better": 20, "best": 20, "broken": 5, "gone": 5,
                  "mended": None}
        after = {"new": 7, "mended": 9, "broken": None, "best": 10, "better": 19, "worse": 13,
                 "same": 50}
        changes = ("instructions helped: best frag: 20 -> 10 (-50.00%)\n"
                   "instructions helped: better frag: 20 -> 19 (-5.00%)\n"
                   "instructions HURT:   worse frag: 10 -> 13 (30.00%)\n\n"
                   "LOST:   broken frag\nLOST:   gone frag\n\n"
                   "GAINED: mended frag\nGAINED: new frag\n\n")
        summary = ("total instructions in shared programs: 100 -> 92 (-8.00%)\n"
                   "instructions in affected programs: 50 -> 42 (-16.00%)\n"
                   "helped: 2\nHURT: 1\n\nLOST:   2\nGAINED: 2\n")
        self.assertEqual(self.report(before, after), changes + summary)
        self.assertEqual(self.report(before, after, "--summary"), summary)

    def test_regressions_fail_only_if_asked(self):
        for after, status in (({"a": 10, "b": 10}, 0), ({"a": 9, "b": 10, "c": 99}, 0),
                              ({"a": 11, "b": 1}, 1), ({"a": 10, "b": None}, 1), ({"a": 1}, 1)):
            with self.subTest(after):
                self.report({"a": 10, "b": 10}, after)
                self.report({"a": 10, "b": 10}, after, "--fail-on-regression", status=status)
                self.assertEqual("b.json: error: regression" in self.errors, bool(status))

    def test_choosing_what_to_guard(self):
        runs = {"a": {"instructions": 9, "spills": 0}}, {"a": {"instructions": 8, "spills": 2}}
        self.assertIn("spills HURT:   a frag: 0 -> 2\n", self.report(*runs, "--fail-on-regression"))
        self.report(*runs, "--fail-on-regression=instructions,spills", status=1)
        self.report(*runs, "--fail-on-regression=spils", status=2)

    def test_unrolling_is_no_regression(self):
        rolled = {"a": {"instructions": 5, "loops": 1}}
        unrolled = {"a": {"instructions": 9, "loops": 0}}
        text = self.report(rolled, unrolled, "--fail-on-regression")
        self.assertIn("loops helped: a frag", text)
        self.assertNotIn("instructions HURT", text)
        self.report(unrolled, rolled, "--fail-on-regression", status=1)

    def test_statistics_that_one_run_lacks(self):
        text = self.report({"a": {"instructions": 5, "lower-bound": 1}},
                           {"a": {"instructions": 5, "lower-bound": 2, "spills": 3,
                                  "unproven-loops": 1}})
        self.assertIn("unproven-loops HURT", text)
        self.assertNotRegex(text, "spills|lower-bound")

    def test_real_runs(self):
        for name, first, second in (("a.json", SHORT, SHORT), ("b.json", LONG, "bad")):
            self.write("shaders/é \"1\".frag", first)
            self.write("shaders/2.frag", second)
            self.write(name, self.gallite("stats", "-t", "a2xx", "--json", "shaders", status=None))
        text = self.text("report", "a.json", "b.json")
        self.assertIn('instructions HURT:   shaders/é "1".frag frag: 1 -> ', text)
        self.assertIn("LOST:   shaders/2.frag frag", text)
        saved = b"\xef\xbb\xbf" + (self.folder / "b.json").read_bytes().replace(b"\n", b"\r\n")
        self.assertEqual(self.text("report", "a.json", "-", stdin=saved), text)

    def test_bad_files(self):
        good = run({"a": 1})
        self.write("a.json", good)
        for text, error in (("", ":1:1: error: this is not JSON"),
                            ('{\n "version": x}', ":2:13: error: this is not JSON"),
                            (good + good, "this is not JSON"),
                            ("[" * 100000, "this is not JSON"),
                            ("[1]", "not the output of gallite stats"),
                            (good.replace('"version": 1', '"version": 2'), "has version 2"),
                            (run({"a": 1}, "a2xx"), "this is for a2xx"),
                            (run({"a": "many"}), r"shaders\[0\] needs"),
                            (run({"a": -1}), r"shaders\[0\] needs")):
            with self.subTest(text[:30]):
                self.gallite("report", "a.json", self.write("b.json", text), status=1)
                self.assertRegex(self.errors, r"^b\.json.*" + error)
        self.gallite("report", "a.json", "missing.json", status=1)
        for operands in ([], ["a.json"], ["a.json"] * 3):
            self.gallite("report", *operands, status=2)


if __name__ == "__main__":
    unittest.main()
