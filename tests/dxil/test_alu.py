"""Every ALU opcode, at each size that DXIL has, computes as DXIL what the interpreter does."""

import math
import random
import re
import struct
import unittest

from command import SOURCE
from oracles import CONSTANTS, PATCH, Jit
from shaders import Refused, ShaderTest

NO_DOUBLES = {"fexp2", "flog2", "fsin", "fcos", "fsin_turns", "fcos_turns", "fpow"}
HEAD = """stage tesc
info tcs_vertices_out=1
info tess_primitive=4
output @result: u32x2 semantic=patch
"""


def opcodes():
    """Gives each one's name, result type, source types and properties."""
    rows = re.findall(r"OP\((\w+), +(\w+), +(\w+), +(\w+), +(\w+), +(\w+), +([\w |]+),",
                      (SOURCE / "src/ir/alu.h").read_text())
    return [(name, result, [source for source in sources if source != "NONE"], properties)
            for name, result, *sources, properties in rows if name != "vec"]


def variants(sources, properties):
    """Gives the size of each source, and of the result if it has its own."""
    sizes = [32] if "ON_WORDS" in properties else [64] if "SPLITS" in properties else [32, 64]
    results = [None] if "CONVERTS" not in properties else [64] if "ON_WORDS" in properties else \
        [32] if "SPLITS" in properties else [32, 64]
    for size in sizes if sources != ["BOOL"] else [32]:
        for result in results:
            yield [1 if kind == "BOOL" else 32 if i and "SHIFTS" in properties else size
                   for i, kind in enumerate(sources)], result


def shader_for(name, result_type, sizes, result_size, width):
    lines = []
    for i, size in enumerate(sizes):
        low, high = f"%u{i}.{'xz'[:width]}", f"%u{i}.{'yw'[:width]}"
        lines += [f"%u{i} = load_uniform {i}", f"%x{i} = " + {
            1: f"ine {low}, 0i", 32: f"mov {low}",
            64: f"pack_64_2x32_split.64 {low}, {high}"}[size]]
    lines.append(f"%r = {name}{f'.{result_size}' if result_size else ''} " +
                 ", ".join(f"%x{i}" for i in range(len(sizes))))
    size = 1 if result_type == "BOOL" else result_size or sizes[-1 if name == "bcsel" else 0]
    lines += {1: ["%out = b2i %r"], 32: ["%out = mov %r"],
              64: ["%low = unpack_64_2x32_split_x %r", "%high = unpack_64_2x32_split_y %r",
                   "%out = vec %low, %high"]}[size]
    return HEAD + "\n".join(lines) + "\nstore_output 0, %out\n", size


def operand(source, name, index, kind, size):
    """Two words. What GLSL leaves undefined is avoided."""
    if kind == "FLOAT":
        scale = 2.0 ** source.randint(-300, 300) if size == 64 and "sq" in name else 1
        value = source.choice([source.uniform(0.1, 9), source.randint(1, 12) / 2]) * scale
        if name not in ("fsqrt", "frsq", "flog2", "f2u", "fpow"):
            value *= source.choice([1, -1] + [0] * (name not in ("fdiv", "fmod", "frcp")))
        return struct.unpack("<II", struct.pack("<d", value) if size == 64
                             else struct.pack("<fI", value, 0))
    if "bitfield" in name and index >= (2 if "insert" in name else 1):
        is_width = index == (3 if "insert" in name else 2)
        return source.choice([0, 3, 16, 32] if is_width else [0, 0, 5, 16]), 0
    if "unpack_half" in name:
        return source.randrange(0x0400, 0x7c00) << 16 | source.randrange(0x8400, 0xfc00), 0
    value = source.randint(-40, 40) if name == "ldexp" else source.choice(
        [0, 1, -1, 7, source.getrandbits(64), source.getrandbits(64), source.getrandbits(20)])
    return value % 2**32, (value >> 32) % 2**32


def is_defined(name, operands):
    if "bitfield_" in name and name != "bitfield_reverse":
        return operands[-1][0] + operands[-2][0] <= 32
    return name not in ("idiv", "irem") or operands[1][0] != 0


class Opcodes(ShaderTest):
    def test_each(self):
        source, runs = random.Random(1), []
        for name, result_type, sources, properties in opcodes():
            for sizes, result_size in variants(sources, properties):
                width = 2 if "REDUCES" in properties else 1
                text, size = shader_for(name, result_type, sizes, result_size, width)
                if name in NO_DOUBLES and size == 64:
                    with self.assertRaisesRegex(Refused, "no DXIL for .* at 64 bits"):
                        self.compile({"a.gir": text})
                    continue
                if "DERIVATIVE" in properties:
                    continue
                shader = self.compile({f"{name}{sizes}.gir": text})
                for _ in range(24):
                    lanes = [[operand(source, name, i, kind, sizes[i])
                              for i, kind in enumerate(sources)] for _ in range(width)]
                    world = {(CONSTANTS, 0, 4 * i + 2 * lane + half): word
                             for lane, operands in enumerate(lanes)
                             for i, words in enumerate(operands) for half, word in enumerate(words)}
                    if is_defined(name, lanes[0]):
                        runs.append((self.trial(shader, world), result_type == "FLOAT", size))

        self.assertGreater(len({trial.shader.name for trial, _, _ in runs}), 150)
        with Jit(sorted({trial.shader.container for trial, _, _ in runs})) as jit:
            for trial, is_float, size in runs:
                found = trial.shader.run(jit, trial.world)
                got, want = ([results[PATCH, 0, word] for word in range(max(size // 32, 1))]
                             for results in (found, trial.expected))
                with self.subTest(trial.shader.name, world=trial.world):
                    self.assert_close(got, want, is_float)

    def assert_close(self, got, want, is_float):
        if not is_float:
            return self.assertEqual(got, want)
        form, tolerance = ("<d", 1e-14) if len(got) == 2 else ("<f", 2e-5)
        got, want = (struct.unpack(form, struct.pack(f"<{len(words)}I", *words))[0]
                     for words in (got, want))
        # Differences lose digits near 0, but the roots of tiny doubles must not.
        floor = tolerance * (abs(want) > 1e-30 or want == 0)
        self.assertTrue(math.isclose(got, want, rel_tol=tolerance, abs_tol=floor),
                        f"{got} is not {want}")


if __name__ == "__main__":
    unittest.main()
