"""glmark2's own validation in an X11 window, through `gallite gl` and on llvmpipe: some scenes, or
all with GALLITE_FULL=1."""

import os
import re
import subprocess
import unittest

from peers import GALLITE

TARGET = os.environ["GALLITE_TARGET"]
ON_LLVMPIPE = ["env", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"]
SAMPLE = ["texture:texture-filter=mipmap", "shading:shading=phong",
          "effect2d:kernel=0,1,0;1,-4,1;0,1,0;", "pulsar:quads=5:texture=false:light=false"]


def validate(wrapper, renderer):
    """Gives each scene's verdict."""
    scenes = [] if os.environ.get("GALLITE_FULL") == "1" else [f"--benchmark={s}" for s in SAMPLE]
    run = subprocess.run(
        ["xvfb-run", "--auto-servernum", "--server-args=-noreset -screen 0 800x600x24", *wrapper,
         "glmark2-es2", "--validate", *scenes], text=True, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT)
    print(run.stdout)
    assert run.returncode == 0
    assert re.search(f"GL_RENDERER: .*{renderer}", run.stdout)
    return dict(re.findall(r"^(\[.*): Validation: (\w+)$", run.stdout, re.MULTILINE))


class Glmark2(unittest.TestCase):
    maxDiff = None

    def test_each_scene_has_llvmpipes_verdict(self):
        expected = validate(ON_LLVMPIPE, "llvmpipe")
        self.assertGreaterEqual(list(expected.values()).count("Success"), len(SAMPLE))
        self.assertEqual(validate([GALLITE, "gl", "-t", TARGET, "--"], "gallite"), expected)


if __name__ == "__main__":
    unittest.main()
