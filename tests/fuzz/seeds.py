"""Usage: seeds.py [TARGET FOLDER]
Writes the valid inputs that a fuzz target starts from, or lists the targets."""

import itertools
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
sys.path += [str(SOURCE / "tests" / folder) for folder in ("gl", "vtest")]

import client  # noqa: E402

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


class Recording(client.Client):
    """Keeps what it would send, and expects no reply. vtest.c describes `memories`."""

    def __init__(self):
        self.end = self
        self.handles = itertools.count(1)
        self.memories = []
        self.sent = client.submit(client.order(client.CREATE_CONTEXT, 1),
                                  client.order(client.SET_CONTEXT, 1))

    def sendall(self, data):
        self.sent += data

    def create(self, *arguments, **options):
        handle = next(self.handles)
        self.sendall(client.creation(handle, *arguments, **options))
        self.memories.append(bytearray())
        return handle, self.memories[-1]

    def is_served(self, handle=0):
        return False

    def as_input(self):
        return b"".join(memory.ljust(64, b"\0") for memory in self.memories).ljust(512, b"\0") + \
            self.sent


def frame_with_more_state():
    """Adds a depth buffer, a varying, the commands that a plain frame lacks, and a second draw."""
    stencil_reference, blend_color, scissor, stipple, clip_planes = 13, 14, 15, 22, 23
    z24s8, surface, shader = 19, 100, 101
    order, recording = client.order, Recording()
    depth, _ = recording.create(client.TEXTURE_2D, z24s8, client.SIZE, client.SIZE)
    vertex_shader = (b"VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\n"
                     b"DCL CONST[0]\nMAD OUT[0], IN[0], CONST[0], CONST[0].zzzz\n"
                     b"MOV OUT[1], IN[0]\nEND\n\0")
    fragment_shader = ("FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL SAMP[0]\n"
                       "DCL SVIEW[0], 2D, FLOAT\nTEX OUT[0], IN[0], SAMP[0], 2D\nEND\n")

    def edit(commands):
        at = next(i for i, command in enumerate(commands) if command[0] == client.FRAMEBUFFER)
        color = int.from_bytes(commands[at][-4:], "little")
        draw = order(client.DRAW, 0, 3, 4, 0, 1, *[0] * 7)
        commands[at:at + 1] = [
            order(client.CREATE, surface, depth, z24s8, 0, 0, of=client.SURFACE),
            order(client.FRAMEBUFFER, 1, surface, color),
            client.piece(vertex_shader, handle=shader, stage=0),
            order(client.BIND_SHADER, shader, 0),
            order(client.CONSTANTS, 0, 0, *client.floats(1, 1, 0, 1)),
            order(stencil_reference, 1), order(blend_color, *client.floats(1, 0.5, 0, 1)),
            order(scissor, 0, 0, 3 << 16 | 3), order(stipple, *[0x55555555] * 32),
            order(clip_planes, *client.floats(1, 0, 0, 0) * 8)]
        at = next(i for i, command in enumerate(commands) if command[0] == client.END_QUERY)
        return [*commands[:at + 1], draw, *commands[at + 1:]]

    recording.frame(fragment_shader, edit)
    return recording


def vtest():
    plain = Recording()
    plain.frame()
    return [plain.as_input(), frame_with_more_state().as_input()]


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
