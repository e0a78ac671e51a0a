"""Runs the gallite command, which GALLITE names, for tests."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

GALLITE = Path(os.environ["GALLITE"]).resolve()
EMULATOR = shlex.split(os.environ.get("GALLITE_EMULATOR", ""))  # for a cross build's programs
SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
EXAMPLES = SOURCE / "examples"


class CommandTest(unittest.TestCase):
    """Each test runs the command in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def gallite(self, *arguments, status=0, stdin=b"", **options):
        """Gives standard output as bytes, and keeps standard error in self.errors."""
        options.setdefault("stdout", subprocess.PIPE)
        # A sanitizer's own exit status would pass for a refusal.
        environment = os.environ | {f"{tool}SAN_OPTIONS": "exitcode=99" for tool in ("A", "UB")}
        run = subprocess.run([*EMULATOR, GALLITE, *arguments], input=stdin, stderr=subprocess.PIPE,
                             cwd=self.folder, env=environment, **options)
        self.errors = run.stderr.decode(errors="replace")
        self.assertIn(run.returncode, (0, 1) if status is None else (status,), self.errors)
        return run.stdout

    def text(self, *arguments, **options):
        return self.gallite(*arguments, **options).decode()

    def binary(self, *arguments, target="mali400", **options):
        return self.gallite("compile", "-t", target, "--emit", "bin", *arguments, **options)
