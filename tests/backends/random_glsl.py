"""Seeded GLSL shaders that are hard on a back end: many live values, partial writes, and nested
control flow with every kind of exit. Values stay near 1, so that `check` can be conclusive."""

import random

LANES = "xyzw"
TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}


class Generator:
    def __init__(self, seed, stage):
        self.random = random.Random(seed)
        self.stage = stage
        pick = self.random.choice
        self.inputs = [(f"v{i}", pick((2, 3, 4))) for i in range(pick((1, 3, 6, 11)))]
        self.uniforms = [(f"u{i}", pick((2, 3, 4))) for i in range(4)]
        self.locals = []
        self.counters = []
        self.nesting = 0
        self.budget = pick((8, 20, 45))

    def swizzle(self, name, size, width):
        if size == 1:
            return f"{TYPES[width]}({name})"
        return name + "." + "".join(self.random.choices(LANES[:size], k=width))

    def leaf(self, width):
        chance = self.random.random()
        if chance < 0.1:
            lanes = ", ".join(f"{self.random.uniform(-1, 1):.3f}" for _ in range(width))
            return f"{TYPES[width]}({lanes})"
        if chance < 0.15 and self.counters:
            return self.swizzle(f"table[{self.random.choice(self.counters)}]", 4, width)
        if chance < 0.22:
            lanes = (self.swizzle(*self.random.choice(self.inputs), 1) for _ in range(width))
            return f"{TYPES[width]}({', '.join(lanes)})"
        pool = self.locals if chance > 0.4 and self.locals else self.inputs + self.uniforms
        return self.swizzle(*self.random.choice(pool), width)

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
                                         "texture2DProj(map, vec3({}, abs(v0.x) + 1.0))"))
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
        name, size = self.random.choice(self.locals)
        lanes = "".join(self.random.sample(LANES[:size], self.random.randint(1, size)))
        return f"{name}{'.' + lanes if size > 1 else ''} = {self.value(len(lanes))};"

    def loop(self):
        counter = f"i{self.nesting}"
        self.counters.append(counter)
        body = self.block()
        self.counters.pop()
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
        return self.assignment()

    def block(self):
        self.nesting += 1
        body = "\n".join(self.statement() for _ in range(self.random.choice((1, 2, 4, 9))))
        self.nesting -= 1
        return f"{{\n{body}\n}}"

    def shader(self):
        kind = "varying" if self.stage == "frag" else "attribute"
        lines = ["#version 120", "#extension GL_ARB_shader_texture_lod : enable",
                 "uniform sampler2D map;", "uniform vec4 table[3];", "varying vec4 result;"]
        lines += [f"{kind} {TYPES[size]} {name};" for name, size in self.inputs]
        lines += [f"uniform {TYPES[size]} {name};" for name, size in self.uniforms]
        lines.append("void main() {")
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
