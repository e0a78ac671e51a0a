"""Textures and samplers: apart and combined, in arrays, as arguments, and stored."""

import re
import unittest

from tools import ModuleTest

# Each array has three elements, and %i and %j are indices from an input.
MODULE = """
OpCapability Shader
OpCapability ShaderNonUniform
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %color %choice
OpExecutionMode %main OriginUpperLeft
OpName %maps "maps"
OpName %filters "filters"
OpName %both "both"
OpDecorate %color Location 0
OpDecorate %choice Location 0
OpDecorate %choice Flat
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%ivec2 = OpTypeVector %int 2
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%one = OpConstant %int 1
%two = OpConstant %int 2
%three = OpConstant %int 3
%uv = OpConstantNull %vec2
%Texture = OpTypeImage %float 2D 0 0 0 1 Unknown
%Storage = OpTypeImage %float 2D 0 0 0 2 Rgba8
%Sampler = OpTypeSampler
%Both = OpTypeSampledImage %Texture
%Textures = OpTypeArray %Texture %three
%Samplers = OpTypeArray %Sampler %three
%Boths = OpTypeArray %Both %three
%to_textures = OpTypePointer UniformConstant %Textures
%to_samplers = OpTypePointer UniformConstant %Samplers
%to_boths = OpTypePointer UniformConstant %Boths
%to_texture = OpTypePointer UniformConstant %Texture
%to_storage = OpTypePointer UniformConstant %Storage
%to_sampler = OpTypePointer UniformConstant %Sampler
%to_both = OpTypePointer UniformConstant %Both
%to_local_texture = OpTypePointer Function %Texture
%to_local_storage = OpTypePointer Function %Storage
%to_local_sampler = OpTypePointer Function %Sampler
%to_local_both = OpTypePointer Function %Both
%to_private_sampler = OpTypePointer Private %Sampler
%to_color = OpTypePointer Output %vec4
%to_choice = OpTypePointer Input %ivec2
%maps = OpVariable %to_textures UniformConstant
%filters = OpVariable %to_samplers UniformConstant
%both = OpVariable %to_boths UniformConstant
%storage = OpVariable %to_storage UniformConstant
%color = OpVariable %to_color Output
%choice = OpVariable %to_choice Input
{globals}
%Main = OpTypeFunction %void
%ByValue = OpTypeFunction %vec4 %Both
%ByLocal = OpTypeFunction %vec4 %to_local_both
%by_value = OpFunction %vec4 None %ByValue
%given = OpFunctionParameter %Both
%by_value_start = OpLabel
%by_value_texel = OpImageSampleImplicitLod %vec4 %given %uv
OpReturnValue %by_value_texel
OpFunctionEnd
%by_local = OpFunction %vec4 None %ByLocal
%holder = OpFunctionParameter %to_local_both
%by_local_start = OpLabel
%held = OpLoad %Both %holder
%by_local_texel = OpImageSampleImplicitLod %vec4 %held %uv
OpReturnValue %by_local_texel
OpFunctionEnd
%main = OpFunction %void None %Main
%start = OpLabel
%local_texture = OpVariable %to_local_texture Function
%local_storage = OpVariable %to_local_storage Function
%local_sampler = OpVariable %to_local_sampler Function
%local_both = OpVariable %to_local_both Function
%ij = OpLoad %ivec2 %choice
%i = OpCompositeExtract %int %ij 0
%j = OpCompositeExtract %int %ij 1
%texture_at = OpAccessChain %to_texture %maps %{texture}
%sampler_at = OpAccessChain %to_sampler %filters %{sampler}
%both_at = OpAccessChain %to_both %both %{texture}
%texture = OpLoad %Texture %texture_at
%sampler = OpLoad %Sampler %sampler_at
%loaded = OpLoad %Both %both_at
%joined = OpSampledImage %Both %texture %sampler
{body}
OpStore %color %texel
OpReturn
OpFunctionEnd
"""

TEXTURE, SAMPLER = {"texture_non_uniform"}, {"sampler_non_uniform"}


def sample(handle):
    return f"%texel = OpImageSampleImplicitLod %vec4 %{handle} %uv"


