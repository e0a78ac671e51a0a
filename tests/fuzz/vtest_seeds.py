"""What a vtest client sends for small frames. Together they use each kind of texture, primitive
and state, since a mutation seldom finds a valid mix of them."""

import itertools
import struct
from dataclasses import dataclass

import client
from client import (BIND, BLEND, BUFFER, CREATE, DEPTH, ELEMENTS, RASTERIZER, RGBA, SAMPLER, SIZE,
                    SURFACE, VIEW, floats, order)
from peers import BUSY_WAIT, GET, PUT, piece, submit, words

STENCIL_REFERENCE, BLEND_COLOR, SCISSOR, STIPPLE, CLIP_PLANES = 13, 14, 15, 22, 23
RGB565, L8A8, Z16, Z24S8, SRGB, FLOAT4, UNORM8X4 = 7, 12, 16, 19, 104, 31, 67
POINTS, LINES, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP, QUADS, POLYGON = 0, 1, 2, 4, 5, 7, 9
TEXTURE_KINDS = {"1D": 1, "2D": 2, "3D": 3, "CUBE": 4, "RECT": 5, "SHADOW2D": 2}


def bits(*positions):
    return sum(1 << position for position in positions)


class Recording(client.Client):
    """Keeps what it would send, and expects no reply. vtest.c describes `memories`."""

    def __init__(self):
        self.end = self
        self.handles = itertools.count(1)
        self.memories = []
        self.sent = submit(order(client.CREATE_CONTEXT, 1), order(client.SET_CONTEXT, 1))

    def sendall(self, data):
        self.sent += data

    def create(self, *arguments, **options):
        handle = next(self.handles)
        self.sendall(client.creation(handle, *arguments, **options))
        self.memories.append(bytearray())
        return handle, self.memories[-1]

    def texture(self, kind, format):
        """Has two levels if it may, and texels in the first."""
        height, depth = 1 if kind == "1D" else SIZE, 2 if kind == "3D" else 1
        handle, memory = self.create(TEXTURE_KINDS[kind], format, SIZE, height, size=512,
                                     depth=depth, last_level=kind != "RECT")
        memory.extend(range(0, 256, 4))
        self.sendall(client.transfer(PUT, handle, SIZE, height))
        return handle

    def is_served(self, handle=0):
        return False

    def as_input(self):
        return b"".join(memory.ljust(64, b"\0") for memory in self.memories).ljust(512, b"\0") + \
            self.sent


