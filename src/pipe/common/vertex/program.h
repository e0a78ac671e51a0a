/* A compiled vertex shader. Its memory is rows: a row holds one 32-bit lane for each vertex of a
 * batch, and a step computes one row from others. A boolean is 0 or 1.
 *
 * Steps run for every vertex, even in an arm that it does not take. That is harmless, since a value
 * leaves an arm only through a store, and stores obey the mask of active vertices. */
#pragma once

#include "pipe/common/vertex/vertex.h"

enum vertex_step_op {
   /* Below these, an opcode of the IR. */
   VERTEX_CONSTANT = GIR_OP_COUNT, /* `value` */
   VERTEX_UNIFORM,                 /* the word `value` */
   VERTEX_GATHER_UNIFORM,          /* the same, plus the slots in source 0 */
   VERTEX_GATHER,                  /* from `array`, at the element in source 0 */

   /* From here on there is no result. */
   VERTEX_STORE,   /* source 0, to the row `array.first` */
   VERTEX_SCATTER, /* source 0, to `array` at the element in source 1 */
   VERTEX_LOOKUP,  /* the program's lookup `value`, from and to the rows for lookups */

   /* `flow.masks` are two rows for the construct. `flow.next` is its next marker, where to go on if
    * no vertex is active; that of `endloop` is the `loop`. */
   VERTEX_IF,
   VERTEX_ELSE,
   VERTEX_ENDIF,
   VERTEX_LOOP,
   VERTEX_ENDLOOP,
   VERTEX_JUMP, /* moves the active vertices into the row `flow.masks` */
};

/* Element i is the row `first + i * stride`. Any from `length` on reads 0, and ignores stores. */
struct vertex_array {
   uint32_t first, stride, length;
};

struct vertex_step {
   uint32_t op;                             /* enum vertex_step_op */
   uint32_t result, srcs[GIR_MAX_ALU_SRCS]; /* rows; the result is none of the sources */
   union {
      uint32_t value;
      struct vertex_array array;
      struct {
         uint32_t masks, next;
      } flow;
   };
};

/* A loop's masks. */
enum { VERTEX_BROKEN, VERTEX_CONTINUED };

enum { VERTEX_POINT_WORDS = sizeof(struct gir_lookup_point) / sizeof(uint32_t) };

/* The rows that every program has. Four for each input slot follow, and four for each output. */
enum vertex_fixed_row {
   VERTEX_ROW_ZERO,
   VERTEX_ROW_ACTIVE, /* all ones or 0 */
   VERTEX_ROW_ID,
   VERTEX_ROW_INSTANCE,
   VERTEX_ROW_BASE_VERTEX,
   VERTEX_ROW_BASE_INSTANCE,
   VERTEX_ROW_POINT, /* the words of a struct gir_lookup_point */
   VERTEX_ROW_TEXEL = VERTEX_ROW_POINT + VERTEX_POINT_WORDS,
   VERTEX_ROW_INPUTS = VERTEX_ROW_TEXEL + 4,
};

/* Marks a row that has no place yet. The rest is the index of the step that computes it. */
#define VERTEX_TEMPORARY (1u << 31)

enum { VERTEX_MAX_INPUTS = 32 };

struct vertex_program {
   GIR_ARRAY(struct vertex_step) setup;  /* what is the same for all vertices: once for each run */
   GIR_ARRAY(struct vertex_step) body;   /* once for each batch */
   GIR_ARRAY(struct gir_lookup) lookups; /* but for their points */
   uint32_t inputs_read;                 /* a bit for each slot */
   uint32_t first_output_row, num_outputs;
   uint32_t num_rows;
   vertex_row *rows;
};

static inline bool vertex_has_result(const struct vertex_step *step)
{
   return step->op < VERTEX_STORE;
}

/* Fills in all but the rows, from a shader with no derefs and no phis. */
bool vertex_translate(const struct gir_shader *shader, struct vertex_program *program);

/* Drops unread temporaries, and gives the others as few rows as it can, to keep them in cache. */
void vertex_allocate_rows(struct gir_arena *arena, struct vertex_program *program);

/* Computes an opcode for the first `count` vertices, rounded up to a whole group. */
typedef void vertex_kernel(uint32_t *restrict result, const uint32_t *a, const uint32_t *b,
                           const uint32_t *c, const uint32_t *d, unsigned count);
extern vertex_kernel *const vertex_kernels[GIR_OP_COUNT];
