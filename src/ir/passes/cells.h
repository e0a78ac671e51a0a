/* A cell is one vector of a temporary, or one output slot. This finds the stretch of code in which
 * each holds a value that may be read: loops outside it need not carry the cell, and merges after
 * it need no phi. */
#pragma once

#include "ir/passes/deref_path.h"

struct gir_cell {
   gir_def start, end;   /* `end` is a load, an `endloop` or the end of the impl; 0 if unread */
   uint32_t next_to_end; /* another cell with the same end, plus 1 */
   uint16_t lanes_read;
   uint8_t num_components, bit_size; /* 0 if it is never named */

   /* While searching: the oldest store that every path to here has passed, the end of the arm or
    * body that holds it, and the lanes stored there. */
   gir_def cover, cover_end;
   uint16_t lanes_covered;
};

struct gir_cell_write {
   gir_def store;
   uint32_t cell;
   unsigned mask;
};

struct gir_cells {
   GIR_ARRAY(struct gir_cell) all;
   GIR_ARRAY(struct gir_cell_write) writes; /* in program order */
   uint32_t num_outputs;                    /* the first cells are the output slots */
   uint32_t *first_of;                      /* by variable */
   uint32_t *first_to_end;                  /* by def: a cell that ends there, plus 1 */
};

/* Leaves out the variables that are `waiting`, and `store_output` if `outputs_wait`. It also checks
 * that every access can be lowered within the limits, and returns false after an error. */
bool gir_find_cells(const struct gir_rewriter *rw, const struct gir_path *paths,
                    const bool *waiting, bool outputs_wait, struct gir_cells *cells);
