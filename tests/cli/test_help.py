"""Help, the man page, suggestions and progress."""

import os
import pty
import re
import subprocess
import unittest

from command import EXAMPLES, GALLITE, SOURCE, CommandTest

MAN_PAGE = SOURCE / "src/cli/gallite.1"


class Help(CommandTest):
    def test_the_man_page_has_every_command_and_option(self):
        run = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rHY=0", MAN_PAGE],
                             capture_output=True, text=True, check=True)
        self.assertEqual(run.stderr, "")
        helps = self.text("--help")
        commands = re.findall(r"(?m)^  ([a-z]+)  ", helps)
        self.assertLessEqual({"compile", "explain", "stats", "report", "asm"}, set(commands))
        for command in commands:
            text = self.text(command, "--help")
            self.assertRegex(text, f"(?m)^Example.*: .*gallite {command} ")
            self.assertRegex(run.stdout, rf"(?m)^   {command}\b")
            helps += text

        def options(text):
            return set(re.findall(r"(?<![\w-])(--[a-z-]+|-[A-Za-z])", text))

        self.assertLessEqual(options(helps), options(run.stdout))
        if "model" in commands:
            self.assertEqual(options(run.stdout), options(helps))

    def test_suggestions(self):
        for arguments, meant in (
                ("comple", "compile"), ("stast", "stats"), ("disassemble", "disasm"),
                ("compile -t mali", "mali400"), ("stats -t Mali-400", "mali400"),
                ("asm -t a200", "a2xx"), ("explain -t mali450", "mali400"), ("gl -t tsgi", "tgsi"),
                ("compile -S fragment", "frag"), ("compile --emit binary", "bin"),
                ("compile -Wno-fp16-rnage", "fp16-range")):
            with self.subTest(arguments):
                self.gallite(*arguments.split(), status=2)
                self.assertIn(f"did you mean '{meant}'?", self.errors)

    def test_a_name_like_no_other_gets_the_list(self):
        self.gallite("frobnicate", status=2)
        self.assertIn("choose one of compile, explain,", self.errors)
        for name in ("vulkan", "", "x" * 5000):
            self.gallite("compile", "-t", name, status=2)
            self.assertIn("choose one of mali400, a2xx,", self.errors)


class Progress(CommandTest):
    def on_terminal(self, *arguments, kind="xterm"):
        screen, terminal = pty.openpty()
        with subprocess.Popen([GALLITE, *arguments], stdout=terminal, stderr=terminal,
                              cwd=self.folder, env=os.environ | {"TERM": kind}):
            os.close(terminal)
            shown = b""
            with open(screen, "rb", buffering=0) as file:
                try:
                    while part := file.read(4096):
                        shown += part
                except OSError:  # which is how a terminal ends
                    pass
        return shown.decode().replace("\r\n", "\n")

    def test_it_counts_and_leaves_no_trace(self):
        arguments = ("stats", "-t", "mali400", "-j", "1", self.write("bad.frag", "x"),
                     EXAMPLES / "sprite.frag", EXAMPLES / "text.frag")
        plain = self.text(*arguments, status=1)
        self.assertNotIn("\r", plain + self.errors)

        shown = self.on_terminal(*arguments)
        self.assertEqual(re.findall(r"\[(\d)/3\] (\d) failed", shown),
                         [("0", "0"), ("1", "1"), ("2", "1"), ("3", "1")])
        self.assertEqual(re.sub(r"[^\n]*\r\033\[K", "", shown), self.errors + plain)
        self.assertEqual(self.on_terminal(*arguments, kind="dumb"), self.errors + plain)


if __name__ == "__main__":
    unittest.main()
