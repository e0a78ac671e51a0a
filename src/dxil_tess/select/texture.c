/* Texture instructions, after projectors and rectangles are lowered. */
#include "dxil_tess/select/selector.h"

enum { MIN_OFFSET = -8, MAX_OFFSET = 7, COUNT_MEMBER = 3 };

struct lookup {
   struct gir_tex tex;
   bc_type type; /* of its texels */
   bc_value args[BC_MAX_ARGS];
   unsigned count;
};

/* Adds a source, and undefs to make up `width` arguments. */
static void add_src(const struct dxil_selector *s, struct lookup *l, enum gir_tex_src kind,
                    unsigned width)
{
   struct gir_src src = l->tex.srcs[kind];
   for (unsigned lane = 0; lane < GIR_MIN(src.num_components, width); lane++)
      l->args[l->count + lane] =
         dxil_as(s, gir_tex_src_type(l->tex.op, kind) == GIR_FLOAT, dxil_read(s, src, lane));
   l->count += width;
}

static void add_level(const struct dxil_selector *s, struct lookup *l)
{
   bool is_float = gir_tex_src_type(l->tex.op, GIR_TEX_SRC_lod) == GIR_FLOAT;
   l->args[l->count] = bc_constant(s->m, dxil_scalar(is_float, 32), 0);
   add_src(s, l, GIR_TEX_SRC_lod, 1);
}

static void add_offsets(const struct dxil_selector *s, struct lookup *l, unsigned width)
{
   bc_value *offsets = &l->args[l->count];
   unsigned count = l->tex.dim == GIR_DIM_CUBE ? 0 : gir_dim_components(l->tex.dim);
   add_src(s, l, GIR_TEX_SRC_offset, width);

   for (unsigned i = 0; i < GIR_MIN(count, width); i++) {
      offsets[i] = offsets[i] ? offsets[i] : dxil_int(s, 0);
      bool fits =
         bc_is_constant(s->m, offsets[i]) &&
         (uint32_t)(bc_constant_bits(s->m, offsets[i]) - MIN_OFFSET) <= MAX_OFFSET - MIN_OFFSET;
      if (!fits && l->tex.op != GIR_TEX_tg4)
         dxil_refuse(s, "in shader model 6.0, a texel offset must be a constant from %d to %d",
                     MIN_OFFSET, MAX_OFFSET);
   }
}

static bc_value call(struct dxil_selector *s, const struct lookup *l, enum dxil_op op)
{
   return dxil_call(s, op, l->type, l->args, l->count);
}

static bool is_at_base_level(const struct dxil_selector *s, const struct gir_tex *tex)
{
   if (tex->op == GIR_TEX_txl) {
      struct gir_src lod = gir_chase_lane(s->impl, tex->srcs[GIR_TEX_SRC_lod], 0);
      return gir_is_const(s->impl, lod) && gir_const_float(s->impl, lod, 0) == 0;
   }
   return tex->op != GIR_TEX_txd && s->shader->stage != GIR_STAGE_FRAGMENT;
}

static void compare(struct dxil_selector *s, struct lookup *l)
{
   bool at_base = is_at_base_level(s, &l->tex);
   if (l->tex.dim == GIR_DIM_3D)
      dxil_refuse(s, "DXIL has no 3D depth textures");
   if (!at_base && l->tex.op != GIR_TEX_tex)
      dxil_refuse(s, "shader model 6.0 compares depths only at level 0 or at the implicit level");

   add_src(s, l, GIR_TEX_SRC_comparator, 1);
   bc_value passed =
      bc_extract(s->m, call(s, l, at_base ? DXIL_OP_SampleCmpLevelZero : DXIL_OP_SampleCmp), 0);
   gir_for_each_bit (lane, s->live)
      s->result[lane] = passed;
}

static void sample(struct dxil_selector *s, struct lookup *l)
{
   if (l->type != BC_F32)
      dxil_refuse(s, "shader model 6.0 cannot sample integers; it can fetch or gather them");
   add_src(s, l, GIR_TEX_SRC_coord, 4);
   add_offsets(s, l, 3);

   if (gir_tex_compares(&l->tex)) {
      compare(s, l);
   } else if (l->tex.op == GIR_TEX_txd) {
      add_src(s, l, GIR_TEX_SRC_ddx, 3);
      add_src(s, l, GIR_TEX_SRC_ddy, 3);
      dxil_take_members(s, call(s, l, DXIL_OP_SampleGrad));
   } else if (l->tex.op == GIR_TEX_txl || is_at_base_level(s, &l->tex)) {
      add_level(s, l);
      dxil_take_members(s, call(s, l, DXIL_OP_SampleLevel));
   } else {
      add_src(s, l, GIR_TEX_SRC_bias, 1);
      dxil_take_members(s,
                        call(s, l, l->tex.op == GIR_TEX_txb ? DXIL_OP_SampleBias : DXIL_OP_Sample));
   }
}

