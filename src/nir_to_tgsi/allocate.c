/* Allocates temporaries channel by channel, in one scan. A temporary takes its channels when it is
 * first touched, from the fullest register that has room, and gives each back after its last use.
 * Registers are listed by their free channels, so a choice takes constant time. Arrays come last.
 */
#include "nir_to_tgsi/code.h"

enum { NUM_MASKS = 16 };

/* Instruction i reads at time 2i + 1 and writes at 2i + 2. */
struct lifetime {
   uint32_t start[4], end[4]; /* by channel; 0 if it is not touched */
   uint8_t written;

   uint32_t reg;
   ntt_channel_map map;
};

/* A temporary begins, or one of its channels ends. */
struct event {
   uint32_t temp;
   uint32_t next; /* at the same time, from 1 */
   uint8_t channel;
};

struct loop {
   uint32_t start, end;
};

struct allocator {
   struct ntt_code *code;
   struct gir_arena *arena;
   struct lifetime *lifetimes;
   GIR_ARRAY(struct event) events;
   GIR_ARRAY(uint8_t) vacant; /* by register */

   /* By the mask of free channels. An entry is stale if that mask has changed since. */
   GIR_ARRAY(uint32_t) lists[NUM_MASKS];
};

/* In the order in which they begin. */
static struct loop *find_loops(const struct allocator *a)
{
   GIR_ARRAY(struct loop) loops = { 0 };
   GIR_ARRAY(uint32_t) open = { 0 };
   for (uint32_t i = 0; i < a->code->ops.count; i++) {
      enum tgsi_opcode opcode = a->code->ops.items[i].instr.opcode;
      if (opcode == TGSI_OP_BGNLOOP) {
         *GIR_PUSH(a->arena, open) = loops.count;
         GIR_PUSH(a->arena, loops)->start = 2 * i + 1;
      } else if (opcode == TGSI_OP_ENDLOOP && open.count) {
         loops.items[open.items[--open.count]].end = 2 * i + 1;
      }
   }
   return loops.items;
}

/* `around` has the loops that hold this access, the outermost first. */
static void touch(struct lifetime *lifetime, unsigned channel, bool writes, uint32_t time,
                  const struct loop *around, uint32_t depth)
{
   uint32_t *start = &lifetime->start[channel], *end = &lifetime->end[channel];
   lifetime->written |= (unsigned)writes << channel;

   /* What is read before it is written comes from an earlier iteration. */
   if (!*start)
      *start = !writes && depth ? around->start : time;

   /* What was live at a loop's start is needed in every iteration. */
   while (depth && around[depth - 1].start >= *start)
      time = around[--depth].end;
   *end = GIR_MAX(*end, time);
}

static void find_lifetimes(struct allocator *a)
{
   const struct ntt_code *code = a->code;
   const struct loop *next_loop = find_loops(a);
   GIR_ARRAY(struct loop) around = { 0 };

   for (uint32_t at = 0; at < code->ops.count; at++) {
      const struct ntt_op *op = &code->ops.items[at];
      const struct tgsi_operand *operands = ntt_operands(code, op);
      if (op->instr.opcode == TGSI_OP_BGNLOOP)
         *GIR_PUSH(a->arena, around) = *next_loop++;
      around.count -= op->instr.opcode == TGSI_OP_ENDLOOP;

      /* virglrenderer makes several statements of some, and may write before it has read all. */
      bool overlaps = code->options->virgl && op->shape == NTT_FIXED;
      for (unsigned i = op->num_operands; i-- > 0;) {
         bool writes = i < ntt_num_dsts(op);
         gir_for_each_bit (channel, ntt_is_temp(&operands[i]) ? ntt_channels(code, op, i) : 0)
            touch(&a->lifetimes[operands[i].index], channel, writes,
                  2 * at + 1 + (writes || overlaps), around.items, around.count);
      }
   }
}

static void add_event(struct allocator *a, uint32_t *first, uint32_t temp, unsigned channel)
{
   *GIR_PUSH(a->arena, a->events) = (struct event){ temp, *first, channel };
   *first = a->events.count;
}

static void set_vacant(struct allocator *a, uint32_t reg, unsigned mask)
{
   a->vacant.items[reg] = mask;
   if (mask)
      *GIR_PUSH(a->arena, a->lists[mask]) = reg;
}

/* Channels stay if they can. Returns 0 if they do not fit. */
static ntt_channel_map fit(unsigned needed, enum ntt_pin pin, unsigned vacant)
{
   bool stays = !(needed & ~vacant);
   unsigned map = 0;
   gir_for_each_bit (channel, needed) {
      unsigned choices = stays ? 1u << channel : vacant;
      if (!stays && pin != NTT_LOOSE)
         choices &= pin == NTT_IN_PAIRS ? 1u << (channel ^ 2) : 0;
      if (!choices)
         return 0;
      map |= 1u << gir_first_bit(choices) << 4 * channel;
      vacant &= ~(1u << gir_first_bit(choices));
   }
   return map;
}

static uint32_t find_register(struct allocator *a, unsigned needed, enum ntt_pin pin)
{
   static const uint8_t fullest_first[] = { 8, 4, 2, 1, 12, 10, 6, 9, 5, 3, 14, 13, 11, 7, 15 };
   for (unsigned i = 0; i < GIR_COUNT_OF(fullest_first); i++) {
      unsigned mask = fullest_first[i];
      while (a->lists[mask].count && fit(needed, pin, mask)) {
         uint32_t reg = a->lists[mask].items[--a->lists[mask].count];
         if (a->vacant.items[reg] == mask)
            return reg;
      }
   }
   *GIR_PUSH(a->arena, a->vacant) = TGSI_ALL_CHANNELS;
   return a->vacant.count - 1;
}

