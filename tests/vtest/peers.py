"""Both ends of a proxied connection, written from the protocol's numbers and not from src/vtest."""

import os
import signal
import socket
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

GALLITE = Path(os.environ["GALLITE"]).resolve()
PATIENCE = 120  # seconds; only a failing test waits for it

GET_CAPS, UNREF, SUBMIT, BUSY_WAIT, CREATE_RENDERER, GET_CAPS2 = 1, 3, 6, 7, 8, 9
PING, VERSION, CREATE_RESOURCE, GET, PUT = 10, 11, 12, 13, 14
CREATE_SHADER = 0x401
LATER_PIECE = 1 << 31

# The real server binds the path that it is given. This one points it at the test's socket.
MOCK_SERVER = """#!/bin/sh
ln -s "$(dirname "$0")/upstream" "${2#--socket-path=}"
exec sleep 1000
"""


def words(*values):
    return struct.pack(f"{len(values)}I", *values)


def command(kind, payload):
    payload += bytes(-len(payload) % 4)
    return words(kind | len(payload) // 4 << 16) + payload


def submit(*commands):
    stream = b"".join(commands)
    return words(len(stream) // 4, SUBMIT) + stream


def piece(text, extent=None, handle=7, stage=1, extra=(0,)):
    extent = len(text) if extent is None else extent
    return command(CREATE_SHADER, words(handle, stage, extent, 300, *extra) + text)


def receive(end, size):
    data = b""
    while len(data) < size and (more := end.recv(size - len(data))):
        data += more
    return data


def receive_commands(end):
    """Of all submits up to the end of the connection, each as its kind and its payload."""
    commands = []
    while header := receive(end, 8):
        length, request = struct.unpack("2I", header)
        assert request == SUBMIT and 0 < length <= 66560
        stream = receive(end, length * 4)
        while stream:
            kind, count = struct.unpack_from("2H", stream)
            assert len(stream) >= 4 + count * 4
            commands.append((kind, stream[4:4 + count * 4]))
            stream = stream[4 + count * 4:]
    return commands


class GlTest(unittest.TestCase):
    target = "tgsi"

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "tmp").mkdir()
        # A sanitizer's own exit status would pass for a refusal.
        self.environment = os.environ | {
            "TMPDIR": str(self.folder / "tmp"), "PIGLIT_PLATFORM": "surfaceless_egl",
            "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}

    def run_gallite(self, *arguments, status=0):
        run = subprocess.run([GALLITE, *arguments], env=self.environment, cwd=self.folder,
                             capture_output=True, text=True, timeout=10 * PATIENCE)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def start(self, *arguments, stderr=subprocess.PIPE, **options):
        process = self.enterContext(subprocess.Popen(
            [GALLITE, "gl", "-t", self.target, *arguments], env=self.environment, cwd=self.folder,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, text=True,
            start_new_session=True, **options))
        self.addCleanup(process.send_signal, signal.SIGKILL)
        return process

    def finish(self, process, status, errors=r"\A\Z"):
        """Gives the rest of standard output."""
        output, actual_errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, actual_errors)
        self.assertRegex(actual_errors, errors)
        return output

    def socket(self):
        end = self.enterContext(socket.socket(socket.AF_UNIX))
        end.settimeout(PATIENCE)
        return end


class MockedTest(GlTest):
    """The test plays both Mesa and virglrenderer, while gallite's command only waits."""

    def start_proxy(self, *options):
        server = self.folder / "virgl_test_server"
        server.write_text(MOCK_SERVER)
        server.chmod(0o755)
        self.environment["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        self.upstream = self.socket()
        self.upstream.bind(str(self.folder / "upstream"))
        self.upstream.listen()

        self.gallite = self.start(*options, "--", "sh", "-c", 'echo "$VTEST_SOCKET_NAME"; cat')
        self.address = self.gallite.stdout.readline().strip()
        self.upstream.accept()[0].close()  # gallite's probe

    def connect(self):
        """Gives the client's end and the server's."""
        client = self.socket()
        client.connect(self.address)
        server = self.enterContext(self.upstream.accept()[0])
        server.settimeout(PATIENCE)
        return client, server
