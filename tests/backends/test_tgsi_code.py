"""The arithmetic and the registers of the target tgsi, and its settings."""

import re
import struct
import unittest

from tgsi_backend import FRAGMENT, VERTEX, TgsiTest, instructions, opcodes, settings

# By their number of sources.
OPCODES_32 = (
    "FLR CEIL TRUNC ROUND FRC SSG RCP RSQ SQRT EX2 LG2 SIN COS PK2H UP2H I2F U2F F2I F2U INEG IABS "
    "ISSG NOT BREV POPC LSB UMSB IMSB DDX DDY DDX_FINE DDY_FINE",
    "ADD MUL DIV MIN MAX DP2 DP3 DP4 POW SLT SGE SEQ SNE FSLT FSGE FSEQ FSNE ISLT ISGE USLT USGE "
    "USEQ USNE UADD UMUL IMUL_HI UMUL_HI IDIV MOD UDIV UMOD IMIN IMAX UMIN UMAX AND OR XOR SHL "
    "ISHR USHR",
    "MAD LRP UCMP FMA_PRECISE",
)
OPCODES_64 = (
    "DABS DNEG DSSG DRCP DSQRT DRSQ DFRAC DFLR DCEIL DTRUNC DROUND I64ABS I64NEG I64SSG D2I64 "
    "D2U64 I642D U642D F2D I2D U2D F2I64 F2U64 I2I64 U2I64",
    "DADD DMUL DDIV DMIN DMAX U64ADD U64MUL I64DIV U64DIV I64MOD U64MOD I64MIN I64MAX U64MIN "
    "U64MAX U64SHL I64SHR U64SHR DLDEXP",
    "DMAD DFMA_PRECISE",
)
NARROWING = "D2F D2I D2U I642F U642F"
COMPARISONS_64 = "DSLT DSGE DSEQ DSNE U64SEQ U64SNE I64SLT U64SLT I64SGE U64SGE"

WIDE_LOOP = """
   %start = f2f.64 %in
   loop
      %v = phi %start, %turned
      %i = phi 0, %next
      %done = ige %i, 3
      if %done
         break
      endif
      %sum = fadd %v.xyz, %start.wzy
      %turned = vec %v.w, %sum.z, %sum.x, %sum.y
      %next = iadd %i, 1
   endloop
   %last = phi %v
   %o = f2f.32 %last
"""


def text_ir(body):
    """The body takes %in to %o."""
    return ("gir 1\nstage vert\ninput @0: f32x4 location=0\noutput @1: f32x4 location=0\n"
            f"entry @main {{\n%in = load_input 0\n{body}\nstore_output 0, %o\n}}\n")


