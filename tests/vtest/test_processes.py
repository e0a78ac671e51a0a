"""`gallite gl` with the real Mesa and virgl_test_server: statuses, and what is left running."""

import contextlib
import fcntl
import os
import pty
import select
import signal
import subprocess
import termios
import unittest
from pathlib import Path

from peers import PATIENCE, GlTest

GLINFO = f"{next(Path('/usr/lib').glob('*/piglit'))}/bin/glinfo -auto -fbo"

# Holds a connection open, and leaves a process in a session of its own.
BUSY_PROGRAM = ["python3", "-c", """
import os, signal, socket, struct, subprocess, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
subprocess.Popen(["sleep", "1000"], start_new_session=True)
mesa = socket.socket(socket.AF_UNIX)
mesa.connect(os.environ["VTEST_SOCKET_NAME"])
mesa.sendall(struct.pack("5I", 4, 8, 0, 0, 10))
mesa.recv(8)
print(os.getpid(), flush=True)
sys.stdin.read()
"""]


def descendants(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield int(child)
            yield from descendants(child)


class Statuses(GlTest):
    def test_several_run_at_once_and_name_gallite(self):
        runs = [self.start("sh", "-c", f"{GLINFO}; cat; exit {status}") for status in (0, 3)]
        for run in runs:
            self.assertRegex(run.stdout.readline(), "GL_RENDERER = virgl .gallite tgsi on LLVMPIPE")
        for run, status in zip(runs, (0, 3)):
            self.finish(run, status)

    def test_direct_does_not_name_gallite(self):
        output = self.finish(self.start("--direct", *GLINFO.split()), 0)
        self.assertIn("GL_RENDERER = virgl (LLVMPIPE", output)

    def test_a_missing_command(self):
        self.finish(self.start("./absent"), 127, "^./absent: error: cannot run")

    def test_a_missing_server(self):
        self.environment["PATH"] = str(self.folder)
        output = self.finish(self.start("/bin/echo", "ran"), 1, "did not start.*virgl-server")
        self.assertEqual((output, os.listdir(self.folder / "tmp")), ("", []))

    def test_a_long_temporary_folder(self):
        self.environment["TMPDIR"] = str(self.folder / ("long " * 40))
        os.mkdir(self.environment["TMPDIR"])
        self.finish(self.start(*GLINFO.split()), 0)

    def test_the_command_gets_the_signals_that_it_would_without_gallite(self):
        show = ["grep", "-E", "SigBlk|SigIgn", "/proc/self/status"]
        alone = subprocess.check_output(show, text=True)
        self.assertEqual(self.finish(self.start(*show), 0), alone)

    def test_a_command_that_catches_a_signal_can_still_draw(self):
        run = self.start("sh", "-c", f"trap '' INT; echo; read line; {GLINFO}")
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        self.assertIn("gallite", self.finish(run, 0))


class NothingIsLeft(GlTest):
    def assert_ends(self, end, status, **options):
        run = self.start(*BUSY_PROGRAM, **options)
        program = int(run.stdout.readline())
        processes = []
        for pid in descendants(run.pid):
            with contextlib.suppress(ProcessLookupError):
                processes.append(os.pidfd_open(pid))
                self.addCleanup(os.close, processes[-1])
        # Two guards, the program, its child, the server, its child, the filter and the proxy.
        self.assertGreaterEqual(len(processes), 8)

        end(run, program)
        if status:
            run.wait(PATIENCE)
        self.finish(run, status)
        for process in processes:
            self.assertTrue(select.select([process], [], [], PATIENCE)[0])
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_after_the_program_ends(self):
        self.assert_ends(lambda run, program: None, 0)

    def test_after_the_program_dies(self):
        self.assert_ends(lambda run, program: os.kill(program, signal.SIGKILL), 137)

    def test_after_gallite_is_asked_to_end(self):
        self.assert_ends(lambda run, program: run.terminate(), 143)

    def test_after_gallite_is_killed(self):
        self.assert_ends(lambda run, program: run.kill(), -signal.SIGKILL)

    def test_after_ctrl_c(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        self.assert_ends(lambda run, program: os.write(keyboard, b"\3"), 130,
                         preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0))


if __name__ == "__main__":
    unittest.main()
