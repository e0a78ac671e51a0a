"""The cache of the loaded library. A libclc of one function makes each load cheap."""

import os
import re
import subprocess
import unittest
from unittest import mock

from command import GALLITE
from tools import ModuleTest, assemble

HEAD = """
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
"""
LIBRARY = HEAD + """
OpDecorate %sin LinkageAttributes "_Z3sinf" Export
%float = OpTypeFloat 32
%answer = OpConstant %float {}
%Sin = OpTypeFunction %float %float
%sin = OpFunction %float None %Sin
%x = OpFunctionParameter %float
%start = OpLabel
OpReturnValue %answer
OpFunctionEnd
"""
KERNEL = HEAD + """
OpEntryPoint Kernel %main "main"
%void = OpTypeVoid
%float = OpTypeFloat 32
%to_float = OpTypePointer CrossWorkgroup %float
%Main = OpTypeFunction %void %to_float
%main = OpFunction %void None %Main
%data = OpFunctionParameter %to_float
%start = OpLabel
%x = OpLoad %float %data
%y = OpExtInst %float %std sin %x
OpStore %data %y
OpReturn
OpFunctionEnd
"""


class Cache(ModuleTest):
    def setUp(self):
        super().setUp()
        self.kernel = self.assembled(KERNEL)
        self.cache = self.folder / "deep/down/libclc64.girb"
        self.install(1.5)

    def install(self, answer):
        assemble(LIBRARY.format(answer), self.folder / "spirv64-mesa3d-.spv")

    def expect(self, answer, *options):
        line, = self.lines(self.kernel, "const", "--libclc=.", *(options or ["--cache=deep/down"]))
        self.assertIn(f"const {answer}", line)
        self.assertEqual(self.errors, "")

    def test_a_good_cache_is_left_alone(self):
        self.expect(1.5)
        before = self.cache.stat().st_ino
        self.expect(1.5)
        self.assertEqual(self.cache.stat().st_ino, before)

    def test_the_library_comes_from_the_cache(self):
        self.expect(1.5)
        key = re.search(rb"libclc [0-9a-f]{16} by gallite [\d.]+", self.cache.read_bytes())[0]
        text = self.text("disasm", "-t", "ir", self.cache).replace("const 1.5", "const 7.5")
        text = text.replace("stage comp\n", f'stage comp\nsource "{key.decode()}"\n')
        self.gallite("asm", "-t", "ir", "-o", self.cache, self.write("edited.gir", text))
        self.expect(7.5)

    def test_a_stale_cache_is_rebuilt(self):
        self.expect(1.5)
        before = self.cache.read_bytes()
        self.install(2.5)
        self.expect(2.5)
        self.assertNotEqual(self.cache.read_bytes(), before)

    def test_a_damaged_cache_is_rebuilt(self):
        self.expect(1.5)
        good = self.cache.read_bytes()
        for damaged in b"", b"text", good[:-4], good[:40] + b"\xff" + good[41:], good + good:
            self.cache.write_bytes(damaged)
            self.expect(1.5)
            self.assertEqual(self.cache.read_bytes(), good)

    def test_a_cache_that_cannot_be_written_costs_nothing_else(self):
        self.cache.mkdir(parents=True)
        self.expect(1.5)
        self.assertEqual(list(self.cache.parent.iterdir()), [self.cache])
        self.expect(1.5, "--cache", self.write("file", "") + "/folder")

    def test_processes_may_write_it_at_once(self):
        command = [GALLITE, "compile", "-t", "ir", "--libclc=.", "--cache=deep/down", self.kernel]
        runs = [subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
                for _ in range(8)]
        for run in runs:
            self.assertIn(b"const 1.5", run.communicate()[0])
            self.assertEqual(run.returncode, 0)
        self.assertEqual(list(self.cache.parent.iterdir()), [self.cache])
        self.gallite("compile", "-t", "ir", self.cache)

    def test_a_new_cache_replaces_the_old_without_touching_it(self):
        self.expect(1.5)
        before = self.cache.read_bytes()
        with self.cache.open("rb") as reader:
            self.install(2.5)
            self.expect(2.5)
            self.assertEqual(reader.read(), before)

    def test_the_usual_folder_is_xdg_s(self):
        with mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "xdg")):
            self.expect(1.5, "--cache=")
            self.assertFalse((self.folder / "xdg").exists())
            self.expect(1.5, "--entry=main")
        self.assertTrue((self.folder / "xdg/gallite/libclc64.girb").exists())

    def test_a_missing_or_broken_library_is_named(self):
        self.assertIn("none/spirv64-mesa3d-.spv: error: cannot read libclc: No such file",
                      self.refusal(self.kernel, "--libclc=none"))
        self.write("spirv64-mesa3d-.spv", "not a module")
        self.assertIn("spirv64-mesa3d-.spv:word 0: error:",
                      self.refusal(self.kernel, "--libclc=.", "--cache="))


if __name__ == "__main__":
    unittest.main()
