"""Mesa's own lima driver on the model must get the verdicts that it gets on a Mali-450.

It needs the arm64 sysroot, so only `scripts/test --full` runs it. An argument chooses
another number of tests. A test that makes the model fault never counts as agreeing.
"""

import csv
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIFFERENCES = Path(__file__).with_name("mali450-differences.txt")


def choose(rows, size):
    """A fifth of the sample fails on silicon. The names alone decide which tests are in it."""
    rows = sorted(rows, key=lambda row: hashlib.sha256(row["test"].encode()).digest())
    failing = [row for row in rows if row["mali450"] == "fail"][:size // 5]
    return failing + [row for row in rows if row["mali450"] == "pass"][:size - len(failing)]


def read_differences():
    lines = [line for line in DIFFERENCES.read_text().splitlines() if line and line[0] != "#"]
    assert lines[0].startswith("cause: ")
    entries = (line.split(" ", 1) for line in lines if not line.startswith(("cause: ", " ")))
    return {name: verdict for verdict, name in entries}


def run(rows, expected, folder):
    table, suspects, results, faults = (folder / name for name in
                                        ("sample.tsv", "suspects", "results", "faults"))
    with table.open("w") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    suspects.write_text("cause: see the table\n" + "".join(
        f"{'fail' if verdict == 'fault' else verdict} {name}\n"
        for name, verdict in expected.items() if verdict != "pass"))
    faults.touch()

    wrapper = ROOT / "scripts/arm64-model"
    subprocess.run([wrapper, "--prepare"], check=True)
    status = subprocess.call(
        [ROOT / "scripts/piglit.py", "--renderer=^Mali450$", f"--wrapper='{wrapper}' mali450",
         "--timeout=900", f"--expect={suspects}", f"--output={results}", table],
        env={**os.environ, "GALLITE_MODEL_FAULTS": str(faults)})
    assert status in (0, 1), "the tests could not be run"

    verdicts = dict(line.split("\t") for line in results.read_text().splitlines())
    for line in faults.read_text().splitlines():
        for row in rows:
            if f"{row['file']} -auto" in line and "-report-subtests" not in line:
                print(line)
                verdicts[row["test"]] = "fault"
    return verdicts


def main():
    with Path(os.environ["GALLITE_SHARED"], "data/piglit.tsv").open() as file:
        rows = choose(list(csv.DictReader(file, delimiter="\t")), int((*sys.argv, 400)[1]))
    silicon = {row["test"]: row["mali450"] for row in rows}
    differences = read_differences()
    expected = {name: differences.get(name, verdict) for name, verdict in silicon.items()}
    with tempfile.TemporaryDirectory() as folder:
        verdicts = run(rows, expected, Path(folder))

    surprises = [name for name in expected if verdicts[name] != expected[name]]
    for name in sorted(surprises):
        print(f"unexplained: {verdicts[name]} {name}")
    agreeing = [name for name in silicon if verdicts[name] == silicon[name]]
    print(f"{len(agreeing)} of {len(rows)} verdicts are silicon's, "
          f"{sum(silicon[name] == 'fail' for name in agreeing)} of them failures")
    return 1 if surprises or len(agreeing) < 0.97 * len(rows) else 0


if __name__ == "__main__":
    sys.exit(main())
