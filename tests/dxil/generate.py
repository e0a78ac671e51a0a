"""Seeded control shaders without races, as IR text. Usage: generate.py SEED.

Between two barriers each output has one role, which says who may touch it. A construct gives back
the roles that it began with, at its end and at each jump, so that holds on every path.
"""

import random
import sys
from contextlib import contextmanager
from dataclasses import dataclass

READ = "anyone reads any part"
OWN = "each invocation has its own vertex, or its own element"
SAME = "all write the same"
NUM_UNIFORMS, BUFFER_WORDS, INPUT_POINTS = 2, 64, 4
# Words of the buffer: one for sums, a few that stay as they are, and one for each invocation.
SUM, CONSTANT, OWN_WORDS = 0, 4, 32


@dataclass(eq=False)
class Output:
    slot: int
    length: int
    per_vertex: bool
    readable: bool
    role: object = None  # one of the above, or the number of the only invocation that may touch it


class Generator:
    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.points = r.choice([1, 2, 3, 3, 4, 4, 4, r.randint(5, 16), r.choice([17, 31, 32])])
        # Plain shaders take the short cuts, so some are plain in one way or another.
        self.owners = r.choice([[0], [self.points - 1], range(self.points)])
        self.shares = r.random() < 0.75
        self.indexes_patch = r.random() < 0.6
        # One who has returned would race with the others' later writes of the same value.
        self.returns_alone = r.random() < 0.3
        self.has_effects = r.random() < 0.3
        self.lines, self.count, self.outputs = [], 0, []
        self.values = [("%id", False)]  # with whether all invocations agree on it
        self.only = None  # the one invocation that gets here
        self.converged = True
        self.loops = []  # for each: its roles, if it is uniform and may hold barriers
        self.budget = r.randint(4, 40)

    def emit(self, text):
        self.lines.append(text)

    def define(self, text):
        self.count += 1
        self.emit(f"%{self.count} = {text}")
        return f"%{self.count}"

    @contextmanager
    def scope(self, **changes):
        saved = {name: getattr(self, name) for name in changes}
        num_values = len(self.values)
        vars(self).update(changes)
        yield
        vars(self).update(saved)
        del self.values[num_values:]

    # ---- Values ----

    def below(self, limit, uniform=False):
        if limit == 1 or self.random.random() < 0.4:
            return f"{self.random.randrange(limit)}i"
        return self.define(f"umod {self.value(uniform, 1)}, {limit}i")

    def lane(self, text):
        return self.define(text) + self.random.choice([".x", ".y"])

    def place(self, output, writes, uniform):
        """The operands that name a part which may be touched here, or None."""
        if output.role == READ and not writes:
            if output.per_vertex and not uniform and not self.shares:
                return f"%id, {self.below(output.length)}"
            offset = self.below(output.length, uniform)
            return f"{self.below(self.points, uniform)}, {offset}" if output.per_vertex else offset
        if output.role == SAME and writes and self.converged:
            return self.below(output.length, True)
        if uniform:
            return None
        if output.role == OWN:
            return f"%id, {self.below(output.length)}" if output.per_vertex else "%id"
        return self.below(output.length) if output.role == self.only is not None else None

    def read_output(self, uniform):
        output = self.random.choice(self.outputs)
        allowed = output.readable and (self.shares or output.role != READ or
                                       (output.per_vertex and not uniform))
        place = allowed and self.place(output, False, uniform)
        kind = "per_vertex_output" if output.per_vertex else "output"
        return place and self.lane(f"load_{kind} {output.slot}, {place} range={output.length}")

    def local(self, uniform):
        if uniform:
            return "@agreed"
        return self.random.choice([None, "@scalar"]) or \
            self.define(f"deref_array @array, {self.below(5)}")

    def value(self, uniform=False, depth=2):
        r = self.random
        kind = r.randrange(9 if depth else 3)
        known = [name for name, agreed in self.values if agreed or not uniform]
        if kind < 2 and known:
            return r.choice(known)
        if kind == 3:
            vertex = self.below(INPUT_POINTS, uniform)
            return self.lane(f"load_per_vertex_input 0, {vertex}, 0i")
        if kind == 4:
            return self.define(f"load_deref {self.local(uniform)}")
        if kind in (5, 6) and (found := self.read_output(uniform)):
            return found
        if kind == 7 and self.has_effects and r.random() < 0.3:
            return self.define(f"load_ssbo.32 0, {4 * (CONSTANT + r.randrange(4))}i, 0i")
        if kind >= 5:
            left, right = self.value(uniform, depth - 1), self.value(uniform, depth - 1)
            return self.define(f"{r.choice(['iadd', 'iadd', 'imul', 'ixor'])} {left}, {right}")
        return self.lane(f"load_uniform {r.randrange(NUM_UNIFORMS)}")

    def condition(self, uniform):
        return self.define(f"ult {self.define(f'umod {self.value(uniform)}, 7i')}, "
                           f"{self.random.randint(1, 6)}i")

    # ---- Statements ----

    def store(self, output, place, value, mask):
        kind = "per_vertex_output" if output.per_vertex else "output_indirect"
        both = self.define(f"vec {value}, {self.define(f'iadd {value}, 1i')}")
        self.emit(f"store_{kind} {output.slot}, {both}, {place} range={output.length} "
                  f"write_mask={mask}")

    def write_output(self):
        output = self.random.choice(self.outputs)
        if isinstance(output.role, int) and self.only is None:
            with self.guard(output.role):
                self.write_to(output)
                self.block(2)
        else:
            self.write_to(output)

    def write_to(self, output):
        if not (place := self.place(output, True, False)):
            return
        if self.has_effects and self.only is not None and not output.readable and \
                not output.per_vertex:
            value = self.define(f"ssbo_atomic 0, {4 * (OWN_WORDS + self.only)}i, 3i, 0i "
                                "atomic_op=iadd")
        else:
            value = self.value(output.role == SAME)
        self.store(output, place, value, self.random.choice(["x", "y", "xy"]))

    def write_local(self):
        uniform = self.converged and self.random.random() < 0.3
        value = self.value(uniform)
        self.emit(f"store_deref {self.local(uniform)}, {value}")

    def keep_value(self):
        uniform = self.random.random() < 0.3
        self.values.append((self.value(uniform), uniform))

    def affect_memory(self):
        if not self.has_effects:
            return
        if self.random.random() < 0.5:
            self.define(f"ssbo_atomic 0, {4 * SUM}i, {self.value()}, 0i atomic_op=iadd")
        else:
            address = self.define(f"imul {self.define(f'iadd %id, {OWN_WORDS}i')}, 4i")
            self.emit(f"store_ssbo 1, {self.value()}, {address}, 0i")

    @contextmanager
    def guard(self, owner):
        test = self.random.choice(["ieq", "ieq", "ine"])
        self.emit(f"if {self.define(f'{test} %id, {owner}i')}")
        self.emit("else" if test == "ine" else "")
        with self.scope(only=owner, converged=False):
            yield
        self.emit("endif")

    def roles(self):
        return [output.role for output in self.outputs]

    def barrier(self):
        if not self.converged:
            return
        self.emit("control_barrier")
        for output in self.outputs:
            own = [OWN] * (output.per_vertex or (self.indexes_patch and
                                                 output.length >= self.points))
            others = [] if output.per_vertex else [self.random.choice(self.owners)]
            others += [SAME] * (not output.per_vertex and not self.returns_alone)
            output.role = self.random.choice([READ, *own, *own, *others])

    def restore(self, roles):
        if roles != self.roles():
            self.emit("control_barrier")
            for output, role in zip(self.outputs, roles):
                output.role = role

    def branch(self):
        uniform, roles = self.random.random() < 0.5, self.roles()
        self.emit(f"if {self.condition(uniform)}")
        for marker in ("else", "endif"):
            with self.scope(converged=self.converged and uniform):
                self.block(4)
                self.restore(roles)
            self.emit(marker)

    def loop(self):
        uniform, roles = self.random.random() < 0.7, self.roles()
        counter = f"@counter{len(self.loops)}"
        if len(self.loops) == 2:
            return
        bound = self.below(4, uniform)
        self.emit(f"store_deref {counter}, 0i\nloop")
        converged = self.converged and uniform
        with self.scope(converged=converged, loops=[*self.loops, roles if converged else None]):
            count = self.define(f"load_deref {counter}")
            self.emit(f"if {self.define(f'uge {count}, {bound}')}\nbreak\nendif")
            self.emit(f"store_deref {counter}, {self.define(f'iadd {count}, 1i')}")
            self.values.append((count, converged))
            self.block(5)
            self.restore(roles)
        self.emit("endloop")

    def jump(self):
        """Everyone leaves a uniform loop together. If one returns, the others go on."""
        kind = self.random.choice(["break", "continue"] * 3 + ["return"]) if self.loops else \
            self.random.choice([None, "return"])
        roles = self.loops[-1] if kind and kind != "return" else None
        together = bool(roles) or (kind == "return" and not self.returns_alone)
        if not kind or (together and not self.converged):
            return
        before = self.roles()
        self.emit(f"if {self.condition(together or self.random.random() < 0.3)}")
        self.restore(roles or before)
        self.emit(f"{kind}\nendif")
        for output, role in zip(self.outputs, before):
            output.role = role

    def block(self, most):
        statements = [self.write_output] * 6 + [self.barrier] * 3 + [self.write_local] * 2 + \
            [self.keep_value] * 2 + [self.branch, self.loop, self.jump, self.affect_memory]
        for _ in range(self.random.randint(most // 2, most)):
            if self.budget > 0:
                self.budget -= 1
                self.random.choice(statements)()

    # ---- The whole ----

    def declare_outputs(self):
        slot = 0
        for per_vertex in [True, False] + self.random.choices([True, False], k=2):
            length = self.random.choice([1, 1, 3] if per_vertex else [1, 2, min(self.points, 12)])
            self.outputs.append(Output(slot, length, per_vertex, self.random.random() < 0.7))
            self.emit(f"output @{slot}o: u32x2[{length}] semantic_index={slot} " +
                      ("per_vertex" if per_vertex else "semantic=patch"))
            slot += length

    def initialize(self):
        self.emit("%id = load_invocation_id\nstore_deref @agreed, 5i\nstore_deref @scalar, %id")
        for i in range(5):
            self.emit(f"store_deref {self.define(f'deref_array @array, {i}i')}, {i}i")
        for output in self.outputs:
            for i in range(output.length if output.readable else 0):
                self.store(output, f"%id, {i}i" if output.per_vertex else f"{i}i",
                           self.value(not output.per_vertex, 0), "xy")
        self.barrier()

    def shader(self):
        self.emit(f"stage tesc\ninfo tcs_vertices_out={self.points}\ninfo tess_primitive=4\n"
                  f"input @v: u32x2 per_vertex\nuniform @u: u32x2[{NUM_UNIFORMS}]\n"
                  "function_temp @array: u32[5]")
        for name in ("agreed", "scalar", "counter0", "counter1"):
            self.emit(f"function_temp @{name}: u32")
        self.declare_outputs()
        self.initialize()
        while self.budget > 0:
            self.block(8)
        return "\n".join(self.lines) + "\n"


def generate(seed):
    return Generator(seed).shader()


if __name__ == "__main__":
    print(generate(int(sys.argv[1])), end="")
