"""Runs a whole program's DXIL, stage after stage. Only rows and columns pass between them."""

import re

from container import points_of, rows_of, words_of
from oracles import CONSTANTS, COORD, INPUTS, OUTPUTS, SYSTEM
from shaders import INPUT, UNIFORM, as_float, bits

STAGES = ("vert", "tesc", "tese", "frag")


def mismatches(producer, consumer):
    """The rows that a runtime would not find. It supplies some of a pixel shader's itself."""
    supplied = ("SV_IsFrontFace", "SV_PrimitiveID", "SV_SampleIndex")
    given = rows_of(producer.container, "OSG1")
    missing = [row for row in rows_of(consumer.container, "ISG1")
               if row not in given and row.name not in supplied]
    patches = [rows_of(shader.container, "PSG1") for shader in (producer, consumer)]
    if all(patches) and (patches[0] != patches[1] or
                         points_of(producer.container)[1] != points_of(consumer.container)[0]):
        missing.append(patches)
    return missing


def parse_uniform(kind, text):
    number = float if re.match("float|vec|mat", kind) else lambda word: int(word, 0)
    return [bits(number(word)) for word in text.split()]


def uniforms_of(shader, values):
    """`values` has a list of words for each name; a matrix takes them column by column."""
    world = {}
    for name, words in values.items():
        words = iter(words)
        for slot in shader.of_mode(UNIFORM):
            if re.fullmatch(re.escape(name) + r"(\[\d+\])?(\.x)?", slot.name):
                world |= {(CONSTANTS, 0, 4 * slot.number + lane): word
                          for lane, word in zip(range(slot.width), words)}
    return world


def run_pipeline(jit, shaders, vertices, coord, uniforms=None, state=None):
    """Gives the colour at one point of the domain. `vertices` has a dict of attributes for each."""
    def run(stage, world):
        shader = shaders[stage]
        constants = uniforms_of(shader, uniforms or {}) | (state or {})
        return jit.run(shader.container, world | constants)

    def as_inputs(written, first_vertex=0):
        return {(INPUTS if table == OUTPUTS else table, index + first_vertex, word): value
                for (table, index, word), value in written.items()}

    places, patch = shaders["vert"].places(INPUT, "ISG1"), {}
    for number, attributes in enumerate(vertices):
        patch |= as_inputs(run("vert", {
            (INPUTS, 0, places[4 * slot.number + lane]): bits(float(value))
            for slot in shaders["vert"].of_mode(INPUT)
            for lane, value in zip(range(slot.width), attributes.get(slot.name, ()))}), number)

    location = {(SYSTEM, 0, COORD[2] + lane): bits(float(x)) for lane, x in enumerate(coord)}
    vertex = run("tese", as_inputs(run("tesc", patch)) | location)
    pixel = run("frag", as_inputs(vertex))
    words = words_of(shaders["frag"].container, "OSG1")
    return [as_float(pixel[OUTPUTS, 0, words["SV_Target", 0, lane]]) for lane in range(4)]