class Arithmetic(TgsiTest):
    def assert_each_comes_back(self, table, mask):
        for count, row in enumerate(table, 1):
            for opcode in row.split():
                sources = ", ".join(["IN[0]", "CONST[0]", "CONST[1]"][:count])
                with self.subTest(opcode):
                    text = self.compiled(f"{FRAGMENT}{opcode} OUT[0].{mask}, {sources}")
                    self.assert_opcodes(text, opcode)
                    self.assertIn(f"{opcode} OUT[0].{mask}, ", text)

    def test_32_bit_opcodes(self):
        self.assert_each_comes_back(OPCODES_32, "x")

    def test_64_bit_opcodes_and_their_write_masks(self):
        self.assert_each_comes_back(OPCODES_64, "zw")
        self.assert_each_comes_back([NARROWING, COMPARISONS_64], "x")

    def test_two_64_bit_values_at_once(self):
        for body, expected in (
            ("%d = f2f.64 %in\n%f = ffloor %d\n%o = f2f.32 %f", ("F2D", "DFLR", "D2F")),
            ("%d = i2i.64 %in\n%s = ushr %d, %in.wzyx\n%c = ult %s, %d.yxwz\n%o = b2i.32 %c",
             ("I2I64", "U64SHR", "U64SLT")),
        ):
            text = self.compiled(text_ir(body), kind="gir")
            self.assertEqual([opcodes(text).count(opcode) for opcode in expected], [2] * 3, text)

    def test_four_doubles_through_a_loop(self):
        for names in ([], ["virgl"]):
            self.assertIn("DADD", opcodes(self.compiled(text_ir(WIDE_LOOP), *names, kind="gir")))

    def test_bit_fields(self):
        source = (VERTEX + "IMM[0] UINT32 {3, 9, 4, 7}\nBFI TEMP[0].xy, IN[0], IN[1], IMM[0], "
                  "IMM[0].zwzw\nIBFE TEMP[0].zw, IN[0], IMM[0].xyxy, IMM[0]\n"
                  "UBFE OUT[0], TEMP[0], IMM[0].xxxx, IMM[0].yyyy")
        self.assert_opcodes(self.compiled(source), "BFI IBFE UBFE")
        for line in instructions(self.compiled(source, "virgl")):
            self.assertNotRegex(line, r"^(BFI|.BFE) (OUT|TEMP\[\d+\](,|\.\w\w))")

    def test_mad_saturate_and_modifiers(self):
        text = self.compiled(VERTEX + "MAX TEMP[0], IN[0], -IN[0]\nMUL TEMP[1], TEMP[0], CONST[0]\n"
                             "ADD TEMP[2], IN[1], -TEMP[1]\nMOV_SAT OUT[0], TEMP[2]")
        self.assertEqual(instructions(text), ["MAD_SAT OUT[0], |IN[0]|, -CONST[0], IN[1]", "END"])

    def test_precise_is_not_fused(self):
        text = self.compiled(VERTEX + "MUL_PRECISE TEMP[0], IN[0], CONST[0]\n"
                             "ADD OUT[0], TEMP[0], IN[1]")
        self.assert_opcodes(text, "MUL_PRECISE ADD")
        self.assert_opcodes(self.compiled(VERTEX + "FSLT_PRECISE OUT[0], IN[0], IN[1]"),
                            "FSLT_PRECISE")

    def test_what_tgsi_lacks_is_refused(self):
        for body, message in (
            ("%d = f2f.64 %in\n%s = fsin %d\n%o = f2f.32 %s", "no fsin from 64 to 64 bits"),
            ("%o = load_uniform 3", r"no variable declares CONST\[3\]"),
            ("%o = load_input 200", r"no variable declares IN\[200\]"),
        ):
            self.assert_refused(self.write("a.gir", text_ir(body)), rf"^a\.gir:\d+.*{message}")

    def test_consumers_compare_with_zero_themselves(self):
        text = self.compiled(FRAGMENT + "IMM[0] UINT32 {0, 0, 0, 0}\nKILL_IF -CONST[3].xxxx\n"
                             "USEQ TEMP[0], CONST[0], IMM[0]\n"
                             "UCMP OUT[0], TEMP[0], IN[0], CONST[1]")
        self.assertEqual(instructions(text), ["KILL_IF -CONST[3].xxxx",
                                              "UCMP OUT[0], CONST[0], CONST[1], IN[0]", "END"])


class Registers(TgsiTest):
    def test_results_go_straight_to_their_vectors_and_outputs(self):
        text = self.compiled(VERTEX + "DP3 TEMP[0].x, IN[0], IN[1]\nFLR TEMP[1].xy, IN[0]\n"
                             "MOV TEMP[2].xw, TEMP[0].xxxx\nMOV TEMP[2].yz, TEMP[1].xyxy\n"
                             "MOV OUT[0], TEMP[2]")
        self.assert_opcodes(text, "DP3 FLR")
        self.assert_lines(text, "DP3 OUT[0].xw, IN[0].S, IN[1].S", "FLR OUT[0].yz, IN[0].yyxy")
        self.assertNotIn("TEMP", text)

    def test_outputs_are_not_read(self):
        text = self.compiled(VERTEX + "FLR OUT[0].x, IN[0]\nFRC OUT[0].y, IN[0]\n"
                             "MUL OUT[0].z, OUT[0].xxxx, OUT[0].yyyy")
        self.assertNotRegex(text, r"\d: .*, .?OUT")

    def test_scalars_share_a_register_and_an_immediate(self):
        body = "".join(f"IMM[{i}] FLT32 {{{i}.5, 0, 0, 0}}\n" for i in range(4))
        body += "".join(f"MAX TEMP[{i}].x, CONST[{i}], IMM[{i}]\n" for i in range(4))
        body += "MAD TEMP[0].x, TEMP[0], TEMP[1], TEMP[2]\nDIV OUT[0].x, TEMP[0], TEMP[3]"
        text = self.compiled(VERTEX + body)
        self.assertIn("DCL TEMP[0]\nIMM[0] FLT32 {0.5, 1.5, 2.5, 3.5}\n  0:", text)

    def test_indirect_registers(self):
        file = self.shader("uniform int i, j; uniform vec4 u[8]; varying vec4 v;",
                           "vec4 a[3]; a[0] = v; a[1] = v * v; a[2] = u[j + 1]; a[j].y = 2.0;"
                           "gl_FragColor = a[i];")
        text = self.assembly(file)
        self.assertRegex(text, r"DCL TEMP\[\d+\.\.\d+\], ARRAY\(1\)")
        self.assertRegex(text, r"MOV TEMP\[ADDR\[0\]\.x(\+\d+)?\]\(1\)\.y, ")
        self.assertRegex(text, r"MOV OUT\[0\], TEMP\[ADDR\[0\]\.x(\+\d+)?\]\(1\)\n")
        self.assertRegex(text, r"CONST\[ADDR\[0\]\.x\+\d+\]")
        self.assertNotIn("ARRAY", self.assembly(file, *settings("only-floats")))

    def test_the_limit_on_temporaries(self):
        body = "".join(f"FLR TEMP[{i}], CONST[{i}]\n" for i in range(3))
        source = VERTEX + body + "LRP OUT[0], TEMP[0], TEMP[1], TEMP[2]"
        self.assertIn("DCL TEMP[0..2]", self.compiled(source, "max-temporaries=3"))
        self.gallite("compile", "-t", "tgsi", "-m", "max-temporaries=2", "test.tgsi", status=1)
        self.assertRegex(self.errors, "temporaries: needs 3, the limit is 2")


