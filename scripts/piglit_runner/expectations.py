"""Files that list the tests which do not pass, each under its cause:

    # A comment.
    cause: virglrenderer does not clamp the reference of a shadow lookup
    fail spec@glsl-1.10@execution@samplers@glsl-fs-shadow2d-clamp-z
"""

from pathlib import Path

from . import Unusable
from .process import Verdict


def read(paths: list[Path]) -> dict[str, Verdict]:
    """The expected verdicts by test name."""
    failures = {verdict.value: verdict for verdict in Verdict if verdict != Verdict.PASS}
    expected: dict[str, Verdict] = {}
    for path in paths:
        has_cause = False
        for number, line in enumerate(path.read_text().splitlines(), 1):
            word, _, rest = line.strip().partition(" ")
            place = f"{path}:{number}: error:"
            if not word or word.startswith("#"):
                continue
            if word == "cause:" and rest:
                has_cause = True
            elif word not in failures or not rest:
                raise Unusable(f"{place} expected 'cause: TEXT' or '{'|'.join(failures)} TEST'")
            elif not has_cause:
                raise Unusable(f"{place} {rest} has no cause")
            elif rest in expected:
                raise Unusable(f"{place} {rest} is listed twice")
            else:
                expected[rest] = failures[word]
    return expected
