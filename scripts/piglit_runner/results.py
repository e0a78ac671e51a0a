"""Files of results: a name, a tab and a verdict on each line. The last line of a test counts."""

from pathlib import Path

from . import Unusable
from .process import Verdict


def read(path: Path) -> dict[str, Verdict]:
    verdicts = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        name, _, word = line.partition("\t")
        try:
            verdicts[name] = Verdict(word)
        except ValueError:
            raise Unusable(f"{path}:{number}: error: expected a test, a tab and a verdict")
    return verdicts


def line(name: str, verdict: Verdict) -> str:
    return f"{name}\t{verdict.value}\n"


def write(path: Path, verdicts: dict[str, Verdict]) -> None:
    path.write_text("".join(line(*entry) for entry in sorted(verdicts.items())))
