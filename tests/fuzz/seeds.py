"""Usage: seeds.py [TARGET FOLDER]
Writes the valid inputs that a fuzz target starts from, or lists the targets."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
sys.path += [str(SOURCE / "tests" / folder) for folder in ("gl", "vtest")]

from vtest_seeds import vtest  # noqa: E402

SHADERS = sorted(SOURCE.glob("tests/fuzz/shaders/*"))
PIPELINE = SOURCE / "tests/field-cases/tcs-barrier-neighbour-outputs.shader_test"
GL2_SHADERS = [SOURCE / "examples" / name for name in ("sprite.frag", "fractal.frag", "text.frag")]


def output_of(*command, stdin=None):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(SOURCE.glob(pattern))]


def compiled(target, form):
    arguments = [[shader] for shader in GL2_SHADERS] + {
        "mali400": [],
        "a2xx": [[SOURCE / "examples/lighting.vert"]],
        "dxil": [["-S", stage, PIPELINE] for stage in ("tesc", "tese")],
    }.get(target, [[shader] for shader in SHADERS])
    return [output_of(os.environ["GALLITE"], "compile", "-t", target, "--emit", form, *each)
            for each in arguments]


def spirv():
    modules = [output_of("glslangValidator", "-V", "--quiet", "-o", "/dev/stdout", shader)
               for shader in [*SHADERS, SOURCE / "tests/spirv/flow.frag"]]
    return modules + [output_of("spirv-opt", "--ssa-rewrite", "--strip-debug", "-o", "-", "-",
                                stdin=module) for module in modules]


SEEDS = {
    "spirv": spirv,
    "tgsi-text": partial(compiled, "tgsi", "asm"),
    "tgsi-tokens": partial(compiled, "tgsi", "bin"),
    "ir-text": lambda: compiled("ir", "asm") + files("tests/ir/inline/*", "tests/ir/unroll/*",
                                                     "tests/ir/interp/*", "tests/ir/lower_tex/*"),
    "ir-serialized": lambda: compiled("ir", "bin") + files("tests/ir/formats/*.girb"),
    "shader-test": partial(files, "tests/field-cases/*.shader_test", "tests/fuzz/*.shader_test"),
    "mali400-asm": partial(compiled, "mali400", "asm"),
    "mali400-disasm": partial(compiled, "mali400", "bin"),
    "a2xx-asm": partial(compiled, "a2xx", "asm"),
    "a2xx-disasm": partial(compiled, "a2xx", "bin"),
    "dxil-disasm": partial(compiled, "dxil", "bin"),
    "mali400-vtest": vtest,
    "a2xx-vtest": vtest,
    "mali400-stream": lambda: [bytes(1536)],
    "a2xx-stream": lambda: [bytes([chip]) + bytes(2400) for chip in (0, 1)],
}


def write_seeds(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (folder / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(*SEEDS)
    else:
        write_seeds(sys.argv[1], Path(sys.argv[2]))
