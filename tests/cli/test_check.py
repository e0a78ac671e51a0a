"""gallite check on real shaders: they pass, and broken copies of their binaries do not."""

import os
import re
import unittest
from pathlib import Path

from command import EXAMPLES, SOURCE, CommandTest

FULL = os.environ.get("GALLITE_FULL") == "1"
SHARED = os.environ.get("GALLITE_SHARED")
PREAMBLE_OR_NOT = ([], ["--no-preamble"])

# These compute an output that GLSL leaves undefined, whatever their inputs.
UNDEFINED_IN_PIGLIT = re.compile(
    r"/(glsl-array-bounds-\d+|fs-mat4-out-of-bounds-\d|glsl-fs-uniform-array-loop-unroll"
    r"|fs-loop-unrolled-divide-by-zero|glsl-const-builtin-(inversesqrt|normalize))\.")
# glslang refuses the first for a call in dead code, and misreads the second's `out` argument.
GLSLANG_DEFECTS = {
    "glsl-const-folding-01.shader_test": None,
    "vs-out-conversion-int-to-float-vec4-index.shader_test": "inconclusive",
}


def sample(files, one_in):
    return files if FULL else files[::one_in]


def piglit_files():
    (root,) = Path("/usr/lib").glob("*/piglit")
    if SHARED:
        rows = (Path(SHARED) / "data/piglit.tsv").read_text().splitlines()[1:]
        return [root / row.split("\t")[2] for row in rows]
    return sorted(root.glob("generated_tests/spec/glsl-1.[12]0/execution/*/fs-*.shader_test"))


def has_line(file, start):
    return re.search(b"(?m)^" + re.escape(start), file.read_bytes())


class Checks:
    """The tests of one stage on one GPU. `too_large` matches the files that it may refuse."""

    target, stage, too_large = "", "", None

    def verdicts(self, files, *options):
        """Gives each file's verdict, or None if it did not compile."""
        self.report = self.text("check", "-t", self.target, "-S", self.stage, *options, *files,
                                status=None)
        found = dict(re.findall(r"(?m)^(.*): (passed|inconclusive|FAILED)", self.report))
        return {file: found.get(str(file)) for file in files}

    def exceeds_a_limit(self, file):
        limit = f"(?m)^{re.escape(str(file))}.*: error: .*needs \\d+, the limit is \\d+"
        named = self.too_large and re.search(self.too_large, str(file))
        return named and re.search(limit, self.errors)

    def assert_all_pass(self, files, *options):
        self.assertTrue(files)
        others = {file: verdict for file, verdict in self.verdicts(files, *options).items()
                  if verdict != "passed" and not self.exceeds_a_limit(file)}
        self.assertEqual(others, {}, self.errors)

    def assert_mutants_are_caught(self, files, count):
        self.assert_all_pass(files, "--no-preamble", "--mutate", str(count))
        by_value, by_fault, missed = map(int, re.search(
            r"(\d+) by a wrong value, (\d+) by an undefined .* (\d+) missed", self.report).groups())
        self.assertGreater(by_value, count * len(files) / 3, self.report)
        self.assertLess(missed / (by_value + by_fault + missed), 0.05, self.report)

    def own_shaders(self):
        cases = sorted((SOURCE / "tests/field-cases").glob("[fv]s-*.shader_test"))
        self.assertEqual(len(cases), 9)
        return sorted(EXAMPLES.glob("*." + self.stage)) + cases

    def test_examples_and_field_cases(self):
        for options in PREAMBLE_OR_NOT:
            self.assert_all_pass(self.own_shaders(), "--seed", "7", *options)
        self.assert_mutants_are_caught(self.own_shaders(), 90 if FULL else 12)

    def test_piglit(self):
        section = {"frag": b"[fragment shader", "vert": b"[vertex shader"}[self.stage]
        files = [file for file in piglit_files() if has_line(file, section)]
        self.assertGreater(len(files), 500)
        linking = [file for file in files if not has_line(file, b"link error")]
        print(f"{len(files)} piglit files; {len(files) - len(linking)} expect a link error")
        for options in PREAMBLE_OR_NOT:
            for file, verdict in self.verdicts(sample(linking, 61), *options).items():
                allowed = {"passed"}
                if UNDEFINED_IN_PIGLIT.search(str(file)):
                    allowed.add("inconclusive")
                allowed.add(GLSLANG_DEFECTS.get(file.name, "passed"))
                if self.exceeds_a_limit(file):
                    allowed.add(None)
                self.assertIn(verdict, allowed, f"{file}\n{self.errors}")
            print(self.report.splitlines()[-1])

    if SHARED:
        def test_corpus(self):
            for pattern in ("*.shader_test", f"*.{self.stage}.tgsi"):
                files = sorted((Path(SHARED) / "data/corpus").rglob(pattern))
                for options in PREAMBLE_OR_NOT:
                    self.assert_all_pass(sample(files, 59), *options)
            if FULL:
                self.assert_mutants_are_caught(files[::4], 15)


class Mali400(Checks, CommandTest):
    target, stage = "mali400", "frag"

    def test_the_report_is_repeatable(self):
        sprite = [EXAMPLES / "sprite.frag"] * 3
        reports = [self.text("check", "-t", "mali400", "--mutate", "40", *options, *sprite)
                   for options in (["-j1"], ["-j3"], ["--seed", "1"])]
        self.assertEqual(reports[0], reports[1])
        self.assertNotEqual(reports[0], reports[2])

    def test_inconclusive_is_not_success(self):
        self.write("a.frag", "void main() { gl_FragColor = sqrt(-gl_FragCoord); }")
        report = self.text("check", "-t", "mali400", "a.frag", status=1)
        self.assertIn("0 passed, 1 inconclusive, 0 failed", report)
        self.assertRegex(self.errors, "^a.frag: warning: inconclusive: red")

    def test_what_is_too_much_to_check_is_inconclusive(self):
        for source, cause in [
            ("uniform vec4 u[9000]; void main() { gl_FragColor = u[1]; }", "needs 9000, the limit"),
            ("void main() { while (gl_FragCoord.x > 0.0); }", "never finished"),
        ]:
            self.write("a.frag", "#version 110\n" + source)
            self.assertEqual(self.verdicts(["a.frag"]), {"a.frag": "inconclusive"})
            self.assertIn(cause, self.errors)


class A2xxFragment(Checks, CommandTest):
    target, stage = "a2xx", "frag"
    too_large = (r"/(fs-depth-output|tesseract/518|glsl-fs-uniform-array-6|bloompass|crt-lottes"
                 r"|omniscale-legacy|sedi-v1.0|xbrz-freescale(-pass0)?)\.")


class A2xxVertex(Checks, CommandTest):
    target, stage = "a2xx", "vert"
    too_large = r"/glsl-vs-giant-temp-array\."

    def test_a_copy_of_an_undefined_lane_need_not_be_confirmed(self):
        self.write("a.tgsi", "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1].xyz, COLOR\n"
                   "DCL TEMP[0]\nMOV OUT[0], IN[0]\nMOV_SAT TEMP[0].xyz, IN[0]\n"
                   "MOV OUT[1], TEMP[0]\nEND\n")
        self.assert_all_pass(["a.tgsi"])

    def test_the_binning_variant(self):
        self.assert_all_pass(self.own_shaders(), "--binning")
        self.assert_all_pass([EXAMPLES / "lighting.vert"], "--binning", "--mutate", "30")
        self.assertRegex(self.report, r"live mutants: (9\d|100)\.\d% caught")


if __name__ == "__main__":
    unittest.main()
