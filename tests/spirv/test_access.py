"""Access flags: from decorations to variables, loads and stores, through the passes, into TGSI."""

import re
import unittest

from tools import ModuleTest

FLAGS = {"NonReadable": "non_readable", "NonWritable": "non_writable", "Restrict": "restrict",
         "Volatile": "volatile", "Coherent": "coherent"}

# %data and %other are blocks of two words, and %list an array of such. Results go to %other.
MODULE = """
OpCapability Shader
OpCapability ShaderNonUniform
OpCapability VulkanMemoryModel
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %Data "data"
OpName %image "image"
OpDecorate %Data Block
OpDecorate %Other Block
OpDecorate %data Binding 0
OpDecorate %other Binding 1
OpDecorate %list Binding 2
OpDecorate %image Binding 0
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpMemberDecorate %Other 0 Offset 0
OpMemberDecorate %Other 1 Offset 4
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%xy = OpConstantNull %uvec2
%black = OpConstantNull %uvec4
%Data = OpTypeStruct %uint %uint
%Other = OpTypeStruct %uint %uint
%List = OpTypeArray %Other %two
%Image = OpTypeImage %uint 2D 0 0 0 2 R32ui
%Images = OpTypeArray %Image %two
%to_data = OpTypePointer StorageBuffer %Data
%to_other = OpTypePointer StorageBuffer %Other
%to_list = OpTypePointer StorageBuffer %List
%to_word = OpTypePointer StorageBuffer %uint
%to_image = OpTypePointer UniformConstant %Image
%to_images = OpTypePointer UniformConstant %Images
%to_texel = OpTypePointer Image %uint
%data = OpVariable %to_data StorageBuffer
%alias = OpVariable %to_data StorageBuffer
%other = OpVariable %to_other StorageBuffer
%list = OpVariable %to_list StorageBuffer
%image = OpVariable %to_image UniformConstant
%images = OpVariable %to_images UniformConstant
%Main = OpTypeFunction %void
%Setter = OpTypeFunction %void %to_word
%set = OpFunction %void None %Setter
%where = OpFunctionParameter %to_word
%setting = OpLabel
OpStore %where %one
OpReturn
OpFunctionEnd
%main = OpFunction %void None %Main
%start = OpLabel
%first = OpAccessChain %to_word %data %zero
%second = OpAccessChain %to_word %data %one
%result = OpAccessChain %to_word %other %zero
{body}
OpReturn
OpFunctionEnd
"""

ON_BUFFER = """%x = OpLoad %uint %first
               OpStore %first %one
               %y = OpAtomicIAdd %uint %first %one %zero %x"""
ON_IMAGE = """%handle = OpLoad %Image %image
              %texel = OpImageRead %uvec4 %handle %xy
              OpImageWrite %handle %xy %texel
              %at = OpImageTexelPointer %to_texel %image %xy %zero
              %y = OpAtomicIAdd %uint %at %one %zero %one"""
TWICE = """%x = OpLoad %uint %first
           OpStore %result %x
           %y = OpLoad %uint %first
           OpStore %result %y"""
INDEX = "%index = OpLoad %uint %first\n"


def flags_of(line):
    found = re.search(r"access=(\S+)", line)
    return set(found[1].split("|")) if found else set()


def on(name, *decorations):
    return "\n".join(f"OpDecorate %{name} {decoration}" for decoration in decorations)


