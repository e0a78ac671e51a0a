#!/usr/bin/env python3
"""Counts the GPU instructions that a frame of each of glmark2's scenes executes on a device model,
with Mesa's own driver and with gallite's.

The frame is the one that `glmark2-es2 --validate` draws, at 800 by 600. A scene counts towards the
mean only if both drivers draw it without an error, and do not fail its validation.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MESA_RENDERERS = {"mali400": "Mali400", "a200": "FD200"}

# One of each kind of fragment shader that glmark2's default run has.
SCENES = [
    "build", "texture:texture-filter=linear", "shading:shading=blinn-phong-inf",
    "shading:shading=phong", "shading:shading=cel", "bump:bump-render=normals",
    "bump:bump-render=height", "effect2d:kernel=0,1,0;1,-4,1;0,1,0;",
    "effect2d:kernel=1,1,1,1,1;1,1,1,1,1;1,1,1,1,1;", "pulsar:light=false:quads=5:texture=false",
    "desktop:blur-radius=5:effect=blur:passes=1:separable=true:windows=4",
    "desktop:effect=shadow:windows=4", "buffer", "ideas", "jellyfish", "shadow", "refract",
    "conditionals:fragment-steps=5:vertex-steps=0",
    "function:fragment-complexity=medium:fragment-steps=5",
    "loop:fragment-loop=false:fragment-steps=5:vertex-steps=5",
    "loop:fragment-steps=5:fragment-uniform=true:vertex-steps=5",
]


@dataclass
class Frame:
    vertex: int
    fragment: int
    is_sound: bool

    def __str__(self) -> str:
        return f"{self.vertex:10,} {self.fragment:12,}" if self.is_sound else f"{'fails':>23}"


def draw(wrapper: list[str], renderer: str, scene: str, counts: Path) -> Frame:
    counts.write_text("")
    run = subprocess.run(
        ["xvfb-run", "--auto-servernum", "--server-args=-noreset -screen 0 800x600x24", *wrapper,
         "glmark2-es2", "--validate", f"--benchmark={scene}"],
        env=os.environ | {"GALLITE_MODEL_STATISTICS": str(counts)}, text=True, errors="replace",
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if not re.search(f"GL_RENDERER: .*{renderer}", run.stdout):
        sys.exit(f"{run.stdout}error: the renderer is not {renderer}")

    jobs = re.findall(r"(\d+) vertex instructions, (\d+) fragment", counts.read_text())
    vertex, fragment = (sum(int(job[stage]) for job in jobs) for stage in (0, 1))
    verdict = re.search("Validation: (Success|Unknown)", run.stdout)
    failed = run.returncode != 0 or "\nError: " in run.stdout
    return Frame(vertex, fragment, bool(verdict and fragment and not failed))


def compare(gallite: str, chip: str, scenes: list[str], counts: Path) -> None:
    mesa = [str(ROOT / "scripts/arm64-model"), chip]
    ours = [gallite, "model", "-t", chip, f"--statistics={counts}", "--",
            gallite, "gl", "-t", chip, "--"]
    print(f"{chip:10} {'Mesa':>12} {'gallite':>23}\n"
          + f"{'vertex':>10} {'fragment':>12} " * 2 + "fragment ratio", flush=True)
    ratios = []
    for scene in scenes:
        theirs = draw(mesa, MESA_RENDERERS[chip], scene, counts)
        own = draw(ours, "gallite on a model", scene, counts)
        ratio = "-"
        if theirs.is_sound and own.is_sound:
            ratios.append(own.fragment / theirs.fragment)
            ratio = f"{ratios[-1]:.2f}"
        print(f"{theirs} {own} {ratio:>5}  {scene}", flush=True)
    if ratios:
        print(f"{chip}: {statistics.geometric_mean(ratios):.2f} of Mesa's fragment instructions, "
              f"as the geometric mean of {len(ratios)} scenes\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=SCENES, metavar="SCENE",
                        help="as glmark2's --benchmark takes it")
    parser.add_argument("-t", "--chip", choices=MESA_RENDERERS, help="the default is both")
    parser.add_argument("--gallite", default=str(ROOT / "build/gallite"), metavar="FILE",
                        help="the command to measure (%(default)s)")
    options = parser.parse_args()

    subprocess.run([ROOT / "scripts/arm64-model", "--prepare"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        for chip in [options.chip] if options.chip else MESA_RENDERERS:
            compare(options.gallite, chip, options.scenes, Path(folder, "counts"))


if __name__ == "__main__":
    main()
