/* The selector turns each live lane of a def into one scalar value of LLVM's, and keeps the phis.
 *
 * Defs have no type, and LLVM's values do. A lane has the type that its instruction gives it, or
 * else the one that its readers want, and is cast where a reader wants the other. */
#pragma once

#include "dxil_tess/operations.h"
#include "dxil_tess/program.h"
#include "ir/intrinsic.h"
#include "ir/legacy.h"

struct dxil_def {
   bc_value *lanes;           /* a register has one: its array */
   struct bc_record *phis;    /* by lane */
   uint16_t as_float, as_int; /* the lanes that something reads so; a register's are all or none */
};

struct dxil_handle {
   enum dxil_table table;
   uint32_t index;
   bc_value value;
};

struct dxil_selector {
   struct dxil_program *program;
   struct gir_shader *shader;
   struct bc_module *m;
   const struct bc_function *declared[DXIL_OP_CLASS_COUNT][BC_NUM_SCALARS];

   /* Of the function under way. */
   const struct gir_impl *impl;
   struct gir_legacy legacy;
   struct dxil_def *defs;
   bc_label first_label; /* that of the first block; the others follow */
   GIR_ARRAY(struct dxil_handle) handles;

   /* Of the instruction under way. */
   const struct gir_instr *instr;
   gir_def def;
   unsigned live;
   bool fast;
   bc_value result[GIR_MAX_COMPONENTS];
};

/* ---- select.c ---- */

/* Reports the first thing that DXIL lacks, at the instruction under way. Selection goes on to that
 * instruction's end. */
void dxil_refuse(const struct dxil_selector *s, const char *format, ...) GIR_PRINTF(2, 3);

static inline struct gir_src dxil_src(const struct dxil_selector *s, unsigned index)
{
   return gir_srcs(s->impl, s->instr)[index];
}

/* ---- values.c ---- */

static inline bc_type dxil_scalar(bool is_float, unsigned bit_size)
{
   if (bit_size == 1)
      return BC_I1;
   return bit_size == 64 ? (is_float ? BC_F64 : BC_I64) : (is_float ? BC_F32 : BC_I32);
}

static inline bc_value dxil_int(const struct dxil_selector *s, uint32_t value)
{
   return bc_constant(s->m, BC_I32, value);
}

static inline bc_value dxil_byte(const struct dxil_selector *s, unsigned value)
{
   return bc_constant(s->m, BC_I8, value);
}

/* A constant with the type of `like`. */
bc_value dxil_number_like(const struct dxil_selector *s, double value, bc_value like);

/* The same bits as a float, or as an integer. */
bc_value dxil_as(const struct dxil_selector *s, bool is_float, bc_value value);

void dxil_find_wanted_types(const struct dxil_selector *s);

/* For the lanes of an instruction that may give either. */
bool dxil_prefers_float(const struct dxil_selector *s, gir_def def, unsigned lanes);

/* A lane, with whichever type it has; and as one or the other. An undef reads as 0. */
bc_value dxil_read(const struct dxil_selector *s, struct gir_src src, unsigned lane);
bc_value dxil_read_float(const struct dxil_selector *s, struct gir_src src, unsigned lane);
bc_value dxil_read_int(const struct dxil_selector *s, struct gir_src src, unsigned lane);

/* `base` plus an offset of any size, which may be GIR_NO_SRC. */
bc_value dxil_read_index(struct dxil_selector *s, uint32_t base, struct gir_src offset);

/* Puts `result` where it belongs. */
void dxil_write(struct dxil_selector *s, struct gir_legacy_dest dest);

/* Takes the intrinsics on registers. */
bool dxil_select_register(struct dxil_selector *s);

/* ---- call.c ---- */

/* The overload is BC_VOID for a class that has none. Missing arguments are undef. */
bc_value dxil_call(struct dxil_selector *s, enum dxil_op op, bc_type overload, const bc_value *args,
                   unsigned count);

/* As with the builder, at most one argument may itself emit. Constants do not. */
#define DXIL_CALL(s, op, overload, ...) \
   dxil_call(s, DXIL_OP_##op, overload, BC_COUNTED(bc_value, __VA_ARGS__))

/* The handle of register `base` plus `offset` in a table. */
bc_value dxil_handle(struct dxil_selector *s, enum dxil_table table, uint32_t base,
                     struct gir_src offset, bool non_uniform);

/* Sets the live lanes of `result` from the first members of a struct. */
void dxil_take_members(struct dxil_selector *s, bc_value aggregate);

/* ---- alu.c, expand.c ---- */

/* One lane of any lanewise opcode, on operands of either type. `bit_size` is that of a conversion's
 * result. Constants fold. */
bc_value dxil_alu(struct dxil_selector *s, enum gir_op op, unsigned bit_size,
                  const bc_value operands[GIR_MAX_ALU_SRCS]);

#define DXIL_ALU(s, op, ...) \
   dxil_alu(s, GIR_OP_##op, 32, (const bc_value[GIR_MAX_ALU_SRCS]){ __VA_ARGS__ })

/* The part of it for opcodes that DXIL lacks. The operands have the opcode's types. */
bc_value dxil_expand(struct dxil_selector *s, enum gir_op op, const bc_value *x);

void dxil_select_alu(struct dxil_selector *s);

/* ---- io.c, memory.c, texture.c. Those that take intrinsics say whether this was theirs. ---- */

bool dxil_select_io(struct dxil_selector *s);

/* The validator wants every system value to be stored. */
void dxil_store_missing(struct dxil_selector *s, dxil_signature *signature);

bool dxil_select_memory(struct dxil_selector *s);
bc_value dxil_load_driver_value(struct dxil_selector *s, uint32_t word, bool is_float);

void dxil_select_tex(struct dxil_selector *s);

/* Sets `result` to the answer to a query about a texture or an image. */
void dxil_measure(struct dxil_selector *s, bc_value handle, enum gir_tex_dim dim, bool is_array,
                  enum gir_tex_op query, bc_value level);
