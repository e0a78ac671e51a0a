"""Kernels from Debian's clang and llvm-spirv, linked with Debian's libclc."""

import math
import struct
import unittest

from command import EXAMPLES
from tools import ModuleTest

CL20 = "-cl-std=CL2.0"
WITH_POINTERS = ("read", "optimised")

# {choose} gives a generic pointer, from `own`, `near` and `far`.
GENERIC = """
#define CHOOSE(own, near, far) {choose}
kernel void run(global float *results, global int *far_int, global float *far_float,
                global half *far_half, float x, int which)
{{
   int own_int;
   float own_float;
   ushort own_half[2];
   local int near_int;
   local float near_float;
   local ushort near_half[2];
   int *exponent = CHOOSE((int *)&own_int, (int *)&near_int, (int *)far_int);
   float *cosine = CHOOSE((float *)&own_float, (float *)&near_float, (float *)far_float);
   half *halves = CHOOSE((half *)own_half, (half *)near_half, (half *)far_half);

   results[0] = frexp(x, exponent);
   results[1] = *exponent;
   results[2] = sincos(x, cosine);
   results[3] = *cosine;
   vstore_half(x, 0, halves);
   vstore_half_rtp(x, 1, halves);
   results[4] = ((ushort *)halves)[0];
   results[5] = ((ushort *)halves)[1];
}}
"""


def floats(data):
    return [value for value, in struct.iter_unpack("<f", data)]


def slots(*arguments):
    return b"".join(argument.ljust(16, b"\0") for argument in arguments)


class Kernels(ModuleTest):
    def expect_near(self, data, wanted):
        for got, value in zip(floats(data), wanted, strict=True):
            self.assertAlmostEqual(got, value, delta=1e-6 * abs(value))

    def expect_generic_results(self, module, which, **options):
        x = 10.626953125
        nearest, = struct.unpack("<H", struct.pack("<e", x))
        uniforms = slots(struct.pack("<f", x), bytes([which]))
        results, *far = self.results(module, [bytes(24), *3 * [bytes(4)]], entry="run",
                                     uniforms=uniforms, **options)
        self.expect_near(results, [*math.frexp(x), math.sin(x), math.cos(x), nearest, nearest + 1])
        self.assertEqual(far, [struct.pack("<i", 4), results[12:16],
                               struct.pack("<2H", nearest, nearest + 1)] if which == 2
                         else 3 * [bytes(4)])

    def test_generic_pointers_chosen_at_run_time(self):
        for bits in 32, 64:
            module = self.opencl(GENERIC.format(choose="(which ? which > 1 ? far : near : own)"),
                                 CL20, bits=bits)
            for which in range(3):
                self.expect_generic_results(module, which, forms=WITH_POINTERS)
        self.assertRegex(self.refusal(module, "--libclc", "--cache=", target="tgsi"),
                         r"kernel.spv:word \d+: error: .*no pointers.*may lead to more than one")

    def test_generic_pointers_that_are_known_reach_tgsi(self):
        for which, choice in enumerate(("own", "near", "far")):
            self.expect_generic_results(self.opencl(GENERIC.format(choose=choice), CL20), which)

    def test_pointers_kept_in_variables_reach_tgsi(self):
        module = self.opencl("""
            struct span { global float *first; int *count; };
            void advance(global float **at) { ++*at; }
            kernel void run(global float *data) {
               int count = 3;
               struct span span = { data, &count };
               advance(&span.first);
               for (global float *at = span.first; at != span.first + *span.count; at++)
                  *at *= 2;
            }""")
        data, = self.results(module, [struct.pack("<5f", 1, 2, 3, 4, 5)], entry="run")
        self.assertEqual(floats(data), [1, 4, 6, 8, 5])

    def test_a_pointer_from_memory_is_refused_by_tgsi(self):
        module = self.opencl("kernel void run(global ulong *p) { *(global int *)*p = 1; }")
        self.assertIn("comes from memory or from a number", self.refusal(module, target="tgsi"))

    def test_arguments_of_each_kind(self):
        module = self.opencl("""
            typedef struct { char sign; float4 terms; } Curve;
            constant float weights[3] = { 0.5f, 0.25f, 8 };
            kernel void run(global float *data, Curve curve, constant uchar *picks,
                            local float *shared, double last) {
               size_t id = get_local_id(0);
               event_t copied = async_work_group_copy(shared, data, 4, 0);
               wait_group_events(1, &copied);
               data[id] = curve.sign * shared[3 - id] * weights[picks[id]] + curve.terms.z + last;
            }""")
        uniforms = slots(struct.pack("<b15x4f", -1, 0, 0, 100, 0), struct.pack("<I", 64),
                         struct.pack("<d", 1000))
        data, _ = self.results(module, [struct.pack("<4f", 1, 2, 4, 8), bytes([2, 0, 1, 2])],
                               entry="run", uniforms=uniforms, group_size=4)
        self.assertEqual(floats(data), [1036, 1098, 1099.5, 1092])

    def test_the_example_with_and_without_clang_s_optimiser(self):
        points = [3, 4, -1, 0.5, 1e-3, -200]
        wanted = [part for x, y in zip(points[::2], points[1::2])
                  for part in (math.hypot(x, y), math.atan2(y, x))]
        for level in "-O0", "-O2":
            module = self.opencl((EXAMPLES / "polar.cl").read_text(), level)
            data, = self.results(module, [struct.pack("<6f", *points)], entry="to_polar",
                                 groups=(3,))
            self.expect_near(data, wanted)

    def test_the_command_links_a_kernel(self):
        module = self.opencl((EXAMPLES / "polar.cl").read_text())
        self.assertRegex(self.refusal(module), r":word \d+: error: _Z5\w+ff is not defined.*libclc")
        self.assertEqual(self.lines(module, "call", "--libclc", "--cache=."), [])
        self.assertTrue(self.lines(module, "SQRT_PRECISE", "--libclc", "--cache=.", target="tgsi"))

    def test_the_command_prints_a_library(self):
        library = "/usr/lib/clc/spirv64-mesa3d-.spv"
        self.assertEqual(len(self.lines(library, "function @")), 2166)
        self.assertIn("has no entry point", self.refusal(library, target="tgsi"))


if __name__ == "__main__":
    unittest.main()
