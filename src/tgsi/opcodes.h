/* TGSI's opcodes. A row gives the name, the number that tokens use, the operand counts, and how the
 * opcode maps to the IR. */
#pragma once

#include "ir/alu.h"

/* The first forms apply the row's IR opcode, and a comparison then gives all ones or 0. The rows of
 * the other forms say `mov`. */
enum tgsi_form {
   TGSI_FORM_LANEWISE,
   TGSI_FORM_BITWISE, /* lanewise, and also logic on booleans */
   TGSI_FORM_SET,     /* a lanewise comparison that gives 1.0 or 0.0 */
   TGSI_FORM_SCALAR,  /* reads x, and fills every written channel */
   TGSI_FORM_DOT2,
   TGSI_FORM_DOT3,
   TGSI_FORM_DOT4,
   TGSI_FORM_WIDE,   /* on the pairs xy and zw. A boolean, count or exponent is in x and z. */
   TGSI_FORM_WIDEN,  /* from x and y to the pairs */
   TGSI_FORM_NARROW, /* from the pairs to x and y */

   TGSI_FORM_COPY,
   TGSI_FORM_COMPOUND, /* lanewise, but no single IR opcode */
   TGSI_FORM_PACK,
   TGSI_FORM_UNPACK,
   TGSI_FORM_TEXTURE,     /* the last source is a sampler; a target and texel offsets follow */
   TGSI_FORM_MEMORY,      /* one operand is a resource; qualifiers, a target and a format follow */
   TGSI_FORM_INTERPOLATE, /* the first source is an input; for FBFETCH, an output */
   TGSI_FORM_INVOCATION,  /* asks about this invocation or its subgroup */
   TGSI_FORM_DISCARD,
   TGSI_FORM_EFFECT,  /* any source is an immediate */
   TGSI_FORM_CONTROL, /* ends a block */
   TGSI_FORM_NOTHING,
};

