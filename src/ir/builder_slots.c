/* SSA construction. Writes inside a scope are logged, so that leaving an arm costs as much as the
 * arm wrote, and a merge looks only at slots that some path changed. */
#include "ir/builder_scope.h"

struct gir_slot_state {
   struct gir_slot_value value;
   uint32_t last_change; /* index in the log, plus 1 */
   uint32_t merge;       /* index among the merges under way, plus 1 */
   bool retired;
};

struct gir_slot_change {
   gir_slot slot;
   uint32_t previous_change;
   struct gir_slot_value before;
};

/* One slot, where paths meet. */
struct merge {
   gir_slot slot;
   struct gir_slot_value *values; /* by edge */
   unsigned defined, differing;
   struct gir_src lanes[GIR_MAX_SWIZZLE]; /* those that do not differ */
   struct gir_src phi;                    /* those that do */
};

gir_slot gir_new_slots(struct gir_builder *b, uint32_t count, unsigned num_components,
                       unsigned bit_size)
{
   GIR_RESERVE(b->shader->arena, b->slots, count);
   for (uint32_t i = 0; i < count; i++) {
      b->slots.items[b->slots.count++] =
         (struct gir_slot_state){ .value.src = gir_undef(num_components, bit_size) };
   }
   return b->slots.count - count;
}

struct gir_src gir_read_slot(const struct gir_builder *b, gir_slot slot)
{
   return b->slots.items[slot].value.src;
}

unsigned gir_slot_lanes(const struct gir_builder *b, gir_slot slot)
{
   return b->slots.items[slot].value.defined;
}

void gir_retire_slot(struct gir_builder *b, gir_slot slot)
{
   b->slots.items[slot].retired = true;
}

static void set_slot(struct gir_builder *b, gir_slot slot, struct gir_src src, unsigned defined)
{
   struct gir_slot_state *state = &b->slots.items[slot];
   if (state->last_change < b->scope_changes) {
      *GIR_PUSH(b->shader->arena, b->changes) =
         (struct gir_slot_change){ slot, state->last_change, state->value };
      state->last_change = b->changes.count;
   }
   state->value = (struct gir_slot_value){ src, src.def == GIR_UNDEF ? 0 : defined };
}

void gir_write_slot(struct gir_builder *b, gir_slot slot, struct gir_src value, unsigned mask)
{
   struct gir_slot_value old = b->slots.items[slot].value;
   unsigned width = old.src.num_components, kept = old.defined & ~mask;
   if (b->unreachable || !mask)
      return;

   if (mask == gir_mask(width)) {
      value = gir_trim(value, width);
   } else if (!kept && b->optimize) {
      value = gir_spread(gir_pick(value, mask), mask, width);
   } else {
      struct gir_src lanes[GIR_MAX_SWIZZLE];
      for (unsigned i = 0; i < width; i++) {
         lanes[i] = mask >> i & 1   ? gir_channel(value, i)
                    : kept >> i & 1 ? gir_channel(old.src, i)
                                    : gir_undef(1, value.bit_size);
      }
      value = gir_vec(b, lanes, width);
   }
   set_slot(b, slot, value, mask | kept);
}

struct gir_edge gir_slots_snapshot(struct gir_builder *b, uint32_t since_change)
{
   uint32_t count = 0;
   for (uint32_t i = since_change; i < b->changes.count; i++)
      count += !b->slots.items[b->changes.items[i].slot].retired;

   struct gir_edge edge = { GIR_NEW_UNSET(b->shader->arena, struct gir_edge_write, count) };
   for (uint32_t i = since_change; i < b->changes.count; i++) {
      gir_slot slot = b->changes.items[i].slot;
      if (!b->slots.items[slot].retired)
         edge.writes[edge.num_writes++] =
            (struct gir_edge_write){ slot, b->slots.items[slot].value };
   }
   return edge;
}

void gir_slots_roll_back(struct gir_builder *b, uint32_t to_change)
{
   while (b->changes.count > to_change) {
      const struct gir_slot_change *change = &b->changes.items[--b->changes.count];
      b->slots.items[change->slot].value = change->before;
      b->slots.items[change->slot].last_change = change->previous_change;
   }
}

/* The value that a lane has on every edge, if it is still in sight. Otherwise GIR_NO_SRC. */
static struct gir_src common_lane(const struct gir_builder *b, const struct merge *merge,
                                  uint32_t num_edges, unsigned lane, gir_def opener)
{
   struct gir_src common = GIR_NO_SRC;
   for (uint32_t edge = 0; edge < num_edges; edge++) {
      const struct gir_slot_value *value = &merge->values[edge];
      if (b->optimize && !(value->defined >> lane & 1))
         continue;

      struct gir_src here = gir_chase_lane(b->impl, value->src, lane);
      if (common.num_components && !gir_same_lane(b->impl, common, here))
         return GIR_NO_SRC;
      common = here;
   }
   return common.def < opener || gir_is_const(b->impl, common) ? common : GIR_NO_SRC;
}

