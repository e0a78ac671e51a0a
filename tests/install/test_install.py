"""Builds the project anew, as its users do, and uses the result with the source gone."""

import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["GALLITE_SOURCE_DIR"])
CLIENT = SOURCE / "tests/install/client.c"
GLINFO = next(Path("/usr/lib").glob("*/piglit/bin/glinfo"))
QUICKLY = ["--werror", "-Doptimization=0", "-Dlibdir=lib"]
LISTING = r"(?s)uniform.*stop"


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")
            if not path.is_dir() and ".git" not in path.parts}


class Rebuild(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = self.folder / "prefix"
        self.environment = os.environ | {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}

    def run_command(self, *command, **variables):
        run = subprocess.run(command, cwd=self.folder, env=self.environment | variables, text=True,
                             stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(run.returncode, 0, run.stdout[-4000:] + run.stderr)
        return run.stdout

    def clone(self, name):
        """Of the files as they are now, committed or not."""
        git = ("git", "--git-dir=origin", f"--work-tree={SOURCE}", "-c", "user.name=test",
               "-c", "user.email=test@example.org")
        self.run_command("git", "init", "--bare", "origin")
        self.run_command(*git, "add", "--all")
        self.run_command(*git, "commit", "--message=All")
        self.run_command("git", "clone", "origin", name)
        return self.folder / name

    def install(self, source, *options):
        self.run_command("meson", "setup", *QUICKLY, f"--prefix={self.prefix}", *options,
                         "build", source)
        self.run_command("meson", "install", "-C", "build")
        shutil.rmtree(source)
        shutil.rmtree(self.folder / "build")

    def client(self, compiler, kind, static=False):
        """Gives what it prints."""
        flags = shlex.split(self.run_command("pkg-config", "--cflags", "--libs", "gallite",
                                             *["--static"] * static))
        if static:
            flags[flags.index("-lgallite")] = "-l:libgallite.a"
        self.run_command(*compiler.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", CLIENT,
                         "-o", "client", *flags)
        self.assertEqual("libgallite.so.0" in self.run_command("objdump", "-p", "client"),
                         not static)
        return self.run_command("./client", kind, LD_LIBRARY_PATH=str(self.prefix / "lib"))

    def test_all_of_it_from_a_tarball(self):
        clone = self.clone("clone")
        self.run_command("meson", "setup", "dist", clone)
        self.run_command("meson", "dist", "-C", "dist", "--no-tests", "--formats=gztar")
        with tarfile.open(next(self.folder.glob("dist/meson-dist/*.tar.gz"))) as tarball:
            tarball.extractall(self.folder)
        unpacked = next(self.folder.glob("gallite-*"))
        self.assertEqual(files_in(unpacked), files_in(clone))
        shutil.rmtree(clone)
        self.install(unpacked)

        self.assertLessEqual({"lib/libgallite.so", "lib/libgallite.so.0",
                              "lib/gallite/libgallite-model.so"}, files_in(self.prefix))
        for compiler in ("cc -std=c99 -DWITH_PIPE", "c++ -x c++ -std=c++11 -DWITH_PIPE"):
            for static in (False, True):
                self.assertRegex(self.client(compiler, "frag", static), LISTING)

        gallite = self.prefix.rename(self.folder / "déplacé ici") / "bin/gallite"
        self.assertRegex(self.run_command(gallite, "compile", "-t", "mali400",
                                          SOURCE / "examples/sprite.frag"), LISTING)
        for target, renderer in (("mali400", "on a model of the Mali"),
                                 ("a2xx", "on a model of the Adreno"), ("tgsi", "tgsi on")):
            report = self.run_command(gallite, "gl", "-t", target, "--", GLINFO, "-auto", "-fbo",
                                      PIGLIT_PLATFORM="surfaceless_egl")
            self.assertIn(f"GL_RENDERER = virgl (gallite {renderer}", report)

    def test_the_least_of_it_from_a_clone(self):
        self.install(self.clone("clone"), "-Dglslang=disabled", "-Dlibdrm=disabled",
                     "-Db_lto=true")
        self.assertEqual(files_in(self.prefix / "include"), {"gallite/gallite.h"})
        self.assertNotRegex(self.run_command("pkg-config", "--static", "--libs", "gallite"),
                            r"drm|glslang|stdc\+\+")
        self.assertRegex(self.client("cc", "tgsi", static=True), LISTING)
        self.assertIn("built without glslang", self.client("cc", "frag"))

        (self.folder / "a.gir").write_text("store_output 0, 1.0\n")
        self.assertIn("store_output", self.run_command(self.prefix / "bin/gallite", "compile",
                                                       "-t", "ir", "a.gir"))

    def test_as_a_subproject_on_eight_threads_under_tsan(self):
        shutil.copytree(SOURCE / "tests/install/parent", self.folder / "parent")
        for source in (CLIENT, SOURCE / "tests/api/threads.c"):
            shutil.copy(source, self.folder / "parent")
        gallite = self.clone("parent/subprojects/gallite")
        self.run_command("meson", "setup", *QUICKLY, "-Db_sanitize=thread", "--debug",
                         "--force-fallback-for=gallite", "build", "parent")
        self.run_command("ninja", "-C", "build")
        # TSan needs its addresses where it expects them.
        fixed = ("setarch", "--addr-no-randomize")
        self.assertRegex(self.run_command(*fixed, "build/client", "frag"), LISTING)
        shaders = sorted(gallite.glob("examples/*.frag"))
        self.run_command(*fixed, "build/threads", *shaders)
        # A race on first use shows in few starts.
        for _ in range(60):
            self.run_command(*fixed, "build/threads", shaders[0])


if __name__ == "__main__":
    unittest.main()
