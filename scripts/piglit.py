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

from piglit_runner import Unusable, expectations, renderer, results, schedule, suites
from piglit_runner.process import Launcher, Verdict
from piglit_runner.report import Report, tally

# The earlier verdicts that each choice lets stand.
RERUNS = {"missing": tuple(Verdict), "failing": (Verdict.PASS, Verdict.SKIP),
          "unskipped": (Verdict.SKIP,)}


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
        help=f"{', '.join(suites.RULES)}, a profile of piglit's such as quick_gl, a folder of "
        ".shader_test files, or a .tsv file with the columns test, runner and file")
    add("-w", "--wrapper", type=shlex.split, default=[], metavar="COMMAND",
        help="goes before each piglit command")
    add("-r", "--renderer", type=pattern, default="gallite", metavar="REGEX",
        help="must be found in GL_RENDERER (%(default)s)")
    add("-e", "--expect", type=Path, action="append", default=[], metavar="FILE",
        help="lists the tests that do not pass, under their causes; may be repeated")
    add("--may-skip", action="store_true", help="accept skips that are not listed")
    add("--offered", action="store_true",
        help="leave out the groups of tests for versions and extensions that the renderer lacks, "
        "and accept skips")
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
    add("--piglit", type=Path, default=suites.installed_folder(),
        metavar="FOLDER", help="where it is installed (%(default)s)")
    add("-o", "--output", type=Path, metavar="FILE", help="write each test's name and verdict here")
    add("--rerun", choices=RERUNS,
        help="update the file of -o: run only the tests that it lacks, also those that failed, or "
        "all but those that skipped")
    add("--list", action="store_true", help="print the tests' names, and run none")
    options = parser.parse_args()
    if options.rerun and not options.output:
        parser.error("--rerun needs -o")
    return options


async def choose_tests(options: argparse.Namespace, launcher: Launcher) -> list[suites.Test]:
    loaded = [[test for test in suites.load(suite, options.piglit, options.platform)
               if options.tests.search(test.name)] for suite in options.suites]
    if not any(loaded):
        raise Unusable("error: no test was chosen")
    if options.offered or not options.list:
        found = await renderer.identify(launcher, options.renderer)
        print(f"renderer: {found.name}", file=sys.stderr, flush=True)
        loaded = [[test for test in tests if not options.offered or found.offers(test.group)]
                  for tests in loaded]
    return sorted({test.name: test for tests in loaded
                   for test in suites.sample(tests, options.sample or len(tests))}.values())


async def run(options: argparse.Namespace) -> int:
    expected = expectations.read(options.expect)
    earlier = results.read(options.output) if options.rerun else {}
    launcher = Launcher(options.wrapper, options.piglit, options.platform, options.timeout)
    tests = [test for test in await choose_tests(options, launcher)
             if earlier.get(test.name) not in RERUNS.get(options.rerun, ())]
    if options.list:
        print("\n".join(test.name for test in tests))
        return 0

    with open(options.output or os.devnull, "a" if options.rerun else "w", buffering=1) as output:
        report = Report(len(tests), expected, options.may_skip or options.offered, launcher, output)
        try:
            suspects = {name for name, verdict in (earlier | expected).items()
                        if verdict != Verdict.PASS}
            batches = schedule.make_batches(tests, options.batch, suspects)
            await schedule.run(batches, launcher, options.jobs, report.add)
        finally:
            report.clear_progress()
            print(report.summary())
            verdicts = earlier | report.verdicts
            if options.output:
                results.write(options.output, verdicts)
            if options.rerun:
                print(f"{options.output}: {tally(verdicts)}")
    return 1 if report.surprises else 0


def main() -> int:
    options = parse_arguments()
    # Tests run in sessions of their own, so only an orderly end stops them.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    try:
        return asyncio.run(run(options))
    except Unusable as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"{error.filename or '<stdout>'}: error: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 2


if __name__ == "__main__":
    sys.exit(main())
