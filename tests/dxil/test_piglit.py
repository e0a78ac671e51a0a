"""Piglit's tessellation programs compile to pipelines that fit together and compute right."""

import random
import re
import unittest

from corpus import programs
from oracles import FAULT, FULL, PRIMITIVE_ID, Jit
from pipeline import STAGES, mismatches, parse_uniform, run_pipeline, uniforms_of
from shaders import Refused, ShaderTest, Trial

# The others need what glslang lacks, must fail to link, or have no evaluation shader.
LEAST_SHARE = 1650 / 1713
NUM_COMPILED, NUM_EXECUTED = (None, 300) if FULL else (60, 40)
CORNERS = [{"piglit_vertex": (x, y, 0, 1)} for y in (-1, 1) for x in (-1, 1)]


def uniforms_by_draw(text, most):
    """The values that the test itself draws with."""
    values, draws = {}, []
    for line in text[text.find("[test]"):].splitlines():
        if setting := re.match(r"uniform (\w+) (\S+) ([^#]*)", line):
            values[setting[2]] = parse_uniform(setting[1], setting[3])
        elif line.startswith("draw"):
            draws.append(dict(values))
    return draws[::len(draws) // most + 1] or [values]


def in_sample(count):
    """Most of the programs come from one generator, so the others are taken as often."""
    everything, source = programs(), random.Random(7)
    source.shuffle(everything)
    generated = [item for item in everything if "built-in-functions" in str(item[0])]
    others = [item for item in everything if "built-in-functions" not in str(item[0])]
    mixed = [item for pair in zip(generated, others) for item in pair] + generated[len(others):]
    return mixed[:count]


class Piglit(ShaderTest):
    def compile_pipeline(self, path, text):
        """The hull shader comes last, for the interpreter."""
        has_geometry = "[geometry shader]" in text
        stages = [stage for stage, title in zip(STAGES, ("vertex", "", "", "fragment"))
                  if f"[{title}" in text]
        shaders = {stage: self.compile({str(path): text}, stage)
                   for stage in sorted(stages, key="tesc".__eq__)}
        for producer, consumer in zip(stages, stages[1:]):
            if not (has_geometry and consumer == "frag"):
                self.assertEqual(mismatches(shaders[producer], shaders[consumer]), [], path)
        return shaders

    def make_trials(self, shader, draws):
        source = random.Random(shader.name)
        for uniforms in draws:
            world = shader.fill_inputs(lambda vertex, slot, lane: source.randint(0, 32) / 8
                                       if slot.is_float else source.randint(0, 3))
            world |= uniforms_of(shader, uniforms) | {PRIMITIVE_ID: 1}
            expected = self.reference.run_source(world)
            if expected and FAULT not in expected:  # random inputs may be out of range
                yield Trial(shader, world, expected)

    def test_programs(self):
        sample, refusals, trials, checking = in_sample(NUM_COMPILED), [], [], []
        for path, text in sample:
            try:
                shaders = self.compile_pipeline(path, text)
            except Refused as refusal:
                refusals.append(re.search(".*error.*", str(refusal))[0])
                continue
            if len(trials) < NUM_EXECUTED:
                draws = uniforms_by_draw(text, 6)
                trials += filter(None, [list(self.make_trials(shaders["tesc"], draws))])
                if "built-in-functions" in str(path):
                    checking.append((shaders, draws))

        print(*refusals, f"{len(sample) - len(refusals)} of {len(sample)} compile", sep="\n")
        self.assertGreaterEqual(1 - len(refusals) / len(sample), LEAST_SHARE - 0.05 * (not FULL))
        self.assertEqual(len(trials), NUM_EXECUTED)
        self.assert_dxil_agrees([trial for group in trials for trial in group], tolerance=1e-4)
        self.assert_green(checking)

    def assert_green(self, programs):
        """These compare their results with piglit's own figures, and draw green if they agree."""
        self.assertGreater(len(programs), NUM_EXECUTED / 3)
        containers = {shader.container for shaders, _ in programs for shader in shaders.values()}
        with Jit(sorted(containers)) as jit:
            for shaders, draws in programs:
                for uniforms in draws:
                    colour = run_pipeline(jit, shaders, CORNERS, (0.5, 0.5, 0), uniforms)
                    if "expected" in uniforms:
                        self.assertEqual(colour, [0, 1, 0, 1], shaders["tesc"].name)


if __name__ == "__main__":
    unittest.main()