static void take_channels(struct allocator *a, uint32_t temp)
{
   struct lifetime *lifetime = &a->lifetimes[temp];
   enum ntt_pin pin = a->code->temps.items[temp].pin;
   lifetime->reg = find_register(a, lifetime->written, pin);

   unsigned vacant = a->vacant.items[lifetime->reg];
   lifetime->map = fit(lifetime->written, pin, vacant);
   set_vacant(a, lifetime->reg, vacant & ~ntt_map_mask(lifetime->map, TGSI_ALL_CHANNELS));
}

static void scan(struct allocator *a)
{
   size_t num_times = 2 * (size_t)a->code->ops.count + 1;
   uint32_t *begins = GIR_NEW(a->arena, uint32_t, num_times);
   uint32_t *ends = GIR_NEW(a->arena, uint32_t, num_times);
   for (uint32_t temp = 0; temp < a->code->temps.count; temp++) {
      const struct lifetime *lifetime = &a->lifetimes[temp];
      uint32_t start = UINT32_MAX;
      gir_for_each_bit (channel, lifetime->written) {
         start = GIR_MIN(start, lifetime->start[channel]);
         add_event(a, &ends[lifetime->end[channel]], temp, channel);
      }
      if (lifetime->written)
         add_event(a, &begins[start], temp, 0);
   }

   for (size_t time = 0; time < num_times; time++) {
      for (uint32_t i = begins[time]; i; i = a->events.items[i - 1].next)
         take_channels(a, a->events.items[i - 1].temp);
      for (uint32_t i = ends[time]; i; i = a->events.items[i - 1].next) {
         const struct event *event = &a->events.items[i - 1];
         const struct lifetime *lifetime = &a->lifetimes[event->temp];
         unsigned freed = ntt_map_mask(lifetime->map, 1u << event->channel);
         set_vacant(a, lifetime->reg, a->vacant.items[lifetime->reg] | freed);
      }
   }
}

static bool declare_temporaries(struct ntt_code *code, uint32_t num_registers)
{
   struct tgsi_program *program = code->program;
   uint64_t total = num_registers;
   for (uint32_t id = 1; id < program->arrays.count; id++)
      total += program->arrays.items[id].last + 1u;

   uint32_t wanted = code->options->max_temporaries;
   uint32_t limit = wanted && wanted < NTT_MAX_REGISTERS ? wanted : NTT_MAX_REGISTERS;
   if (total > limit)
      return gir_fail_limit(code->shader->diag, gir_place_of(code->shader, 0), "temporaries", total,
                            limit);

   if (num_registers)
      ntt_declare(code,
                  (struct tgsi_declaration){ .file = TGSI_FILE_TEMP, .last = num_registers - 1 });
   for (uint32_t id = 1; id < program->arrays.count; id++) {
      struct tgsi_array *array = &program->arrays.items[id];
      array->first = program->file_sizes[TGSI_FILE_TEMP];
      array->last += array->first;
      ntt_declare(code, (struct tgsi_declaration){ .file = TGSI_FILE_TEMP,
                                                   .first = array->first,
                                                   .last = array->last,
                                                   .array_id = id });
   }
   return true;
}

static bool does_nothing(const struct ntt_code *code, const struct ntt_op *op)
{
   const struct tgsi_operand *to = ntt_operands(code, op), *from = to + 1;
   return op->instr.opcode == TGSI_OP_MOV && !op->instr.saturate && ntt_is_temp(to) &&
          ntt_is_temp(from) && to->index == from->index && !from->modifiers &&
          from->channels == ntt_fill_swizzle(GIR_IDENTITY, to->channels);
}

static void assign(const struct allocator *a, struct ntt_op *op)
{
   for (unsigned i = 0; i < op->num_operands; i++) {
      struct tgsi_operand *operand = &ntt_operands(a->code, op)[i];
      if (ntt_is_temp(operand)) {
         ntt_move_channels(a->code, op, i, a->lifetimes[operand->index].map);
         operand->index = (int32_t)a->lifetimes[operand->index].reg;
      } else if (operand->file == TGSI_FILE_TEMP) {
         operand->index += a->code->program->arrays.items[operand->array_id].first;
      }
   }
   if (does_nothing(a->code, op))
      ntt_remove(op);
}

bool ntt_allocate(struct ntt_code *code)
{
   struct allocator a = { code, code->shader->arena };
   a.lifetimes = GIR_NEW(a.arena, struct lifetime, code->temps.count);
   find_lifetimes(&a);
   scan(&a);

   /* A temporary that is only ever read is register 0. */
   bool any_touched = false;
   for (uint32_t temp = 0; temp < code->temps.count; temp++) {
      for (unsigned channel = 0; channel < 4; channel++)
         any_touched |= a.lifetimes[temp].start[channel] != 0;
   }
   if (!declare_temporaries(code, GIR_MAX(a.vacant.count, any_touched)))
      return false;

   for (uint32_t i = 0; i < code->ops.count; i++)
      assign(&a, &code->ops.items[i]);
   return true;
}
