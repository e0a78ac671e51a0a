"""Lists of tests. Each follows from the installed piglit or from a file, never from results."""

import ast
import csv
import gzip
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from . import Unusable

GLSL_120_GROUPS = ("shaders", "glsl-1.10", "glsl-1.20", "glsl-es-1.00")
# These take minutes or gigabytes in Mesa's own compilers.
STRESS_TEST_ENDINGS = ("-explosion", "-on-large-array")
GLSL_430_GROUPS = """
    glsl-1.30 glsl-1.40 glsl-1.50 glsl-3.30 glsl-4.00 glsl-4.10 glsl-4.20 glsl-4.30
    arb_arrays_of_arrays arb_compute_shader arb_cull_distance arb_derivative_control
    arb_enhanced_layouts arb_fragment_layer_viewport arb_gpu_shader5 arb_gpu_shader_fp64
    arb_separate_shader_objects arb_shader_atomic_counters arb_shader_bit_encoding
    arb_shader_image_load_store arb_shader_storage_buffer_object arb_shader_subroutine
    arb_shading_language_packing arb_tessellation_shader arb_texture_gather
    arb_texture_query_levels arb_texture_query_lod arb_uniform_buffer_object ext_texture_array
""".split()
GENERATED_PER_GROUP = 200
USED_OPTIONS = ("command", "run_concurrent", "require_platforms", "exclude_platforms")


@dataclass(frozen=True, order=True)
class Test:
    name: str
    program: str  # in piglit's bin/
    arguments: tuple[str, ...]  # files are relative to piglit's folder
    needs_window: bool = False
    environment: tuple[tuple[str, str], ...] = ()

    @property
    def is_shader_test(self) -> bool:
        return self.program.startswith("shader_runner") and len(self.arguments) == 1

    @property
    def group(self) -> str:
        """The version or extension that it tests."""
        return self.name.removeprefix("spec@").partition("@")[0]


def sample(tests: list[Test], count: int) -> list[Test]:
    """The tests whose names have the lowest SHA-256, so a larger sample holds a smaller one."""
    return sorted(tests, key=lambda test: hashlib.sha256(test.name.encode()).digest())[:count]


def read_entry(element: ElementTree.Element, platform: str) -> Test | None:
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"])
               for option in element.iter("option") if option.attrib["name"] in USED_OPTIONS}
    if (platform in options.get("exclude_platforms", [])
            or platform not in options.get("require_platforms", [platform])):
        return None
    program, *arguments = options["command"]
    if element.attrib["type"] == "gl_builtin":
        arguments[0] = "tests/" + arguments[0]
    variables = tuple((env.attrib["name"], env.attrib["value"]) for env in element.iter("env"))
    needs_window = not options["run_concurrent"]
    return Test(element.attrib["name"], program, tuple(arguments), needs_window, variables)


def read_profile(path: Path, platform: str) -> list[Test]:
    """The tests of one of piglit's own lists that can run on this window system."""
    with gzip.open(path) as file:
        elements = ElementTree.parse(file).findall("Test")
    if any(element.attrib["type"] not in ("shader", "gl", "gl_builtin") for element in elements):
        raise Unusable(f"{path}: error: has kinds of test that this runner cannot start")
    return [test for element in elements if (test := read_entry(element, platform))]


def read_table(path: Path) -> list[Test]:
    with path.open(newline="", errors="replace") as file:
        table = csv.DictReader(file, delimiter="\t")
        tests = []
        for row in table:
            if not all(row.get(column) for column in ("test", "runner", "file")):
                raise Unusable(f"{path}:{table.line_num}: error: needs a test, runner and file")
            tests.append(Test(row["test"], row["runner"], (row["file"],)))
    return tests


def read_folder(folder: Path) -> list[Test]:
    def runner(file: Path) -> str:
        for_es = re.search(r"^GL ES\b", file.read_text(errors="replace"), re.MULTILINE)
        return "shader_runner_gles2" if for_es else "shader_runner"

    return [Test(f"{folder.name}@{file.stem}", runner(file), (str(file),))
            for file in folder.glob("*.shader_test")]


def choose_glsl_120(tests: list[Test]) -> list[Test]:
    return [test for test in tests
            if test.group in GLSL_120_GROUPS and not test.name.endswith(STRESS_TEST_ENDINGS)]


def choose_glsl_430(tests: list[Test]) -> list[Test]:
    """Of each group, all that people wrote and a sample of what scripts generated."""
    chosen = []
    for group in GLSL_430_GROUPS:
        members = [test for test in tests if test.group == group]
        generated = [test for test in members if test.arguments[0].startswith("generated_tests/")]
        chosen += list(set(members) - set(generated)) + sample(generated, GENERATED_PER_GROUP)
    return chosen


# Each chooses from piglit's `shader` profile.
RULES: dict[str, Callable[[list[Test]], list[Test]]] = {
    "glsl-120": choose_glsl_120,
    "glsl-430": choose_glsl_430,
}


def installed_folder() -> Path:
    return next(Path("/usr/lib").glob("*/piglit"), Path("/usr/lib/piglit"))


def load(suite: str, piglit: Path, platform: str) -> list[Test]:
    """`suite` names a .tsv file, a folder, a rule, or a profile of piglit's."""
    if "/" in suite and Path(suite).is_dir():
        return read_folder(Path(suite).resolve())
    if suite.endswith(".tsv"):
        return read_table(Path(suite))
    profile = "shader" if suite in RULES else suite
    return RULES.get(suite, list)(read_profile(piglit / "tests" / f"{profile}.xml.gz", platform))
