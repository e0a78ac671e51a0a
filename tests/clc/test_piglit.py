"""Piglit's OpenCL tests: through clang and llvm-spirv, linked with libclc, on the interpreter."""

import math
import re
import struct
import unittest
from collections import Counter

import program_test
from program_test import NotRun
from tools import FORMS, FULL, PIGLIT, ModuleTest, Refused, tool

ONE_FILE_IN = 1 if FULL else 24
MAX_GROUP_SIZE = 32
MAX_GROUPS = 4096
FIRST_FREE_LOCAL_BYTE = 1 << 15

# Where piglit contradicts C99: the right value, and then piglit's.
ERRATA = {
    "builtin-float-copysign": "4.0, not nan",  # copysign(-4, NaN)
    "builtin-float-fmod": "3.0, not nan",  # fmod(3, infinity)
    "builtin-float-[lt]gamma": "inf, not nan",  # at 0
    "builtin-float-pow-": "0.0, not inf",  # pow(2147483647, -infinity)
    "fdiv-modifiers": "inf, not nan",  # 4 / 0
}
UNFIT = {
    "v_firstbit_u16": "it reads 34 elements from a buffer of 18",
    "opencl_pmk_kernel": "it is too long for the interpreter",
}


def sizes(test, key):
    dimensions = int(test.get("dimensions", ["1"])[0])
    return [max(int(word), 1) for word in test.get(key, ["1 1 1"])[0].split()[:dimensions]]


def local_parameters(listing, kernel):
    """Piglit gives both a local buffer and a null pointer as NULL."""
    function = re.search(rf'OpEntryPoint Kernel (%\w+) "{kernel}"', listing)
    head = function and re.search(rf"{function[1]} = OpFunction .*\n(.*Parameter.*\n)*", listing)
    types = re.findall(r"OpFunctionParameter (\S+)", head[0]) if head else ()
    return {i for i, name in enumerate(types) if name.startswith("%_ptr_Workgroup")}


def lay_out(test, listing):
    """Gives the uniforms, the buffers, and what each buffer must hold in the end."""
    inputs = dict(map(program_test.parse_argument, test.get("arg_in", ())))
    outputs = dict(map(program_test.parse_argument, test.get("arg_out", ())))
    in_local_memory = local_parameters(listing, test["kernel_name"][0])
    uniforms, buffers, wanted, next_local = b"", [], [], FIRST_FREE_LOCAL_BYTE
    for index, argument in sorted((outputs | inputs).items()):
        if not argument.is_buffer:
            uniforms += argument.packed()
        elif argument.values is None and index in in_local_memory:
            uniforms += struct.pack("<I", next_local)
            next_local += -(-argument.size // 128) * 128
        else:
            buffers.append(argument.packed() if index in inputs else b"\xcd" * argument.size)
            wanted.append(outputs.get(index))
        uniforms += bytes(-len(uniforms) % 16)
    return uniforms, buffers, wanted


class Piglit(ModuleTest):
    def run_test(self, form, module, test, listing):
        """Gives the values that are wrong."""
        if test["kernel_name"][0] in UNFIT:
            raise NotRun(UNFIT[test["kernel_name"][0]])
        whole, group = sizes(test, "global_size"), sizes(test, "local_size")
        if group[0] > MAX_GROUP_SIZE or math.prod(group) > group[0]:
            raise NotRun("the interpreter has no such workgroup")
        if "global_offset" in test or math.prod(whole) > MAX_GROUPS or whole[0] % group[0]:
            raise NotRun("the harness has no such grid")

        uniforms, buffers, wanted = lay_out(test, listing)
        results = self.dispatcher.run(form, module, buffers, test["kernel_name"][0], uniforms,
                                      groups=[a // b for a, b in zip(whole, group)],
                                      group_size=group[0])
        return {mismatch for argument, result in zip(wanted, results) if argument
                for mismatch in argument.mismatches(result)}

    def verdict(self, erratum, *arguments):
        try:
            wrong = self.run_test(*arguments)
            return "passed" if not wrong else "erratum" if wrong == {erratum} else "failed", wrong
        except NotRun as why:
            return "not run", why
        except Refused as refusal:
            return "refused", str(refusal).partition("error: ")[2]
        except AssertionError as fault:
            return "failed", str(fault)

    def verdicts(self, path):
        source = path.read_text(errors="replace")
        config, tests = program_test.parse(source)
        flags = config.get("build_options", [""])[0].split()
        if config.get("clc_version_min") == ["20"]:
            flags.append("-cl-std=CL2.0")
        try:
            module = self.opencl(source, "-I", path.parent, *flags)
        except Refused:
            print("clang or llvm-spirv refuses", path.name)
            return

        listing = tool("spirv-dis", module).decode(errors="replace")
        erratum = next((ERRATA[name] for name in ERRATA if re.match(name, path.name)), None)
        for test in tests:
            title = f"{path.stem}: {test.get('name', [''])[0]}"
            for form in FORMS:
                verdict, why = self.verdict(erratum, form, module, test, listing)
                if verdict != "passed":
                    print(form, verdict, title, "-", why)
                yield form, verdict

    def test_kernels_give_the_expected_values(self):
        paths = sorted([*PIGLIT.glob("generated_tests/cl/**/*.cl"),
                        *PIGLIT.glob("tests/cl/program/execute/**/*.cl")])
        counts = {form: Counter() for form in FORMS}
        for path in paths[::ONE_FILE_IN]:
            for form, verdict in self.verdicts(path):
                counts[form][verdict] += 1

        for form, count in counts.items():
            print(form, count.total(), dict(count))
        for form, count in counts.items():
            self.assertEqual(count["failed"], 0)
            self.assertGreater(count["passed"], (0.3 if form == "tgsi" else 0.9) * count.total())


if __name__ == "__main__":
    unittest.main()
