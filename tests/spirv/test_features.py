"""What Vulkan's tool chain makes, run as read, optimised and as TGSI, against Python's values."""

import math
import random
import struct
import unittest

from tools import ModuleTest, tool

TYPES = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
MINIMAL = """
OpCapability Shader
{capability}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %first "first"
OpEntryPoint Vertex %second "second"
OpExecutionMode %first LocalSize 7 1 1
%void = OpTypeVoid
%Main = OpTypeFunction %void
%first = OpFunction %void None %Main
%a = OpLabel
OpReturn
OpFunctionEnd
%second = OpFunction %void None %Main
%b = OpLabel
OpReturn
OpFunctionEnd
"""
CLASH = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %a %b
{mode}
OpDecorate %a Location 2
OpDecorate %b Location 2
%void = OpTypeVoid
%float = OpTypeFloat 32
%one = OpConstant %float 1
%to_float = OpTypePointer Output %float
%a = OpVariable %to_float Output %one
%b = OpVariable %to_float Output %one
%Main = OpTypeFunction %void
%main = OpFunction %void None %Main
%start = OpLabel
OpReturn
OpFunctionEnd
"""


def pack(code, *values):
    return struct.pack(f"<{len(values)}{code}", *values)


def unpack(code, data):
    return [value for value, in struct.iter_unpack("<" + code, data)]


def rounded(code, value):
    return unpack(code, pack(code, value))[0]


class Modules(ModuleTest):
    def test_each_version_in_each_byte_order(self):
        source = self.write("a.frag", """#version 450
            layout(binding = 0) buffer Data { float values[]; };
            layout(location = 0) out vec4 color;
            void main() { if (values[0] < 0) discard; color = vec4(values[1]); }""")
        outputs = set()
        for minor in range(7):
            module = self.folder / "a.spv"
            tool("glslangValidator", "-V", "--target-env", f"spirv1.{minor}", "-o", module,
                 self.folder / source)
            words = unpack("I", module.read_bytes())
            self.assertEqual(words[1], 0x10000 + (minor << 8))
            for order in "<>":
                module.write_bytes(struct.pack(f"{order}{len(words)}I", *words))
                outputs.add(self.text("compile", "-t", "tgsi", module))
        output, = outputs
        self.assertIn("KILL", output)

    def test_an_entry_point_is_chosen_by_name_or_by_stage(self):
        module = self.assembled(MINIMAL.format(capability=""))
        self.assertEqual(self.lines(module, "width"), ["info workgroup_width=7"])
        self.assertEqual(self.lines(module, "stage", "--entry", "second"), ["stage vert"])
        self.assertEqual(self.lines(module, "stage", "-S", "vert"), ["stage vert"])
        self.assertIn("no entry point 'third'; the module has 'first', 'second'",
                      self.refusal(module, "--entry", "third"))

    def test_a_capability_is_refused_by_name(self):
        for name in "RayTracingKHR", "Int64Atomics", "VariablePointers":
            module = self.assembled(MINIMAL.format(capability="OpCapability " + name))
            self.assertIn(f":word 7: error: the capability {name} is not supported",
                          self.refusal(module))

    def test_specialisation_constants(self):
        module = self.vulkan("comp", """
            layout(constant_id = 3) const int count = 2;
            layout(constant_id = 4) const float scale = 1.5;
            layout(constant_id = 5) const bool negates = false;
            layout(local_size_x_id = 6) in;
            const int more = count * 100 + 1;
            shared int words[more];
            layout(binding = 0) buffer Data { float value; };
            void main() { words[0] = 1; value = negates ? -scale : scale; }""")
        self.assertRegex(self.text("compile", "-t", "ir", module),
                         r"(?s)width=1\n.*u32\[202\].*const 1\.5")
        constants = [f"--constant={it}" for it in ("3=5", "scale=0.25", "5=true", "6=16")]
        self.assertRegex(self.text("compile", "-t", "ir", *constants, module),
                         r"(?s)width=16\n.*u32\[502\].*const -0\.25")
        self.assertIn("no specialisation constant matches", self.refusal(module, "--constant=9=1"))

    def test_varyings_share_slots_by_component(self):
        module = self.vulkan("vert", """
            layout(location = 0) in vec4 given;
            layout(location = 0, component = 3) out float last[2];
            layout(location = 0) out vec2 first;
            layout(location = 2) out dvec3 three;
            layout(location = 3, component = 2) out double fourth;
            void main() {
               first = given.xy; last[0] = 1; last[int(given.z) & 1] = given.w;
               three = given.xyz; fourth = given.w;
            }""")
        declarations = self.lines(module, "DCL OUT", target="tgsi")
        self.assertEqual([line.split(",")[0] for line in declarations],
                         ["DCL OUT[0].xyw", "DCL OUT[1].xyw", "DCL OUT[2]", "DCL OUT[3]"])
        self.gallite("check", "-t", "tgsi", module)

    def test_only_a_captured_output_may_clash(self):
        self.assertIn("two variables share location 2",
                      self.refusal(self.assembled(CLASH.format(mode=""))))
        module = self.assembled(CLASH.format(mode="OpExecutionMode %main Xfb"))
        self.assertEqual(self.lines(module, "DCL OUT", target="tgsi"),
                         ["DCL OUT[2].x, GENERIC[2]", "DCL OUT[3].x, GENERIC[3]"])
        self.assertIn("warning: location 2 is taken", self.errors)

    def test_the_check_knows_what_tgsi_says_otherwise(self):
        module = self.vulkan("frag", """
            layout(binding = 0) writeonly uniform iimage2D ids;
            void main() { imageStore(ids, ivec2(gl_FragCoord), ivec4(gl_PrimitiveID)); }""")
        self.assertIn(": passed", self.text("check", "-t", "tgsi", module))


class Values(ModuleTest):
    def computed(self, declarations, body, *buffers, size=1, **options):
        """The module must give these buffers as glslang made it, and after spirv-opt."""
        module = self.vulkan("comp", f"{TYPES}{declarations}\nlayout(local_size_x = {size}) in;\n"
                             f"void main() {{ uint id = gl_GlobalInvocationID.x;\n{body} }}")
        results = self.results(module, buffers, group_size=size, **options)
        tool("spirv-opt", "-O", module, "-o", module)
        self.assertEqual(self.results(module, buffers, group_size=size, **options), results)
        return results

    def test_switches(self):
        def expected(x):
            total = 0
            for i in range(4):
                case = x + i
                if case in (1, 2):
                    total += 10 if case == 1 else 0
                    total += 100
                elif case == 4:
                    continue
                elif case == 7:
                    return -total
                else:
                    total += 0 if case == 5 else 1000
                    total *= 2
                total += 1
            return total

        data, = self.computed("""layout(binding = 0) buffer Data { int v[]; };
            int f(int x) {
               int total = 0;
               for (int i = 0; i < 4; i++) {
                  switch (x + i) {
                  case 1: total += 10;
                  case 2: total += 100; break;
                  case 4: continue;
                  case 7: return -total;
                  default: total += 1000;
                  case 5: total *= 2;
                  }
                  total++;
               }
               return total;
            }""", "v[id] = f(v[id]);", pack("i", *range(-3, 9)), size=4, groups=(3,))
        self.assertEqual(unpack("i", data), [expected(x) for x in range(-3, 9)])

    def test_explicit_layouts_and_push_constants(self):
        data, = self.computed("""struct Part { float a; vec2 b; };
            layout(binding = 0, std140) uniform Block {
               float first; layout(offset = 32) vec3 three; float list[2];
               layout(row_major) mat2x3 rows; mat2 columns; Part parts[2];
            };
            layout(push_constant) uniform Pushed { int index; float pushed; };
            layout(binding = 0, std430) buffer Data {
               float v[8]; layout(row_major) mat2 turned; vec3 tail[];
            };""", """
            v = float[](three.z, list[index], rows[index][2], columns[index].x, parts[index].b.y,
                        pushed, tail.length(), tail[index].y);
            turned = columns;""", pack("f", *range(100, 124)),
                              blocks=(pack("f", *range(48)), struct.pack("<if", 1, 0.5)))
        self.assertEqual(unpack("f", data)[:12], [10, 16, 29, 36, 47, 0.5, 3, 117, 32, 36, 33, 37])

    def test_integers_of_each_width(self):
        operations = {
            "a + b": lambda a, b: a + b, "a * b": lambda a, b: a * b, "a - b": lambda a, b: a - b,
            "a / b": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
            "a >> 3": lambda a, b: a >> 3, "a << 5": lambda a, b: a << 5, "~a": lambda a, b: ~a,
            "min(a, b)": min, "a < b": lambda a, b: a < b, "a + 0l >> 9": lambda a, b: a >> 9,
        }
        numbers = random.Random(1)
        for code in "bBhHiIqQ":
            bits = 8 * struct.calcsize(code)
            name = f"{'u' * code.isupper()}int{bits}_t"
            given = numbers.randbytes(16 * bits // 8)
            values = unpack(code, given)
            body = "".join(f"results[{len(operations)} * id + {i}] = {name}({operation});"
                           for i, operation in enumerate(operations))
            _, results = self.computed(
                f"layout(binding = 0) buffer In {{ {name} v[]; }};"
                f"layout(binding = 1) buffer Out {{ {name} results[]; }};",
                f"{name} a = v[id], b = v[id + 8];" + body,
                given, bytes(bits * len(operations)), size=4, groups=(2,))
            self.assertEqual(unpack(code.upper(), results),
                             [operation(a, b) % 2 ** bits for a, b in zip(values, values[8:])
                              for operation in operations.values()], name)

    def test_halves_and_doubles(self):
        nearly_a_tie = 1 + 2 ** -11 + 2 ** -40
        halves, doubles = self.computed(
            "layout(binding = 0) buffer H { float16_t h[]; };"
            "layout(binding = 1) buffer D { double d[]; };", """
            float16_t a = h[0], b = h[1], sum = a;
            for (int i = 0; i < int(b); i++)
               sum *= a;
            h[0] = a + b; h[1] = a / b; h[2] = float16_t(d[0]); h[3] = sum;
            d[0] = sqrt(d[1]) * double(a); d[1] = a < b ? -d[1] : 0;""",
            pack("e", 1.1, 2.5, 0, 0), pack("d", nearly_a_tie, 2))
        a = rounded("e", 1.1)
        self.assertEqual(halves,
                         pack("e", a + 2.5, a / 2.5, 1 + 2 ** -10, rounded("e", a * a) * a))
        self.assertEqual(doubles, pack("d", math.sqrt(2) * a, -2))

    def test_atomics_and_shared_memory(self):
        data, = self.computed("layout(binding = 0) buffer Data { int v[]; }; shared int total;", """
            int self = int(id);
            if (id == 0) total = 100;
            barrier();
            atomicAdd(total, self); atomicMin(v[0], -self); atomicMax(v[1], self);
            atomicOr(v[2], 1 << self); atomicAnd(v[3], ~(1 << self)); atomicXor(v[4], self + 1);
            atomicCompSwap(v[5], 2, id == 2 ? 50 : 2); atomicExchange(v[6], 9);
            barrier();
            v[7] = total;""", pack("i", 0, -5, 64, 255, 0, 2, 0, 0), size=4)
        self.assertEqual(unpack("i", data), [-3, 3, 79, 240, 4, 50, 9, 106])

    def test_votes_and_ballots(self):
        data, = self.computed("""#extension GL_KHR_shader_subgroup_vote : require
            #extension GL_KHR_shader_subgroup_ballot : require
            layout(binding = 0) buffer Data { uint v[4][8]; };""", """
            uvec4 odd = subgroupBallot(id % 2 == 1);
            if (id > 0)
               v[id] = uint[](subgroupAll(id > 0) ? 1 : 0, subgroupAny(id == 0) ? 1 : 0,
                              subgroupAllEqual(id / 2) ? 1 : 0, subgroupElect() ? 1 : 0, odd.x,
                              subgroupBallotExclusiveBitCount(odd), subgroupBroadcastFirst(7 * id),
                              subgroupBroadcast(5 * id, 3));""", bytes(128), size=4)
        self.assertEqual(unpack("I", data)[8:], [1, 0, 0, 1, 10, 0, 7, 15, 1, 0, 0, 0, 10, 1, 7, 15,
                                                 1, 0, 0, 0, 10, 1, 7, 15])

    def test_the_functions_after_glsl_1_20(self):
        x, y, z, n = 0.625, -2.5, 1.75, -44
        as_bits = {
            "findLSB(n)": 2, "findMSB(n)": 5, "findMSB(uint(n))": 31, "abs(n)": 44, "sign(n)": -1,
            "clamp(n, -3, 4)": -3, "clamp(uint(n), 3u, 4u)": 4, "bitCount(n)": 28,
            "bitfieldExtract(n, 1, 5)": 10, "bitfieldInsert(n, 5, 8, 4)": -2604,
            "bitfieldReverse(n)": 0x2bffffff, "exponent(y)": 2,
            "packUnorm4x8(vec4(x, y, z, 0))": 0xff009f, "packSnorm4x8(vec4(x, y, z, 0))": 0x7f814f,
            "packUnorm2x16(vec2(x, z))": 0xffff9fff, "packSnorm2x16(vec2(x, y))": 0x80014fff,
            "packHalf2x16(vec2(x, y))": 0xc1003900, "unpackDouble2x32(double(y)).y": 0xc0040000,
        }
        as_floats = {
            "sinh(y)": math.sinh(y), "cosh(y)": math.cosh(y), "tanh(y)": math.tanh(y),
            "asinh(y)": math.asinh(y), "acosh(z)": math.acosh(z), "atanh(x)": math.atanh(x),
            "roundEven(y)": -2, "round(z)": 2, "trunc(y)": -2, "fma(x, y, z)": x * y + z,
            "ldexp(x, n)": x * 2 ** n, "frexp(y, e)": -0.625, "modf(y, w)": -0.5, "whole(y)": -2,
            "determinant(mat2(x, y, z, 1))": x - y * z,
            "determinant(mat4(mat3(x, y, z, 0, z, 1, 0, 0, y)))": x * z * y,
            "inverse(mat2(x, y, z, 1))[1][0]": -z / (x - y * z),
            "(inverse(m3) * m3)[2][2]": 1, "(inverse(m4) * m4)[1][1]": 1,
            "unpackUnorm4x8(n).x": 212 / 255, "unpackSnorm4x8(n).x": -44 / 127,
            "unpackUnorm2x16(n).x": 65492 / 65535, "unpackSnorm2x16(n).x": -44 / 32767,
            "unpackHalf2x16(n & 0x3fff).x": unpack("e", pack("H", n & 0x3fff))[0],
            "packDouble2x32(uvec2(0, n & 0x40080000))": 3,
        }
        body = "".join([*(f"bits[{i}] = uint({it});\n" for i, it in enumerate(as_bits)),
                        *(f"floats[{i}] = float({it});\n" for i, it in enumerate(as_floats))])
        module = self.vulkan("comp", """
            layout(binding = 0) readonly buffer In { float x, y, z; int n; };
            layout(binding = 1) buffer Bits { uint bits[]; };
            layout(binding = 2) buffer Floats { float floats[]; };
            int exponent(float f) { int e; frexp(f, e); return e; }
            float whole(float f) { float w; modf(f, w); return w; }
            void main() {
               int e; float w;
               mat3 m3 = mat3(x, y, z, 1, z, y, 2, x, 3);
               mat4 m4 = mat4(x, y, z, 1, z, y, 2, x, 3, 1, x, 0, y, 2, 1, z);""" + body + "}")
        _, bits, floats = self.results(
            module, [struct.pack("<3fi", x, y, z, n), bytes(4 * len(as_bits)),
                     bytes(4 * len(as_floats))], forms=("read",))
        self.assertEqual(dict(zip(as_bits, unpack("I", bits))),
                         {name: value % 2 ** 32 for name, value in as_bits.items()})
        for (name, wanted), got in zip(as_floats.items(), unpack("f", floats)):
            self.assertAlmostEqual(got / wanted, 1, 5, name)
        self.gallite("check", "-t", "tgsi", module)


if __name__ == "__main__":
    unittest.main()
