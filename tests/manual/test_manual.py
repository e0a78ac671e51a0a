"""Runs the commands that the README, docs/, the man page and --help show, in a copy of the tree.

A command is a line of a ```sh block, or one of any other block that starts like a command. Each
page's run in order, and must succeed. The tables below are all that differs from typing them.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

GALLITE = Path(os.environ["GALLITE"]).resolve()
SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
FULL = os.environ.get("GALLITE_FULL") == "1"
SHARED = os.environ.get("GALLITE_SHARED")

STARTS_LIKE_COMMAND = re.compile(r"(gallite|meson|ninja|cc|sudo) |(scripts|build|\.ci)/\S")

# These run this very test, so they are only looked up.
OUTERMOST = re.compile(r"scripts/test( |$)|\.ci/run")
# These build for minutes or fetch another system, so they run only with GALLITE_FULL=1.
SLOW = re.compile(r"^(meson|ninja) |scripts/(arm64-model|bench|fuzz|test-arm)")

CHANGES = [
    # The model stands in for the board.
    (r"^gallite (selftest|gl) -t (\w+)(?=$| .*/dev/dri/)", r"gallite model -t \2 -- \g<0>"),
    # A defect is there to be found.
    (r"^gallite model .*--defect .*", r"\g<0>; (($? == 1))"),
    # Long runs are cut short.
    (r"^scripts/piglit\.py", r"\g<0> --sample 2"),
    (r"^scripts/bench frames$", r"\g<0> build"),
    (r"-- glmark2-es2", r"\g<0> --size 64x64 --benchmark texture:nframes=2"),
]


def markdown_commands(text):
    commands = []
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", text):
        lines = [re.sub(r"(^|\s+)#.*", "", line) for line in block.replace("\\\n", "").splitlines()]
        commands += [line for line in lines
                     if line and (language == "sh" or STARTS_LIKE_COMMAND.match(line))]
    return commands


def man_commands(text):
    return "".join(re.findall(r"(?ms)^\.EX\n(.*?)^\.EE$", text)).replace("\\-", "-").splitlines()


def help_commands():
    def help_of(*command):
        return subprocess.check_output([GALLITE, *command, "--help"], text=True)

    helps = [help_of(name) for name in re.findall(r"(?m)^  ([a-z]+)  ", help_of())] + [help_of()]
    return [re.search(r"(?ms)^Example.*?: (.*)", text)[1].replace("\n", " ").strip()
            for text in helps]


class Manual(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.tree = Path(folder.name) / "gallite"
        shutil.copytree(SOURCE, cls.tree, ignore=lambda parent, names: [
            name for name in names if Path(parent) == SOURCE and re.match(r"build|\.git$", name)])

        if SHARED:
            (cls.tree.parent / "shared").symlink_to(SHARED)

        # Unless the README's first command is to build them, these stand for what it builds.
        if not FULL:
            (cls.tree / "build/examples").mkdir(parents=True)
            (cls.tree / "build/examples/triangle").symlink_to(os.environ["GALLITE_TRIANGLE"])
            (cls.tree / "build/gallite").symlink_to(GALLITE)
            (cls.tree / "scripts/run").write_text('#!/bin/sh\nexec gallite "$@"\n')
        cls.kept = set(cls.tree.iterdir())

        server = cls.enterClassContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x600x24"],
            stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(server.terminate)
        cls.environment = os.environ | {
            "DISPLAY": ":" + server.stdout.readline().strip(),
            "PATH": f"{cls.tree}/build:{os.environ['PATH']}",
            "DESTDIR": f"{folder.name}/installed",
            "XDG_CACHE_HOME": f"{folder.name}/cache",
            # A sanitizer's own exit status would pass for a defect found.
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
        }

    def run_command(self, command):
        if "../shared" in command and not (SHARED and FULL):
            print("  not run: it needs the corpus and GALLITE_FULL=1")
            return
        if OUTERMOST.match(command) or (SLOW.search(command) and not FULL):
            command = "command -v " + command.split()[0]
        for pattern, replacement in CHANGES:
            command = re.sub(pattern, replacement, command)
        run = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=self.tree,
                             env=self.environment, stdin=subprocess.DEVNULL,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        self.assertEqual(run.returncode, 0, f"{command}\n{run.stdout[-4000:]}")

    def run_page(self, name, commands):
        """No page may lean on a file that another has made."""
        for path in set(self.tree.iterdir()) - self.kept:
            if path.is_file():
                path.unlink()
        for command in commands:
            print(f"{name}: {command}", flush=True)
            with self.subTest(page=name):
                self.run_command(command)
        return len(commands)

    def test_every_command_succeeds(self):
        pages = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
        counts = [self.run_page(page.name, markdown_commands(page.read_text())) for page in pages]
        self.assertTrue(counts[0] >= 2 and sum(counts) >= 30, counts)
        man_page = (SOURCE / "src/cli/gallite.1").read_text()
        self.assertTrue(self.run_page("man", man_commands(man_page)))

        inputs = ["gallite stats -t mali400 --json examples | tee before.json > after.json",
                  "gallite compile -t mali400 -o sprite.s examples/sprite.frag",
                  "gallite asm -t mali400 -o sprite.bin sprite.s"]
        self.run_page("--help", inputs + help_commands())

    def test_links_lead_somewhere(self):
        for page in (SOURCE / "README.md", *SOURCE.glob("docs/*.md")):
            text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "code", page.read_text())
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
                        self.assertIn(anchor.replace("-", " "), [
                            re.sub(r"[^\w ]", "", title.replace("-", " ")).lower()
                            for title in titles])


if __name__ == "__main__":
    unittest.main()
