"""A vtest client that draws, written from the protocol's numbers and not from src/vtest."""

import itertools
import mmap
import os
import socket
import struct
from pathlib import Path

from peers import (BUSY_WAIT, CREATE_RENDERER, CREATE_RESOURCE, GET, PATIENCE, PUT, UNREF, VERSION,
                   GlTest, command, piece, receive, submit, words)

CREATE, BIND, DESTROY, VIEWPORT, FRAMEBUFFER, VERTEX_BUFFERS, CLEAR, DRAW = range(1, 9)
VIEWS, INDEX_BUFFER, CONSTANTS, BLIT, COPY, SAMPLERS = 10, 11, 12, 16, 17, 18
BEGIN_QUERY, END_QUERY, QUERY_RESULT = 19, 20, 21
SET_CONTEXT, CREATE_CONTEXT, BIND_SHADER = 28, 29, 31
BLEND, RASTERIZER, DEPTH, SHADER, ELEMENTS, VIEW, SAMPLER, SURFACE, QUERY = range(1, 10)
BUFFER, TEXTURE_2D, RGBA, FLOAT2, CUSTOM = 0, 2, 67, 29, 0x20000
SIZE = 4

VERTEX_SHADER = "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND\n"


def textured(red):
    return ("FRAG\nDCL OUT[0], COLOR\nDCL SAMP[0]\nDCL SVIEW[0], 2D, FLOAT\nDCL CONST[0]\n"
            f"DCL TEMP[0]\nIMM[0] FLT32 {{{red}, 0, 0, 0}}\nTEX TEMP[0], CONST[0], SAMP[0], 2D\n"
            "ADD OUT[0], TEMP[0], IMM[0]\nEND\n")


def floats(*values):
    return struct.unpack(f"{len(values)}I", struct.pack(f"{len(values)}f", *values))


def order(opcode, *values, of=0):
    return command(opcode | of << 8, words(*values))


def creation(handle, kind, format, width, height=1, bind=0, layers=1, size=None, depth=1,
             last_level=0):
    size = width * height * (1 if kind == BUFFER else 4) if size is None else size
    return words(11, CREATE_RESOURCE, handle, kind, format, bind, width, height, depth, layers,
                 last_level, 0, size)


def transfer(request, handle, width, height=1, level=0, x=0, offset=0):
    return words(10, request, handle, level, x, 0, 0, width, height, 1, 0, offset)


