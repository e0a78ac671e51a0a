/* Gives results their lanes. Wide ones go where they fit most tightly. A narrow one goes where the
 * operation that reads it has most chance of sharing an instruction. */
#include "freedreno_a2xx/compiler/scheduler.h"

/* Past what is counted the program is refused anyway, and any lanes will do. */
static unsigned add_register(struct a2xx_scheduler *s)
{
   s->num_regs += s->num_regs < A2XX_COUNTED_REGS;
   s->regs[s->num_regs - 1] = (struct a2xx_reg){ 0 };
   s->vacant[s->num_regs - 1] = V4_ALL_LANES;
   return s->num_regs - 1;
}

static void occupy(struct a2xx_scheduler *s, struct v4_value *value, struct v4_home home)
{
   value->home = home;
   value->has_home = true;
   s->vacant[home.reg] &= ~v4_picked(home.lanes, a2xx_allocated_components(value));
}

void a2xx_start_registers(struct a2xx_scheduler *s, const struct a2xx_inputs *inputs)
{
   s->regs = GIR_NEW_UNSET(s->arena, struct a2xx_reg, A2XX_COUNTED_REGS);
   while (s->num_regs < GIR_MAX(inputs->count, 1))
      add_register(s);

   for (unsigned reg = 0; reg < inputs->count; reg++) {
      struct v4_value *input = inputs->values[reg];
      if (input) {
         input->live = v4_counted_lanes(input->uses);
         occupy(s, input, (struct v4_home){ reg, V4_XYZW });
      }
   }
}

bool a2xx_has_room(const struct a2xx_scheduler *s, unsigned count, unsigned max_regs)
{
   for (unsigned reg = 0; reg < s->num_regs; reg++) {
      if (v4_count(s->vacant[reg]) >= count)
         return true;
   }
   return s->num_regs < max_regs;
}

/* While registers are cheap, a wide result leaves a lane that has been claimed. */
static bool loses_claim(const struct a2xx_scheduler *s, unsigned reg, unsigned count)
{
   const struct v4_op *claimant = s->regs[reg].claimant;
   return claimant && !claimant->moment && count > 1 && s->num_regs < s->settings[A2XX_CHEAP_REGS];
}

/* A register with the fewest vacant lanes, but no fewer than `count`; or `num_regs`. */
static unsigned tightest_fit(const struct a2xx_scheduler *s, unsigned count)
{
   unsigned best = s->num_regs, best_count = V4_LANES + 1;
   for (unsigned reg = 0; reg < s->num_regs && best_count > count; reg++) {
      unsigned vacant = v4_count(s->vacant[reg]);
      if (vacant >= count)
         vacant -= loses_claim(s, reg, count);
      if (vacant >= count && vacant < best_count) {
         best = reg;
         best_count = vacant;
      }
   }
   return best;
}

/* The most urgent of its first few readers that is narrow itself; or NULL. */
static const struct v4_op *narrow_reader(const struct v4_op *op)
{
   enum { MAX_READERS = 3 };
   const struct v4_op *best = NULL;
   const struct v4_edge *edge = op->users;
   for (unsigned i = 0; edge && i < MAX_READERS; i++, edge = edge->next_user) {
      const struct v4_op *user = edge->user;
      if (user->kind == V4_ALU && v4_count(user->mask) <= 2 &&
          !gir_op_has(user->op, GIR_REDUCES | GIR_TRANSCENDENTAL) &&
          (!best || user->urgency > best->urgency))
         best = user;
   }
   return best;
}

static unsigned beside_company(struct a2xx_scheduler *s, const struct v4_op *reader, unsigned count)
{
   bool may_be_scalar = reader->units == A2XX_EITHER;
   for (unsigned i = 0; may_be_scalar && i < reader->num_srcs; i++) {
      const struct v4_value *other = reader->srcs[i].value;
      if (other->kind == V4_TEMP && other->has_home &&
          v4_count(s->vacant[other->home.reg]) >= count)
         return other->home.reg;
   }

   uint8_t *usual = &s->reg_for_reader[reader->op];
   if (v4_count(s->vacant[*usual]) < count + may_be_scalar) {
      unsigned reg = tightest_fit(s, GIR_MIN(count + 1, V4_LANES));
      if (reg == s->num_regs && s->num_regs < s->settings[A2XX_CHEAP_REGS])
         add_register(s);
      if (reg == s->num_regs)
         return tightest_fit(s, count);
      *usual = reg;
   }
   return *usual;
}

static void allocate_fixed(struct a2xx_scheduler *s, struct v4_value *value)
{
   unsigned reg = 0;
   while (reg < s->num_regs && value->mask & ~s->vacant[reg])
      reg++;
   occupy(s, value, (struct v4_home){ reg < s->num_regs ? reg : add_register(s), V4_XYZW });
}

static unsigned lanes_read_now(const struct a2xx_scheduler *s, unsigned reg)
{
   unsigned lanes = 0;
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      lanes |= (unsigned)(s->regs[reg].last_read[lane] == s->now) << lane;
   return lanes;
}

void a2xx_allocate(struct a2xx_scheduler *s, struct v4_op *const *ops, unsigned count)
{
   unsigned reg = A2XX_COUNTED_REGS, needed = 0;
   for (unsigned i = 0; i < count; i++) {
      struct v4_value *dest = ops[i]->dest;
      if (dest->has_home)
         reg = dest->home.reg;
      else if (dest->fixed)
         allocate_fixed(s, dest);
      else if (!i || dest != ops[0]->dest)
         needed += v4_count(a2xx_allocated_components(dest));
   }
   if (!needed)
      return;

   if (reg == A2XX_COUNTED_REGS) {
      const struct v4_op *reader = needed <= 2 ? narrow_reader(ops[0]) : NULL;
      reg = reader ? beside_company(s, reader, needed) : tightest_fit(s, needed + (needed == 1));
      if (reg == s->num_regs && s->num_regs >= s->settings[A2XX_ROOMY_REGS])
         reg = tightest_fit(s, needed);
      reg = reg < s->num_regs ? reg : add_register(s);
      if (needed == 1 && reader && reader->units == A2XX_EITHER && reader->num_srcs == 2 &&
          reader->srcs[0].value != reader->srcs[1].value)
         s->regs[reg].claimant = reader;
   }
   for (unsigned i = 0; i < count; i++) {
      struct v4_value *dest = ops[i]->dest;
      if (dest->has_home)
         continue;

      /* The lanes that have been idle for longest are kept for copies. */
      unsigned components = a2xx_allocated_components(dest), lanes = s->vacant[reg];
      if (v4_count(lanes) > v4_count(components)) {
         unsigned fresh = lanes & lanes_read_now(s, reg);
         lanes = v4_count(fresh) >= v4_count(components) ? fresh : lanes;
      }
      occupy(s, dest, (struct v4_home){ reg, v4_pair_up(components, lanes) });
   }
}
