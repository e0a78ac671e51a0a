/* Adds to a vertex shader what the a20x binning variant exports its bins from. */
#include "freedreno_a2xx/compiler/steps.h"

/* What it has stored as its position so far. */
struct position {
   int64_t slot;
   struct gir_src value;
};

static void store_slot(struct gir_builder *b, uint32_t slot, struct gir_src value)
{
   gir_build_intrinsic(
      b, GIR_INTRINSIC_store_output, 0, 0, &value,
      &(struct gir_indices){ .base = slot, .write_mask = gir_mask(value.num_components) });
}

/* Behind the eye, the window position is negated. Beside the index go that sign, and what the
 * mirroring adds. */
static void store_binning_outputs(struct gir_builder *b, struct gir_src position)
{
   struct gir_src w = gir_channel(position, 3);
   struct gir_src behind = GIR_ALU(b, slt, w, gir_imm_float(b, 0));
   struct gir_src minus_two = gir_imm_float(b, -2);
   struct gir_src sign = v4_multiply_add(b, behind, minus_two, gir_imm_float(b, 1));
   struct gir_src divided = GIR_ALU(b, fmul, position, GIR_ALU(b, frcp, GIR_ALU(b, fabs, w)));
   struct gir_src offset =
      GIR_ALU(b, fmul, v4_load_driver_slot(b, A2XX_DRIVER_VIEWPORT_OFFSET), sign);
   store_slot(
      b, A2XX_WINDOW_OUTPUT,
      v4_multiply_add(b, divided, v4_load_driver_slot(b, A2XX_DRIVER_VIEWPORT_SCALE), offset));

   struct gir_src earlier = gir_channel(v4_load_driver_slot(b, A2XX_DRIVER_VERTEX_COUNT), 0);
   struct gir_src index =
      GIR_ALU(b, fadd, gir_channel(gir_load_input(b, A2XX_GENERATED_INPUT), 0), earlier);
   struct gir_src mirror = GIR_ALU(b, fmul, behind, gir_imm_float(b, 2 * A2XX_BIN_MIDDLE));
   store_slot(b, A2XX_INDEX_OUTPUT, gir_vec(b, (struct gir_src[]){ index, sign, mirror }, 3));
}

static void note_position(struct gir_rewriter *rw, const struct gir_instr *store)
{
   struct position *position = rw->data;
   struct gir_indices indices = gir_unpack_indices(rw->old, store);
   if (indices.base != position->slot)
      return;

   struct gir_src stored = gir_rewrite_src(rw, gir_srcs(rw->old, store)[0]), lanes[V4_LANES];
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      lanes[lane] = gir_channel(indices.write_mask >> lane & 1 ? stored : position->value, lane);
   position->value = gir_vec(rw->b, lanes, V4_LANES);
}

static bool watch_stores(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
      note_position(rw, instr);
   return false;
}

bool a2xx_add_binning_outputs(struct gir_shader *shader)
{
   struct position position = { v4_find_output(shader, GIR_SEMANTIC_POSITION, 0),
                                gir_undef(4, 32) };
   struct gir_rewriter *rw =
      gir_rewrite_begin(shader, shader->entry->impl, watch_stores, &position);
   gir_rewrite_only_changes(rw);
   gir_rewrite_all(rw);
   store_binning_outputs(rw->b, position.value);
   return gir_rewrite_end(rw);
}