class Client:
    def __init__(self, address):
        self.end = socket.socket(socket.AF_UNIX)
        self.end.settimeout(PATIENCE)
        self.end.connect(address)
        self.handles = itertools.count(1)
        self.end.sendall(words(4, CREATE_RENDERER) + b"abc\0" + words(1, VERSION, 4))
        assert receive(self.end, 12) == words(1, VERSION, 2)
        self.end.sendall(submit(order(CREATE_CONTEXT, 1), order(SET_CONTEXT, 1)))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.end.close()

    def create(self, *arguments, **options):
        """Gives the handle, and the shared memory or None."""
        handle = next(self.handles)
        self.end.sendall(creation(handle, *arguments, **options))
        for descriptor in socket.recv_fds(self.end, 1, 1)[1]:
            with open(descriptor, "rb"):
                return handle, mmap.mmap(descriptor, 0)
        return handle, None

    def upload(self, kind, format, width, data):
        handle, memory = self.create(kind, format, width)
        memory[:] = data
        self.end.sendall(transfer(PUT, handle, width))
        return handle

    def is_served(self, handle=0):
        """Waits until all that was sent has been done."""
        try:
            self.end.sendall(words(2, BUSY_WAIT, handle, 1))
            return receive(self.end, 12) == words(1, BUSY_WAIT, 0)
        except (BrokenPipeError, ConnectionResetError):
            return False

    def frame(self, fragment_shader=textured(1), edit=lambda commands: commands):
        """Makes one of everything, draws with it, and destroys it. Gives the last pixel and the
        samples that passed, or None if the connection has ended."""
        target, pixels = self.create(TEXTURE_2D, RGBA, SIZE, SIZE)
        copy, _ = self.create(TEXTURE_2D, RGBA, SIZE, SIZE)
        result, answer = self.create(BUFFER, 64, 16, bind=CUSTOM)
        texture = self.upload(TEXTURE_2D, RGBA, 1, b"\0\xff\0\xff")
        vertices = self.upload(BUFFER, 64, 24, struct.pack("6f", -1, -1, 3, -1, -1, 3))
        indices = self.upload(BUFFER, 64, 6, struct.pack("3H", 2, 0, 1))
        h = {kind: next(self.handles) for kind in range(QUERY + 1)}  # h[0] is the vertex shader
        box = (0, 0, 0, SIZE, SIZE, 1)
        commands = [
            piece(VERTEX_SHADER.encode() + b"\0", handle=h[0], stage=0),
            piece(fragment_shader.encode() + b"\0", handle=h[SHADER]),
            order(CREATE, h[BLEND], 0, 0, *[15 << 27] * 8, of=BLEND),
            order(CREATE, h[RASTERIZER], 2 | 1 << 29, *[0] * 7, of=RASTERIZER),
            order(CREATE, h[DEPTH], 0, 0, 0, 0, of=DEPTH),
            order(CREATE, h[ELEMENTS], 0, 0, 0, FLOAT2, of=ELEMENTS),
            order(CREATE, h[VIEW], texture, RGBA, 0, 0, 0x688, of=VIEW),
            order(CREATE, h[SAMPLER], 2 << 11, *[0] * 7, of=SAMPLER),
            order(CREATE, h[SURFACE], copy, RGBA, 0, 0, of=SURFACE),
            order(CREATE, h[QUERY], 0, 0, result, of=QUERY),
            *(order(BIND, h[kind], of=kind) for kind in (BLEND, RASTERIZER, DEPTH, ELEMENTS)),
            order(BIND_SHADER, h[0], 0), order(BIND_SHADER, h[SHADER], 1),
            order(VIEWS, 1, 0, h[VIEW]), order(SAMPLERS, 1, 0, h[SAMPLER]),
            order(CONSTANTS, 1, 0, *floats(0.5, 0.5, 0, 0)),
            order(FRAMEBUFFER, 1, 0, h[SURFACE]),
            order(VIEWPORT, 0, *floats(SIZE / 2, SIZE / 2, 0.5, SIZE / 2, SIZE / 2, 0.5)),
            order(VERTEX_BUFFERS, 8, 0, vertices), order(INDEX_BUFFER, indices, 2, 0),
            order(CLEAR, 4, *floats(0, 0, 1, 1), 0, 0, 0),
            order(BEGIN_QUERY, h[QUERY]),
            order(DRAW, 77, 3, 4, 1, 1, 0, 0, 0, 0, 0, 2, 0),
            order(END_QUERY, h[QUERY]), order(QUERY_RESULT, h[QUERY], 0),
            order(BLIT, 15, 0, 0, target, 0, RGBA, *box, copy, 0, RGBA, *box),
            order(COPY, copy, 0, 0, 0, 0, target, 0, *box),
            *(order(DESTROY, handle, of=kind or SHADER) for kind, handle in h.items()),
        ]
        try:
            self.end.sendall(submit(*edit(commands)))
            fence, _ = self.create(BUFFER, 64, 8, bind=CUSTOM, layers=0)
            self.end.sendall(transfer(GET, target, SIZE, SIZE))
        except (BrokenPipeError, ConnectionResetError):
            return None
        if not self.is_served(fence):
            return None
        self.end.sendall(b"".join(words(1, UNREF, handle) for handle in
                                  (target, copy, result, texture, vertices, indices, fence)))
        return pixels[-4:], struct.unpack_from("Q", answer, 8)[0]

    def listener(self):
        credentials = self.end.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        return struct.unpack("3i", credentials)[0]


DRAWN = (b"\xff\xff\0\xff", SIZE * SIZE)


def children(pid):
    return set(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


class ServerTest(GlTest):
    """The test plays Mesa, while gallite's command only waits."""

    target = os.environ.get("GALLITE_TARGET")

    def start_server(self):
        self.log = self.folder / "log"
        self.gallite = self.start("--", "sh", "-c", 'echo "$VTEST_SOCKET_NAME"; cat',
                                  stderr=self.enterContext(self.log.open("w")))
        self.address = self.gallite.stdout.readline().strip()

    def stop_server(self, *statuses):
        """All clients must have left. Gives the lines of standard error that are no notes."""
        self.gallite.communicate(timeout=PATIENCE)
        errors = self.log.read_text()
        self.assertIn(self.gallite.returncode, statuses, errors)
        self.assertNotRegex(errors, "has died|Sanitizer|runtime error")
        return [line for line in errors.splitlines() if ": note: " not in line]
