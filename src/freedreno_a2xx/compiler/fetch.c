/* Spells lookups, derivatives and attributes as fetches, which the next row will start with. */
#include "freedreno_a2xx/compiler/scheduler.h"

static struct a2xx_row_fetch *add_fetch(struct a2xx_scheduler *s, const struct v4_op *op,
                                        struct a2xx_fetch fetch)
{
   struct a2xx_row_fetch *added = GIR_NEW_UNSET(s->arena, struct a2xx_row_fetch, 1);
   *added = (struct a2xx_row_fetch){ fetch, .moment = ++s->now };
   added->fetch.predicated = added->fetch.condition = s->depth;
   *s->fetches_end = added;
   s->fetches_end = &added->next;
   a2xx_map_source(s, A2XX_PART_FETCH, op->loc);
   return added;
}

static struct a2xx_row_fetch *add_reading(struct a2xx_scheduler *s, enum a2xx_fetch_op code,
                                          const struct v4_op *op, const struct v4_operand *operand)
{
   enum { COORDINATE_LANES = 7 };
   struct a2xx_src src = a2xx_locate(s, operand);
   struct a2xx_row_fetch *added = add_fetch(s, op, a2xx_texture_fetch(code));
   added->fetch.src = src.index;
   added->fetch.swizzle =
      v4_blend(0, v4_compose(src.swizzle, v4_mask_facts[v4_src_lanes(op, operand)].members),
               COORDINATE_LANES);
   added->read =
      (struct a2xx_lanes){ src.index, v4_picked(added->fetch.swizzle, COORDINATE_LANES) };
   a2xx_consume(s, operand);
   return added;
}

static struct a2xx_row_fetch *add_lookup(struct a2xx_scheduler *s, const struct v4_op *op)
{
   bool in_pixel = s->program->shader->stage == GIR_STAGE_FRAGMENT;
   if (op->num_srcs > 1)
      add_reading(s, A2XX_FETCH_SET_LOD, op, &op->srcs[1]);
   if (in_pixel && op->op == GIR_TEX_txl)
      s->features |= A2XX_FEATURE_PIXEL_LOD;

   struct a2xx_row_fetch *added = add_reading(s, A2XX_FETCH_TEXTURE, op, &op->srcs[0]);
   added->fetch.slot = op->base + (in_pixel ? 0 : A2XX_FIRST_VERTEX_TEXTURE);
   added->fetch.texture.unnormalized = op->dim == GIR_DIM_RECT;
   added->fetch.texture.computed_lod = in_pixel && op->op != GIR_TEX_txl;
   added->fetch.texture.register_lod = op->num_srcs > 1;
   return added;
}

static void set_destination(struct a2xx_scheduler *s, struct v4_op *op, struct a2xx_fetch *fetch)
{
   a2xx_allocate(s, &op, 1);
   a2xx_note_placed(s, op);
   fetch->dest = op->dest->home.reg;
   gir_for_each_bit (component, op->mask)
      fetch->select[v4_lane(op->dest->home.lanes, component)] = v4_lane(op->fetched, component);
}

/* Gradients come as d/dx and d/dy of the first lane, and then of the second. */
static struct a2xx_row_fetch *add_gradients(struct a2xx_scheduler *s, struct v4_op *op)
{
   bool along_y = op->op == GIR_OP_fddy;
   op->fetched = v4_compose(V4_SWIZZLE(along_y, 2 + along_y, 0, 0), v4_mask_facts[op->mask].ranks);
   s->features |= A2XX_FEATURE_GRADIENTS;
   return add_reading(s, A2XX_FETCH_GET_GRADIENTS, op, &op->srcs[0]);
}

void a2xx_add_texture_fetch(struct a2xx_scheduler *s, struct v4_op *op)
{
   struct a2xx_row_fetch *added = op->kind == V4_TEX ? add_lookup(s, op) : add_gradients(s, op);
   set_destination(s, op, &added->fetch);
   if (op->kind == V4_TEX)
      s->regs[added->fetch.dest].lookup = added;
}

struct a2xx_fetch a2xx_fetch_attribute(uint32_t attribute)
{
   struct a2xx_fetch fetch = a2xx_vertex_fetch();
   fetch.slot = A2XX_FIRST_BUFFER_SLOT + attribute / A2XX_BUFFERS_PER_SLOT;
   fetch.vertex.buffer = attribute % A2XX_BUFFERS_PER_SLOT;
   fetch.vertex.format = A2XX_FORMAT_F32X4;
   fetch.vertex.integer = true;
   fetch.vertex.stride = V4_LANES * sizeof(float);
   return fetch;
}

void a2xx_add_vertex_fetch(struct a2xx_scheduler *s, struct v4_op *op)
{
   struct a2xx_row_fetch *added = add_fetch(s, op, a2xx_fetch_attribute(op->base));
   added->attribute = op->base;
   added->read = (struct a2xx_lanes){ 0, 1 };
   set_destination(s, op, &added->fetch);
}
