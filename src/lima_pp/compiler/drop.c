/* Drops the value that frees the most lanes, for the longest time, for the least work. */
#include "lima_pp/compiler/recomputer.h"

/* Together these bound every recursion through owed operations. */
enum { MAX_PRICE = 12, MAX_DEPTH = 8, PRICELESS = MAX_PRICE + 1 };

/* ---- Lanes ---- */

/* Single lanes fit into any gap, but only two pairs can share a register otherwise. */
static unsigned halves_for(unsigned lanes)
{
   return lanes < 2 ? 0 : (lanes + 1) / 2;
}

static bool has_room(const struct pp_occupancy *m, unsigned lanes, unsigned most)
{
   return m->lanes + lanes <= most && m->halves + halves_for(lanes) <= 2 * PP_REG_COUNT;
}

void pp_set_resident(struct pp_occupancy *m, struct v4_value *value, unsigned components)
{
   struct pp_standing *own = pp_standing_of(m, value);
   unsigned before = v4_count(own->resident), after = v4_count(components);
   own->resident = components;
   m->lanes += after - before;
   m->halves += halves_for(after) - halves_for(before);
   if (after && !before)
      m->residents[m->num_residents++] = value;
   if (before && !after) {
      struct v4_value **entry = &m->residents[m->num_residents - 1];
      while (*entry != value)
         entry--;
      *entry = m->residents[--m->num_residents];
   }
}

/* ---- Debts ---- */

static uint32_t due(const struct pp_standing *standing)
{
   return standing->next_read ? standing->next_read : standing->last_read;
}

static void owe(struct pp_occupancy *m, const struct v4_value *value)
{
   struct pp_standing *own = pp_standing_of(m, value);
   for (unsigned left; (left = v4_counted_lanes(own->needs) & ~own->owed);) {
      struct v4_op *writer = value->writers[gir_first_bit(left)];
      own->owed |= writer->mask;
      pp_for_each_temporary (src, writer) {
         struct pp_standing *source = pp_standing_of(m, src->value);
         source->needs += v4_one_for_each(src->reads);
         source->last_read = GIR_MAX(source->last_read, due(own));
         source->depth = GIR_MAX(source->depth, own->depth + 1);
         source->read_diverged |= own->read_diverged;
         if (!source->resident)
            owe(m, src->value);
      }
   }
}

void pp_settle(struct pp_occupancy *m, const struct v4_value *value, unsigned still_owed)
{
   struct pp_standing *own = pp_standing_of(m, value);
   gir_for_each_bit (component, own->owed & ~still_owed) {
      struct v4_op *writer = value->writers[component];
      if (writer->mask & still_owed || !(writer->mask & own->owed))
         continue;
      own->owed &= ~writer->mask;
      pp_for_each_temporary (src, writer)
         pp_pass_read(m, src);
   }
}

void pp_pass_read(struct pp_occupancy *m, const struct v4_operand *src)
{
   struct pp_standing *source = pp_standing_of(m, src->value);
   source->needs -= v4_one_for_each(src->reads);
   unsigned needed = v4_counted_lanes(source->needs);
   if (source->resident & ~needed)
      pp_set_resident(m, src->value, source->resident & needed);
   if (source->owed & ~needed)
      pp_settle(m, src->value, needed);
}

/* ---- Prices ---- */

bool pp_can_run_again(const struct pp_occupancy *m, const struct v4_op *op, bool diverged)
{
   for (; op; op = op->chained) {
      if (op->kind == V4_LOAD || (v4_needs_quad(op) && (diverged || m->program->discards)))
         return false;
   }
   return true;
}

struct price {
   unsigned ops, lanes; /* to run again, and to keep for longer */
};

/* A phi is sure to keep its contents only after its merge, and outside loops. */
static bool stays_as_read(const struct v4_value *source, const struct v4_value *reader)
{
   return !source->carried && source->block <= reader->block;
}

/* Adds what it would take to make these components for the next reader of `dropped`. */
static void add_price(const struct pp_occupancy *m, const struct pp_standing *dropped,
                      const struct v4_value *value, unsigned components, struct price *price)
{
   bool diverged = dropped->read_diverged || pp_standing_of(m, value)->read_diverged;
   if (value->is_phi || value->fixed || value->held)
      price->ops = PRICELESS;

   while (components && price->ops <= MAX_PRICE) {
      struct v4_op *writer = v4_take_writer(value, &components);
      price->ops += pp_can_run_again(m, writer, diverged) ? 1 : PRICELESS;
      pp_for_each_temporary (src, writer) {
         const struct pp_standing *source = pp_standing_of(m, src->value);
         if (!source->resident)
            add_price(m, dropped, src->value, src->reads, price);
         else if (src->reads & ~source->resident || !stays_as_read(src->value, value))
            price->ops = PRICELESS;
         else if (source->last_read < due(dropped))
            price->lanes += v4_count(src->reads);
      }
   }
}

/* 0 if it cannot be dropped. A lane that is kept for longer takes back about half of one. */
static uint64_t gain_of_dropping(const struct pp_occupancy *m, const struct v4_value *value)
{
   const struct pp_standing *own = pp_standing_of(m, value);
   if (own->locks || own->unwritten || own->depth > MAX_DEPTH)
      return 0;

   struct price price = { 0 };
   add_price(m, own, value, own->resident, &price);
   unsigned freed = 2 * v4_count(own->resident);
   if (price.ops > MAX_PRICE || price.lanes >= freed)
      return 0;
   uint64_t distance = GIR_MAX(due(own), m->position) - m->position + 1;
   return distance * (freed - price.lanes) * MAX_PRICE / GIR_MAX(price.ops, 1);
}

bool pp_drop_for(struct pp_occupancy *m, unsigned lanes)
{
   while (!has_room(m, lanes, m->comfortable_lanes)) {
      struct v4_value *best = NULL;
      uint64_t best_gain = 0;
      for (unsigned i = 0; i < m->num_residents; i++) {
         uint64_t gain = gain_of_dropping(m, m->residents[i]);
         if (gain > best_gain) {
            best = m->residents[i];
            best_gain = gain;
         }
      }
      if (!best)
         return has_room(m, lanes, PP_ALL_LANES);
      pp_set_resident(m, best, 0);
      owe(m, best);
   }
   return true;
}
