"""Generated control shaders compute the same unsplit, split, and as DXIL."""

import random
import unittest

import generate
from oracles import BUFFERS, CONSTANTS, FULL, INPUTS
from shaders import ShaderTest

NUM_PROGRAMS, NUM_EXECUTED = (10000, 300) if FULL else (400, 40)


def make_world(seed):
    words = [(INPUTS, vertex, lane) for vertex in range(generate.INPUT_POINTS) for lane in (0, 1)]
    words += [(CONSTANTS, 0, word) for word in range(4 * generate.NUM_UNIFORMS)]
    words += [(BUFFERS, 0, word) for word in range(generate.BUFFER_WORDS)]
    source = random.Random(seed)
    return {word: source.getrandbits(32) for word in words}


class RandomShaders(ShaderTest):
    def test_split_and_executed(self):
        trials, num_results = [], 0
        for seed in range(NUM_PROGRAMS):
            shader = self.compile({f"seed{seed}.gir": generate.generate(seed)},
                                  settings=[f"patch-vertices={generate.INPUT_POINTS}"])
            for world in (make_world(2 * seed), make_world(2 * seed + 1)):
                trial = self.trial(shader, world)
                self.assert_agrees(trial, self.reference.run_split(world))
                num_results += len(trial.expected)
                trials += [trial] * (seed < NUM_EXECUTED)

        self.assertGreater(num_results, 20 * NUM_PROGRAMS)
        self.assert_dxil_agrees(trials)


if __name__ == "__main__":
    unittest.main()
