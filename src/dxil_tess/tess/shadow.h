/* DXIL cannot read back an output, nor index across two of them. So such outputs live in
 * temporaries, their shadows, and are stored when the function ends. */
#pragma once

#include "dxil_tess/tess/outputs.h"

struct dxil_shadows {
   const struct dxil_outputs *outputs;
   uint32_t num_points; /* with 1, a control point's shadow is the same whatever vertex is named */
   uint32_t *variables; /* by group: its shadow, plus 1 */
};

/* No group has one at first. */
struct dxil_shadows dxil_begin_shadows(struct gir_shader *shader,
                                       const struct dxil_outputs *outputs, uint32_t num_points);
void dxil_add_shadow(struct dxil_shadows *shadows, struct gir_shader *shader, uint32_t group);

/* Takes a load or store of an output, with the contract of a gir_rewrite_hook. */
bool dxil_access_shadow(const struct dxil_shadows *shadows, struct gir_rewriter *rw, gir_def def);

/* Stores the shadows of the running invocation's control point, or else all the others. */
void dxil_store_shadows(const struct dxil_shadows *shadows, struct gir_builder *b, bool per_vertex);

/* A pass for the stages whose invocations share nothing. After it, each output slot is stored once
 * and outside all control flow. It may leave derefs. */
bool dxil_unpin_outputs(struct gir_shader *shader);

/* ---- Temporaries ---- */

/* Returns a variable with `length` elements, each of that shape. */
uint32_t dxil_add_array(struct gir_shader *shader, const char *name, struct gir_src shape,
                        uint32_t length);
struct gir_src dxil_load_element(struct gir_builder *b, uint32_t array, struct gir_src index);
void dxil_store_element(struct gir_builder *b, uint32_t array, struct gir_src index,
                        struct gir_src value, unsigned mask);

/* `row * row_length + column`, at 32 bits. `column` may be GIR_NO_SRC. */
struct gir_src dxil_flat_index(struct gir_builder *b, struct gir_src row, uint32_t row_length,
                               struct gir_src column);
