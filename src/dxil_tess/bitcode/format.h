/* The numbers of LLVM 3.7's bitcode, as far as DXIL uses them. */
#pragma once

#define BC_MAGIC 0xdec04342u

/* What comes next in a block. Higher numbers are records in an abbreviated form. */
enum bc_entry { BC_END_BLOCK, BC_OPEN_BLOCK, BC_DEFINE_ABBREVIATION, BC_RECORD, BC_ABBREVIATED };

/* In bits. All but the first are chunks of a number whose width varies. */
enum bc_width {
   BC_ENTRY_BITS = 2,
   BC_BLOCK_ID_BITS = 8,
   BC_ENTRY_WIDTH_BITS = 4,
   BC_OPERAND_BITS = 6,
};

enum bc_block {
   BC_BLOCK_INFO = 0,
   BC_BLOCK_MODULE = 8,
   BC_BLOCK_ATTRIBUTE_LISTS = 9,
   BC_BLOCK_ATTRIBUTE_GROUPS = 10,
   BC_BLOCK_CONSTANTS = 11,
   BC_BLOCK_FUNCTION = 12,
   BC_BLOCK_SYMBOLS = 14,
   BC_BLOCK_METADATA = 15,
   BC_BLOCK_TYPES = 17,
};

/* Each block numbers its records for itself. */
enum bc_code {
   BC_INFO_BLOCK_ID = 1,

   BC_MODULE_VERSION = 1,
   BC_MODULE_TRIPLE = 2,
   BC_MODULE_LAYOUT = 3,
   BC_MODULE_GLOBAL = 7,
   BC_MODULE_FUNCTION = 8,

   BC_ATTRIBUTE_LIST = 2,
   BC_ATTRIBUTE_GROUP = 3,

   BC_TYPE_COUNT = 1,
   BC_TYPE_VOID = 2,
   BC_TYPE_FLOAT = 3,
   BC_TYPE_DOUBLE = 4,
   BC_TYPE_INTEGER = 7,
   BC_TYPE_POINTER = 8,
   BC_TYPE_ARRAY = 11,
   BC_TYPE_VECTOR = 12,
   BC_TYPE_NAME = 19,
   BC_TYPE_STRUCT = 20,
   BC_TYPE_FUNCTION = 21,

   BC_CONSTANT_TYPE = 1,
   BC_CONSTANT_ZERO = 2,
   BC_CONSTANT_UNDEF = 3,
   BC_CONSTANT_INTEGER = 4,
   BC_CONSTANT_FLOAT = 6,
   BC_CONSTANT_DATA = 22,

   BC_METADATA_STRING = 1,
   BC_METADATA_VALUE = 2,
   BC_METADATA_NODE = 3,
   BC_METADATA_NAME = 4,
   BC_METADATA_DISTINCT_NODE = 5,
   BC_METADATA_LIST = 10,

   BC_SYMBOL = 1,

   BC_INSTR_BLOCK_COUNT = 1,
   BC_INSTR_BINARY = 2,
   BC_INSTR_CAST = 3,
   BC_INSTR_RETURN = 10,
   BC_INSTR_BRANCH = 11,
   BC_INSTR_PHI = 16,
   BC_INSTR_ALLOCA = 19,
   BC_INSTR_LOAD = 20,
   BC_INSTR_EXTRACT = 26,
   BC_INSTR_COMPARE = 28,
   BC_INSTR_SELECT = 29,
   BC_INSTR_CALL = 34,
   BC_INSTR_ELEMENT = 43,
   BC_INSTR_STORE = 44,
};

/* The first three and the signed ones also serve floats. */
enum bc_binary {
   BC_ADD,
   BC_SUB,
   BC_MUL,
   BC_UDIV,
   BC_SDIV,
   BC_UREM,
   BC_SREM,
   BC_SHL,
   BC_LSHR,
   BC_ASHR,
   BC_AND,
   BC_OR,
   BC_XOR,
};

enum bc_cast {
   BC_TRUNC,
   BC_ZEXT,
   BC_SEXT,
   BC_FPTOUI,
   BC_FPTOSI,
   BC_UITOFP,
   BC_SITOFP,
   BC_FPTRUNC,
   BC_FPEXT,
   BC_BITCAST = 11,
};

enum bc_predicate {
   BC_OEQ = 1,
   BC_OGE = 3,
   BC_OLT = 4,
   BC_UNE = 14,
   BC_EQ = 32,
   BC_NE = 33,
   BC_UGE = 35,
   BC_ULT = 36,
   BC_SGE = 39,
   BC_SLT = 40,
};

enum bc_attribute {
   BC_NO_DUPLICATE = 12,
   BC_NO_UNWIND = 18,
   BC_READ_NONE = 20,
   BC_READ_ONLY = 21,
};

enum bc_flag {
   BC_FAST_MATH = 31,
   BC_ALLOCA_HAS_TYPE = 1 << 6,
   BC_CALL_HAS_TYPE = 1 << 15,
};
