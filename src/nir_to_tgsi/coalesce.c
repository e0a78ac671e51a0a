/* Removes `MOV d, s` by giving the temporary s a home in the channels of d, which may be a vector
 * being gathered, a variable or an output. A forward sweep finds where each register is touched. A
 * backward one merges, so that d has its own home before anything moves in with it. */
#include "nir_to_tgsi/code.h"

/* Positions count instructions from 1. */
struct span {
   uint32_t first, last;
};

struct home {
   /* From the forward sweep. */
   struct span touched;
   uint32_t last_write, num_reads;
   uint32_t last_touch[4]; /* so far, by channel */
   uint8_t written;
   bool avoids_outputs;
   bool carried; /* some channel is read before it is written */

   /* Where it lives, which is at first in itself. */
   uint32_t root;
   ntt_channel_map map;
   struct span window; /* when those channels are free for it */
   uint8_t taken;      /* of a root: the channels that have an owner */
};

struct move {
   uint32_t sure_from; /* since when every path leads here, and once; 0 outside all control flow */
   uint32_t free_from; /* since when nothing else needs the destination either */
};

struct coalescer {
   struct ntt_code *code;
   struct home *homes; /* the temporaries, and then the outputs */
   struct move *moves; /* by instruction */
};

static bool is_plain_output(const struct tgsi_operand *operand)
{
   return operand->file == TGSI_FILE_OUT && !tgsi_is_indirect(operand) && !operand->has_dimension;
}

/* NULL for any other register. */
static struct home *home_of(const struct coalescer *c, const struct tgsi_operand *operand)
{
   if (is_plain_output(operand))
      return &c->homes[c->code->temps.count + operand->index];
   return ntt_is_temp(operand) ? &c->homes[operand->index] : NULL;
}

static bool is_output(const struct coalescer *c, uint32_t home)
{
   return home >= c->code->temps.count;
}

static bool is_rewritable(const struct coalescer *c, uint32_t home)
{
   return is_output(c, home) || c->code->temps.items[home].is_variable;
}

static bool is_copy(const struct coalescer *c, const struct ntt_op *op)
{
   const struct tgsi_operand *operands = ntt_operands(c->code, op);
   return op->instr.opcode == TGSI_OP_MOV && op->shape == NTT_LANEWISE && !op->instr.saturate &&
          home_of(c, &operands[0]) && ntt_is_temp(&operands[1]) && !operands[1].modifiers;
}

static void touch(struct home *home, const struct ntt_op *op, bool writes, unsigned channels,
                  uint32_t position)
{
   home->touched = (struct span){ home->touched.first ? home->touched.first : position, position };
   gir_for_each_bit (channel, channels)
      home->last_touch[channel] = position;
   home->num_reads += !writes;
   home->carried |= !writes && channels & ~home->written;
   if (writes) {
      home->written |= channels;
      home->last_write = position;
      home->avoids_outputs |= op->avoids_outputs;
   }
}

static void survey(struct coalescer *c)
{
   const struct ntt_code *code = c->code;
   GIR_ARRAY(uint32_t) arms = { 0 }; /* where those around the instruction start */
   uint32_t last_jump = 0, outputs_seen = 0;
   for (uint32_t position = 1; position <= code->ops.count; position++) {
      const struct ntt_op *op = &code->ops.items[position - 1];
      const struct tgsi_operand *operands = ntt_operands(code, op);
      if (is_copy(c, op)) {
         uint32_t sure = arms.count ? GIR_MAX(arms.items[arms.count - 1], last_jump) : 0;
         uint32_t needed = operands->file == TGSI_FILE_OUT ? outputs_seen : 0;
         gir_for_each_bit (channel, operands->channels)
            needed = GIR_MAX(needed, home_of(c, operands)->last_touch[channel]);

         /* A touch inside a loop is repeated until its end. */
         needed = needed ? GIR_MAX(needed, last_jump) : 0;
         c->moves[position - 1] = (struct move){ sure, GIR_MAX(sure, needed) };
      }

      for (unsigned i = op->num_operands; i-- > 0;) {
         struct home *home = home_of(c, &operands[i]);
         if (home)
            touch(home, op, i < ntt_num_dsts(op), ntt_channels(code, op, i), position);
         else if (operands[i].file == TGSI_FILE_OUT)
            outputs_seen = position;
      }

      enum tgsi_opcode opcode = op->instr.opcode;
      arms.count -= tgsi_closes_arm(opcode);
      if (tgsi_opens_arm(opcode))
         *GIR_PUSH(code->shader->arena, arms) = position;
      if (opcode == TGSI_OP_BRK || opcode == TGSI_OP_CONT || opcode == TGSI_OP_ENDLOOP)
         last_jump = position;
      if (opcode == TGSI_OP_EMIT || opcode == TGSI_OP_BARRIER)
         outputs_seen = position;
   }
}

