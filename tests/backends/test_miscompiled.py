"""Shaders that were once miscompiled. Each is a random one, named for the cause."""

import unittest

from command import SOURCE, CommandTest


class Miscompiled(CommandTest):
    def test_each_gpu(self):
        for target in ("mali400", "a2xx"):
            shaders = sorted((SOURCE / "tests/backends/miscompiled" / target).iterdir())
            for options in ([], ["--no-preamble"]):
                report = self.text("check", "-t", target, *options, *shaders)
                self.assertEqual(report.count(": passed"), len(shaders), report)


if __name__ == "__main__":
    unittest.main()