static void gather(struct dxil_selector *s, struct lookup *l)
{
   if (l->tex.dim == GIR_DIM_1D || l->tex.dim == GIR_DIM_3D)
      dxil_refuse(s, "DXIL gathers only from 2D textures and cubes");
   add_src(s, l, GIR_TEX_SRC_coord, 4);
   add_offsets(s, l, 2);
   l->args[l->count++] = dxil_int(s, l->tex.component);
   add_src(s, l, GIR_TEX_SRC_comparator, 1);
   dxil_take_members(
      s, call(s, l, gir_tex_compares(&l->tex) ? DXIL_OP_TextureGatherCmp : DXIL_OP_TextureGather));
}

static void find_level(struct dxil_selector *s, struct lookup *l)
{
   if (s->shader->stage != GIR_STAGE_FRAGMENT || l->tex.flags & GIR_TEX_SHADOW)
      dxil_refuse(s, "shader model 6.0 finds a level of detail only in a pixel shader, and not "
                     "for a shadow sampler");
   add_src(s, l, GIR_TEX_SRC_coord, 3);
   gir_for_each_bit (lane, s->live) {
      l->args[l->count] = bc_constant(s->m, BC_I1, lane == 0 /* clamped */);
      s->result[lane] = dxil_call(s, DXIL_OP_CalculateLOD, BC_F32, l->args, l->count + 1);
   }
}

/* The offset joins the coordinate, where it has no limits. */
static void fetch(struct dxil_selector *s, struct lookup *l)
{
   if (l->tex.dim == GIR_DIM_CUBE)
      dxil_refuse(s, "DXIL cannot fetch a texel of a cube");
   if (l->tex.dim == GIR_DIM_MS)
      add_src(s, l, GIR_TEX_SRC_ms_index, 1);
   else if (l->tex.dim != GIR_DIM_BUFFER)
      add_level(s, l);

   bc_value *coords = &l->args[l->count];
   struct gir_src offset = l->tex.srcs[GIR_TEX_SRC_offset];
   add_src(s, l, GIR_TEX_SRC_coord, 3);
   for (unsigned lane = 0; lane < offset.num_components; lane++)
      coords[lane] = DXIL_ALU(s, iadd, coords[lane], dxil_read(s, offset, lane));
   dxil_take_members(
      s, call(s, l, l->tex.dim == GIR_DIM_BUFFER ? DXIL_OP_BufferLoad : DXIL_OP_TextureLoad));
}

void dxil_measure(struct dxil_selector *s, bc_value handle, enum gir_tex_dim dim, bool is_array,
                  enum gir_tex_op query, bc_value level)
{
   bool has_levels = dim != GIR_DIM_BUFFER && dim != GIR_DIM_MS;
   bc_value size = DXIL_CALL(s, GetDimensions, BC_VOID, handle, has_levels ? level : BC_NO_VALUE);
   unsigned width = (dim == GIR_DIM_CUBE ? 2 : gir_dim_components(dim)) + is_array;
   bool is_counted = query == GIR_TEX_query_levels ? has_levels : dim == GIR_DIM_MS;
   gir_for_each_bit (lane, s->live) {
      if (query == GIR_TEX_txs)
         s->result[lane] = lane < width ? bc_extract(s->m, size, lane) : dxil_int(s, 0);
      else
         s->result[lane] = is_counted ? bc_extract(s->m, size, COUNT_MEMBER) : dxil_int(s, 1);
   }
}

static void measure(struct dxil_selector *s, struct lookup *l)
{
   add_level(s, l);
   dxil_measure(s, l->args[0], l->tex.dim, l->tex.flags & GIR_TEX_ARRAY, l->tex.op, l->args[1]);
}

static void add_handle(struct dxil_selector *s, struct lookup *l, enum dxil_table table,
                       enum gir_tex_flag non_uniform)
{
   struct dxil_units units = dxil_units_of(s->shader, s->impl, &l->tex, table);
   l->args[l->count++] =
      dxil_handle(s, table, units.first, units.offset, l->tex.flags & non_uniform);
}

void dxil_select_tex(struct dxil_selector *s)
{
   struct lookup l = { gir_tex_unpack(s->impl, s->instr) };
   const struct gir_tex *tex = &l.tex;
   l.type = dxil_scalar(!(tex->flags & GIR_TEX_INTEGER), 32);
   add_handle(s, &l, DXIL_TEXTURES, GIR_TEX_TEXTURE_NON_UNIFORM);
   if (tex->op < GIR_TEX_txf)
      add_handle(s, &l, DXIL_SAMPLERS, GIR_TEX_SAMPLER_NON_UNIFORM);

   if (gir_tex_is_query(tex->op))
      measure(s, &l);
   else if (tex->op >= GIR_TEX_txf)
      fetch(s, &l);
   else if (tex->op == GIR_TEX_lod)
      find_level(s, &l);
   else if (tex->op == GIR_TEX_tg4)
      gather(s, &l);
   else
      sample(s, &l);
}
