/* Texture instructions: gathers each invocation's operands, and asks the caller for the texels. */
#include "ir/interp/machine.h"

/* One invocation's operands. */
struct reader {
   const struct gir_frame *frame;
   const struct gir_tex *tex;
   unsigned invocation;
   bool undefined;
};

static struct gir_value read_src(struct reader *r, enum gir_tex_src kind)
{
   struct gir_value value = { 0 };
   gir_frame_read(r->frame, r->tex->srcs[kind], r->invocation, &value);
   r->undefined |= value.undefined != 0;
   return value;
}

static void read_floats(struct reader *r, enum gir_tex_src kind, float *floats)
{
   struct gir_value value = read_src(r, kind);
   unsigned size = r->tex->srcs[kind].bit_size;
   for (unsigned i = 0; i < r->tex->srcs[kind].num_components; i++)
      floats[i] = gir_tex_src_type(r->tex->op, kind) == GIR_FLOAT
                     ? (float)gir_lane_as_float(value.lanes[i], size)
                     : (float)gir_lane_as_int(value.lanes[i], size);
}

static int64_t read_offset(struct reader *r, enum gir_tex_src kind, unsigned lane)
{
   if (!gir_tex_has(r->tex, kind))
      return 0;
   return gir_lane_as_offset(read_src(r, kind).lanes[lane], r->tex->srcs[kind].bit_size);
}

static struct gir_lookup_point read_point(struct reader *r)
{
   struct gir_lookup_point point = { 0 };
   float projector = 1;
   read_floats(r, GIR_TEX_SRC_coord, point.coord);
   read_floats(r, GIR_TEX_SRC_projector, &projector);
   read_floats(r, GIR_TEX_SRC_comparator, &point.comparator);
   read_floats(r, GIR_TEX_SRC_bias, &point.bias);
   read_floats(r, GIR_TEX_SRC_lod, &point.lod);
   read_floats(r, GIR_TEX_SRC_ms_index, &point.sample);
   read_floats(r, GIR_TEX_SRC_ddx, point.ddx);
   read_floats(r, GIR_TEX_SRC_ddy, point.ddy);

   point.comparator /= projector;
   for (unsigned i = 0; i < gir_dim_components(r->tex->dim); i++) {
      point.coord[i] /= projector;
      point.offset[i] = (int32_t)read_offset(r, GIR_TEX_SRC_offset, i);
   }
   return point;
}

/* Reads the unit of the texture, or of the sampler. An undefined one is the instruction's own. */
static uint32_t read_unit(struct reader *r, bool of_sampler)
{
   if (gir_tex_has(r->tex, GIR_TEX_SRC_texture_deref))
      return gir_bits_pointer(read_src(r, GIR_TEX_SRC_texture_deref).lanes[0]).unit;

   unsigned lane = of_sampler && r->tex->srcs[GIR_TEX_SRC_texture_offset].num_components > 1;
   uint64_t offset = read_offset(r, GIR_TEX_SRC_texture_offset, lane);
   bool in_range = !offset || offset < r->tex->range;
   r->undefined |= !in_range;
   return (of_sampler ? r->tex->sampler : r->tex->texture) + (in_range ? offset : 0);
}

static void take_differences(struct gir_lookup *lookup, unsigned active)
{
   struct gir_lookup_point *points = lookup->points;
   gir_for_each_bit (absent, GIR_WHOLE_QUAD & ~active)
      points[absent] = points[gir_first_bit(active)];

   for (unsigned i = 0; i < GIR_QUAD; i++) {
      for (unsigned c = 0; c < gir_dim_components(lookup->dim); c++) {
         points[i].ddx[c] = points[i | GIR_QUAD_X].coord[c] - points[i & ~GIR_QUAD_X].coord[c];
         points[i].ddy[c] = points[i | GIR_QUAD_Y].coord[c] - points[i & ~GIR_QUAD_Y].coord[c];
      }
   }
}

static void look_up(struct gir_interp *interp, gir_def def, const struct gir_lookup *lookup,
                    unsigned first, unsigned undefined)
{
   float texels[GIR_QUAD][4] = { 0 };
   if (interp->run->texture)
      interp->run->texture(interp->run->data, lookup, texels);
   else
      undefined = GIR_WHOLE_QUAD;

   bool gives_integers = gir_tex_is_query(lookup->op) ||
                         (lookup->flags & GIR_TEX_INTEGER && lookup->op != GIR_TEX_lod);
   gir_for_each_bit (i, lookup->wanted) {
      struct gir_value value = { .undefined = undefined >> i & 1 ? gir_mask(4) : 0 };
      for (unsigned lane = 0; lane < 4; lane++)
         value.lanes[lane] = gir_float_bits(texels[i][lane]);
      if (gives_integers)
         gir_eval_alu(GIR_OP_f2i, 4, &(struct gir_operand){ value.lanes, 32 }, 32, value.lanes);
      gir_frame_write(interp->frame, def, first + i, &value);
   }
}

/* For the four invocations from `first` on. */
static void exec_in_quad(struct gir_interp *interp, gir_def def, unsigned first)
{
   const struct gir_frame *frame = interp->frame;
   struct gir_tex tex = gir_tex_unpack(frame->impl, gir_instr(frame->impl, def));
   struct gir_lookup lookup = { tex.op, tex.dim, tex.flags, .component = tex.component };
   uint32_t textures[GIR_QUAD], samplers[GIR_QUAD];
   unsigned undefined = 0, active = interp->active >> first & GIR_WHOLE_QUAD;

   gir_for_each_bit (i, active) {
      struct reader reader = { frame, &tex, first + i };
      lookup.points[i] = read_point(&reader);
      textures[i] = read_unit(&reader, false);
      samplers[i] = read_unit(&reader, true);
      undefined |= (unsigned)reader.undefined << i;
   }
   if (interp->is_quad &&
       (tex.op == GIR_TEX_tex || tex.op == GIR_TEX_txb || tex.op == GIR_TEX_lod)) {
      take_differences(&lookup, active);
      if (!interp->run->ignores_neighbours && (undefined || !gir_quad_is_whole(interp)))
         undefined = GIR_WHOLE_QUAD;
   }

   for (unsigned left = active; left; left &= ~lookup.wanted) {
      lookup.texture = textures[gir_first_bit(left)];
      lookup.sampler = samplers[gir_first_bit(left)];
      lookup.wanted = 0;
      gir_for_each_bit (i, left)
         lookup.wanted |= (unsigned)(textures[i] == lookup.texture && samplers[i] == lookup.sampler)
                          << i;
      look_up(interp, def, &lookup, first, undefined);
   }
}

void gir_exec_tex(struct gir_interp *interp, gir_def def)
{
   for (unsigned first = 0; first < interp->subgroup_size; first += GIR_QUAD) {
      if (interp->active >> first & GIR_WHOLE_QUAD)
         exec_in_quad(interp, def, first);
   }
}
