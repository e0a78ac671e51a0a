"""Compiles and checks small shaders for the target tgsi."""

import re

from backend import BackendTest

SLOTS = "DCL CONST[0..7]\nDCL TEMP[0..7]\nDCL ADDR[0..2]\n"
VERTEX = "VERT\nDCL IN[0]\nDCL IN[1]\nDCL OUT[0], GENERIC[0]\n" + SLOTS
FRAGMENT = "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\n" + SLOTS


def settings(*names):
    return [f"-m{name}" for name in names]


def instructions(text):
    """Without their numbers and labels."""
    return re.findall(r"(?m)^ *\d+: +(.*?)(?: :\d+)?$", text)


def opcodes(text):
    return [line.split()[0] for line in instructions(text)]


def interface(text):
    """The declarations that a driver or another stage relies on."""
    return sorted(re.findall(r"(?m)^DCL (?!TEMP|ADDR|SV).*", text))


class TgsiTest(BackendTest):
    target = "tgsi"

    def compiled(self, source, *names, kind="tgsi"):
        """Gives the text, once `check` has confirmed it."""
        source += "\nEND\n" if kind == "tgsi" else ""
        return self.assembly(self.write(f"test.{kind}", source), *settings(*names))

    def assert_opcodes(self, text, expected):
        self.assertEqual(opcodes(text), expected.split() + ["END"], text)

    def assert_lines(self, text, *patterns):
        """Each pattern is a whole instruction, with T for any temporary and S for any swizzle."""
        for pattern in patterns:
            regex = re.escape(pattern)
            regex = re.sub(r"\bT\b", lambda _: r"TEMP\[\d+\]", regex)
            regex = re.sub(r"\\\.S\b", lambda _: r"(\.[xyzw]+)?", regex)
            self.assertTrue(any(re.fullmatch(regex, line) for line in instructions(text)),
                            f"no {pattern} in\n{text}")
