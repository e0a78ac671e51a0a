/* gl_FragDepth, which the GPU is not known to have.
 *
 * The shader does the depth test itself, against a copy of the tile's depth in memory. It then runs
 * up to three times: to write its depth as the colour of the depth buffer; to write its colour; and
 * to change the stencil where the test fails. If a primitive could change the outcome for the next,
 * each is drawn alone. */
#include "ir/rewrite.h"
#include "pipe/common/primitives/assemble.h"
#include "pipe/freedreno/freedreno.h"
#include "vec4/target.h"

/* Counted from A2XX_DRIVER_SLOTS. */
enum {
   SLOT_CHOICES, /* whether to keep a depth that is less, equal or greater; and to give it out */
   SLOT_WEIGHTS, /* of the bytes of a stored depth */
   SLOT_INVERSE_WEIGHTS,
};

/* ---- The shader ---- */

struct outputs {
   int64_t color, depth; /* slots */
   struct gir_src color_lanes[4], depth_value;
};

static bool hold_back_store(struct gir_rewriter *rw, gir_def def)
{
   struct outputs *outputs = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
      return false;

   struct gir_indices at = gir_unpack_indices(rw->old, instr);
   struct gir_src value = gir_rewrite_src(rw, gir_srcs(rw->old, instr)[0]);
   gir_for_each_bit (lane, at.write_mask) {
      if (at.base == outputs->color)
         outputs->color_lanes[lane] = gir_channel(value, lane);
      else if (at.base == outputs->depth && lane == 0)
         outputs->depth_value = gir_channel(value, lane);
   }
   return true;
}

static struct gir_src scaled(struct gir_builder *b, struct gir_src value, double factor)
{
   return GIR_ALU(b, fmul, value, gir_float_like(b, factor, value));
}

/* Adding a half would round a second time above 2^23. */
static struct gir_src rounded(struct gir_builder *b, struct gir_src x)
{
   struct gir_src up = GIR_ALU(b, sge, GIR_ALU(b, ffract, x), gir_float_like(b, 0.5, x));
   return GIR_ALU(b, fadd, GIR_ALU(b, ffloor, x), up);
}

static struct gir_src stored_bytes(struct gir_builder *b, uint32_t unit)
{
   struct gir_tex tex = { GIR_TEX_tex, GIR_DIM_RECT, .texture = unit, .sampler = unit };
   tex.srcs[GIR_TEX_SRC_coord] =
      gir_trim(gir_build_intrinsic(b, GIR_INTRINSIC_load_frag_coord, 4, 32, NULL, NULL), 2);
   return rounded(b, scaled(b, gir_build_tex(b, &tex), UINT8_MAX));
}

/* Depths are whole numbers here, and so exact. */
static void test_and_store(struct gir_builder *b, const struct outputs *outputs, uint32_t unit)
{
   struct gir_src choices = v4_load_driver_slot(b, A2XX_DRIVER_SLOTS + SLOT_CHOICES);
   struct gir_src weights = v4_load_driver_slot(b, A2XX_DRIVER_SLOTS + SLOT_WEIGHTS);
   struct gir_src inverses = v4_load_driver_slot(b, A2XX_DRIVER_SLOTS + SLOT_INVERSE_WEIGHTS);
   struct gir_src farthest = GIR_ALU(b, fdot, weights, gir_float_like(b, UINT8_MAX, weights));
   struct gir_src depth = rounded(b, GIR_ALU(b, fmul, outputs->depth_value, farthest));
   struct gir_src stored = GIR_ALU(b, fdot, stored_bytes(b, unit), weights);

   struct gir_src order[3];
   order[0] = GIR_ALU(b, slt, depth, stored);
   order[1] = GIR_ALU(b, seq, depth, stored);
   order[2] = GIR_ALU(b, slt, stored, depth);
   struct gir_src kept = GIR_ALU(b, fdot, gir_vec(b, order, 3), gir_trim(choices, 3));
   struct gir_src dropped = GIR_ALU(b, feq, kept, gir_imm_float(b, 0));
   gir_build_intrinsic(b, GIR_INTRINSIC_discard_if, 0, 0, &dropped, NULL);

   struct gir_src bytes = GIR_ALU(b, ffloor, GIR_ALU(b, fmul, gir_splat(depth, 4), inverses));
   bytes = scaled(b, GIR_ALU(b, ffract, scaled(b, bytes, 1 / 256.0)), 256.0 / UINT8_MAX);
   struct gir_src color = gir_vec(b, outputs->color_lanes, 4);
   color = GIR_ALU(b, fcsel, gir_splat(gir_channel(choices, 3), 4), bytes, color);
   gir_build_intrinsic(b, GIR_INTRINSIC_store_output, 0, 0, &color,
                       &(struct gir_indices){ .base = (uint32_t)outputs->color, .write_mask = 15 });
}

static uint32_t first_free_unit(const struct gir_impl *impl)
{
   uint32_t used = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_TEX)
         used |= 1u << GIR_MIN(gir_tex_unpack(impl, instr).texture, PIPE_MAX_UNITS - 1u);
   }
   return gir_first_bit(~used);
}