class Access(ModuleTest):
    def module(self, decorations, body):
        return self.assembled(MODULE.format(decorations=decorations, body=body))

    def flags(self, module, pattern):
        return [flags_of(line) for line in self.lines(module, "") if re.search(pattern, line)]

    def test_a_buffer_and_its_accesses_have_its_flags(self):
        for decoration, flag in FLAGS.items():
            module = self.module(on("data", decoration), ON_BUFFER)
            self.assertEqual(self.flags(module, "ssbo"), 4 * [{flag}])

    def test_an_image_and_its_accesses_have_its_flags(self):
        for decoration, flag in FLAGS.items():
            module = self.module(on("image", decoration), ON_IMAGE)
            self.assertEqual(self.flags(module, "image"), 4 * [{flag}])

    def test_flags_share_one_field(self):
        module = self.module(on("data", *FLAGS), ON_BUFFER)
        self.assertEqual(self.flags(module, "^ssbo"), [set(FLAGS.values())])

    def test_a_member_keeps_its_flags_to_itself(self):
        for decoration, flag in FLAGS.items():
            module = self.module(f"OpMemberDecorate %Data 1 {decoration}",
                                 "OpStore %first %one\nOpStore %second %two")
            self.assertEqual(self.flags(module, "ssbo"), [set(), set(), {flag}])

    def test_what_every_member_has_is_the_variable_s(self):
        module = self.module("OpMemberDecorate %Data 0 Coherent\n"
                             "OpMemberDecorate %Data 1 Coherent\n"
                             "OpMemberDecorate %Data 1 Restrict", ON_BUFFER)
        self.assertEqual(self.flags(module, "^ssbo"), [{"coherent"}])

    def test_a_whole_block_is_loaded_with_each_member_s_flags(self):
        module = self.module("OpMemberDecorate %Data 1 Coherent",
                             "%all = OpLoad %Data %data\nOpStore %data %all")
        self.assertEqual(self.flags(module, "load_ssbo"), [set(), {"coherent"}])

    def test_aliases_promise_what_all_do_and_demand_what_any_does(self):
        module = self.module(
            on("data", "NonWritable", "Coherent") + "\n" + on("alias", "Binding 0"),
            "%x = OpLoad %uint %first\n%p = OpAccessChain %to_word %alias %one\nOpStore %p %x")
        self.assertEqual(self.flags(module, "^ssbo"), [{"coherent"}])

    def test_flags_follow_a_pointer_into_a_function(self):
        module = self.module(on("data", "Coherent") + "\n" + on("where", "Restrict"),
                             "%a = OpFunctionCall %void %set %first\n"
                             "%b = OpFunctionCall %void %set %result")
        self.assertEqual(self.flags(module, "store_ssbo"), [{"coherent", "restrict"}, {"restrict"}])

    def test_memory_operands_mark_one_access(self):
        module = self.module("", """OpStore %first %one Volatile
            OpStore %first %one MakePointerAvailable|NonPrivatePointer %one
            OpStore %first %one
            %handle = OpLoad %Image %image
            OpImageWrite %handle %xy %black VolatileTexel
            OpImageWrite %handle %xy %black""")
        self.assertEqual(self.flags(module, "store"),
                         [{"volatile"}, {"coherent"}, set(), {"volatile"}, set()])

    def test_only_a_load_that_nothing_can_change_is_reused(self):
        constant = ("NonWritable", "Restrict")
        for decorations, count in ((constant, 1), ((), 2), (constant[:1], 2), (constant[1:], 2),
                                   ((*constant, "Volatile"), 2), ((*constant, "Coherent"), 2)):
            module = self.module(on("data", *decorations), TWICE)
            self.assertEqual(len(self.lines(module, "load_ssbo")), count, decorations)
            self.assertEqual(len(self.lines(module, "LOAD", target="tgsi")), count, decorations)

    def test_only_a_volatile_load_stays_when_it_is_unused(self):
        for name, body in (("data", "%x = OpLoad %uint %first"),
                           ("image", "%h = OpLoad %Image %image\n%x = OpImageRead %uvec4 %h %xy")):
            for decoration, count in ("Volatile", 1), ("Coherent", 0):
                module = self.module(on(name, decoration), body)
                self.assertEqual(len(self.lines(module, "load")), count)
                self.assertEqual(len(self.lines(module, "LOAD", target="tgsi")), count)

    def test_a_volatile_load_keeps_its_condition_and_its_order(self):
        module = self.module(on("data", "Volatile", "NonWritable", "Restrict"), """
            %x = OpLoad %uint %second
            %wanted = OpIEqual %bool %x %one
            OpSelectionMerge %end None
            OpBranchConditional %wanted %then %end
            %then = OpLabel
            %y = OpLoad %uint %first
            OpBranch %end
            %end = OpLabel
            %z = OpPhi %uint %y %then %two %start
            OpStore %result %one
            %w = OpLoad %uint %second
            OpStore %result %z""")
        code = "\n".join(self.lines(module, ": ", target="tgsi"))
        self.assertEqual(re.findall(r"LOAD|STORE|UIF|ENDIF", code),
                         "LOAD UIF LOAD ENDIF STORE LOAD STORE".split())

    def test_tgsi_has_the_qualifiers(self):
        for name, body in ("data", ON_BUFFER), ("image", ON_IMAGE):
            for decoration in "Coherent", "Restrict", "Volatile":
                code = "\n".join(self.lines(self.module(on(name, decoration), body), ": ",
                                            target="tgsi"))
                self.assertEqual(re.findall(r": (\w+) .*, " + decoration.upper(), code),
                                 ["LOAD", "STORE", "ATOMUADD"])

    def test_tgsi_says_whether_an_image_is_written(self):
        for decoration, is_writable in ("NonWritable", False), ("NonReadable", True):
            line, = self.lines(self.module(on("image", decoration), ON_IMAGE), "DCL IMAGE",
                               target="tgsi")
            self.assertEqual(line.endswith(", WR"), is_writable)

    def test_non_uniform_marks_only_its_own_chain(self):
        module = self.module(on("marked", "NonUniform"), INDEX + """
            %before = OpAccessChain %to_word %list %index %zero
            %marked = OpAccessChain %to_word %list %index %zero
            %after = OpAccessChain %to_word %list %index %zero
            OpStore %before %one
            OpStore %marked %one
            OpStore %after %one""")
        self.assertEqual(self.flags(module, "store_ssbo"), [set(), {"non_uniform"}, set()])
        self.assertEqual(self.flags(module, "^ssbo"), 3 * [set()])

    def test_non_uniform_marks_a_copy_and_what_comes_of_it(self):
        module = self.module(on("copy", "NonUniform"), INDEX + """
            %block = OpAccessChain %to_other %list %index
            %copy = OpCopyObject %to_other %block
            %plain = OpAccessChain %to_word %block %zero
            %marked = OpAccessChain %to_word %copy %zero
            OpStore %marked %one
            OpStore %plain %one""")
        self.assertEqual(self.flags(module, "store_ssbo"), [{"non_uniform"}, set()])

    def test_non_uniform_on_a_chain_without_indices_spares_the_variable(self):
        module = self.module(on("same", "NonUniform"), """
            %same = OpAccessChain %to_data %data
            %marked = OpAccessChain %to_word %same %zero
            %plain = OpAccessChain %to_word %data %zero
            OpStore %marked %one
            OpStore %plain %one""")
        self.assertEqual(self.flags(module, "ssbo"), [set(), {"non_uniform"}, set()])

    def test_non_uniform_on_a_loaded_image_spares_its_pointer(self):
        module = self.module(on("marked", "NonUniform"), INDEX + """
            %which = OpAccessChain %to_image %images %index
            %marked = OpLoad %Image %which
            %plain = OpLoad %Image %which
            OpImageWrite %marked %xy %black
            OpImageWrite %plain %xy %black""")
        self.assertEqual(self.flags(module, "image_store"), [{"non_uniform"}, set()])

    def test_glsl_s_qualifiers_arrive(self):
        module = self.vulkan("comp", """
            layout(binding = 0) readonly restrict buffer A { uint a; };
            layout(binding = 1) buffer B { coherent uint b; writeonly uint c; };
            void main() { b = a; c = a; }""")
        self.assertEqual(self.flags(module, "ssbo"),
                         [{"non_writable", "restrict"}, set(), {"non_writable", "restrict"},
                          {"coherent"}, {"non_readable"}])


if __name__ == "__main__":
    unittest.main()
