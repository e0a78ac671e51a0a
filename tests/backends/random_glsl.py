"""Seeded GLSL shaders that are hard on a back end: many live values, partial writes, arrays under
variable indices, lookups, calls, and nested control flow with every kind of exit. Values stay near
1, so that `check` can be conclusive."""

import random

LANES = "xyzw"
TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}
ARRAY_LENGTH = 3  # no loop counts further

HELPER = """vec4 fold(vec4 a, inout vec2 b) {
b = b.yx * 0.5 + a.xz * 0.5;
if (a.x < b.y) return a.wzyx;
b.x = -b.x;
return a * 0.5;
}"""


class Generator:
    def __init__(self, seed, stage):
        self.random = random.Random(seed)
        self.stage = stage
        pick = self.random.choice
        self.inputs = [(f"v{i}", pick((2, 3, 4))) for i in range(pick((1, 3, 6, 11)))]
        self.uniforms = [(f"u{i}", pick((2, 3, 4))) for i in range(4)]
        self.locals = []
        self.arrays = []
        self.counters = []
        self.nesting = 0
        self.budget = pick((8, 20, 45))

    def swizzle(self, name, size, width):
        if size == 1:
            return f"{TYPES[width]}({name})"
        return name + "." + "".join(self.random.choices(LANES[:size], k=width))

    def index(self):
        return self.random.choice([*self.counters, *self.counters, "picked", "2 - picked", "1"])

    def variable(self):
        """A local or an element of a local array, and its size."""
        if self.arrays and self.random.random() < 0.15:
            name, size = self.random.choice(self.arrays)
            return f"{name}[{self.index()}]", size
        return self.random.choice(self.locals)

    def leaf(self, width):
        chance = self.random.random()
        if chance < 0.1:
            lanes = ", ".join(f"{self.random.uniform(-1, 1):.3f}" for _ in range(width))
            return f"{TYPES[width]}({lanes})"
        if chance < 0.13:
            return self.swizzle(f"table[{self.index()}]", 4, width)
        if chance < 0.22:
            lanes = (self.swizzle(*self.random.choice(self.inputs), 1) for _ in range(width))
            return f"{TYPES[width]}({', '.join(lanes)})"
        if chance > 0.4 and self.locals:
            return self.swizzle(*self.variable(), width)
        return self.swizzle(*self.random.choice(self.inputs + self.uniforms), width)

    def value(self, width, depth=2):
        if depth == 0:
            return self.leaf(width)

        def part(size=width):
            return self.value(size, self.random.randrange(depth))

        size = self.random.choice((2, 3, 4))
        split = self.random.randrange(1, width) if width > 1 else 0
        lookup = "texture2DLod(map, {}, 0.0)"
        if self.stage == "frag" and self.top_level:
            lookup = self.random.choice(("texture2D(map, {})", "texture2D(map, {}, u0.x)",
                                         "texture2DProj(map, vec3({}, abs(v0.x) + 1.0))",
                                         "textureCube(sky, vec3({}, 0.75))"))
        forms = [
            lambda: f"({part()} * {part()})",
            lambda: f"({part()} * 0.5 + {part()} * 0.5)",
            lambda: f"({part()} * {part(1)} - {part()})",
            lambda: f"(-abs({part()}))",
            lambda: f"min({part()}, {part()})",
            lambda: f"max({part()}, 0.0)",
            lambda: f"max({part()}, abs({part()}))",
            lambda: f"{self.random.choice(('fract', 'floor', 'ceil', 'sign'))}({self.leaf(width)})",
            lambda: f"step({part()}, {part()})",
            lambda: f"({part()} / (abs({part()}) + 1.0))",
            lambda: f"clamp({part()}, 0.0, 1.0)",
            lambda: f"mix({part()}, {part()}, 0.25)",
            lambda: f"sin({part()})",
            lambda: f"exp2(-abs({part()}))",
            lambda: f"log2(abs({part()}) + 1.0)",
            lambda: self.swizzle(f"(turn * {part(3)} * 0.5)", 3, width),
            lambda: f"inversesqrt(abs({part()}) + 1.0)",
            lambda: f"{TYPES[width]}(dot({part(size)}, {part(size)}) * 0.5)",
            lambda: f"({self.condition()} ? {part()} : {part()})",
            lambda: f"{TYPES[width]}({part(split)}, {part(width - split)})" if split else part(),
            lambda: self.swizzle(lookup.format(part(2)), 4, width),
        ]
        return self.random.choice(forms)()

    @property
    def top_level(self):
        return self.nesting == 0

    def condition(self):
        return f"{self.leaf(1)} {self.random.choice(('<', '>='))} {self.leaf(1)} + 0.125"

    def assignment(self):
        name, size = self.variable()
        lanes = "".join(self.random.sample(LANES[:size], self.random.randint(1, size)))
        return f"{name}{'.' + lanes if size > 1 else ''} = {self.value(len(lanes))};"

    def choice_of_index(self):
        value = self.swizzle(*self.random.choice(self.inputs + self.uniforms), 1)
        return f"int(min(abs({value}) * 3.0, 2.5))"

    def loop(self):
        counter = f"i{self.nesting}"
        self.counters.append(counter)
        body = self.block()
        self.counters.pop()
        if self.random.random() < 0.2:
            return f"for (int {counter} = 1; {counter} >= 0; {counter}--) {body}"
        bound = f"(({self.condition()}) ? 2 : 3)"
        return (f"for (int {counter} = 0, n = {bound}; {counter} < n; {counter}++) {body}")

    def statement(self):
        self.budget -= 1
        chance = self.random.random() if self.nesting < 4 and self.budget > 0 else 1
        if chance < 0.1 and len(self.counters) < 2:
            return self.loop()
        if chance < 0.22:
            otherwise = f" else {self.block()}" if self.random.random() < 0.5 else ""
            return f"if ({self.condition()}) {self.block()}{otherwise}"
        if chance < 0.34 and self.counters:
            jump = self.random.choice(("break", "continue"))
            return f"if ({self.condition()}) {{ {self.assignment()} {jump}; }}"
        if chance < 0.24 + 0.12 * bool(self.counters) and self.stage == "frag":
            return f"if ({self.leaf(1)} > 0.9) discard;"
        if 0.5 < chance < 0.53:
            return f"picked = {self.choice_of_index()};"
        if 0.6 < chance < 0.63:
            name, size = self.variable()
            return (f"{{ vec2 b = {self.leaf(2)}; vec4 a = fold({self.leaf(4)}, b);\n"
                    f"{name} = {self.swizzle('(a * b.xyyx)', 4, size)}; }}")
        return self.assignment()

    def block(self):
        self.nesting += 1
        body = "\n".join(self.statement() for _ in range(self.random.choice((1, 2, 4, 9))))
        self.nesting -= 1
        return f"{{\n{body}\n}}"

    def shader(self):
        kind = "varying" if self.stage == "frag" else "attribute"
        lines = ["#version 120", "#extension GL_ARB_shader_texture_lod : enable",
                 "uniform sampler2D map;", "uniform samplerCube sky;", "uniform mat3 turn;",
                 f"uniform vec4 table[{ARRAY_LENGTH}];", "varying vec4 result;", HELPER]
        lines += [f"{kind} {TYPES[size]} {name};" for name, size in self.inputs]
        lines += [f"uniform {TYPES[size]} {name};" for name, size in self.uniforms]
        lines += ["void main() {", f"int picked = {self.choice_of_index()};"]
        for index in range(self.random.choice((0, 1, 1, 2))):
            size = self.random.randint(1, 4)
            items = ", ".join(self.leaf(size) for _ in range(ARRAY_LENGTH))
            lines.append(f"{TYPES[size]} a{index}[{ARRAY_LENGTH}] = {TYPES[size]}[]({items});")
            self.arrays.append((f"a{index}", size))
        for index in range(self.random.choice((2, 6, 10, 16))):
            size = self.random.randint(1, 4)
            lines.append(f"{TYPES[size]} t{index} = {self.value(size, 1)};")
            self.locals.append((f"t{index}", size))
        while self.budget > 0:
            lines.append(self.statement())

        total = " + ".join(self.swizzle(name, size, 4) for name, size in self.locals)
        if self.stage == "frag":
            lines.append(f"gl_FragColor = ({total}) * 0.125 + 0.5;")
        else:
            lines.append(f"result = {self.value(4)}; gl_Position = {total};")
        return "\n".join(lines) + "\n}\n"


def random_shader(seed, stage):
    return Generator(seed, stage).shader()