class Settings(TgsiTest):
    def test_wrong_ones_are_wrong_usage(self):
        for target, setting in (("tgsi", "fast"), ("tgsi", "virgl=1"), ("tgsi", "max-temporaries"),
                                ("tgsi", "max-temporaries=0"), ("tgsi", "max-temporaries=-1"),
                                ("tgsi", "max-temporaries=4294967296"), ("mali400", "virgl")):
            self.gallite("compile", "-t", target, "-m", setting, "a.frag", status=2)
            self.assertIn(f"has no setting '{setting}'", self.errors)

    def test_ids_become_floats(self):
        text = self.compiled(
            VERTEX + "DCL SV[0], VERTEXID\nDCL SV[1], INSTANCEID\n"
            "UADD TEMP[0].x, SV[0].xxxx, SV[1].xxxx\nUARL ADDR[0].x, TEMP[0].xxxx\n"
            "MOV OUT[0], CONST[ADDR[0].x]", "only-floats")
        self.assertRegex(" ".join(opcodes(text)), "^[IU]2F [IU]2F ADD ARL MOV END$")

    def test_booleans_become_floats(self):
        file = self.shader("uniform bool b; uniform int i; varying vec4 v;",
                           "if (b && v.x < v.y) discard;"
                           "gl_FragColor = i / 3 == 1 && gl_FrontFacing ? v : v.wzyx;")
        text = self.assembly(file, *settings("only-floats"))
        self.assertLessEqual({"SLT", "SEQ", "CMP", "KILL_IF"}, set(opcodes(text)), text)

    def test_what_floats_cannot_express_is_refused(self):
        for body in ("BREV OUT[0], CONST[0]", "DCL BUFFER[0]\nLOAD OUT[0], BUFFER[0], CONST[0]",
                     "DADD OUT[0], IN[0], IN[1]", "BALLOT OUT[0].xy, CONST[0].xxxx"):
            self.write("a.tgsi", f"{VERTEX}{body}\nEND\n")
            self.gallite("compile", "-t", "tgsi", "-m", "only-floats", "a.tgsi", status=1)
            self.assertRegex(self.errors, r"^a\.tgsi:\d+:\d+: error")

    def test_virgl_gets_one_plain_double(self):
        text = self.compiled(VERTEX + "DADD TEMP[0], IN[0].zwxy, CONST[0]\n"
                             "DSQRT OUT[0], TEMP[0]", "virgl")
        wide = [line for line in instructions(text) if line.startswith("D")]
        self.assertEqual(len(wide), 6, text)
        for line in wide:
            self.assertRegex(line, r"^D(ADD|RSQ|RCP)\w* TEMP\[\d+\]\.xy(, TEMP\[\d+\]\.xyxy)+$")

    def test_virgl_gets_whole_colours_and_float_outputs(self):
        text = self.compiled(
            VERTEX + "DCL OUT[1], COLOR\nDCL SAMP[0]\nDCL SVIEW[0], 2D, FLOAT\n"
            "IMM[0] FLT32 {0.5, 0.25, 0, 0}\nTXL OUT[1].xy, IMM[0], SAMP[0], 2D\n"
            "F2I TEMP[0], IN[0]\nLDEXP OUT[1].z, IN[1], TEMP[0]\nPOPC OUT[0], IN[0]", "virgl")
        self.assert_lines(text, "MOV OUT[1], T.S", "MOV OUT[0], T.S", "TXL T.xy, T.S, SAMP[0], 2D")
        self.assertNotRegex(text, "LDEXP|FLT32")

    def test_virgl_keeps_the_rest_of_a_whole_write(self):
        text = self.compiled(
            "GEOM\nPROPERTY GS_INPUT_PRIMITIVE POINTS\nPROPERTY GS_OUTPUT_PRIMITIVE POINTS\n"
            "PROPERTY GS_MAX_OUTPUT_VERTICES 1\nDCL OUT[0], CLIPDIST\nDCL CONST[0..1]\n"
            "IMM[0] UINT32 {0, 0, 0, 0}\nMOV OUT[0].x, CONST[0]\nUIF CONST[1].xxxx\n"
            "MOV OUT[0].y, CONST[0]\nEMIT IMM[0].xxxx\nENDIF", "virgl")
        self.assertNotRegex(text, r"MOV OUT\[0\]\.")

    def test_virgl_gets_masks_from_x_on_where_it_ignores_them(self):
        text = self.compiled(FRAGMENT + "INEG TEMP[0].yw, IN[0].wzyx\nFLR TEMP[0].xz, IN[0]\n"
                             "INTERP_CENTROID TEMP[1].z, IN[0]\n"
                             "MUL OUT[0], TEMP[0], TEMP[1].zzzz", "virgl")
        self.assert_lines(text, "INEG T.xy, IN[0].S", "INTERP_CENTROID T.xyz, IN[0].S")

    def test_virgl_gets_the_layer_as_a_vector(self):
        text = self.compiled(FRAGMENT + "DCL IN[1].x, LAYER, CONSTANT\nI2F OUT[0], IN[1].xxxx",
                             "virgl")
        self.assert_lines(text, "IMAX T, IN[1], IN[1]")