@dataclass
class Frame:
    """Flags are those of the protocol's state objects."""

    primitive: int = TRIANGLES
    rasterizer: int = 0
    clip_planes: int = 0
    blend: int = 0
    logic_op: bool = False
    depth_alpha: int = 0
    stencil: int = 0
    color_format: int = RGBA
    texture: str = "2D"
    texture_format: int = RGBA
    sampler: int = 0
    lookup: str = "TEX"
    more_vertex_code: str = ""
    writes_depth: bool = False

    def sampler_declarations(self):
        return f"DCL SAMP[0]\nDCL SVIEW[0], {self.texture}, FLOAT\n"

    def vertex_shader(self):
        return ("VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\n"
                "DCL OUT[2], COLOR\nDCL OUT[3], BCOLOR\nDCL OUT[4], PSIZE\nDCL CONST[0..1]\n"
                f"DCL TEMP[0]\nDCL ADDR[0]\n{self.sampler_declarations()}"
                "MAD OUT[0], IN[0], CONST[0], CONST[0].zzzz\nMOV OUT[1], IN[0]\nMOV OUT[2], IN[1]\n"
                f"MOV OUT[3], IN[0]\nMOV OUT[4], CONST[1]\n{self.more_vertex_code}END\n")

    def fragment_shader(self):
        return ("FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL IN[1], COLOR, COLOR\n"
                "DCL OUT[0], COLOR\n" + "DCL OUT[1], POSITION\n" * self.writes_depth +
                f"DCL TEMP[0]\n{self.sampler_declarations()}"
                f"{self.lookup} TEMP[0], IN[0], SAMP[0], {self.texture}\n"
                "ADD OUT[0], TEMP[0], IN[1]\n" + "MOV OUT[1].z, IN[1]\n" * self.writes_depth +
                "END\n")

    def as_input(self):
        recording = Recording()
        color = recording.texture("2D", self.color_format)
        depth = recording.texture("2D", Z24S8)
        texture = recording.texture(self.texture, self.texture_format)
        vertices = recording.upload(BUFFER, 64, 64, struct.pack(
            "16f", -0.5, -0.5, 0, 1, 2, -1, 0.5, 1, 0.5, 0.7, -2, 1, -1, 1, 0, 2))
        indices = recording.upload(BUFFER, 64, 8, bytes([0, 1, 2, 3, 255, 3, 1, 0]))
        vertex, fragment, color_surface, depth_surface = itertools.islice(recording.handles, 4)
        h = {kind: next(recording.handles)
             for kind in (BLEND, RASTERIZER, DEPTH, ELEMENTS, VIEW, SAMPLER)}
        whole, mirrored = (0, 0, 0, SIZE, SIZE, 1), (2, 0, 0, 2**32 - 2, 1, 1)
        recording.sendall(submit(
            piece(self.vertex_shader().encode() + b"\0", handle=vertex, stage=0),
            piece(self.fragment_shader().encode() + b"\0", handle=fragment),
            order(CREATE, h[BLEND], 2 * self.logic_op, 6, *[15 << 27 | self.blend] * 8, of=BLEND),
            order(CREATE, h[RASTERIZER], bits(1, 29) | self.rasterizer, *floats(3), 1,
                  self.clip_planes << 24 | 0x5555, *floats(2, 1, 1, 0), of=RASTERIZER),
            order(CREATE, h[DEPTH], self.depth_alpha, self.stencil, self.stencil, *floats(0.5),
                  of=DEPTH),
            order(CREATE, h[ELEMENTS], 0, 0, 0, FLOAT4, 0, 1, 0, UNORM8X4, of=ELEMENTS),
            order(CREATE, h[VIEW], texture, self.texture_format, 0, (self.texture != "RECT") << 8,
                  0x688, of=VIEW),
            order(CREATE, h[SAMPLER], self.sampler, *floats(0.5, 0, 1, 1, 0, 1, 1), of=SAMPLER),
            order(CREATE, color_surface, color, self.color_format, 0, 0, of=SURFACE),
            order(CREATE, depth_surface, depth, Z24S8, 0, 0, of=SURFACE),
            *(order(BIND, h[kind], of=kind) for kind in (BLEND, RASTERIZER, DEPTH, ELEMENTS)),
            order(client.BIND_SHADER, vertex, 0), order(client.BIND_SHADER, fragment, 1),
            *(order(opcode, stage, 0, h[kind]) for stage in (0, 1)
              for opcode, kind in ((client.VIEWS, VIEW), (client.SAMPLERS, SAMPLER))),
            order(client.CONSTANTS, 0, 0, *floats(1, 1, 0, 1, 2, 0, 0, 0)),
            order(client.FRAMEBUFFER, 1, depth_surface, color_surface),
            order(client.VIEWPORT, 0, *floats(SIZE / 2, SIZE / 2, 0.5) * 2),
            order(client.VERTEX_BUFFERS, 16, 0, vertices),
            order(client.INDEX_BUFFER, indices, 1, 0),
            order(STENCIL_REFERENCE, 1), order(BLEND_COLOR, *floats(1, 0.5, 0, 1)),
            order(SCISSOR, 0, 0, 3 << 16 | 3), order(STIPPLE, *[0x55555555] * 32),
            order(CLIP_PLANES, *floats(1, 0, 0, 0) * 8),
            order(client.CLEAR, 7, *floats(0, 0, 1, 1), 0, 0x3ff00000, 0),
            order(client.DRAW, 0, 4, self.primitive, 0, 1, *[0] * 7),
            order(client.BLIT, 15 | bits(8), 0, 0, color, 1, self.color_format, *mirrored,
                  color, 0, self.color_format, *whole),
            order(client.DRAW, 0, 8, self.primitive, 1, 2, 0, 0, 1, 255, 0, 3, 0),
            order(client.BLIT, 48, 0, 0, depth, 1, Z24S8, *mirrored, depth, 0, Z24S8, *whole)))
        fence, _ = recording.create(BUFFER, 64, 8, bind=client.CUSTOM, layers=0)
        recording.sendall(client.transfer(GET, color, SIZE, SIZE) + words(2, BUSY_WAIT, fence, 1))
        return recording.as_input()


LINEAR, TO_BORDER, COMPARES = bits(9, 11, 13), 0o333, bits(15, 16)
OVER = 1 | (3 << 3 | 19 << 8) * bits(1, 14)
DEPTH_LESS, ALPHA_GREATER, STENCIL_REPLACE = 7, bits(8, 11), 0x1fffe10f
FLAT, TWO_SIDED, SPRITE, AS_LINES_AND_POINTS, SCISSORED = (
    bits(0), bits(5), bits(7), bits(10, 13), bits(14))
OFFSET, STIPPLED, SMOOTH_POINTS, SIZED_POINTS = bits(18, 19, 20), bits(22, 27), bits(23), bits(24)

FRAMES = [
    Frame(depth_alpha=DEPTH_LESS, stencil=STENCIL_REPLACE, rasterizer=SCISSORED | OFFSET),
    Frame(POINTS, SPRITE | SIZED_POINTS, texture="RECT", sampler=0o222, color_format=RGB565),
    Frame(POINTS, SMOOTH_POINTS, blend=OVER, texture="1D", lookup="TXP", sampler=TO_BORDER),
    Frame(LINES, STIPPLED, clip_planes=3, texture="CUBE", lookup="TXB", sampler=LINEAR),
    Frame(LINE_LOOP, FLAT, logic_op=True, texture="3D", sampler=LINEAR | 0o411),
    Frame(QUADS, STIPPLED | TWO_SIDED, texture="SHADOW2D", texture_format=Z16, sampler=COMPARES),
    Frame(POLYGON, AS_LINES_AND_POINTS | OFFSET, clip_planes=1, texture_format=SRGB, lookup="TXL"),
    Frame(TRIANGLE_STRIP, depth_alpha=DEPTH_LESS | ALPHA_GREATER, stencil=STENCIL_REPLACE,
          writes_depth=True, texture_format=L8A8),
    Frame(sampler=LINEAR, more_vertex_code="TXL OUT[2], IN[0], SAMP[0], 2D\n"),
    Frame(more_vertex_code="ARL ADDR[0].x, IN[0].xxxx\nIF IN[1].xxxx\n"
          "MOV OUT[2], CONST[ADDR[0].x]\nELSE\nEX2 OUT[2], IN[0]\nENDIF\n"),
]


def vtest():
    plain = Recording()
    plain.frame()
    return [plain.as_input(), *(frame.as_input() for frame in FRAMES)]
