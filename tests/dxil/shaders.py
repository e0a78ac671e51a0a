"""Compiles shaders through reference.c, and compares what their forms compute."""

import math
import os
import struct
import tempfile
import unittest
from collections import namedtuple
from ctypes import c_float
from dataclasses import dataclass
from pathlib import Path

from container import points_of, words_of
from oracles import (BUFFERS, FAULT, FULL, INPUTS, OUTPUTS, PATCH, SPACE, Jit, Peer, output_of,
                     parse, validate)

# The IR's numbers.
INPUT, OUTPUT, UNIFORM = 2, 3, 4
NAMES = {0: "TEXCOORD", 1: "SV_Position", 2: "COLOR", 3: "BACKCOLOR", 4: "FOG", 5: "GLTEXCOORD",
         6: "PSIZE", 7: "CLIPVERTEX", 8: "CLIPDISTANCE", 19: "PATCH", 20: "SV_TessFactor",
         21: "SV_InsideTessFactor"}

Slot = namedtuple("Slot", "mode number semantic index is_float width name")
Trial = namedtuple("Trial", "shader world expected")


def bits(value):
    return struct.unpack("<I", c_float(value))[0] if isinstance(value, float) else value % 2**32


def as_float(word):
    return struct.unpack("<f", struct.pack("<I", word))[0]


def to_spirv(sources, edit=str):
    """Compiles Vulkan's GLSL. `edit` may change each module's assembly text."""
    modules = {}
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "a.spv")
        for name, text in sources.items():
            Path(folder, name).write_text(text)
            output_of("glslangValidator", "-V", "-o", module, name, cwd=folder)
            output_of("spirv-as", "--target-env", "spv1.0", "-o", module, "-",
                      input=edit(output_of("spirv-dis", module)))
            modules[f"{name}.spv"] = module.read_bytes()
    return modules


class Refused(Exception):
    pass


@dataclass
class Shader:
    name: str
    container: bytes
    slots: list

    def of_mode(self, mode):
        return [slot for slot in self.slots if slot.mode == mode]

    def fill_inputs(self, value_of):
        """A world by slots, with value_of(vertex, slot, lane) in each input."""
        return {(INPUTS, vertex, 4 * slot.number + lane): bits(value_of(vertex, slot, lane))
                for vertex in range(points_of(self.container)[0])
                for slot in self.of_mode(INPUT) for lane in range(slot.width)}

    def places(self, mode, tag):
        """From the words of slots to those of rows, by the semantic names that the docs give."""
        words, places = words_of(self.container, tag), {}
        for slot in self.of_mode(mode):
            name = NAMES[slot.semantic]
            for lane in range(slot.width):
                key = (name, lane, 0) if "TessFactor" in name else (name, slot.index, lane)
                if key in words:
                    places[4 * slot.number + lane] = words[key]
        return places

    def run(self, jit, world):
        """Runs a hull shader's DXIL on a world by slots, and gives the results by slots too.

        Each buffer is also bound where a read-only one would be.
        """
        inputs, by_rows = self.places(INPUT, "ISG1"), {}
        for (table, index, word), value in world.items():
            by_rows[table, index, inputs[word] if table == INPUTS else word] = value
            if table == BUFFERS:
                by_rows[table, SPACE + index, word] = value

        slots = {table: {row: slot for slot, row in self.places(OUTPUT, tag).items()}
                 for table, tag in ((OUTPUTS, "OSG1"), (PATCH, "PSG1"))}
        return {(table, index, slots[table].get(word, -1) if table in slots else word): value
                for (table, index, word), value in jit.run(self.container, by_rows).items()}

    def needs(self, key):
        """Whether a result must come out. A level that the domain lacks need not."""
        slot = self.slot_at(key)
        return not slot or "TessFactor" not in NAMES[slot.semantic] or \
            key[2] in self.places(OUTPUT, "PSG1")

    def slot_at(self, key):
        return next((slot for slot in self.of_mode(OUTPUT)
                     if key[0] != BUFFERS and slot.number == key[2] // 4), None)


class Reference(Peer):
    def __init__(self):
        super().__init__(os.environ["GALLITE_DXIL_REFERENCE"])

    def compile(self, sources, stage="tesc", settings=()):
        """`sources` maps names to text or bytes."""
        options = [option.encode() for option in (stage, *settings)]
        items = [item.encode() if isinstance(item, str) else item
                 for source in sources.items() for item in source]
        self.send(0, len(options), len(sources), *options, *items)
        log, container = self.receive().decode(), self.receive()
        if not container:
            raise Refused(log)
        lines = (line.split() for line in self.receive().decode().splitlines())
        return Shader(f"{next(iter(sources))} ({stage})", container,
                      [Slot(*map(int, words[:-1]), words[-1]) for words in lines])

    def run_source(self, world):
        return self.exchange((1,), world)

    def run_split(self, world):
        return self.exchange((2,), world)


class ShaderTest(unittest.TestCase):
    """Every container that a class's tests compile goes to LLVM, and in a full run to Microsoft."""

    @classmethod
    def setUpClass(cls):
        cls.reference = cls.enterClassContext(Reference())
        cls.compiled = {}

    @classmethod
    def tearDownClass(cls):
        containers = list(cls.compiled)
        parse(containers)
        if FULL and containers:
            faults = [f"{cls.compiled[container]}: {verdict}"
                      for container, verdict in zip(containers, validate(containers))
                      if verdict != "valid"]
            print(f"{cls.__name__}: {len(containers) - len(faults)} of {len(containers)} "
                  "distinct containers are valid")
            assert not faults, "\n".join(faults[:20])

    def compile(self, sources, stage="tesc", settings=()):
        shader = self.reference.compile(sources, stage, settings)
        self.compiled[shader.container] = shader.name
        return shader

    def trial(self, shader, world):
        """What the source of the last shader computes."""
        expected = self.reference.run_source(world)
        self.assertNotIn(FAULT, expected, shader.name)
        return Trial(shader, world, expected)

    def assert_agrees(self, trial, found, tolerance=0):
        """Undefined results are not among those expected. A buffer has no other change."""
        shader, world, expected = trial
        for key in expected.keys() | {key for key in found if key[0] == BUFFERS}:
            want = expected.get(key, world.get(key, 0))
            got = found.get(key, world.get(key, 0) if key[0] == BUFFERS else None)
            if got == want or (got is None and not shader.needs(key)):
                continue
            slot = shader.slot_at(key)
            if tolerance and got is not None and slot and slot.is_float:
                got, want = as_float(got), as_float(want)
                if math.isclose(got, want, rel_tol=tolerance, abs_tol=tolerance) or \
                        (math.isnan(got) and math.isnan(want)):
                    continue
            self.fail(f"{shader.name}: {key} is {got}, and should be {want}")

    def assert_dxil_agrees(self, trials, tolerance=0):
        with Jit(list({trial.shader.container: 0 for trial in trials})) as jit:
            for trial in trials:
                self.assert_agrees(trial, trial.shader.run(jit, trial.world), tolerance)
