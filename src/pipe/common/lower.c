/* Builds a key's state into a shader, in one rewrite. Each instruction grows by a bounded amount.
 */
#include "ir/rewrite.h"
#include "pipe/common/key.h"
#include "pipe/common/primitives/primitives.h"
#include "vec4/target.h"

enum { ALPHA = 3, ALL_LANES = 15, STIPPLE_SIZE = 32 };

struct pass {
   const struct pipe_lowering *lowering;
   int64_t color, depth;    /* output slots, or -1 */
   struct gir_src coverage; /* of a round point */
};

struct gir_src pipe_load_extra(struct gir_builder *b, const struct pipe_lowering *lowering,
                               uint32_t index)
{
   return gir_build_intrinsic(b, GIR_INTRINSIC_load_uniform, 4, 32, NULL,
                              &(struct gir_indices){ .base = lowering->first_extra + index });
}

struct gir_src pipe_build_compare(struct gir_builder *b, enum gallite_compare compare,
                                  struct gir_src left, struct gir_src right)
{
   switch (compare) {
   case GALLITE_COMPARE_LESS: return GIR_ALU(b, flt, left, right);
   case GALLITE_COMPARE_EQUAL: return GIR_ALU(b, feq, left, right);
   case GALLITE_COMPARE_LESS_EQUAL: return GIR_ALU(b, fge, right, left);
   case GALLITE_COMPARE_GREATER: return GIR_ALU(b, flt, right, left);
   case GALLITE_COMPARE_NOT_EQUAL: return GIR_ALU(b, fneu, left, right);
   case GALLITE_COMPARE_GREATER_EQUAL: return GIR_ALU(b, fge, left, right);
   default: return gir_imm_bool(b, compare == GALLITE_COMPARE_ALWAYS);
   }
}

static void discard_if(struct gir_builder *b, struct gir_src condition)
{
   gir_build_intrinsic(b, GIR_INTRINSIC_discard_if, 0, 0, &condition, NULL);
}

static void store(struct gir_builder *b, struct gir_src value, uint32_t slot, unsigned lanes)
{
   gir_build_intrinsic(b, GIR_INTRINSIC_store_output, 0, 0, &value,
                       &(struct gir_indices){ .base = slot, .write_mask = lanes });
}

/* A comparison's number has a bit for each of less, equal and greater. */
static void test_alpha(struct gir_builder *b, const struct pipe_lowering *lowering,
                       struct gir_src alpha)
{
   struct gir_src reference = gir_channel(pipe_load_extra(b, lowering, 0), 0);
   enum gallite_compare fails = lowering->key->alpha_compare ^ GALLITE_COMPARE_ALWAYS;
   discard_if(b, pipe_build_compare(b, fails, GIR_ALU(b, fsat, alpha), reference));
}

/* The pattern is a texture that repeats, with an alpha of 1 where it draws. */
static void stipple(struct gir_builder *b, uint32_t unit)
{
   struct gir_src pixel = gir_build_intrinsic(b, GIR_INTRINSIC_load_frag_coord, 4, 32, NULL, NULL);
   struct gir_tex tex = { GIR_TEX_tex, GIR_DIM_2D, .texture = unit, .sampler = unit };
   tex.srcs[GIR_TEX_SRC_coord] =
      GIR_ALU(b, fmul, gir_trim(pixel, 2), gir_imm_float(b, 1.0f / STIPPLE_SIZE));
   struct gir_src alpha = gir_channel(gir_build_tex(b, &tex), ALPHA);
   discard_if(b, GIR_ALU(b, flt, alpha, gir_imm_float(b, 0.5f)));
}

/* How much of the pixel the disc in the point's square covers. */
static struct gir_src cover_disc(struct gir_builder *b)
{
   struct gir_src half = gir_imm_float(b, 0.5f);
   struct gir_src place = gir_build_intrinsic(b, GIR_INTRINSIC_load_point_coord, 2, 32, NULL, NULL);
   struct gir_src size = GIR_ALU(b, frcp, GIR_ALU(b, fddx, gir_channel(place, 0)));
   place = GIR_ALU(b, fadd, place, GIR_ALU(b, fneg, half));
   struct gir_src radius = GIR_ALU(b, fsqrt, GIR_ALU(b, fdot, place, place));
   struct gir_src inside = GIR_ALU(b, fadd, half, GIR_ALU(b, fneg, radius));
   return GIR_ALU(b, fsat, GIR_ALU(b, fadd, GIR_ALU(b, fmul, inside, size), half));
}