static void compare_edges(const struct gir_builder *b, struct merge *merge, uint32_t num_edges,
                          gir_def opener)
{
   struct gir_src shape = merge->values[0].src;
   for (uint32_t edge = 0; edge < num_edges; edge++)
      merge->defined |= merge->values[edge].defined;

   if (shape.num_components > GIR_MAX_SWIZZLE) {
      merge->differing = merge->defined;
      return;
   }
   for (unsigned lane = 0; lane < shape.num_components; lane++) {
      merge->lanes[lane] = merge->defined >> lane & 1
                              ? common_lane(b, merge, num_edges, lane, opener)
                              : gir_undef(1, shape.bit_size);
      merge->differing |= (unsigned)!merge->lanes[lane].num_components << lane;
   }
}

static void emit_phi(struct gir_builder *b, struct merge *merge, uint32_t num_edges, bool divergent,
                     struct gir_instr_set *phis)
{
   struct gir_arena *arena = b->shader->arena;
   struct gir_src *srcs = GIR_NEW_UNSET(arena, struct gir_src, num_edges);
   unsigned flags = divergent ? GIR_DIVERGENT : 0;

   for (uint32_t edge = 0; edge < num_edges; edge++) {
      struct gir_src src = gir_pick(merge->values[edge].src, merge->differing);
      bool defined = merge->values[edge].defined & merge->differing;
      srcs[edge] = defined ? gir_bypass_vec(b, src) : gir_undef(src.num_components, src.bit_size);
      flags |= gir_instr(b->impl, srcs[edge].def)->flags & GIR_DIVERGENT;
   }

   struct gir_instr instr = { GIR_INSTR_PHI,    0,     srcs[0].num_components,
                              srcs[0].bit_size, flags, .num_srcs = num_edges,
                              .loc = b->loc };
   gir_def def = gir_impl_append(arena, b->impl, instr, srcs, NULL);
   gir_def equal = b->optimize ? gir_instr_set_add(phis, arena, b->impl, def) : def;
   if (equal != def)
      gir_drop_last_instr(b->impl);
   merge->phi = gir_whole(b->impl, equal);
}

static void write_merged(struct gir_builder *b, struct merge *merge)
{
   unsigned width = merge->values[0].src.num_components, rank = 0;
   struct gir_src value =
      merge->defined ? merge->phi : gir_undef(width, merge->values[0].src.bit_size);
   if (merge->defined && merge->differing != gir_mask(width)) {
      gir_for_each_bit (lane, merge->differing)
         merge->lanes[lane] = gir_channel(merge->phi, rank++);
      value = gir_vec(b, merge->lanes, width);
   }
   set_slot(b, merge->slot, value, merge->defined);
}

void gir_slots_merge(struct gir_builder *b, const gir_edge_list *edges, gir_def opener,
                     bool divergent)
{
   struct gir_arena *arena = b->shader->arena;
   GIR_ARRAY(struct merge) merges = { 0 };
   if (edges->count > UINT16_MAX) {
      gir_fail_limit(b->shader->diag, gir_place_of(b->shader, b->loc), "exits of one loop",
                     edges->count, UINT16_MAX);
      return;
   }

   for (uint32_t edge = 0; edge < edges->count; edge++) {
      for (uint32_t i = 0; i < edges->items[edge].num_writes; i++) {
         const struct gir_edge_write *write = &edges->items[edge].writes[i];
         struct gir_slot_state *state = &b->slots.items[write->slot];
         if (state->retired)
            continue;

         if (!state->merge) {
            struct gir_slot_value *values =
               GIR_NEW_UNSET(arena, struct gir_slot_value, edges->count);
            for (uint32_t other = 0; other < edges->count; other++)
               values[other] = state->value;
            *GIR_PUSH(arena, merges) = (struct merge){ write->slot, values };
            state->merge = merges.count;
         }
         merges.items[state->merge - 1].values[edge] = write->value;
      }
   }

   /* Every phi comes before the first `vec`. */
   struct gir_instr_set phis = { 0 };
   for (uint32_t i = 0; i < merges.count; i++) {
      compare_edges(b, &merges.items[i], edges->count, opener);
      if (merges.items[i].differing)
         emit_phi(b, &merges.items[i], edges->count, divergent, &phis);
   }
   for (uint32_t i = 0; i < merges.count; i++) {
      b->slots.items[merges.items[i].slot].merge = 0;
      write_merged(b, &merges.items[i]);
   }
}
