"""Piglit's shaders for GLSL 1.30 to 4.50, through glslang and spirv-opt; and its own SPIR-V.

The whole form takes minutes to make its modules. GALLITE_MODULES names a folder that keeps them.
"""

import os
import random
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from command import EMULATOR, GALLITE
from tools import FULL, PIGLIT, Crashed, Refused, Server, assemble, tool

NUM_FILES = None if FULL else 120
NUM_COMPARED = 1000 if FULL else 60


def is_modern(path):
    with path.open("rb") as file:
        version = re.search(rb"^GLSL\s*>=\s*(\d)\.(\d\d)", file.read(8000), re.M)
    return version and 130 <= int(version[1] + version[2]) <= 450


def sample_of_files():
    paths = sorted(PIGLIT.rglob("*.shader_test"))
    random.Random(1).shuffle(paths)
    modern = filter(is_modern, paths)
    return [next(modern) for _ in range(NUM_FILES)] if NUM_FILES else list(modern)


def extract(folder, paths):
    """Gives a line of the index for each stage that glslang compiles."""
    server = Server("extract", folder)
    for path in paths:
        try:
            for module in " ".join(server.ask(path)).split():
                yield f"{module.replace(':', ' ')} {path}\n"
        except Crashed:
            print("glslang crashes on", path)
            server = Server("extract", folder)
    server.close()


def make_modules(folder):
    """Gives the hash and the title of each stage that glslang compiles."""
    index = folder / "index"
    if not index.exists():
        index.write_text("".join(extract(folder, sample_of_files())))
    return [tuple(line.split(" ", 1)) for line in index.read_text().splitlines()]


class Piglit(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(os.environ.get("GALLITE_MODULES", scratch.name))
        cls.shaders = make_modules(cls.folder)
        cls.titles = dict(cls.shaders)
        cls.judge = Server("compare")
        cls.addClassCleanup(cls.judge.close)

    def plain(self, name):
        return self.folder / f"{name}.spv"

    def optimised(self, name):
        """None if spirv-opt fails. Modules of no client break rules that it does not rely on."""
        path = self.folder / f"{name}-O.spv"
        try:
            if not path.exists():
                tool("spirv-opt", "-O", "--skip-validation", self.plain(name), "-o", path)
            return path
        except Refused:
            return None

    def verdict(self, title, *request):
        if None in request:
            verdict, why = "lost", "spirv-opt fails"
        else:
            verdict, why = self.judge.ask(*request)
        if verdict != "passed":
            print(verdict, title, why)
        return verdict

    def expect(self, what, verdicts, share):
        counts = Counter(verdicts)
        print(f"{what}: {counts.total()} shaders,", dict(counts), flush=True)
        self.assertEqual(counts["failed"], 0)
        self.assertGreaterEqual(counts["passed"], share * counts.total())

    def expect_to_load(self, form):
        verdicts = {name: self.verdict(title, "load", form(name))
                    for name, title in self.titles.items()}
        self.assertGreater(len(verdicts), NUM_FILES or 15000)
        self.expect(f"{form.__name__}, distinct", verdicts.values(), 0.99)
        self.expect(form.__name__, (verdicts[name] for name, _ in self.shaders), 0.99)

    def test_modules_load(self):
        self.expect_to_load(self.plain)

    def test_optimised_modules_load(self):
        self.expect_to_load(self.optimised)

    def compared(self):
        return random.Random(2).sample(sorted(self.titles.items()), NUM_COMPARED)

    def test_both_forms_compute_the_same(self):
        self.expect("twins", (self.verdict(title, "twin", self.plain(name), self.optimised(name))
                              for name, title in self.compared()), 0.95)

    def test_the_tgsi_of_both_forms_computes_the_same(self):
        for form in self.plain, self.optimised:
            paths = [form(name) for name, _ in self.compared()]
            run = subprocess.run([*EMULATOR, GALLITE, "check", "-j1", "-t", "tgsi",
                                  *filter(None, paths)], stdout=subprocess.PIPE, text=True)
            verdicts = dict(re.findall(r"^(.*): (\w+)$", run.stdout, re.M))
            self.expect(f"TGSI, {form.__name__}",
                        (verdicts.get(str(path), "refused").lower() for path in paths), 0.95)

    def test_the_modules_for_arb_gl_spirv_load(self):
        verdicts = []
        for path in sorted(PIGLIT.glob("tests/spec/arb_gl_spirv/**/*.shader_test")):
            for text in re.findall(r"^\[\w+ shader spirv\]\n(.*?)^\[", path.read_text(),
                                   re.M | re.S):
                module = assemble(text, self.folder / "assembled.spv", "1.0")
                verdicts.append(self.verdict(path, "load", module))
        self.assertGreater(len(verdicts), 90)
        self.expect("arb_gl_spirv", verdicts, 1)


if __name__ == "__main__":
    unittest.main()
