#!/usr/bin/env python3
"""Measures the wall time, peak memory and code size of compiling sets of shaders for each GPU.

Each figure is of one `gallite stats` over a whole set, from reading the files to their binaries.
The time is the least of several runs.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from piglit_runner import suites

ROOT = Path(__file__).resolve().parents[1]
STAGES = [("mali400", "frag"), ("a2xx", "frag"), ("a2xx", "vert")]
STATS_LINE = re.compile(r" - \w+ shader: (\d+) instructions")
COLUMNS = ("Shaders", "Target", "Compiled", "Refused", "Instructions", "Seconds", "Peak MiB")


@dataclass
class Run:
    seconds: float
    kibibytes: int
    sizes: list[int]  # in instructions, of each shader that compiled
    refused: int


def capture_glmark2(folder: Path) -> None:
    """Its shaders are templates until it runs, so Mesa writes down what each scene links."""
    variables = {"MESA_SHADER_CAPTURE_PATH": str(folder), "LIBGL_ALWAYS_SOFTWARE": "1"}
    subprocess.run(["xvfb-run", "--auto-servernum", "glmark2-es2", "--size=64x64",
                    "--benchmark=:nframes=1"],
                   env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)


def link_piglit(folder: Path) -> None:
    """Its shader tests for GLSL 1.10, 1.20 and ES 1.00."""
    piglit = suites.installed_folder()
    for number, test in enumerate(suites.load("glsl-120", piglit, "surfaceless_egl")):
        (folder / f"{number}.shader_test").symlink_to(piglit / test.arguments[0])


KNOWN_SETS = {"glmark2": capture_glmark2, "piglit": link_piglit}


def run_once(command: list[str], scratch: Path) -> Run:
    """GNU time starts the command, since a child of Python would count Python's memory."""
    memory = scratch / "memory"
    start = time.perf_counter()
    run = subprocess.run(["time", "--quiet", "--format=%M", f"--output={memory}", *command],
                         capture_output=True, text=True, errors="replace")
    seconds = time.perf_counter() - start
    if run.returncode not in (0, 1):
        sys.exit(f"{shlex.join(command)}: error: status {run.returncode}\n{run.stderr[-2000:]}")
    refused = set(re.findall(r"^(.*?)(?::\d+|:word \d+)*: error: (?!there is no shader here)",
                             run.stderr, re.MULTILINE))
    return Run(seconds, int(memory.read_text()),
               [int(size) for size in STATS_LINE.findall(run.stdout)], len(refused))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def measure(name: str, folder: Path, options: argparse.Namespace, scratch: Path) -> bool:
    """Gives whether anything compiled."""
    compiled = False
    for target, stage in STAGES:
        command = [options.gallite, "stats", "-t", target, "-S", stage, "-j", str(options.jobs),
                   *shlex.split(options.flags), "--", str(folder)]
        runs = [run_once(command, scratch) for _ in range(options.runs)]
        best = min(runs, key=lambda run: run.seconds)
        print_row(name, f"{target} {stage}", len(best.sizes), best.refused, sum(best.sizes),
                  f"{best.seconds:.3f}", f"{max(run.kibibytes for run in runs) / 1024:.1f}")
        compiled |= bool(best.sizes)
    return compiled


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", default=list(KNOWN_SETS), metavar="SET",
        help=f"a folder, {' or '.join(KNOWN_SETS)}; the default is those two")
    add("-j", "--jobs", type=int, default=1, metavar="N", help="threads (%(default)s)")
    add("--runs", type=int, default=3, metavar="N", help="of each set (%(default)s)")
    add("--flags", default="", help="more options for gallite, as in --flags='-O3 --no-preamble'")
    add("--gallite", default=str(ROOT / "build/gallite"), metavar="FILE",
        help="the command to measure (%(default)s)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    for name in options.sets:
        if name not in KNOWN_SETS and not Path(name).exists():
            parser.error(f"there is no folder '{name}'")
    return options


def main() -> None:
    options = parse_options()
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    for name in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch if name in KNOWN_SETS else name)
            if name in KNOWN_SETS:
                KNOWN_SETS[name](folder)
            if not measure(name, folder, options, Path(scratch)):
                sys.exit(f"{name}: error: nothing here compiles")


if __name__ == "__main__":
    main()
