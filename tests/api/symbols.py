"""Usage: symbols.py SHARED STATIC COMMAND HEADER...
The libraries export what the headers declare, and no more."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

SHARED, STATIC, COMMAND, *HEADERS = sys.argv[1:]


def exported(file, which="--dynamic"):
    table = subprocess.check_output(["nm", which, "--defined-only", file], text=True)
    return set(re.findall(r"^\w+ [^A] (\w+)", table, re.M))


class Symbols(unittest.TestCase):
    def test_exports_are_the_headers(self):
        text = "".join(Path(header).read_text() for header in HEADERS)
        declared = set(re.findall(r"GALLITE_API\s[^(;]*\b(gallite_\w+)\(", text))
        self.assertIn("gallite_compile", declared)
        self.assertEqual(exported(SHARED), declared)
        self.assertEqual(exported(STATIC, "--extern-only"), declared)

    def test_soname(self):
        headers = subprocess.check_output(["objdump", "-p", SHARED], text=True)
        self.assertRegex(headers, r"SONAME +libgallite\.so\.0\n")

    def test_a_profiler_finds_the_compile_call(self):
        self.assertIn("gallite_compile", exported(COMMAND))


unittest.main(argv=sys.argv[:1])
