#!/usr/bin/env python3
"""Stands in for piglit's glinfo and shader_runner. A test file holds a word for what happens."""

import os
import signal
import socket
import sys
from pathlib import Path

if sys.argv[0].endswith("glinfo"):
    print("GL_RENDERER =", os.environ.get("RENDERER", "llvmpipe"))
    print("GL_VERSION = 2.1 Mesa\nGL_SHADING_LANGUAGE_VERSION = 1.20\nExtensions:\nGL_ARB_sync")
    sys.exit()

files = [Path(word) for word in sys.argv[1:] if not word.startswith("-")]
with open(os.environ["PIGLIT_SOURCE_DIR"] + "/log", "a") as log:
    print(len(files), file=log)

status = 0
for file in files:
    behaviour = file.read_text()
    if behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "hang":
        signal.pause()
    if behaviour == "ignored":  # by the server
        mesa, server = socket.socketpair()
        mesa.recv(1)
    if behaviour == "fatal":  # to the server
        sys.exit("gallite: error: a connection's process has died: Segmentation fault")
    if behaviour == "refused":  # the test passes, and the wrapper fails at the end
        behaviour, status = "pass", 1
    if behaviour == "spoilt":  # by the tests before it
        behaviour = "pass" if file == files[0] else "fail"
    if len(files) == 1 or behaviour == "quit":
        verdict = "fail" if behaviour == "quit" else behaviour
        print(f'PIGLIT: {{"result": "{verdict}" }}')
        sys.exit(1 if verdict == "fail" else status)
    print(f'PIGLIT: {{"subtest": {{"{file.stem}" : "{behaviour}"}}}}', flush=True)
sys.exit(status)
