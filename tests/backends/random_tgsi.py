"""Random TGSI that computes on integers, so that a correct compiler keeps every bit.

It moves parts of vectors about under branches and loops, which is where coalescing and allocation
can go wrong. It always ends."""

import random

TEMPS, ARRAY, OUTPUTS, DEEPEST = 6, 3, 3, 3
COUNTERS = TEMPS + ARRAY
SCRATCH = f"TEMP[{COUNTERS + DEEPEST}]"
NARROW = {"MOV": 1, "INEG": 1, "NOT": 1, "POPC": 1, "UADD": 2, "UMUL": 2, "XOR": 2, "UMIN": 2,
          "ISHR": 2, "USLT": 2, "IMUL_HI": 2, "UCMP": 3}
WIDE = {"I64NEG": 1, "I64ABS": 1, "U64ADD": 2, "U64MUL": 2, "I64MAX": 2, "U64DIV": 2}
# The stage, its header, and what may stand among its instructions besides.
STAGES = (
    ("VERT", "", []),
    ("GEOM", "PROPERTY GS_INPUT_PRIMITIVE POINTS\nPROPERTY GS_OUTPUT_PRIMITIVE POINTS\n"
             "PROPERTY GS_MAX_OUTPUT_VERTICES 16\n", ["EMIT IMM[0].xxxx"]),
)


class Generator:
    def __init__(self, seed, extras):
        self.random = random.Random(seed)
        self.extras = extras
        self.lines = []

    def mask(self):
        return "".join(sorted(self.random.sample("xyzw", self.random.randint(1, 4)),
                              key="xyzw".index))

    def temp(self):
        return f"TEMP[{self.random.randrange(TEMPS)}]"

    def register(self):
        file = self.random.choice(["IMM", "CONST"] + [None] * 8)
        return f"{file}[{self.random.randrange(2)}]" if file else self.temp()

    def source(self):
        return f"{self.register()}.{''.join(self.random.choices('xyzw', k=4))}"

    def pairs(self):
        return f"{self.register()}.{''.join(self.random.choices(['xy', 'zw'], k=2))}"

    def add(self, opcode, *operands):
        self.lines.append(f"{opcode} {', '.join(operands)}")

    def compute(self, table, destination, source):
        opcode = self.random.choice(list(table))
        self.add(opcode, destination, *(source() for _ in range(table[opcode])))

    def element(self):
        if self.random.random() < 0.3:
            return f"TEMP[{TEMPS + self.random.randrange(ARRAY)}]"
        self.add("UMOD", f"{SCRATCH}.x", self.source(), "IMM[0].wwww")
        self.add("UARL", "ADDR[0].x", f"{SCRATCH}.xxxx")
        return f"TEMP[ADDR[0].x+{TEMPS}](1)"

    def output(self, index):
        self.add("MOV", f"OUT[{index}].{self.mask()}", self.source())

    def branch(self):
        self.add("AND", f"{SCRATCH}.x", self.source(), "IMM[0].zzzz")
        self.add("UIF", f"{SCRATCH}.xxxx")

    def loop(self, depth):
        counter = f"TEMP[{COUNTERS + depth}]"
        self.add("MOV", f"{counter}.x", "IMM[0].wwww")
        self.lines += ["BGNLOOP", f"UIF {counter}.xxxx", "ELSE", "BRK", "ENDIF"]
        self.add("UADD", f"{counter}.x", f"{counter}.xxxx", "IMM[1].xxxx")
        self.block(depth + 1, True)
        self.add("ENDLOOP")

    def statement(self, depth, in_loop):
        kind = self.random.randrange(20 if depth < DEEPEST else 16)
        if kind < 5:
            self.compute(NARROW, f"{self.temp()}.{self.mask()}", self.source)
        elif kind < 9:
            self.add("MOV", f"{self.temp()}.{self.mask()}", self.source())
        elif kind < 11:
            self.compute(WIDE, f"{self.temp()}.{self.random.choice(['xy', 'zw', 'xyzw'])}",
                         self.pairs)
        elif kind == 11:
            self.add("MOV", f"{self.element()}.{self.mask()}", self.source())
        elif kind == 12:
            self.add("MOV", f"{self.temp()}.{self.mask()}", self.element())
        elif kind == 13:
            self.output(self.random.randrange(OUTPUTS))
        elif kind == 14 and self.extras:
            self.output(0)
            self.lines.append(self.random.choice(self.extras))
        elif kind == 15 and in_loop:
            self.branch()
            self.lines += [self.random.choice(["BRK", "CONT"]), "ENDIF"]
        elif kind in (16, 17, 18):
            self.branch()
            self.block(depth + 1, in_loop)
            self.add("ELSE")
            self.block(depth + 1, in_loop)
            self.add("ENDIF")
        elif kind == 19:
            self.loop(depth)

    def block(self, depth, in_loop):
        for _ in range(self.random.randint(0, 7) if depth else 16):
            self.statement(depth, in_loop)


def random_tgsi(seed):
    stage, header, extras = STAGES[seed % len(STAGES)]
    g = Generator(seed, extras)
    for i in range(TEMPS + ARRAY):
        g.add("F2I", f"TEMP[{i}]", f"CONST[{2 + i}]")
        g.add("XOR", f"TEMP[{i}]", f"TEMP[{i}]", f"CONST[{2 + i}]")
    g.block(0, False)
    for i in range(OUTPUTS):
        g.output(i)
    outputs = "".join(f"DCL OUT[{i}], GENERIC[{i}]\n" for i in range(OUTPUTS))
    return (f"{stage}\n{header}{outputs}DCL CONST[0..{1 + TEMPS + ARRAY}]\n"
            f"DCL TEMP[0..{TEMPS - 1}]\nDCL TEMP[{TEMPS}..{COUNTERS - 1}], ARRAY(1)\n"
            f"DCL TEMP[{COUNTERS}..{COUNTERS + DEEPEST}]\nDCL ADDR[0]\n"
            "IMM[0] UINT32 {0, 1, 2, 3}\nIMM[1] INT32 {-1, 77, 123456789, -99}\n"
            + "\n".join(g.lines + extras) + "\nEND\n")
