"""Reads the tests that piglit keeps in the first comment of an OpenCL C file."""

import math
import re
import struct
from dataclasses import dataclass

CODES = dict(zip("char uchar short ushort int uint long ulong half float double".split(),
                 "bBhHiIqQefd"))
MANTISSA_BITS = {"e": 10, "f": 23, "d": 52}
LEAST_EXPONENT = {"e": -14, "f": -126, "d": -1022}


class NotRun(Exception):
    """What keeps the harness from running a test."""


def parse_number(text, code):
    if code in MANTISSA_BITS:
        return float.fromhex(text) if "0x" in text.lower() else float(text)
    return int(text, 16 if "0x" in text.lower() else 10)


def pack_number(number, code):
    if code not in MANTISSA_BITS:
        size = struct.calcsize(code)
        return (number % 256 ** size).to_bytes(size, "little")
    try:
        return struct.pack("<" + code, number)
    except OverflowError:
        return struct.pack("<" + code, math.copysign(math.inf, number))


@dataclass
class Argument:
    is_buffer: bool
    code: str
    values: list  # with None where a vector of three is padded; or None for NULL
    size: int
    tolerance: float
    in_ulps: bool

    def packed(self):
        return b"".join(pack_number(0 if value is None else value, self.code)
                        for value in self.values or ()).ljust(self.size, b"\0")

    def is_close(self, got, wanted):
        if self.code not in MANTISSA_BITS:
            return abs(got - wanted) <= self.tolerance
        if not math.isfinite(wanted) or not math.isfinite(got):
            return got == wanted or math.isnan(got) and math.isnan(wanted)
        exponent = max(math.frexp(wanted)[1] - 1 if wanted else -math.inf,
                       LEAST_EXPONENT[self.code])
        unit = 2.0 ** (exponent - MANTISSA_BITS[self.code]) if self.in_ulps else 1
        return abs(got - wanted) <= self.tolerance * unit

    def mismatches(self, buffer):
        step = struct.calcsize(self.code)
        for i, value in enumerate(self.values or ()):
            piece = buffer[i * step:][:step]
            if value is None:
                continue
            if None in piece:
                yield f"undefined, not {value}"
                continue
            got, wanted = struct.unpack("<" + 2 * self.code,
                                        bytes(piece) + pack_number(value, self.code))
            if not self.is_close(got, wanted):
                yield f"{got}, not {wanted}"


def parse_argument(text):
    found = re.fullmatch(r"(\d+) (buffer )?([a-z]+?)(\d*)(?:\[(\d+)\])? (repeat )?(.*?)"
                         r"(?: tolerance (\S+)( ulp)?)?", " ".join(text.split()))
    if not found or found[3] not in CODES:
        raise NotRun("kernels have no images or samplers")
    index, buffer, scalar, width, length, _, values, tolerance, ulp = found.groups()
    code, width, length = CODES[scalar], int(width or 1), int(length or 1)
    stride = 4 if width == 3 else width

    numbers = None
    if values != "NULL":
        given = [parse_number(word, code) for word in values.split()]
        numbers = [given[(i // stride * width + i % stride) % len(given)]
                   if i % stride < width else None for i in range(length * stride)]
    return int(index), Argument(bool(buffer), code, numbers,
                                length * stride * struct.calcsize(code),
                                parse_number(tolerance or "0", "d"), bool(ulp))


def parse(text):
    """Gives the configuration and the tests. Each maps a key to its values."""
    comment = re.search(r"/\*!(.*?)!\*/", text, re.S)
    body = re.sub(r"\\ *\n", " ", re.sub(r"#.*", "", comment[1] if comment else ""))
    config, tests = {}, []
    for name, lines in re.findall(r"^\s*\[(config|test)\](.*?)(?=^\s*\[|\Z)", body, re.M | re.S):
        section = {}
        for key, value in re.findall(r"^\s*(\w+)\s*:(.*)", lines, re.M):
            section.setdefault(key, []).append(value.strip())
        if name == "config":
            config = section
        else:
            tests.append(config | section)
    return config, tests
