#!/usr/bin/env python3
"""Runs piglit tests under a wrapper command, and compares their verdicts with the expected ones.

The exit status is 0 if all are as expected, 1 if not, and 2 if the run could not start.
"""

import argparse
import asyncio
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from piglit_runner import Unusable, expectations, schedule, suites
from piglit_runner.process import Launcher
from piglit_runner.report import Report


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(error)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Example: scripts/piglit.py -w 'build/gallite gl -t tgsi --' glsl-120")
    add = parser.add_argument
    add("suites", nargs="+", metavar="SUITE",
        help=f"{', '.join(suites.RULES)}, a profile of piglit's such as quick_gl, or a .tsv file "
        "with the columns test, runner and file")
    add("-w", "--wrapper", type=shlex.split, default=[], metavar="COMMAND",
        help="goes before each piglit command")
    add("-r", "--renderer", type=pattern, default="gallite", metavar="REGEX",
        help="must be found in GL_RENDERER (%(default)s)")
    add("-e", "--expect", type=Path, action="append", default=[], metavar="FILE",
        help="lists the tests that do not pass, under their causes; may be repeated")
    add("--may-skip", action="store_true", help="accept skips that are not listed")
    add("-t", "--tests", type=pattern, default="", metavar="REGEX",
        help="run only tests whose names match")
    add("--sample", type=positive, metavar="N", help="run only a fixed N of each suite")
    add("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
        help="processes at a time (%(default)s)")
    add("--batch", type=positive, default=50, metavar="N",
        help="shader tests in one process (%(default)s)")
    add("--timeout", type=positive, default=60, metavar="SECONDS",
        help="for each test (%(default)s)")
    add("--platform", default="surfaceless_egl", help="piglit's window system (%(default)s)")
    add("--piglit", type=Path, default=next(Path("/usr/lib").glob("*/piglit"), "/usr/lib/piglit"),
        metavar="FOLDER", help="where it is installed (%(default)s)")
    add("-o", "--output", type=Path, metavar="FILE", help="write each test's name and verdict here")
    add("--list", action="store_true", help="print the tests' names, and run nothing")
    return parser.parse_args()


def choose_tests(options: argparse.Namespace) -> list[suites.Test]:
    by_name = {}
    for suite in options.suites:
        tests = suites.load(suite, options.piglit, options.platform)
        tests = [test for test in tests if options.tests.search(test.name)]
        for test in suites.sample(tests, options.sample or len(tests)):
            by_name[test.name] = test
    if not by_name:
        raise Unusable("error: no test was chosen")
    return sorted(by_name.values())


async def check_renderer(launcher: Launcher, wanted: re.Pattern[str]) -> None:
    """Mesa falls back to llvmpipe without a word, and nearly every test passes there."""
    outcome = await launcher.run([suites.Test("renderer", "glinfo", ())])
    found = re.search(r"GL_RENDERER = (.*)", outcome.output)
    if not found or outcome.status != 0:
        raise Unusable(f"{outcome.output}error: piglit's glinfo does not run under the wrapper")
    if not wanted.search(found[1]):
        raise Unusable(f"error: the renderer is '{found[1]}', which lacks '{wanted.pattern}'")
    print(f"renderer: {found[1]}", flush=True)


async def run(options: argparse.Namespace, tests: list[suites.Test]) -> int:
    expected = expectations.read(options.expect)
    launcher = Launcher(options.wrapper, options.piglit, options.platform, options.timeout)
    await check_renderer(launcher, options.renderer)

    report = Report(len(tests), expected, options.may_skip, launcher)
    with open(options.output or os.devnull, "w") as output:
        try:
            batches = schedule.make_batches(tests, options.batch, suspects=expected)
            await schedule.run(batches, launcher, options.jobs, report.add)
        finally:
            output.writelines(f"{name}\t{verdict.value}\n"
                              for name, verdict in sorted(report.verdicts.items()))
            report.clear_progress()
            print(report.summary())
    return 1 if report.surprises else 0


def main() -> int:
    options = parse_arguments()
    # Tests run in sessions of their own, so only an orderly end stops them.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    try:
        tests = choose_tests(options)
        if not options.list:
            return asyncio.run(run(options, tests))
        print("\n".join(test.name for test in tests))
        return 0
    except Unusable as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"{error.filename or '<stdout>'}: error: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 2


if __name__ == "__main__":
    sys.exit(main())