/* clang-format off */
#define TGSI_OPCODES(OP) \
   /* name           number dsts srcs form   IR opcode */ \
   /* The commonest come first, since names are searched in this order. */ \
   OP(MUL,               7, 1, 2, LANEWISE,    fmul) \
   OP(ADD,               8, 1, 2, LANEWISE,    fadd) \
   OP(MOV,               1, 1, 1, COPY,        mov) \
   OP(TEX,              52, 1, 2, TEXTURE,     mov) \
   OP(DP3,               9, 1, 2, DOT3,        fdot) \
   OP(MAX,              13, 1, 2, LANEWISE,    fmax) \
   OP(AND,              89, 1, 2, BITWISE,     iand) \
   OP(UCMP,            158, 1, 3, COMPOUND,    mov) \
   OP(DIV,              70, 1, 2, LANEWISE,    fdiv) \
   OP(FSLT,            110, 1, 2, LANEWISE,    flt) \
   OP(POW,              30, 1, 2, SCALAR,      fpow) \
   OP(RSQ,               4, 1, 1, SCALAR,      frsq) \
   OP(RCP,               3, 1, 1, SCALAR,      frcp) \
   OP(END,             117, 0, 0, CONTROL,     mov) \
   OP(UIF,              75, 0, 1, CONTROL,     mov) \
   OP(ENDIF,            78, 0, 0, CONTROL,     mov) \
   OP(LRP,              18, 1, 3, COMPOUND,    mov) \
   OP(ELSE,             77, 0, 0, CONTROL,     mov) \
   OP(FSGE,            109, 1, 2, LANEWISE,    fge) \
   OP(FSEQ,            108, 1, 2, LANEWISE,    feq) \
   OP(SIN,              48, 1, 1, SCALAR,      fsin) \
   OP(OR,               90, 1, 2, BITWISE,     ior) \
   OP(MIN,              12, 1, 2, LANEWISE,    fmin) \
   OP(DP4,              10, 1, 2, DOT4,        fdot) \
   OP(FRC,              24, 1, 1, LANEWISE,    ffract) \
   OP(EX2,              28, 1, 1, SCALAR,      fexp2) \
   OP(FLR,              26, 1, 1, LANEWISE,    ffloor) \
   OP(DP2,              71, 1, 2, DOT2,        fdot) \
   OP(MAD,              16, 1, 3, COMPOUND,    mov) \
   /* The other float opcodes. */ \
   OP(FMA,              19, 1, 3, LANEWISE,    ffma) \
   OP(SQRT,             20, 1, 1, SCALAR,      fsqrt) \
   OP(LG2,              29, 1, 1, SCALAR,      flog2) \
   OP(COS,              36, 1, 1, SCALAR,      fcos) \
   OP(CEIL,             83, 1, 1, LANEWISE,    fceil) \
   OP(TRUNC,            86, 1, 1, LANEWISE,    ftrunc) \
   OP(ROUND,            27, 1, 1, LANEWISE,    fround_even) \
   OP(SSG,              65, 1, 1, LANEWISE,    fsign) \
   OP(SLT,              14, 1, 2, SET,         flt) \
   OP(SGE,              15, 1, 2, SET,         fge) \
   OP(SEQ,              45, 1, 2, SET,         feq) \
   OP(SNE,              50, 1, 2, SET,         fneu) \
   OP(SGT,              47, 1, 2, COMPOUND,    mov) \
   OP(SLE,              49, 1, 2, COMPOUND,    mov) \
   OP(CMP,              66, 1, 3, COMPOUND,    mov) \
   OP(ARL,               0, 1, 1, COMPOUND,    mov) \
   OP(ARR,              61, 1, 1, COMPOUND,    mov) \
   OP(LDEXP,            21, 1, 2, LANEWISE,    ldexp) \
   OP(DDX,              37, 1, 1, LANEWISE,    fddx) \
   OP(DDY,              38, 1, 1, LANEWISE,    fddy) \
   OP(PK2H,             40, 1, 1, PACK,        mov) \
   OP(UP2H,             55, 1, 1, UNPACK,      mov) \
   /* The other control and texture opcodes. */ \
   OP(IF,               74, 0, 1, CONTROL,     mov) \
   OP(BGNLOOP,          99, 0, 0, CONTROL,     mov) \
   OP(ENDLOOP,         101, 0, 0, CONTROL,     mov) \
   OP(BRK,              73, 0, 0, CONTROL,     mov) \
   OP(CONT,             96, 0, 0, CONTROL,     mov) \
   OP(KILL,             39, 0, 0, DISCARD,     mov) \
   OP(KILL_IF,         116, 0, 1, DISCARD,     mov) \
   OP(NOP,             107, 0, 0, NOTHING,     mov) \
   OP(TXP,              54, 1, 2, TEXTURE,     mov) \
   OP(TXB,              68, 1, 2, TEXTURE,     mov) \
   OP(TXL,              72, 1, 2, TEXTURE,     mov) \
   OP(TXD,              53, 1, 4, TEXTURE,     mov) \
   OP(TEX2,            177, 1, 3, TEXTURE,     mov) \
   OP(TXB2,            178, 1, 3, TEXTURE,     mov) \
   OP(TXL2,            179, 1, 3, TEXTURE,     mov) \
   /* The other 32-bit integer opcodes. */ \
   OP(UADD,            129, 1, 2, LANEWISE,    iadd) \
   OP(FSNE,            111, 1, 2, LANEWISE,    fneu) \
   OP(NOT,              85, 1, 1, BITWISE,     inot) \
   OP(XOR,              92, 1, 2, BITWISE,     ixor) \
   OP(ISLT,            126, 1, 2, LANEWISE,    ilt) \
   OP(ISGE,            124, 1, 2, LANEWISE,    ige) \
   OP(USLT,            139, 1, 2, LANEWISE,    ult) \
   OP(USGE,            137, 1, 2, LANEWISE,    uge) \
   OP(USEQ,            136, 1, 2, LANEWISE,    ieq) \
   OP(USNE,            140, 1, 2, LANEWISE,    ine) \
   OP(I2F,              84, 1, 1, LANEWISE,    i2f) \
   OP(U2F,             128, 1, 1, LANEWISE,    u2f) \
   OP(F2I,             119, 1, 1, LANEWISE,    f2i) \
   OP(F2U,             127, 1, 1, LANEWISE,    f2u) \
   OP(UARL,            157, 1, 1, COPY,        mov) \
   OP(UMUL,            135, 1, 2, LANEWISE,    imul) \
   OP(UMAD,            131, 1, 3, COMPOUND,    mov) \
   OP(IMUL_HI,         180, 1, 2, LANEWISE,    imul_high) \
   OP(UMUL_HI,         181, 1, 2, LANEWISE,    umul_high) \
   OP(IDIV,            120, 1, 2, LANEWISE,    idiv) \
   OP(MOD,              91, 1, 2, LANEWISE,    irem) \
   OP(UDIV,            130, 1, 2, LANEWISE,    udiv) \
   OP(UMOD,            134, 1, 2, LANEWISE,    umod) \
   OP(INEG,            123, 1, 1, LANEWISE,    ineg) \
   OP(IABS,            159, 1, 1, LANEWISE,    iabs) \
   OP(ISSG,            160, 1, 1, LANEWISE,    isign) \
   OP(IMIN,            122, 1, 2, LANEWISE,    imin) \
   OP(IMAX,            121, 1, 2, LANEWISE,    imax) \
   OP(UMIN,            133, 1, 2, LANEWISE,    umin) \
   OP(UMAX,            132, 1, 2, LANEWISE,    umax) \
   OP(SHL,              87, 1, 2, LANEWISE,    ishl) \
   OP(ISHR,            125, 1, 2, LANEWISE,    ishr) \
   OP(USHR,            138, 1, 2, LANEWISE,    ushr) \
   OP(IBFE,            184, 1, 3, LANEWISE,    ibitfield_extract) \
   OP(UBFE,            185, 1, 3, LANEWISE,    ubitfield_extract) \
   OP(BFI,             186, 1, 4, LANEWISE,    bitfield_insert) \
   OP(BREV,            187, 1, 1, LANEWISE,    bitfield_reverse) \
   OP(POPC,            188, 1, 1, LANEWISE,    bit_count) \
   OP(LSB,             189, 1, 1, LANEWISE,    find_lsb) \
   OP(UMSB,            191, 1, 1, LANEWISE,    ufind_msb) \
   OP(IMSB,            190, 1, 1, LANEWISE,    ifind_msb) \
   /* Later texture opcodes, and control of later stages. */ \
   OP(TXF,              94, 1, 2, TEXTURE,     mov) \
   OP(TXQ,              95, 1, 2, TEXTURE,     mov) \
   OP(TXQS,            104, 1, 1, TEXTURE,     mov) \
   OP(TG4,             182, 1, 3, TEXTURE,     mov) \
   OP(LODQ,            183, 1, 2, TEXTURE,     mov) \
   OP(DDX_FINE,         79, 1, 1, LANEWISE,    fddx_fine) \
   OP(DDY_FINE,         80, 1, 1, LANEWISE,    fddy_fine) \
   OP(DEMOTE,           31, 0, 0, DISCARD,     mov) \
   OP(EMIT,             97, 0, 1, EFFECT,      mov) \
   OP(ENDPRIM,          98, 0, 1, EFFECT,      mov) \
   OP(BARRIER,         166, 0, 0, EFFECT,      mov) \
   OP(MEMBAR,          112, 0, 1, EFFECT,      mov) \
   /* 64 bits. */ \
   OP(DADD,            199, 1, 2, WIDE,        fadd) \
   OP(DMUL,            200, 1, 2, WIDE,        fmul) \
   OP(DDIV,            248, 1, 2, WIDE,        fdiv) \
   OP(DMIN,            202, 1, 2, WIDE,        fmin) \
   OP(DMAX,            201, 1, 2, WIDE,        fmax) \
   OP(DMAD,            209, 1, 3, WIDE,        ffma) \
   OP(DFMA,            118, 1, 3, WIDE,        ffma) \
   OP(DABS,            197, 1, 1, WIDE,        fabs) \
   OP(DNEG,            198, 1, 1, WIDE,        fneg) \
   OP(DSSG,            222, 1, 1, WIDE,        fsign) \
   OP(DRCP,            207, 1, 1, WIDE,        frcp) \
   OP(DSQRT,           208, 1, 1, WIDE,        fsqrt) \
   OP(DRSQ,            217, 1, 1, WIDE,        frsq) \
   OP(DFRAC,           210, 1, 1, WIDE,        ffract) \
   OP(DFLR,            220, 1, 1, WIDE,        ffloor) \
   OP(DCEIL,           219, 1, 1, WIDE,        fceil) \
   OP(DTRUNC,          218, 1, 1, WIDE,        ftrunc) \
   OP(DROUND,          221, 1, 1, WIDE,        fround_even) \
   OP(DLDEXP,          211, 1, 2, WIDE,        ldexp) \
   OP(DSLT,            203, 1, 2, WIDE,        flt) \
   OP(DSGE,            204, 1, 2, WIDE,        fge) \
   OP(DSEQ,            205, 1, 2, WIDE,        feq) \
   OP(DSNE,            206, 1, 2, WIDE,        fneu) \
   OP(U64ADD,          239, 1, 2, WIDE,        iadd) \
   OP(U64MUL,          240, 1, 2, WIDE,        imul) \
   OP(I64DIV,          244, 1, 2, WIDE,        idiv) \
   OP(U64DIV,          245, 1, 2, WIDE,        udiv) \
   OP(I64MOD,          246, 1, 2, WIDE,        irem) \
   OP(U64MOD,          247, 1, 2, WIDE,        umod) \
   OP(I64MIN,          232, 1, 2, WIDE,        imin) \
   OP(I64MAX,          234, 1, 2, WIDE,        imax) \
   OP(U64MIN,          233, 1, 2, WIDE,        umin) \
   OP(U64MAX,          235, 1, 2, WIDE,        umax) \
   OP(I64ABS,          236, 1, 1, WIDE,        iabs) \
   OP(I64NEG,          238, 1, 1, WIDE,        ineg) \
   OP(I64SSG,          237, 1, 1, WIDE,        isign) \
   OP(U64SHL,          241, 1, 2, WIDE,        ishl) \
   OP(I64SHR,          242, 1, 2, WIDE,        ishr) \
   OP(U64SHR,          243, 1, 2, WIDE,        ushr) \
   OP(U64SEQ,          226, 1, 2, WIDE,        ieq) \
   OP(U64SNE,          227, 1, 2, WIDE,        ine) \
   OP(I64SLT,          228, 1, 2, WIDE,        ilt) \
   OP(U64SLT,          229, 1, 2, WIDE,        ult) \
   OP(I64SGE,          230, 1, 2, WIDE,        ige) \
   OP(U64SGE,          231, 1, 2, WIDE,        uge) \
   OP(F2D,             195, 1, 1, WIDEN,       f2f) \
   OP(I2D,             214, 1, 1, WIDEN,       i2f) \
   OP(U2D,             216, 1, 1, WIDEN,       u2f) \
   OP(F2I64,            23, 1, 1, WIDEN,       f2i) \
   OP(F2U64,            22, 1, 1, WIDEN,       f2u) \
   OP(I2I64,            34, 1, 1, WIDEN,       i2i) \
   OP(U2I64,            32, 1, 1, WIDEN,       u2u) \
   OP(D2F,             196, 1, 1, NARROW,      f2f) \
   OP(D2I,             213, 1, 1, NARROW,      f2i) \
   OP(D2U,             215, 1, 1, NARROW,      f2u) \
   OP(I642F,            60, 1, 1, NARROW,      i2f) \
   OP(U642F,            59, 1, 1, NARROW,      u2f) \
   OP(D2I64,            46, 1, 1, WIDE,        f2i) \
   OP(D2U64,            44, 1, 1, WIDE,        f2u) \
   OP(I642D,            62, 1, 1, WIDE,        i2f) \
   OP(U642D,            51, 1, 1, WIDE,        u2f) \
   /* Memory. */ \
   OP(LOAD,            161, 1, 2, MEMORY,      mov) \
   OP(STORE,           162, 1, 2, MEMORY,      mov) \
   OP(RESQ,            105, 1, 1, MEMORY,      mov) \
   OP(ATOMUADD,        167, 1, 3, MEMORY,      mov) \
   OP(ATOMFADD,        103, 1, 3, MEMORY,      mov) \
   OP(ATOMXCHG,        168, 1, 3, MEMORY,      mov) \
   OP(ATOMAND,         170, 1, 3, MEMORY,      mov) \
   OP(ATOMOR,          171, 1, 3, MEMORY,      mov) \
   OP(ATOMXOR,         172, 1, 3, MEMORY,      mov) \
   OP(ATOMUMIN,        173, 1, 3, MEMORY,      mov) \
   OP(ATOMUMAX,        174, 1, 3, MEMORY,      mov) \
   OP(ATOMIMIN,        175, 1, 3, MEMORY,      mov) \
   OP(ATOMIMAX,        176, 1, 3, MEMORY,      mov) \
   OP(ATOMCAS,         169, 1, 4, MEMORY,      mov) \
   OP(FBFETCH,          69, 1, 1, INTERPOLATE, mov) \
   /* Interpolation and other invocations. */ \
   OP(INTERP_CENTROID, 192, 1, 1, INTERPOLATE, mov) \
   OP(INTERP_SAMPLE,   193, 1, 2, INTERPOLATE, mov) \
   OP(INTERP_OFFSET,   194, 1, 2, INTERPOLATE, mov) \
   OP(VOTE_ANY,        223, 1, 1, INVOCATION,  mov) \
   OP(VOTE_ALL,        224, 1, 1, INVOCATION,  mov) \
   OP(VOTE_EQ,         225, 1, 1, INVOCATION,  mov) \
   OP(BALLOT,           88, 1, 1, INVOCATION,  mov) \
   OP(READ_FIRST,      106, 1, 1, INVOCATION,  mov) \
   OP(READ_INVOC,       76, 1, 2, INVOCATION,  mov) \
   OP(READ_HELPER,      35, 1, 0, INVOCATION,  mov) \
   OP(CLOCK,            33, 1, 0, INVOCATION,  mov)

