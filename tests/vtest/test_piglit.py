"""Piglit through `gallite gl -t tgsi`: a sample of both suites, or all with GALLITE_FULL=1."""

import os
import shlex
import sys
from pathlib import Path

source = Path(os.environ["GALLITE_SOURCE_DIR"])
wrapper = shlex.join([os.environ["GALLITE"], "gl", "-t", "tgsi", "--"])
sample = [] if os.environ.get("GALLITE_FULL") == "1" else ["--sample=40"]
os.execv(sys.executable, [sys.executable, source / "scripts/piglit.py", "--wrapper", wrapper,
                          "--expect", source / "tests/vtest/tgsi-expected.txt", *sample,
                          "glsl-120", "glsl-430"])
