"""`gallite selftest` passes a sound GPU, however it rounds, and fails one with a defect."""

import os
import re
import unittest

from peers import GALLITE, GlTest

PICTURE_BYTES, TOLERANCE = 16 * 16 * 4, 8
OTHER_CHIPS = {"mali400": "mali450", "a2xx": "a220"}
DEFECTS = {
    "mali400": "sin mov mul ne gt ge eq min max add fract floor ceil sum3 sum4 dfdx dfdy sel rcp "
               "sqrt rsqrt exp2 log2 cos".split(),
    "a2xx": "sin add mul max min sete setgt setgte setne frac trunc floor muladd cnde dot4 dot3 "
            "dot2add cube exp log recip rsq sqrt cos".split(),
}


class Selftest(GlTest):
    def selftest(self, chip, target, *options, defect="", status=0):
        (self.folder / "gallite-selftest.txt").unlink(missing_ok=True)
        return self.run_gallite("model", "-t", chip, f"--defect={defect}",
                                GALLITE, "selftest", "-t", target, *options, status=status)

    def report(self):
        return (self.folder / "gallite-selftest.txt").read_text()

    def pictures(self, target):
        """By family and number, once they have agreed on two chips."""
        self.assertIn("On a model of", self.selftest(OTHER_CHIPS[target], target).stdout)
        self.assertRegex(self.report(), r"This is no board(?s:.*)\n([3-9]\d\d) of \1 draws agree")
        self.assertEqual(self.report().count("? Yes.\n") > 10, target == "a2xx")
        families = re.findall(r"\n(\S+): (\d+) of", self.report())
        self.selftest(target, target, "--pictures=pictures")
        with open(self.folder / "pictures", "rb") as file:
            return {(family, number): file.read(PICTURE_BYTES)
                    for family, count in families for number in range(int(count))}

    def test_fp16_and_fp32_give_the_same_pictures(self):
        narrow, wide = self.pictures("mali400"), self.pictures("a2xx")
        differences = {key: max(abs(a - b) for a, b in zip(narrow[key], wide[key], strict=True))
                       for key in narrow if key in wide}
        print(f"{len(differences)} pictures differ by at most {max(differences.values())}")
        self.assertGreater(len(differences), 300)
        self.assertEqual({key: d for key, d in differences.items() if d > TOLERANCE // 2}, {})
        self.assertGreater(len({*wide.values()}), 0.9 * len(wide))

    def test_a_defect_is_found_where_it_is(self):
        for target in OTHER_CHIPS:
            self.selftest(target, target, defect="sin", status=1)
            self.assertRegex(self.report(), r"\n  functions \d+: \d+ pixels differ.*\n    drawn:\n")
            self.assertRegex(self.report(), r"\narithmetic: (\d+) of \1 agree")

    def test_a_defect_in_any_operation_is_found(self):
        for target, defects in DEFECTS.items():
            for defect in defects if os.environ.get("GALLITE_FULL") == "1" else defects[-1:]:
                with self.subTest(target=target, defect=defect):
                    self.selftest(target, target, defect=defect, status=1)
                    self.assertIn("pixels differ", self.report())

    def test_no_draw_relies_on_the_unproven_select(self):
        self.selftest("a2xx", "a2xx", defect="cndgte")

    def test_it_does_not_pass_the_model_off_as_a_board(self):
        self.run_gallite("selftest", "-t", "mali400", "--device=absent", status=1)
        self.assertFalse((self.folder / "gallite-selftest.txt").exists())


if __name__ == "__main__":
    unittest.main()