/* Defined, but never sent by Mesa's state tracker. They are known only to be refused by name. */
#define TGSI_UNSENT_OPCODES \
   "LIT", "EXP", "LOG", "DST", "PK2US", "PK4B", "PK4UB", "UP2US", "UP4B", "UP4UB", "CAL", "RET", \
   "BGNSUB", "ENDSUB", "SWITCH", "CASE", "DEFAULT", "ENDSWITCH", "SAMPLE", "SAMPLE_I", \
   "SAMPLE_I_MS", "SAMPLE_B", "SAMPLE_C", "SAMPLE_C_LZ", "SAMPLE_D", "SAMPLE_L", "GATHER4", \
   "SVIEWINFO", "SAMPLE_POS", "SAMPLE_INFO", "IMG2HND", "SAMP2HND", "LOD", "ATOMINC_WRAP", \
   "ATOMDEC_WRAP", "TEX_LZ", "TXF_LZ"
/* clang-format on */

/* Rows of the table, and not the numbers of tokens. */
enum tgsi_opcode {
#define AS_ENUM(name, ...) TGSI_OP_##name,
   TGSI_OPCODES(AS_ENUM)
#undef AS_ENUM
      TGSI_OP_COUNT
};

enum { TGSI_MAX_SRCS = 4 };

struct tgsi_opcode_info {
   uint8_t number, num_dsts, num_srcs;
   uint8_t form;  /* enum tgsi_form */
   uint8_t ir_op; /* enum gir_op */
};

extern const struct tgsi_opcode_info tgsi_opcode_infos[TGSI_OP_COUNT];
