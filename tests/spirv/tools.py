"""Makes SPIR-V with Debian's tool chains, and talks to the C programs of this folder."""

import os
import subprocess
from pathlib import Path

from command import EMULATOR, CommandTest

FULL = os.environ.get("GALLITE_FULL") == "1"
PROGRAMS = Path(os.environ["GALLITE_SPIRV_PROGRAMS"])
PIGLIT, = Path("/usr/lib").glob("*/piglit")
FORMS = ("read", "optimised", "tgsi")


class Refused(Exception):
    """By a tool or by gallite, with its message."""


class Crashed(Exception):
    """A server ended without an answer."""


def tool(*command, stdin=b""):
    run = subprocess.run(command, input=stdin, capture_output=True)
    if run.returncode:
        raise Refused((run.stdout + run.stderr).decode(errors="replace"))
    return run.stdout


def assemble(text, path, version="1.3"):
    tool("spirv-as", "--target-env", "spv" + version, "-o", path, "-", stdin=text.encode())
    return path


def compile_opencl(text, path, *flags, bits=64):
    target = "spir64" if bits == 64 else "spir"
    bitcode = tool("clang-14", "-target", target, "-x", "cl", "-cl-std=CL1.2", "-O0", "-emit-llvm",
                   *flags, "-c", "-o", "-", "-", stdin=text.encode())
    tool("llvm-spirv-14", "-o", path, "-", stdin=bitcode)
    return path


class Server:
    """One process that answers each line with a line."""

    def __init__(self, name, *arguments):
        self.process = subprocess.Popen([*EMULATOR, PROGRAMS / name, *arguments],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                                        errors="replace")

    def ask(self, *words):
        """Gives the first word of the answer, and the rest."""
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            self.process.communicate()
            raise Crashed(words)
        verdict, _, rest = answer.strip().partition(" ")
        return verdict, rest

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0


class Dispatcher(Server):
    def __init__(self):
        super().__init__("dispatch")

    def run(self, form, module, buffers, entry="main", uniforms=b"", blocks=(), groups=(1,),
            group_size=1):
        """Gives each buffer as a list of bytes, with None for one that is undefined."""
        verdict, rest = self.ask(
            form, module, entry, len(groups), *(*groups, 1, 1)[:3], group_size,
            "u" + uniforms.hex(), *("c" + block.hex() for block in blocks),
            *("b" + buffer.hex() for buffer in buffers))
        if verdict == "refused":
            raise Refused(rest)
        assert verdict == "done", rest
        return [[None if digits[2 * i] == "?" else int(digits[2 * i:2 * i + 2], 16)
                 for i in range(len(buffer))] for digits, buffer in zip(rest.split(" "), buffers)]


class ModuleTest(CommandTest):
    """Each way of making a module gives its path, in the test's folder."""

    @classmethod
    def setUpClass(cls):
        cls.dispatcher = Dispatcher()
        cls.addClassCleanup(cls.dispatcher.close)

    def vulkan(self, stage, text, *flags):
        path = self.folder / f"{stage}.spv"
        tool("glslangValidator", "--target-env", "vulkan1.1", *flags, "--stdin", "-S", stage,
             "-o", path, stdin=b"#version 450\n" + text.encode())
        return path

    def assembled(self, text, version="1.3"):
        return assemble(text, self.folder / "assembled.spv", version)

    def opencl(self, text, *flags, **options):
        return compile_opencl(text, self.folder / "kernel.spv", *flags, **options)

    def lines(self, module, word, *options, target="ir"):
        """The lines of the compiled module that hold a word."""
        return [line.strip() for line in
                self.text("compile", "-t", target, *options, module).splitlines() if word in line]

    def refusal(self, module, *options, target="ir"):
        self.gallite("compile", "-t", target, *options, module, status=1)
        return self.errors

    def results(self, module, buffers, forms=FORMS, **options):
        """The buffers after a run, in which all forms of the module must agree."""
        first, *others = (self.dispatcher.run(form, module, buffers, **options) for form in forms)
        for form, other in zip(forms[1:], others):
            self.assertEqual(other, first, form)
        return [bytes(buffer) for buffer in first]