/* Channels that the move leaves behind need free ones of their own. Returns 0 if there is no way.
 */
static ntt_channel_map place_channels(const struct coalescer *c,
                                      const struct tgsi_operand *operands)
{
   const struct home *to = home_of(c, &operands[0]), *from = home_of(c, &operands[1]);
   enum ntt_pin pin = c->code->temps.items[operands[1].index].pin;
   unsigned map = 0, moved = 0;
   gir_for_each_bit (channel, operands->channels) {
      unsigned source = tgsi_swizzled(&operands[1], channel);
      map |= ntt_map_mask(to->map, 1u << channel) << 4 * source;
      moved |= 1u << source;
   }

   unsigned vacant = TGSI_ALL_CHANNELS & ~c->homes[to->root].taken;
   gir_for_each_bit (channel, from->written & ~moved) {
      unsigned choices = pin == NTT_LOOSE ? vacant : vacant & 1u << channel;
      if (!choices)
         return 0;
      map |= 1u << gir_first_bit(choices) << 4 * channel;
      vacant &= ~(1u << gir_first_bit(choices));
   }
   return ntt_pin_allows(pin, map) ? map : 0;
}

static void try_merge(struct coalescer *c, uint32_t position)
{
   struct ntt_op *op = &c->code->ops.items[position - 1];
   const struct tgsi_operand *operands = ntt_operands(c->code, op);
   const struct move *move = &c->moves[position - 1];
   struct home *to = home_of(c, &operands[0]), *from = home_of(c, &operands[1]);
   uint32_t source = operands[1].index;
   if (from->root != source || to->root == source)
      return;

   struct span window = to->window;
   if (is_rewritable(c, to - c->homes))
      window = (struct span){ GIR_MAX(window.first, move->free_from), position };
   if (from->touched.first < window.first || from->touched.last > window.last)
      return;

   /* A variable must have its last value, and start afresh each time that the move is reached. */
   if (is_rewritable(c, source) &&
       (from->carried || from->last_write > position || from->touched.first < move->sure_from))
      return;
   /* Many consumers cannot read an output. */
   if (is_output(c, to->root) && (from->num_reads > 1 || from->avoids_outputs))
      return;

   ntt_channel_map map = place_channels(c, operands);
   if (!map)
      return;

   from->root = to->root;
   from->map = map;
   from->window = window;
   c->homes[to->root].taken |= ntt_map_mask(map, TGSI_ALL_CHANNELS);
   if (!is_output(c, to->root))
      ntt_pin(c->code, to->root, c->code->temps.items[source].pin);
   ntt_remove(op);
}

static void move_in(const struct coalescer *c, const struct ntt_op *op, unsigned index)
{
   struct tgsi_operand *operand = &ntt_operands(c->code, op)[index];
   if (!ntt_is_temp(operand) || c->homes[operand->index].root == (uint32_t)operand->index)
      return;

   const struct home *home = &c->homes[operand->index];
   ntt_move_channels(c->code, op, index, home->map);
   operand->file = is_output(c, home->root) ? TGSI_FILE_OUT : TGSI_FILE_TEMP;
   operand->index = (int32_t)(home->root - (is_output(c, home->root) ? c->code->temps.count : 0));
}

void ntt_coalesce(struct ntt_code *code)
{
   struct gir_arena *arena = code->shader->arena;
   uint32_t count = code->temps.count + code->program->file_sizes[TGSI_FILE_OUT];
   struct coalescer c = { code, GIR_NEW(arena, struct home, count) };
   c.moves = GIR_NEW_UNSET(arena, struct move, code->ops.count);
   survey(&c);

   for (uint32_t i = 0; i < count; i++) {
      struct home *home = &c.homes[i];
      home->root = i;
      home->map = NTT_UNMOVED;
      home->window.last = UINT32_MAX;
      home->taken = is_rewritable(&c, i) ? TGSI_ALL_CHANNELS : home->written;
   }

   for (uint32_t position = code->ops.count; position > 0; position--) {
      if (is_copy(&c, &code->ops.items[position - 1]))
         try_merge(&c, position);
   }

   for (const struct ntt_op *op = code->ops.items; op < GIR_END(code->ops); op++) {
      for (unsigned i = 0; i < op->num_operands; i++)
         move_in(&c, op, i);
   }
}
