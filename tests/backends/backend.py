"""Compiles and checks small shaders for one target."""

import json

from command import CommandTest


class BackendTest(CommandTest):
    target = None

    def shader(self, declarations, body, stage="frag"):
        return self.write(f"test.{stage}",
                          f"#version 120\n{declarations}\nvoid main() {{\n{body}\n}}\n")

    def assembly(self, file, *options):
        """Gives the code, once `check` has confirmed it."""
        arguments = ("-t", self.target, "--no-preamble", *options, file)
        self.assertIn(": passed", self.text("check", *arguments))
        return self.text("compile", *arguments)

    def statistics(self, *files):
        report = self.text("stats", "-t", self.target, "--no-preamble", "--json", *files)
        return [shader["statistics"] for shader in json.loads(report)["shaders"]]

    def assert_refused(self, file, message):
        self.gallite("compile", "-t", self.target, "--no-preamble", file, status=1)
        self.assertRegex(self.errors, message)
