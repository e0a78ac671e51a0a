/* Runs vertex programs, one vertex at a time.
 *
 * The GPU's tables for its four functions are not known, so the model's results are the correctly
 * rounded ones, which the GPU's are not. */
#pragma once

#include "lima_pp/regs/gp_isa.h"
#include "model/utgard/reader.h"

#define GP_STEP_LIMIT (1u << 22)

/* What the identity selector means, by where it stands. */
enum { GP_IN_ONE = GP_IN_COUNT, GP_IN_ZERO, GP_SOURCE_COUNT };

struct gp_store {
   uint8_t unit; /* enum gp_unit */
   uint8_t index;
   bool is_output;
};

struct gp_instr {
   uint8_t mul_inputs[4], add_inputs[4], complex_input, pass_input;
   bool mul_negate[2], add_negate[4];
   uint8_t mul_op, add_op, complex_op, pass_op;
   uint8_t port0, port1;
   bool port0_is_attribute, branches;
   uint16_t uniform, target;
   struct gp_store stores[4];
};

struct gp_program {
   struct mali_reader place;
   struct gp_instr instrs[GP_MAX_INSTRS];
   unsigned count;
   uint32_t attributes; /* the set that is read */
   unsigned last_attribute_read;
};

struct gp_vertex {
   float attributes[GP_ATTRIBUTES][4], outputs[GP_OUTPUTS][4];
};

/* Decodes the program and checks that it is proven; `r` holds the pointer to it. */
bool gp_load_program(struct gp_program *program, const struct mali_reader *r, uint32_t address,
                     unsigned count);

/* Gives the number of instructions executed, or 0 after a fault. */
uint32_t gp_run_program(const struct gp_program *program, const float (*uniforms)[4],
                        struct gp_vertex *vertex);

/* Makes one instruction's results, by unit, the inputs of the next. It serves any type of value. */
#define GP_AGE(inputs, results)                                                          \
   do {                                                                                  \
      (inputs)[GP_IN_OLD_PASS] = (inputs)[GP_IN_PASS];                                   \
      memcpy(&(inputs)[GP_IN_OLD_ADD0], &(inputs)[GP_IN_ADD0], 4 * sizeof(*(inputs)));   \
      memcpy(&(inputs)[GP_IN_OLD_PORT0], &(inputs)[GP_IN_PORT0], 4 * sizeof(*(inputs))); \
      memcpy(&(inputs)[GP_IN_ADD0], results, (GP_PASS + 1) * sizeof(*(inputs)));         \
      (inputs)[GP_IN_COMPLEX] = (results)[GP_COMPLEX];                                   \
   } while (0)
