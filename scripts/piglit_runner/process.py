"""Runs one piglit process under the wrapper command, and leaves nothing of it behind."""

import asyncio
import contextlib
import enum
import os
import re
import signal
from dataclasses import dataclass
from pathlib import Path

from .suites import Test

TEST_FOLDERS = ("tests/", "generated_tests/")
MAX_OUTPUT = 1 << 20  # the end is kept

# shader_runner reports its last file as a result, not a subtest, if that needs a new context.
SUBTEST_OR_RESULT = re.compile(r'PIGLIT: {"(?:subtest": {".*" |result"): "(pass|skip|warn|fail)"')
RESULT = re.compile(r'PIGLIT: {"result": "(pass|skip|warn|fail)"')


class Verdict(enum.Enum):
    PASS = "pass"
    SKIP = "skip"
    WARN = "warn"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"
    SERVER_CRASH = "server-crash"
    SERVER_TIMEOUT = "server-timeout"  # the time ran out while the test waited for gallite


@dataclass
class Outcome:
    verdicts: list[Verdict]  # of the first tests, as piglit printed them
    status: int | None  # None after a time-out
    output: str
    awaited_server: bool = False  # at a time-out


def awaits_server(session: int) -> bool:
    """Whether a program other than gallite is blocked on a Unix socket, as Mesa is on vtest's."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (os.getsid(int(process.name)) == session
                    and (process / "comm").read_text() != "gallite\n"
                    and re.match("unix_stream|sock_alloc_send", (process / "wchan").read_text())):
                return True
    return False


@dataclass
class Launcher:
    wrapper: list[str]
    piglit: Path
    platform: str
    timeout: float  # for each test

    def command(self, tests: list[Test]) -> list[str]:
        """Several tests must be shader tests of one program."""
        arguments = [str(self.piglit / word) if word.startswith(TEST_FOLDERS) else word
                     for test in tests for word in test.arguments]
        flags = ["-auto"]
        if not tests[0].needs_window or self.platform == "surfaceless_egl":
            flags.append("-fbo")
        if len(tests) > 1:
            flags.append("-report-subtests")
        return [*self.wrapper, str(self.piglit / "bin" / tests[0].program), *arguments, *flags]

    async def run(self, tests: list[Test]) -> Outcome:
        environment = {**os.environ, **dict(tests[0].environment),
                       "PIGLIT_PLATFORM": self.platform, "PIGLIT_SOURCE_DIR": str(self.piglit)}
        process = await asyncio.create_subprocess_exec(
            *self.command(tests), env=environment, start_new_session=True,
            stdin=asyncio.subprocess.DEVNULL, stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT)
        outcome = Outcome([], None, "")
        try:
            await self.watch(process, SUBTEST_OR_RESULT if len(tests) > 1 else RESULT, outcome)
        except TimeoutError:
            outcome.awaited_server = awaits_server(process.pid)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.communicate()
        return outcome

    async def watch(self, process: asyncio.subprocess.Process, pattern: re.Pattern[str],
                    outcome: Outcome) -> None:
        """Fills the outcome in as output arrives. Each verdict restarts the clock."""
        assert process.stdout
        unfinished_line = ""
        async with asyncio.timeout(self.timeout) as clock:
            while text := (await process.stdout.read(MAX_OUTPUT)).decode(errors="replace"):
                outcome.output = (outcome.output + text)[-MAX_OUTPUT:]
                lines, _, unfinished_line = (unfinished_line[-MAX_OUTPUT:] + text).rpartition("\n")
                for word in pattern.findall(lines):
                    outcome.verdicts.append(Verdict(word))
                    clock.reschedule(asyncio.get_running_loop().time() + self.timeout)
            outcome.status = await process.wait()
