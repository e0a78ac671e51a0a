/* One rewrite from the conventions of GL or Vulkan to those of D3D12. The picture stays as its
 * source API would show it: GL's window y then runs the other way, and Vulkan's clip y does. */
#include "dxil_tess/program.h"
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { X, Y, Z, W };

static struct gir_src with_lane(struct gir_builder *b, struct gir_src vector, unsigned lane,
                                struct gir_src value)
{
   struct gir_src lanes[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < GIR_MIN(vector.num_components, GIR_MAX_SWIZZLE); i++)
      lanes[i] = i == lane ? value : gir_channel(vector, i);
   return gir_vec(b, lanes, vector.num_components);
}

static struct gir_src negate_y(struct gir_builder *b, struct gir_src vector)
{
   return with_lane(b, vector, Y, GIR_ALU(b, fneg, gir_channel(vector, Y)));
}

static struct gir_src system_value(struct gir_builder *b, enum gir_intrinsic op)
{
   return gir_build_intrinsic(b, op, gir_shape_words(gir_intrinsic_infos[op].result), 32, NULL,
                              NULL);
}

/* GL clips depth to -w..w, and D3D12 to 0..w. It is exact, so an invariant position stays so. */
static bool lower_position(struct gir_rewriter *rw, const struct gir_instr *store)
{
   const struct dxil_conventions *conventions = rw->data;
   struct gir_builder *b = rw->b;
   struct gir_indices indices = gir_unpack_indices(rw->old, store);
   const struct gir_variable *variable = gir_variable_at(b->shader, GIR_MODE_OUTPUT, indices.base);
   unsigned needed = conventions->vulkan ? 1u << Y : 1u << Z | 1u << W;
   if (!conventions->is_rasterized || !variable || variable->semantic != GIR_SEMANTIC_POSITION ||
       (indices.write_mask & needed) != needed)
      return false;

   struct gir_src position = gir_rewrite_src(rw, gir_srcs(rw->old, store)[0]);
   b->alu_flags = GIR_EXACT;
   if (conventions->vulkan) {
      position = negate_y(b, position);
   } else {
      struct gir_src sum = GIR_ALU(b, fadd, gir_channel(position, Z), gir_channel(position, W));
      position = with_lane(b, position, Z, GIR_ALU(b, fmul, sum, gir_imm_float(b, 0.5f)));
   }
   gir_build_intrinsic(b, GIR_INTRINSIC_store_output, 0, 0, &position, &indices);
   return true;
}

static struct gir_src load_at_offset(struct gir_rewriter *rw, const struct gir_instr *load)
{
   struct gir_indices indices = gir_unpack_indices(rw->old, load);
   const struct gir_src *old = gir_srcs(rw->old, load);
   struct gir_src srcs[] = { negate_y(rw->b, gir_rewrite_src(rw, old[0])),
                             gir_rewrite_src(rw, old[1]) };
   return gir_build_intrinsic(rw->b, load->op, 4, 32, srcs, &indices);
}

/* GIR_NO_SRC to keep it. */
static struct gir_src lower_load(struct gir_rewriter *rw, const struct gir_instr *load)
{
   const struct dxil_conventions *conventions = rw->data;
   struct gir_builder *b = rw->b;
   struct gir_src x;
   switch (load->op) {
   case GIR_INTRINSIC_load_patch_vertices_in:
      return gir_imm_int(b, (int32_t)conventions->input_points);
   case GIR_INTRINSIC_load_vertex_id:
      x = system_value(b, GIR_INTRINSIC_load_vertex_id_zero_base);
      return GIR_ALU(b, iadd, x, system_value(b, GIR_INTRINSIC_load_base_vertex));
   case GIR_INTRINSIC_load_frag_coord:
      x = system_value(b, GIR_INTRINSIC_load_window_position);
      return with_lane(b, x, W, GIR_ALU(b, frcp, gir_channel(x, W)));
   case GIR_INTRINSIC_load_point_coord: /* every point is one pixel */
      return gir_float_like(b, 0.5, gir_undef(2, 32));
   case GIR_INTRINSIC_load_helper_invocation:
      x = system_value(b, GIR_INTRINSIC_load_sample_mask_in);
      return GIR_ALU(b, ieq, x, gir_imm_int(b, 0));
   case GIR_INTRINSIC_load_sample_pos:
      if (conventions->vulkan)
         return GIR_NO_SRC;
      x = negate_y(b, system_value(b, load->op));
      return with_lane(b, x, Y, GIR_ALU(b, fadd, gir_channel(x, Y), gir_imm_float(b, 1)));
   case GIR_INTRINSIC_load_input_at_offset:
      return conventions->vulkan ? GIR_NO_SRC : load_at_offset(rw, load);
   default: return GIR_NO_SRC;
   }
}

/* A rectangle texture is a plain one, with its coordinates in texels. */
static bool lower_rectangle(struct gir_rewriter *rw, gir_def def)
{
   struct gir_builder *b = rw->b;
   struct gir_tex tex = gir_rewrite_tex(rw, def);
   if (tex.dim != GIR_DIM_RECT || tex.op >= GIR_TEX_txf || tex.flags & GIR_TEX_ARRAY)
      return false;

   struct gir_tex query = { GIR_TEX_txs, tex.dim, tex.flags, tex.texture, tex.sampler, tex.range };
   query.srcs[GIR_TEX_SRC_lod] = gir_imm_int(b, 0);
   query.srcs[GIR_TEX_SRC_texture_offset] = tex.srcs[GIR_TEX_SRC_texture_offset];
   struct gir_src size = GIR_ALU(b, i2f, gir_trim(gir_build_tex(b, &query), 2));
   gir_for_each_bit (kind,
                     1u << GIR_TEX_SRC_coord | 1u << GIR_TEX_SRC_ddx | 1u << GIR_TEX_SRC_ddy) {
      if (gir_tex_has(&tex, kind))
         tex.srcs[kind] = GIR_ALU(b, fdiv, gir_widen_half(b, tex.srcs[kind]), size);
   }
   rw->map[def] = gir_build_tex(b, &tex);
   return true;
}

static bool lower_derivative(struct gir_rewriter *rw, gir_def def)
{
   const struct dxil_conventions *conventions = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (conventions->vulkan || (instr->op != GIR_OP_fddy && instr->op != GIR_OP_fddy_fine))
      return false;

   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   gir_rewrite_alu_srcs(rw, def, srcs);
   gir_rewrite_alu_result(rw, def, GIR_ALU(rw->b, fneg, gir_build_alu(rw->b, instr->op, 0, srcs)));
   return true;
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct gir_instr *instr = gir_instr(rw->old, def);
   switch (instr->type) {
   case GIR_INSTR_ALU: return lower_derivative(rw, def);
   case GIR_INSTR_TEX: return lower_rectangle(rw, def);
   case GIR_INSTR_INTRINSIC:
      if (instr->op == GIR_INTRINSIC_store_output)
         return lower_position(rw, instr);
      rw->map[def] = lower_load(rw, instr);
      return rw->map[def].num_components;
   default: return false;
   }
}

bool dxil_lower(struct gir_shader *shader, const struct dxil_conventions *conventions)
{
   struct dxil_conventions data = *conventions;
   if (conventions->vulkan)
      shader->info[GIR_INFO_origin_lower_left] = false;
   return gir_lower_tex(shader, &(struct gir_lower_tex_options){ .projector = true }) &&
          gir_rewrite(shader, shader->entry, lower_instr, &data);
}
