"""Mesa's own freedreno driver on the model must pass each test, or fail by a defect of its own.

It needs the arm64 sysroot, so only `scripts/test --full` runs it. A fault fails its test.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parents[1] / "scripts"


def as_expected(chip, *arguments):
    # The driver stops at OpenGL 2.0, which would skip every test of a matrix that is not square.
    env = {**os.environ, "GALLITE_MODEL_EXCUSE_MESA": "1", "MESA_GL_VERSION_OVERRIDE": "2.1"}
    return subprocess.call(
        [SCRIPTS / "piglit.py", f"--renderer=^FD{chip}$", "--timeout=600",
         f"--wrapper='{SCRIPTS / 'arm64-model'}' a{chip}", *arguments], env=env) == 0


def main():
    subprocess.run([SCRIPTS / "arm64-model", "--prepare"], check=True)
    shaders = [f"--expect={HERE / 'mesa-expected.txt'}",
               Path(os.environ["GALLITE_SHARED"], "data/piglit.tsv")]
    names = (HERE / "mesa-programs.txt").read_text().splitlines()[1:]
    programs = [f"--tests=^({'|'.join(map(re.escape, names))})$", "quick_gl"]
    results = [as_expected(200, "--sample=300", *shaders), as_expected(200, *programs),
               as_expected(201, "--sample=40", *shaders), as_expected(220, "--sample=40", *shaders)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
