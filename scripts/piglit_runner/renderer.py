"""What is behind the wrapper command, as piglit's glinfo tells it."""

import re
from dataclasses import dataclass

from . import Unusable
from .process import Launcher
from .suites import Test

ES_VERSIONS = {"3.0": "3", "3.00": "3", "3.1": "3_1", "3.10": "3_1", "3.2": "3_2", "3.20": "3_2"}
# Desktop GL lists all such extensions that it has. Those of OES, and some of EXT, are ES's alone.
DESKTOP_VENDORS = ("3dfx", "amd", "apple", "arb", "ati", "ext", "intel", "nv", "sgis")
# Mesa has these without listing them for desktop GL.
UNLISTED = ("ext_disjoint_timer_query", "ext_frag_depth", "ext_occlusion_query_boolean",
            "ext_texture_format_bgra8888", "ext_unpack_subimage", "nv_read_depth")


@dataclass
class Renderer:
    name: str
    version: float
    glsl_version: float
    extensions: set[str]  # in small letters, without "gl_"

    def offers(self, group: str) -> bool:
        """False if tests of this group are for a version or an extension that it lacks."""
        if version := re.fullmatch(r"(?:!opengl es |glsl-es-)(.*)", group):
            suffix = ES_VERSIONS.get(version[1])
            return not suffix or f"arb_es{suffix}_compatibility" in self.extensions
        if version := re.fullmatch(r"!opengl (.*)", group):
            return float(version[1]) <= self.version
        if version := re.fullmatch(r"glsl-(.*)", group):
            return float(version[1]) <= self.glsl_version
        return (group.partition("_")[0] not in DESKTOP_VENDORS or group in UNLISTED
                or group in self.extensions)


async def identify(launcher: Launcher, wanted: re.Pattern[str]) -> Renderer:
    """Mesa falls back to llvmpipe without a word, and nearly every test passes there."""
    outcome = await launcher.run([Test("renderer", "glinfo", ())])
    name = re.search(r"GL_RENDERER = (.*)", outcome.output)
    if not name or outcome.status != 0:
        raise Unusable(f"{outcome.output}error: piglit's glinfo does not run under the wrapper")
    if not wanted.search(name[1]):
        raise Unusable(f"error: the renderer is '{name[1]}', which lacks '{wanted.pattern}'")

    def version(key: str) -> float:
        found = re.search(rf"{key} = (\d+\.\d+)", outcome.output)
        return float(found[1]) if found else 0

    return Renderer(name[1], version("GL_VERSION"), version("GL_SHADING_LANGUAGE_VERSION"),
                    set(re.findall(r"^gl_(\w+)$", outcome.output.lower(), re.MULTILINE)))
