"""The judges of a container: LLVM's parser and JIT, our interpreter, and Microsoft's validator.

A world is a dict from (table, index, word) to 32 bits: see world.h.
"""

import fcntl
import os
import re
import struct
import subprocess
import tarfile
import tempfile
from pathlib import Path

from container import bitcode_of

HERE = Path(__file__).parent
FULL = os.environ.get("GALLITE_FULL") == "1"
INPUTS, OUTPUTS, PATCH, CONSTANTS, BUFFERS, SYSTEM, ELEMENTS, SPACES = range(8)
FAULT, PRIMITIVE_ID, COORD = ((SYSTEM, 0, word) for word in range(3))
SPACE = 16

# Microsoft's own package, which carries its validator. It is a test tool, and is never shipped.
VALIDATOR_PACKAGE = "onnxruntime-node@1.30.0"
VALIDATOR_FILE = "package/bin/napi-v6/win32/x64/dxcompiler.dll"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Peer:
    """A process that speaks world.h's protocol."""

    def __init__(self, *command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate()
        assert exception[0] or self.process.returncode == 0

    def send(self, *items):
        """Takes words, and bytes, which go after their size."""
        for item in items:
            is_word = isinstance(item, int)
            self.process.stdin.write(struct.pack("<I", item if is_word else len(item)))
            self.process.stdin.write(b"" if is_word else item)
        self.process.stdin.flush()

    def receive(self):
        size = self.process.stdout.read(4)
        assert size, f"{self.process.args[0]} died"
        return self.process.stdout.read(*struct.unpack("<I", size))

    def exchange(self, words, world):
        """Gives what the shader wrote."""
        self.send(*words, b"".join(struct.pack("<4I", *key, value) for key, value in world.items()))
        return {tuple(key): value for *key, value in struct.iter_unpack("<4I", self.receive())}


# ---- LLVM ----

def parse(containers):
    """Gives llvm-dis's text for each."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.bc") for i in range(len(containers))]
        for path, container in zip(paths, containers):
            path.write_bytes(bitcode_of(container))
        for first in range(0, len(paths), 200):
            output_of("llvm-dis-14", *paths[first:first + 200])
        # Modules that share a process get numbers after their structs' names.
        return [re.sub(r"(%[\w.]+?)\.\d+\b", r"\1", path.with_suffix(".ll").read_text())
                for path in paths]


def metadata_of(text):
    """The named metadata, as nested lists of numbers, names and None."""
    nodes = dict(re.findall(r"^(![\w.]+) = (?:distinct )?!\{(.*)\}$", text, re.M))

    def expand(item):
        if item in nodes:
            return [expand(part) for part in re.findall(r'(?:"[^"]*"|[^,])+', nodes[item]
                                                        .replace(", ", ","))]
        word = item.split()[-1].strip('!"') if '@"' not in item else item[item.index("@"):]
        return int(word) if re.fullmatch(r"-?\d+", word) else {
            "null": None, "true": True, "false": False}.get(word, word)
    return {name[1:]: expand(name)[0] for name in nodes if name.startswith("!dx.")}


def for_the_host(line):
    """One line of DXIL, in the types of harness.c and without what would trap."""
    line = re.sub(r"%dx\.types\.\w+\.f32", "<4 x float>", line)
    line = re.sub(r"%dx\.types\.[\w.]+", "<4 x i32>", line.replace("%dx.types.Handle", "i32"))
    line = re.sub(r"extractvalue (.*), (\d)$", r"extractelement \1, i32 \2", line)
    line = re.sub(r"= ([su](?:div|rem)) (i\d+) (\S+), (\S+)",
                  r"= call \2 @dx.\1.\2(\2 \3, \2 \4)", line)
    if "@dx.op." in line:
        line = re.sub(r"\bi1\b", "i1 zeroext", re.sub(r"\bi8\b", "i32", line))
        line = line.replace("float undef", "float 0.0").replace("i32 undef", "i32 0")
    return re.sub(r" fast| #\d+|, !\w.*", "", line)


class Jit(Peer):
    """One lli process that can run any of the containers."""

    def __init__(self, containers):
        self.folder = tempfile.TemporaryDirectory()
        self.numbers, self.tables = {}, []
        lines, entries = [], []
        declarations = {f"declare {t} @dx.{op}.{t}({t}, {t})"
                        for t in ("i32", "i64") for op in ("udiv", "urem", "sdiv", "srem")}
        for number, (container, text) in enumerate(zip(containers, parse(containers))):
            entry, _, signatures, resources, properties = metadata_of(text)["dx.entryPoints"]
            hull = dict(zip(properties[::2], properties[1::2])).get(3) if properties else None
            self.numbers[container] = number
            self.tables.append((hull[2] if hull else 1, self.describe(signatures, resources)))
            for name, body in re.findall(r"^define void (\S+)\(\) \{$(.*?)^\}", text, re.M | re.S):
                lines += [f"define void @f{number}.{int(name != entry)}() {{",
                          *map(for_the_host, body.splitlines()), "}"]
            declarations |= set(map(for_the_host, re.findall("^declare.*", text, re.M)))
            entries.append(f"[2 x void()*] [void()* @f{number}.0, "
                           f"void()* {f'@f{number}.1' if hull else 'null'}]")

        table = f"@shaders = constant [{len(entries)} x [2 x void()*]] [{', '.join(entries)}]"
        shaders, harness = Path(self.folder.name, "s.ll"), Path(self.folder.name, "h.bc")
        shaders.write_text("\n".join([table, *sorted(declarations), *lines]))
        output_of("clang-14", "-c", "-emit-llvm", "-fPIC", "-o", harness, HERE / "harness.c")
        super().__init__("lli-14", "-O0", "--relocation-model=pic", "--dlopen=libgcc_s.so.1",
                         f"--extra-module={shaders}", harness)

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self.folder.cleanup()

    @staticmethod
    def describe(signatures, resources):
        tables = {(ELEMENTS, table, element[0]): (4 * element[8] + element[9]) % 2**32
                  for table, elements in enumerate(signatures or []) for element in elements or []}
        return tables | {(SPACES, kind, resource[0]): resource[3]
                         for kind, members in enumerate(resources or [])
                         for resource in members or []}

    def run(self, container, world):
        number = self.numbers[container]
        points, tables = self.tables[number]
        written = self.exchange((number, points), world | tables)
        assert FAULT not in written, f"operation {written[FAULT]} is in the wrong function"
        return written


# ---- Microsoft's validator ----

def install_validator(folder):
    """Gives the command that runs it."""
    library, program = folder / "dxcompiler.dll", folder / "validator.exe"
    if not library.exists():
        name = output_of("npm", "pack", "--silent", "--ignore-scripts", VALIDATOR_PACKAGE,
                         cwd=folder)
        with tarfile.open(folder / name.strip()) as package:
            library.write_bytes(package.extractfile(VALIDATOR_FILE).read())
        (folder / name.strip()).unlink()
    output_of("x86_64-w64-mingw32-gcc", "-o", program, HERE / "validator.c", "-lole32")
    return "wine", program, library


def validate(containers):
    """Gives the validator's verdict on each: "valid", or its messages."""
    tools = Path(os.environ["GALLITE_TOOLS"]).resolve()
    tools.mkdir(exist_ok=True)
    wine = {"WINEPREFIX": str(tools / "wine"), "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml="}
    with tempfile.TemporaryDirectory() as folder, open(tools / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for i, container in enumerate(containers):
            Path(folder, str(i)).write_bytes(container)
        verdicts = output_of(*install_validator(tools), cwd=folder, env=os.environ | wine,
                             input="".join(f"{i}\n" for i in range(len(containers))),
                             errors="replace").splitlines()
    assert len(verdicts) == len(containers)
    return verdicts