class Tokens(TgsiTest):
    def test_words_worked_out_from_the_layout(self):
        self.write("a.tgsi", "FRAG\nPROPERTY FS_COORD_ORIGIN LOWER_LEFT\n"
                   "DCL IN[0].xy, GENERIC[3], PERSPECTIVE, CENTROID\nDCL OUT[0], COLOR\n"
                   "DCL CONST[2][0..9]\nDCL ADDR[0]\nIMM[0] FLT32 {1, 0, 0, 0}\n"
                   "MUL_SAT OUT[0].xz, -IN[0].yxxx, |CONST[2][ADDR[0].y+5]|\nEND\n")
        expected = [
            0x00001a02, 0x00000004,
            0x00003023, 0x00000001,
            0x00632040, 0x00000000, 0x00000012, 0x00000305,
            0x002f3030, 0x00000000, 0x00000001,
            0x001f1030, 0x00090000, 0x00000002,
            0x000f6020, 0x00000000,
            0x00000051, 0x3f800000, 0x00000000, 0x00000000, 0x00000000,
            0x01307052, 0x00000053, 0x80400002, 0x79000171, 0x00100006, 0x00020000,
            0x00075002,
        ]
        tokens = self.gallite("asm", "-t", "tgsi", "a.tgsi")
        self.assertEqual([f"{word:08x}" for (word,) in struct.iter_unpack("<I", tokens)],
                         [f"{word:08x}" for word in expected])

    def test_tokens_and_text_say_the_same(self):
        text = self.assembly(self.shader("uniform int n; varying vec4 v;",
                                         "vec4 c = v; for (int i = 0; i < n; i++) "
                                         "if (c.x < 2.0) c *= v; else break; gl_FragColor = c;"))
        self.write("a.bin", self.binary("test.frag", target="tgsi"))
        self.assertEqual(self.text("disasm", "-t", "tgsi", "a.bin"), text)
        for number, target in re.findall(r"(\d+): +(?:UIF .*|ELSE) :(\d+)", text):
            self.assertGreater(int(target), int(number))
            self.assertIn(opcodes(text)[int(target)], ("ELSE", "ENDIF"))


if __name__ == "__main__":
    unittest.main()
