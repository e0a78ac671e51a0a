/* What the builder's own files share. */
#pragma once

#include "ir/builder.h"

/* What a slot holds. Lanes outside `defined` read anything. */
struct gir_slot_value {
   struct gir_src src;
   uint16_t defined;
};

/* A way into a merge, with the slots that were written since its `if` or `loop` began. */
struct gir_edge {
   struct gir_edge_write {
      gir_slot slot;
      struct gir_slot_value value;
   } * writes;
   uint32_t num_writes;
};

typedef GIR_ARRAY(struct gir_edge) gir_edge_list;

/* An open `if` or `loop`. */
struct gir_scope {
   gir_def marker; /* 0 if none was emitted, because the way through is known */
   uint32_t num_visible, num_changes, outer_changes; /* the builder's state at its start */
   gir_edge_list exits;
   bool is_loop;

   bool in_else;
   bool runs_else;     /* without a marker: the else arm is the one that runs */
   bool falls_through; /* without a marker: an arm has reached its end */

   bool continues;
   const struct gir_carry *carried;
   uint32_t num_carried;
   GIR_ARRAY(struct gir_src) carried_srcs; /* for each edge to the header, one for each carry */
};

void gir_drop_last_instr(struct gir_impl *impl);

/* The same lanes without their `vec`, if they come from one def. It emits nothing. */
struct gir_src gir_bypass_vec(const struct gir_builder *b, struct gir_src src);

struct gir_edge gir_slots_snapshot(struct gir_builder *b, uint32_t since_change);
void gir_slots_roll_back(struct gir_builder *b, uint32_t to_change);

/* Emits the phis that follow the marker just emitted, and writes them to their slots. Defs after
 * `opener` are out of sight. */
void gir_slots_merge(struct gir_builder *b, const gir_edge_list *edges, gir_def opener,
                     bool divergent);
