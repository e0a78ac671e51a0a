"""Times hull shaders, from the SPIR-V of piglit's control and evaluation shaders to a container.

Usage: benchmark.py LIBGALLITE EXTRACT. Each figure is the median of some calls of gallite_compile()
on a warm context, in the thread's CPU time.
"""

import re
import subprocess
import sys
import tempfile
import time
from ctypes import CDLL, Structure, byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from statistics import median, quantiles

from corpus import programs

NUM_CALLS = 5
OPTION_STAGE = 1


class Source(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_char_p), ("bytes", c_char_p), ("size", c_size_t)]


class Option(Structure):
    _fields_ = [("key", c_int), ("value", c_char_p)]


def modules_by_program(extract):
    with tempfile.TemporaryDirectory() as folder:
        listing = subprocess.check_output([extract, folder], text=True,
                                          input="".join(f"{path}\n" for path, _ in programs()))
        modules = [[Path(folder, f"{name}.spv").read_bytes()
                    for name in re.findall(r"(\w+):tes[ce]", line)]
                   for line in listing.splitlines()]
    return [pair for pair in modules if len(pair) == 2]


def main(library_path, extract):
    library = CDLL(library_path)
    library.gallite_context_create.restype = library.gallite_compile.restype = c_void_p
    context, stage = c_void_p(library.gallite_context_create()), Option(OPTION_STAGE, b"tesc")

    times = []
    for pair in modules_by_program(extract):
        sources = (Source * 2)(*(Source(None, b"spv", module, len(module)) for module in pair))
        arguments = (context, b"dxil", sources, c_size_t(2), byref(stage), c_size_t(1))
        calls = []
        for _ in range(NUM_CALLS):
            start = time.thread_time_ns()
            program = library.gallite_compile(*arguments)
            calls.append((time.thread_time_ns() - start) / 1e6)
        if not library.gallite_program_error(c_void_p(program)):
            times.append(median(calls))

    print(f"{len(times)} hull shaders: median {median(times):.3f} ms, 99th percentile "
          f"{quantiles(times, n=100)[-1]:.3f} ms, slowest {max(times):.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
