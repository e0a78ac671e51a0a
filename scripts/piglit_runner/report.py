"""Shows progress, and each verdict that is not the expected one, as they come."""

import collections
import shlex
import sys
import textwrap
import time
from dataclasses import dataclass, field
from typing import TextIO

from . import results
from .process import Launcher, Verdict
from .suites import Test

SHOWN_LINES = 20  # from the end of a test's output
LOG_INTERVAL = 30  # seconds between progress lines, where they cannot overwrite each other


def tally(verdicts: dict[str, Verdict]) -> str:
    counts = collections.Counter(verdicts.values())
    return ", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict if counts[verdict])


@dataclass
class Report:
    total: int
    expected: dict[str, Verdict]
    may_skip: bool
    launcher: Launcher
    output: TextIO  # gets each result at once, so that a run that is killed loses none
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    surprises: int = 0
    logged_at: float = field(default_factory=time.monotonic)

    def add(self, test: Test, verdict: Verdict, output: str) -> None:
        self.verdicts[test.name] = verdict
        self.output.write(results.line(test.name, verdict))
        expected = self.expected.get(test.name, Verdict.PASS)
        excused = self.may_skip and (expected, verdict) == (Verdict.PASS, Verdict.SKIP)
        if verdict != expected and not excused:
            self.surprises += 1
            self.clear_progress()
            print(f"{verdict.value} instead of {expected.value}: {test.name}", flush=True)
            if verdict != Verdict.PASS:
                lines = ["$ " + shlex.join(self.launcher.command([test])),
                         *output.splitlines()[-SHOWN_LINES:]]
                print(textwrap.indent("\n".join(lines), "    "), flush=True)
        self.show_progress()

    def summary(self) -> str:
        return (f"{len(self.verdicts)}/{self.total}: {tally(self.verdicts)}; "
                f"{self.surprises} unexpected")

    def clear_progress(self) -> None:
        if sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def show_progress(self) -> None:
        self.clear_progress()
        if sys.stderr.isatty():
            print(self.summary(), end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self.logged_at >= LOG_INTERVAL:
            self.logged_at = time.monotonic()
            print(self.summary(), file=sys.stderr)