bool fd_lower_depth_output(struct gir_shader *shader, struct fd_program *program)
{
   struct outputs outputs = { v4_find_color_output(shader),
                              v4_find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0) };
   program->writes_depth = outputs.depth >= 0;
   if (!program->writes_depth)
      return true;
   program->depth_unit = first_free_unit(shader->entry->impl);

   /* The depth's variable becomes the colour's, or one that nothing writes. */
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      struct gir_variable *variable = &shader->variables.items[i];
      if (variable->semantic != GIR_SEMANTIC_FRAG_DEPTH)
         continue;
      variable->semantic = outputs.color < 0 ? GIR_SEMANTIC_FRAG_COLOR : GIR_SEMANTIC_FOG;
      variable->type = gir_vector_type(shader, GIR_FLOAT, 32, 4);
      variable->unused_lanes = 0;
   }

   struct gir_rewriter *rw =
      gir_rewrite_begin(shader, shader->entry->impl, hold_back_store, &outputs);
   outputs.depth_value = gir_imm_float(rw->b, 0);
   for (unsigned lane = 0; lane < 4; lane++)
      outputs.color_lanes[lane] = outputs.depth_value;
   gir_rewrite_all(rw);
   outputs.color = outputs.color < 0 ? outputs.depth : outputs.color;
   test_and_store(rw->b, &outputs, program->depth_unit);
   return gir_rewrite_end(rw);
}

/* ---- The draws ---- */

struct passes {
   struct fd_batch *batch;
   const struct pipe_draw *given;
   struct pipe_draw changed;
   struct fd_recording recording; /* of `changed` */
};

static bool compares(const struct pipe_draw *draw)
{
   return draw->depth_stencil.depth_compare != GALLITE_COMPARE_ALWAYS &&
          draw->depth_stencil.depth_compare != GALLITE_COMPARE_NEVER;
}

/* A comparison's number has a bit for each of less, equal and greater. */
static void record_pass(struct passes *p, unsigned kept, bool gives_depth)
{
   float *choices = p->recording.own_slots[SLOT_CHOICES];
   for (unsigned i = 0; i < 3; i++)
      choices[i] = (float)(kept >> i & 1);
   choices[3] = gives_depth;
   p->changed.depth_stencil.depth_test = false;
   if (kept)
      fd_record(p->batch, &p->recording);
   p->changed.depth_stencil = p->given->depth_stencil;
   p->changed.blend = p->given->blend;
}

/* The depth goes first, while the stencil that gates it is unchanged. */
static void record_passes(struct passes *p)
{
   struct fd_stream *stream = &p->batch->draws;
   const struct gallite_depth_stencil_alpha_state *tests = &p->given->depth_stencil;
   struct gallite_stencil_face *front = &p->changed.depth_stencil.front;
   struct gallite_stencil_face *back = &p->changed.depth_stencil.back;
   if (compares(p->given))
      fd_emit_depth_snapshot(stream, p->batch);

   if (tests->depth_write) {
      const float *weights = p->recording.own_slots[SLOT_WEIGHTS];
      p->changed.blend = (struct gallite_blend_state){ 0 };
      for (unsigned i = 0; i < 4; i++)
         p->changed.blend.channels |= (unsigned)(weights[i] != 0) << i;
      front->write_mask = back->write_mask = 0;
      fd_emit_depth_as_color(stream, p->batch);
      record_pass(p, tests->depth_compare, true);
      fd_emit_color_info(stream, p->batch);
   }
   if (p->given->blend.channels || tests->front.enabled)
      record_pass(p, tests->depth_compare, false);
   if (tests->front.enabled) {
      p->changed.blend.channels = 0;
      front->pass = front->depth_fail;
      back->pass = back->depth_fail;
      record_pass(p, tests->depth_compare ^ GALLITE_COMPARE_ALWAYS, false);
   }
}

static void record_primitive(void *data, const struct prim_primitive *primitive)
{
   struct passes *p = data;
   p->recording.elements.indices =
      fd_upload(p->batch, primitive->vertices, sizeof(primitive->vertices));
   record_passes(p);
}

void fd_record_with_depth(struct fd_batch *batch, const struct fd_recording *whole)
{
   static const float weights[2][4] = { { 1, 0x1p8f }, { 0, 1, 0x1p8f, 0x1p16f } };
   const struct pipe_draw *draw = whole->draw;
   struct passes p = { batch, draw, *draw, *whole };
   p.recording.draw = &p.changed;
   for (unsigned i = 0; i < 4; i++) {
      float weight = weights[batch->common->framebuffer.depth_stencil.image->texel_size == 4][i];
      p.recording.own_slots[SLOT_WEIGHTS][i] = weight;
      p.recording.own_slots[SLOT_INVERSE_WEIGHTS][i] = weight ? 1 / weight : 0;
   }

   /* With any two of these, the order of overlapping primitives matters across the passes. */
   if (draw->depth_stencil.depth_write + compares(draw) + draw->depth_stencil.front.enabled < 2) {
      record_passes(&p);
      return;
   }
   static const uint8_t lists[] = { A2XX_PRIMITIVE_POINTS, A2XX_PRIMITIVE_LINES,
                                    A2XX_PRIMITIVE_TRIANGLES };
   unsigned each = prim_vertices_each(draw->primitive);
   p.recording.elements =
      (struct fd_elements){ lists[each - 1], each, .index_size = sizeof(uint32_t) };
   prim_assemble(
      &(struct prim_elements){ draw->primitive, draw->indices, draw->index_size, draw->count },
      false, record_primitive, &p);
}
