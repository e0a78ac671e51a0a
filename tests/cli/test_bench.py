"""scripts/bench's figures, but for the times."""

import re
import subprocess
import unittest

from command import EXAMPLES, GALLITE, SOURCE, CommandTest


class Bench(CommandTest):
    def bench(self, *sets):
        return subprocess.run([SOURCE / "scripts/bench_compile.py", "--runs=1", "--gallite",
                               GALLITE, *sets], cwd=self.folder, capture_output=True, text=True)

    def test_a_folder(self):
        for name in ("sprite.frag", "text.frag", "lighting.vert"):
            self.write("my shaders/" + name, (EXAMPLES / name).read_bytes())
        self.write("my shaders/bad.frag", "x;\ny;")
        lines = self.text("stats", "-t", "mali400", "my shaders", status=1)
        size = sum(map(int, re.findall(r"(\d+) instructions", lines)))

        table = self.bench("my shaders").stdout
        self.assertRegex(table,
                         rf"shaders \| mali400 frag \| 2 \| 1 \| {size} \| [\d.]+ \| [1-9]")
        self.assertIn("| a2xx vert | 1 | 0 |", table)

    def test_nothing_to_measure_is_an_error(self):
        self.write("empty/readme", "")
        self.assertEqual([self.bench(name).returncode for name in ("empty", "missing")], [1, 2])


if __name__ == "__main__":
    unittest.main()
