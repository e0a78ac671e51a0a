"""Runs shader tests many to a process, yet blames each fault on the test that has it.

A pass counts only if the whole process, with its wrapper, ended with status 0: Mesa queues shaders,
so a refusal can surface some tests later. Any other verdict counts only from a run of that test
alone. What does not count is run again in smaller batches.
"""

import asyncio
import itertools
import re
from collections.abc import Callable, Container

from .process import Launcher, Outcome, Verdict
from .suites import Test

SERVER_DEATH = re.compile("a connection's process has died|ERROR: AddressSanitizer|runtime error:")

Batch = list[Test]
Reporter = Callable[[Test, Verdict, str], None]  # with the output of its process


def make_batches(tests: list[Test], size: int, suspects: Container[str]) -> list[Batch]:
    def sharing_key(test: Test) -> tuple[str, str]:
        shares = test.is_shader_test and test.name not in suspects
        return test.program, "" if shares else test.name

    batches = []
    for _, members in itertools.groupby(sorted(tests, key=sharing_key), sharing_key):
        while batch := list(itertools.islice(members, size)):
            batches.append(batch)
    return batches


def judge_alone(outcome: Outcome) -> Verdict:
    if outcome.status is None:
        return Verdict.SERVER_TIMEOUT if outcome.awaited_server else Verdict.TIMEOUT
    if SERVER_DEATH.search(outcome.output):
        return Verdict.SERVER_CRASH
    if not outcome.verdicts:
        return Verdict.CRASH
    return outcome.verdicts[-1] if outcome.status == 0 else Verdict.FAIL


def split(batch: Batch, outcome: Outcome) -> tuple[list[Test], list[Batch]]:
    """The tests that have passed, and the batches to run for the others."""
    passed = [test for test, verdict in zip(batch, outcome.verdicts) if verdict == Verdict.PASS]
    started = len(outcome.verdicts) + 1
    again = [[test] for test in batch[:started] if test not in passed] + [batch[started:]]
    if outcome.status != 0:
        half = len(passed) // 2
        passed, again = [], [passed[:half], passed[half:], *again]
    return passed, [batch for batch in again if batch]


async def settle(batch: Batch, launcher: Launcher, report: Reporter) -> None:
    outcome = await launcher.run(batch)
    if len(batch) == 1:
        report(batch[0], judge_alone(outcome), outcome.output)
        return
    passed, again = split(batch, outcome)
    for test in passed:
        report(test, Verdict.PASS, "")
    for smaller in again:
        await settle(smaller, launcher, report)


async def run(batches: list[Batch], launcher: Launcher, jobs: int, report: Reporter) -> None:
    """Reports each test once."""
    waiting = iter(batches)

    async def work() -> None:
        for batch in waiting:
            await settle(batch, launcher, report)

    await asyncio.gather(*(work() for _ in range(jobs)))
