"""The target tgsi keeps each stage's interface, and its textures, memory and other invocations."""

import re
import unittest

from tgsi_backend import FRAGMENT, SLOTS, VERTEX, TgsiTest, interface, opcodes

COMPUTE = ("COMP\nPROPERTY CS_FIXED_BLOCK_WIDTH 4\nPROPERTY CS_FIXED_BLOCK_HEIGHT 1\n"
           "PROPERTY CS_FIXED_BLOCK_DEPTH 1\nDCL SV[0], THREAD_ID\nDCL BUFFER[0]\nDCL BUFFER[1]\n"
           + SLOTS)
NUMBERS = "IMM[0] UINT32 {0, 1, 2, 16}\n"
# 0 or 1, in ADDR[0..2].x and TEMP[7].x.
INDEX = "AND TEMP[7].x, CONST[7].xxxx, IMM[0].yyyy\n" + "".join(
    f"UARL ADDR[{i}].x, TEMP[7].xxxx\n" for i in range(3))
ATOMICS = "UADD FADD XCHG AND OR XOR UMIN UMAX IMIN IMAX"


class Stages(TgsiTest):
    def same_interface(self, source, *names):
        text = self.compiled(source, *names)
        self.assertEqual(interface(text), interface(source))
        self.assertEqual(sorted(re.findall("PROPERTY .*", text)),
                         sorted(re.findall("PROPERTY .*", source)))
        return text

    def test_fragment(self):
        text = self.same_interface(
            "FRAG\nPROPERTY FS_COORD_ORIGIN LOWER_LEFT\nPROPERTY FS_EARLY_DEPTH_STENCIL 1\n"
            "DCL IN[0], POSITION, LINEAR\nDCL IN[1].yz, GENERIC[9], LINEAR, CENTROID\n"
            "DCL IN[2], COLOR[1], COLOR\nDCL IN[3], TEXCOORD[2], PERSPECTIVE, SAMPLE\n"
            "DCL IN[4].x, FACE, CONSTANT\nDCL SV[0], SAMPLEID\nDCL SV[1], SAMPLEPOS\n"
            "DCL OUT[0], POSITION\nDCL OUT[1], COLOR[2]\nDCL OUT[2], STENCIL\n"
            "DCL OUT[3], SAMPLEMASK\nDCL OUT[4], COLOR[3]\n" + SLOTS +
            "MUL OUT[0].z, IN[0].xxxx, IN[1].zzzz\nMUL OUT[1], IN[3], IN[4].xxxx\n"
            "MOV OUT[2].y, SV[0].xxxx\nMOV OUT[3].x, SV[1].yyyy")
        self.assert_lines(text, "MUL OUT[0].z, IN[0].xxxx, IN[1].zzzz",
                          "MOV OUT[2].y, SV[0].xxxx", "MOV OUT[3].x, SV[1].yyyy")

    def test_glsl_counts_rows_from_the_bottom(self):
        text = self.assembly(self.shader("", "gl_FragColor = gl_FragCoord;"))
        self.assertIn("PROPERTY FS_COORD_ORIGIN LOWER_LEFT\n", text)

    def test_interpolation_and_the_framebuffer(self):
        text = self.compiled(
            FRAGMENT + "INTERP_CENTROID TEMP[0].x, IN[0]\n"
            "INTERP_SAMPLE TEMP[0].y, IN[0], CONST[0].xxxx\n"
            "INTERP_OFFSET TEMP[0].z, IN[0], CONST[1]\nFBFETCH TEMP[0].w, OUT[0]\n"
            "MOV OUT[0], TEMP[0]")
        self.assert_lines(text, "INTERP_CENTROID T.x, IN[0].S",
                          "INTERP_SAMPLE T.y, IN[0].S, CONST[0].xxxx",
                          "INTERP_OFFSET T.z, IN[0].S, CONST[1].xyxx", "FBFETCH OUT[0].w, OUT[0].S")

    def test_geometry(self):
        text = self.same_interface(
            "GEOM\nPROPERTY GS_INPUT_PRIMITIVE TRIANGLES\nPROPERTY GS_OUTPUT_PRIMITIVE POINTS\n"
            "PROPERTY GS_MAX_OUTPUT_VERTICES 2\nPROPERTY GS_INVOCATIONS 2\n"
            "DCL IN[][0], POSITION\nDCL OUT[0], POSITION\n"
            "DCL OUT[1].xy, GENERIC[0], STREAM(1, 1, 0, 0)\n" + SLOTS + NUMBERS + INDEX +
            "FLR TEMP[0], IN[2][0]\nMOV OUT[0], IN[ADDR[1].x][0]\nEMIT IMM[0].xxxx\n"
            "MOV OUT[0], TEMP[0]\nFRC OUT[1].xy, IN[1][0]\nEMIT IMM[0].yyyy\nENDPRIM IMM[0].yyyy")
        self.assert_lines(text, "MOV OUT[0], IN[ADDR[1].x][0]", "FRC OUT[1].xy, IN[1][0].S",
                          "FLR T, IN[2][0]")
        self.assertEqual([op for op in opcodes(text) if op[0] == "E"],
                         ["EMIT", "EMIT", "ENDPRIM", "END"])

    def test_control_shaders_read_outputs_back(self):
        text = self.same_interface(
            "TESS_CTRL\nPROPERTY TCS_VERTICES_OUT 4\nDCL IN[][0], GENERIC[0]\n"
            "DCL SV[0], INVOCATIONID\nDCL OUT[0], TESSOUTER\nDCL OUT[1].xy, TESSINNER\n"
            "DCL OUT[][2], GENERIC[0]\nDCL OUT[3..4], ARRAY(4), PATCH\n" + SLOTS + NUMBERS + INDEX +
            "UARL ADDR[1].x, SV[0].xxxx\nFLR OUT[ADDR[1].x][2], IN[ADDR[1].x][0]\nBARRIER\n"
            "MOV OUT[0], OUT[3][2]\nMOV OUT[ADDR[0].x+3](4), OUT[0]")
        self.assert_lines(text, "BARRIER", "MOV OUT[ADDR[1].x][2], T", "MOV OUT[0], OUT[3][2]",
                          "MOV OUT[ADDR[0].x+3](4), T")

    def test_evaluation(self):
        text = self.same_interface(
            "TESS_EVAL\nPROPERTY TES_PRIM_MODE 4\nPROPERTY TES_SPACING 0\n"
            "PROPERTY TES_VERTEX_ORDER_CW 1\nPROPERTY TES_POINT_MODE 0\n"
            "DCL IN[][0..1], ARRAY(1), GENERIC[4]\nDCL IN[2], PATCH[1]\nDCL SV[0], TESSCOORD\n"
            "DCL OUT[0], POSITION\n" + SLOTS + NUMBERS + INDEX +
            "MAD OUT[0], IN[1][ADDR[0].x](1), SV[0].xyzx, IN[2]")
        self.assert_lines(text, "MOV T, IN[1][ADDR[0].x](1)")

    def test_uniform_buffers_either_way(self):
        source = (VERTEX + "DCL CONST[1][0..3]\nDCL CONST[2][0..3]\n" + NUMBERS + INDEX +
                  "ADD OUT[0], CONST[2][3], CONST[ADDR[1].x+1][ADDR[0].x+1]")
        self.assert_lines(self.same_interface(source), "MOV T, CONST[ADDR[1].x+1][ADDR[0].x+1]",
                          "ADD OUT[0], CONST[2][3], T")
        loads = self.same_interface(source, "ubo-loads")
        self.assertEqual(opcodes(loads).count("LOAD"), 2, loads)
        self.assertNotIn("LOAD", self.assembly(self.write("loads.tgsi", loads)))

    def test_every_lookup(self):
        for opcode, target, sources in (
            ("TEX", "SHADOW1D", 1), ("TXP", "SHADOW2D", 1), ("TXB", "3D", 1), ("TXL", "CUBE", 1),
            ("TEX2", "SHADOWCUBEARRAY", 2), ("TXB2", "SHADOWCUBE", 2), ("TXL2", "CUBEARRAY", 2),
            ("TXD", "2D_ARRAY", 3), ("TXF", "2D", 1), ("TXF", "2D_ARRAY_MSAA", 1),
            ("TXF", "BUFFER", 1), ("TXQ", "RECT", 1), ("TXQS", "2D_MSAA", 0), ("LODQ", "2D", 1),
            ("TG4", "SHADOWCUBEARRAY", 2),
        ):
            with self.subTest(opcode=opcode, target=target):
                operands = ["OUT[0].x", *["IN[0]", "CONST[0]", "CONST[1]"][:sources], "SAMP[1]"]
                text = self.same_interface(f"{FRAGMENT}DCL SAMP[1]\nDCL SVIEW[1], {target}, FLOAT\n"
                                           f"{opcode} {', '.join(operands)}, {target}")
                self.assertRegex(text, rf": {opcode} .*SAMP\[1\], {target}\n")

    def test_offsets_gathers_and_sampler_arrays(self):
        views = "".join(f"DCL SAMP[{i}]\nDCL SVIEW[{i}], 2D, UINT\n" for i in range(2))
        text = self.same_interface(
            FRAGMENT + views + NUMBERS + INDEX +
            "TG4 OUT[0], IN[0], IMM[0].zzzz, SAMP[ADDR[2].x], 2D, IMM[0].yxx")
        self.assertRegex(text, r"TG4 OUT\[0\], .*SAMP\[ADDR\[2\]\.x\], 2D, IMM\[0\]\.\w{3}\n")

    def test_buffers_shared_memory_and_barriers(self):
        text = self.same_interface(
            COMPUTE + "DCL MEMORY[0], SHARED\n" + NUMBERS + INDEX +
            "UMUL TEMP[0].x, SV[0].xxxx, IMM[0].wwww\n"
            "LOAD TEMP[1], BUFFER[ADDR[2].x], TEMP[0].xxxx, COHERENT, VOLATILE\n"
            "STORE MEMORY[0].xz, TEMP[0].xxxx, TEMP[1].wzyx\nMEMBAR IMM[0].wwww\nBARRIER\n"
            "LOAD TEMP[1].z, MEMORY[0], IMM[0].xxxx\nRESQ TEMP[1].x, BUFFER[1]\n"
            "STORE BUFFER[1].xz, TEMP[0].xxxx, TEMP[1], RESTRICT")
        self.assert_lines(text, "LOAD T.yw, BUFFER[ADDR[2].x], T.S, COHERENT, VOLATILE",
                          "STORE MEMORY[0].xz, T.S, T.S", "MEMBAR IMM[0].S", "BARRIER",
                          "RESQ T.x, BUFFER[1]", "STORE BUFFER[1].xz, T.S, T.S, RESTRICT")

    def test_atomics_stay_even_if_unread(self):
        for declaration, resource, suffix in (
            ("", "BUFFER[1]", ""), ("DCL HWATOMIC[1][2..3]\n", "HWATOMIC[1][3]", ""),
            ("DCL IMAGE[0], 1D, PIPE_FORMAT_R32_UINT, WR\n", "IMAGE[0]",
             ", 1D, PIPE_FORMAT_R32_UINT"),
        ):
            body = "".join(f"ATOM{name} TEMP[0].x, {resource}, IMM[0].xxxx, CONST[0]{suffix}\n"
                           for name in ATOMICS.split())
            text = self.same_interface(
                COMPUTE + declaration + NUMBERS + body +
                f"ATOMCAS TEMP[0].x, {resource}, IMM[0].xxxx, TEMP[0], CONST[1]{suffix}\n"
                "STORE BUFFER[0].x, IMM[0].xxxx, TEMP[0]")
            self.assert_opcodes(text, " ".join(f"ATOM{name}" for name in f"{ATOMICS} CAS".split())
                                + " STORE")

    def test_images_keep_their_access(self):
        text = self.same_interface(
            COMPUTE + "DCL IMAGE[0], 2D_MSAA, PIPE_FORMAT_R32G32B32A32_FLOAT\n"
            "DCL IMAGE[1], 2D_ARRAY, PIPE_FORMAT_NONE, WR\n"
            "LOAD TEMP[0], IMAGE[0], SV[0].xyzy, VOLATILE, 2D_MSAA, "
            "PIPE_FORMAT_R32G32B32A32_FLOAT\n"
            "RESQ TEMP[0].w, IMAGE[0], 2D_MSAA, PIPE_FORMAT_R32G32B32A32_FLOAT\n"
            "STORE IMAGE[1], SV[0].xyzz, TEMP[0], COHERENT, RESTRICT, 2D_ARRAY")
        self.assert_lines(
            text, "LOAD T.xyz, IMAGE[0], SV[0].xyxy, VOLATILE, 2D_MSAA, "
            "PIPE_FORMAT_R32G32B32A32_FLOAT",
            "RESQ T.w, IMAGE[0], 2D_MSAA, PIPE_FORMAT_R32G32B32A32_FLOAT",
            "STORE IMAGE[1], SV[0].S, T, COHERENT, RESTRICT, 2D_ARRAY")

    def test_subgroups(self):
        for opcode in ("VOTE_ANY", "VOTE_ALL", "VOTE_EQ", "BALLOT"):
            text = self.compiled(VERTEX + "FSLT TEMP[0].x, IN[0], IN[1]\n"
                                 f"{opcode} OUT[0].x, TEMP[0].xxxx")
            self.assertEqual(opcodes(text)[:2], ["FSLT", opcode])
        text = self.compiled(VERTEX + NUMBERS + "READ_FIRST TEMP[0], IN[0].wzyx\n"
                             "READ_INVOC TEMP[1], IN[1], IMM[0].zzzz\nXOR OUT[0], TEMP[0], TEMP[1]")
        self.assert_opcodes(text, "READ_FIRST READ_INVOC XOR")

    def test_discard_demote_helpers_and_the_clock(self):
        text = self.compiled(
            FRAGMENT + "DCL SV[0], HELPER_INVOCATION\nFSLT TEMP[0], IN[0], CONST[0]\n"
            "UIF TEMP[0].xxxx\nDEMOTE\nENDIF\nREAD_HELPER OUT[0].x\nMOV OUT[0].y, SV[0].xxxx\n"
            "CLOCK TEMP[1].xy\nMOV OUT[0].zw, TEMP[1].xyxy\nUIF TEMP[0].yyyy\nKILL\nENDIF")
        self.assertLessEqual({"DEMOTE", "READ_HELPER", "CLOCK", "KILL_IF"}, set(opcodes(text)))
        self.assertIn("DCL SV[0], HELPER_INVOCATION", text)


if __name__ == "__main__":
    unittest.main()