class Samplers(ModuleTest):
    def module(self, body, marked=None, texture="i", sampler="j", globals=""):
        decorations = f"OpDecorate %{marked} NonUniform" if marked else ""
        return self.assembled(MODULE.format_map(locals()))

    def lookup(self, module):
        line, = (line for line in self.lines(module, "texture=") if line.startswith("%"))
        return line

    def marks(self, module):
        return set(re.findall(r"\w+_non_uniform", self.lookup(module)))

    def units(self, module):
        """Each half's variable, and its place there."""
        starts = sorted((int(unit), name) for line in self.lines(module, "uniform @")
                        for name, unit in re.findall(r"@(\w+).*texture_unit=(\d+)", line))
        units = re.search(r"texture=(\d+) sampler=(\d+)|texture=(\d+)", self.lookup(module))
        return [next((name, unit - start) for start, name in reversed(starts) if start <= unit)
                for unit in (int(units[1] or units[3]), int(units[2] or units[3]))]

    def test_halves_come_from_their_own_variables(self):
        module = self.module(sample("joined"), texture="two", sampler="one")
        self.assertEqual(self.units(module), [("maps", 2), ("filters", 1)])

    def test_an_indexed_sampled_image_has_both_halves(self):
        module = self.module(sample("loaded"), texture="two")
        self.assertEqual(self.units(module), [("both", 2), ("both", 2)])

    def test_each_half_has_its_own_index(self):
        module = self.module(sample("joined"))
        offset = re.search(r"texture_offset=(%\d+)\.?(\w*)", self.lookup(module))
        self.assertEqual(offset[2], "xy")
        self.assertIn("load_input", self.lines(module, offset[1] + " =")[0])

    def test_each_half_has_its_own_decoration(self):
        for marked, marks in ((None, set()), ("texture_at", TEXTURE), ("texture", TEXTURE),
                              ("i", TEXTURE), ("sampler_at", SAMPLER), ("sampler", SAMPLER),
                              ("joined", TEXTURE | SAMPLER), ("both_at", set())):
            self.assertEqual(self.marks(self.module(sample("joined"), marked)), marks, marked)

    def test_a_decoration_of_a_sampled_image_is_on_both_halves(self):
        for marked in "both_at", "loaded":
            self.assertEqual(self.marks(self.module(sample("loaded"), marked)), TEXTURE | SAMPLER)

    def test_a_decoration_of_a_pair_spares_its_halves(self):
        body = "%again = OpSampledImage %Both %texture %sampler\n" + sample("again")
        self.assertEqual(self.marks(self.module(body, "joined")), set())

    def test_the_image_of_a_sampled_image_keeps_only_its_own(self):
        body = ("%image = OpImage %Texture %loaded\n"
                "%mixed = OpSampledImage %Both %image %sampler\n" + sample("mixed"))
        self.assertEqual(self.marks(self.module(body, "both_at")), TEXTURE)
        self.assertEqual(self.units(self.module(body, texture="one", sampler="two")),
                         [("both", 1), ("filters", 2)])

    def test_an_argument_has_both_halves_and_their_decorations(self):
        body = "%texel = OpFunctionCall %vec4 %by_value %joined"
        self.assertEqual(self.marks(self.module(body, "sampler_at")), SAMPLER)
        self.assertEqual(self.marks(self.module(body, "texture_at")), TEXTURE)
        self.assertEqual(self.units(self.module(body, texture="one", sampler="two")),
                         [("maps", 1), ("filters", 2)])

    def test_glsl_passes_halves_and_arrays_of_them(self):
        module = self.vulkan("frag", """
            layout(binding = 0) uniform texture2D maps[3];
            layout(binding = 1) uniform sampler filters[2];
            layout(location = 0) out vec4 color;
            vec4 inner(texture2D map, sampler how) { return texture(sampler2D(map, how), vec2(0)); }
            vec4 outer(texture2D all[3], sampler how) { return inner(all[2], how); }
            void main() { color = outer(maps, filters[1]); }""")
        self.assertEqual(self.units(module), [("maps", 2), ("filters", 1)])

    def expect_followed(self, body, units):
        module = self.module(body, texture="one", sampler="two")
        self.assertEqual(self.units(module), units)
        self.assertRegex(self.errors, r"^\S+:word \d+: warning: a sampler is stored in a .*\n$")

    def test_a_sampler_in_a_local_is_followed_with_a_warning(self):
        self.expect_followed("OpStore %local_sampler %sampler\n"
                             "%back = OpLoad %Sampler %local_sampler\n"
                             "%pair = OpSampledImage %Both %texture %back\n" + sample("pair"),
                             [("maps", 1), ("filters", 2)])

    def test_so_is_one_that_old_glslang_copies_for_a_call(self):
        self.expect_followed("OpStore %local_both %joined\nOpStore %local_both %loaded\n"
                             "%texel = OpFunctionCall %vec4 %by_local %local_both",
                             [("both", 1), ("both", 1)])

    def test_other_shaders_get_no_warning(self):
        self.lookup(self.module(sample("joined")))
        self.assertEqual(self.errors, "")

    def test_any_other_store_is_an_error(self):
        for store, message in (
            ("OpStore %local_texture %texture", "an image cannot be stored"),
            ("%s = OpLoad %Storage %storage\nOpStore %local_storage %s", "an image cannot be"),
            ("OpStore %texture_at %texture", "an image cannot be stored"),
            ("OpStore %sampler_at %sampler", "a sampler cannot be stored"),
            ("OpStore %both_at %joined", "a sampler cannot be stored"),
            ("OpCopyMemory %sampler_at %sampler_at", "a sampler cannot be stored"),
            ("%x = OpLoad %Sampler %local_sampler", "does not hold one known sampler"),
        ):
            self.assertRegex(self.refusal(self.module(store + "\n" + sample("joined"))),
                             rf":word \d+: error: .*{message}")

        module = self.module("OpStore %private %sampler\n" + sample("joined"),
                             globals="%private = OpVariable %to_private_sampler Private")
        self.assertIn("holds an image or a sampler", self.refusal(module))

    def test_a_store_that_a_load_could_not_follow_is_an_error(self):
        self.assertIn("under a condition", self.refusal(self.module("""
            OpStore %local_both %joined
            %same = OpIEqual %bool %i %j
            OpSelectionMerge %end None
            OpBranchConditional %same %then %end
            %then = OpLabel
            OpStore %local_both %loaded
            OpBranch %end
            %end = OpLabel
            %texel = OpFunctionCall %vec4 %by_local %local_both""")))

    def pairs(self, module, target="tgsi"):
        return [re.search(r'name="(.*)"', line)[1] + re.search(r"sampler\.2d(\S*)", line)[1]
                for line in self.lines(module, "uniform @", "--emit", "ir", target=target)]

    def test_tgsi_has_a_unit_for_each_pair(self):
        for texture, sampler, pair in (("one", "two", "maps[1]+filters[2]"),
                                       ("i", "two", "maps+filters[2][3]"),
                                       ("one", "j", "maps[1]+filters[3]"),
                                       ("i", "j", "maps+filters[9]")):
            module = self.module(sample("joined"), texture=texture, sampler=sampler)
            self.assertEqual(self.pairs(module), [pair])
        self.assertRegex("\n".join(self.lines(module, "", target="tgsi")),
                         r"(?s)\{3, .*UMUL \S+ IN\[0\].xxxx, IMM.*UADD .*IN\[0\].yyyy.*SAMP\[ADDR")

    def test_one_texture_may_have_two_samplers(self):
        module = self.vulkan("frag", """
            layout(binding = 0) uniform texture2D map;
            layout(binding = 1) uniform sampler sharp;
            layout(binding = 2) uniform sampler soft;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() {
               color = texture(sampler2D(map, sharp), uv) * texture(sampler2D(map, soft), uv) +
                       texture(sampler2D(map, sharp), uv.yx);
            }""")
        for target in "tgsi", "mali400", "a2xx":
            self.assertEqual(self.pairs(module, target), ["map+sharp", "map+soft"])
            self.gallite("check", "-t", target, module)
        code = self.text("compile", "-t", "tgsi", module)
        self.assertEqual(re.findall(r"TEX .*SAMP\[(\d)", code), ["0", "1", "0"])


if __name__ == "__main__":
    unittest.main()
