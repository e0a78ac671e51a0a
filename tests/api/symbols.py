"""Usage: symbols.py LIBRARY COMMAND. The library exports what the header declares, and no more."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY, COMMAND = sys.argv[1:3]
HEADER = Path(os.environ["GALLITE_SOURCE_DIR"]) / "include/gallite/gallite.h"


def exported(file):
    table = subprocess.check_output(["nm", "--dynamic", "--defined-only", file], text=True)
    return set(re.findall(r"^\w+ [^A] (\w+)", table, re.M))


class Symbols(unittest.TestCase):
    def test_exports_are_the_header(self):
        declared = set(re.findall(r"GALLITE_API\s[^(;]*\b(gallite_\w+)\(", HEADER.read_text()))
        self.assertIn("gallite_compile", declared)
        self.assertEqual(exported(LIBRARY), declared)

    def test_soname(self):
        headers = subprocess.check_output(["objdump", "-p", LIBRARY], text=True)
        self.assertRegex(headers, r"SONAME +libgallite\.so\.0\n")

    def test_a_profiler_finds_the_compile_call(self):
        self.assertIn("gallite_compile", exported(COMMAND))


unittest.main(argv=sys.argv[:1])
