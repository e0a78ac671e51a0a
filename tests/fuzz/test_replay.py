"""Each fuzz target accepts its seeds, and survives every input that once broke it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from seeds import SEEDS, SOURCE, write_seeds

FINDINGS = SOURCE / "tests/fuzz/findings"


class Replay(unittest.TestCase):
    def replay(self, target, folder):
        run = subprocess.run([os.environ["GALLITE_REPLAY"], target, *sorted(folder.iterdir())],
                             env=os.environ | {"LD_PRELOAD": os.environ["GALLITE_MODEL_LIBRARY"]},
                             capture_output=True, text=True, errors="replace")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def test_seeds_get_past_the_parser(self):
        for target in SEEDS:
            with self.subTest(target), tempfile.TemporaryDirectory() as folder:
                write_seeds(target, Path(folder))
                report = self.replay(target, Path(folder))
                # Some of the IR's own tests are there to be refused.
                self.assertGreater(report.count("accepted"), 3 * report.count("refused"), report)

    def test_findings(self):
        for folder in FINDINGS.glob("*/"):
            with self.subTest(folder.name):
                self.replay(folder.name, folder)


if __name__ == "__main__":
    unittest.main()