static struct gir_src scale_alpha(struct gir_builder *b, struct gir_src color, struct gir_src scale)
{
   struct gir_src alpha = GIR_ALU(b, fmul, GIR_ALU(b, fsat, gir_channel(color, ALPHA)), scale);
   const struct gir_src lanes[] = { gir_channel(color, 0), gir_channel(color, 1),
                                    gir_channel(color, 2), alpha };
   return gir_vec(b, lanes, 4);
}

static bool is_vertex_color(const struct gir_shader *shader, uint32_t slot)
{
   const struct gir_variable *output = gir_variable_at(shader, GIR_MODE_OUTPUT, slot);
   return output &&
          (output->semantic == GIR_SEMANTIC_COLOR || output->semantic == GIR_SEMANTIC_BACK_COLOR);
}

static void lower_store(struct gir_rewriter *rw, const struct gir_instr *instr)
{
   const struct pass *pass = rw->data;
   const struct pipe_key *key = pass->lowering->key;
   struct gir_builder *b = rw->b;
   struct gir_indices at = gir_unpack_indices(rw->old, instr);
   struct gir_src value = gir_rewrite_src(rw, gir_srcs(rw->old, instr)[0]);
   bool is_color = at.base == pass->color, is_depth = at.base == pass->depth;

   bool has_alpha = is_color && at.write_mask >> ALPHA & 1;
   if (has_alpha && key->rounds_points)
      value = scale_alpha(b, value, pass->coverage);
   if (has_alpha && key->tests_alpha)
      test_alpha(b, pass->lowering, gir_channel(value, ALPHA));
   if ((is_color && key->draws_white) || (is_depth && key->drops_depth))
      return;
   if (is_depth || (key->clamps_colors && is_vertex_color(b->shader, at.base)))
      value = GIR_ALU(b, fsat, value);
   store(b, value, at.base, at.write_mask);
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct pass *pass = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (instr->type == GIR_INSTR_TEX)
      rw->map[def] = pipe_lower_lookup(rw->b, pass->lowering, gir_rewrite_tex(rw, def));
   else if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
      lower_store(rw, instr);
   else
      return false;
   return true;
}

/* The shader has no derefs, so its variables can be renumbered. */
static void drop_depth_variable(struct gir_shader *shader)
{
   uint32_t kept = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      if (shader->variables.items[i].semantic != GIR_SEMANTIC_FRAG_DEPTH)
         shader->variables.items[kept++] = shader->variables.items[i];
   }
   shader->variables.count = kept;
}

bool pipe_lower(struct gir_shader *shader, const struct pipe_lowering *lowering)
{
   const struct pipe_key *key = lowering->key;
   bool is_fragment = shader->stage == GIR_STAGE_FRAGMENT;
   struct pass pass = { lowering, is_fragment ? v4_find_color_output(shader) : -1,
                        v4_find_output(shader, GIR_SEMANTIC_FRAG_DEPTH, 0) };

   gir_type_id vec4 = gir_vector_type(shader, GIR_FLOAT, 32, 4);
   gir_type_id extras = gir_array_type(shader, vec4, lowering->num_extra);
   gir_add_variable(shader, (struct gir_variable){ NULL, extras, GIR_MODE_UNIFORM,
                                                   .location = lowering->first_extra });
   if (key->draws_white && pass.color < 0) {
      pass.color = gir_count_slots(shader, GIR_MODE_OUTPUT);
      gir_add_variable(shader, (struct gir_variable){ NULL, vec4, GIR_MODE_OUTPUT,
                                                      .location = (uint32_t)pass.color,
                                                      .semantic = GIR_SEMANTIC_FRAG_COLOR });
   }

   struct gir_rewriter *rw = gir_rewrite_begin(shader, shader->entry->impl, lower_instr, &pass);
   if (key->rounds_points)
      pass.coverage = cover_disc(rw->b);
   gir_rewrite_all(rw);
   if (key->rounds_points)
      discard_if(rw->b, GIR_ALU(rw->b, fge, gir_imm_float(rw->b, 0), pass.coverage));
   if (key->stipples)
      stipple(rw->b, key->stipple_unit);
   if (key->draws_white)
      store(rw->b, gir_splat(gir_imm_float(rw->b, 1), 4), (uint32_t)pass.color, ALL_LANES);
   if (!gir_rewrite_end(rw))
      return false;

   if (key->drops_depth)
      drop_depth_variable(shader);
   return !is_fragment || prim_lower_point_coord(shader);
}
