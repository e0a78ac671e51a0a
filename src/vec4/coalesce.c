/* A move `d = s` goes away if s can live inside d. Then s is renamed: one forward sweep decides,
 * and a second rewrites the operations. */
#include "vec4/program.h"

struct rename {
   struct v4_value *into;
   uint8_t components[V4_LANES];
};

/* Follows renames to the value that holds the components now. */
static struct v4_value *resolve(const struct rename *renames, struct v4_value *value,
                                uint8_t *components, unsigned width)
{
   for (; renames[value->index].into; value = renames[value->index].into) {
      for (unsigned lane = 0; lane < width; lane++)
         components[lane] = renames[value->index].components[components[lane]];
   }
   return value;
}

static void resolve_op(const struct rename *renames, struct v4_op *op)
{
   if (op->dest)
      op->dest = resolve(renames, op->dest, op->components, op->width);
   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_operand *src = &op->srcs[i];
      src->value = resolve(renames, src->value, src->components, v4_src_width(op, i));
   }
}

static unsigned used_components(const struct v4_value *value)
{
   unsigned used = 0;
   for (unsigned component = 0; component < V4_LANES; component++)
      used |= (unsigned)(value->uses[component] > 0) << component;
   return used;
}

/* Hands the move's output modifier to the writers of what only it reads. */
static bool fold_outmod(const struct v4_target *target, struct v4_op *move)
{
   const struct v4_value *src = move->srcs[0].value;
   unsigned read = v4_read_mask(move, 0);
   if (src->num_reads != 1)
      return false;

   gir_for_each_bit (component, read) {
      const struct v4_op *writer = src->writers[component];
      if (!writer || !v4_is_arithmetic(target, writer) || writer->outmod)
         return false;
   }
   gir_for_each_bit (component, read)
      src->writers[component]->outmod = move->outmod;
   move->outmod = V4_PLAIN;
   return true;
}

/* Has the writer of a component write it twice, which spares a move for a repeated lane. */
static bool widen(const struct v4_target *target, struct v4_op *writer, struct v4_value *value,
                  unsigned from, unsigned to)
{
   if (v4_writes_one_lane(target, writer) ||
       gir_op_has(writer->op, writer->kind == V4_ALU ? GIR_DERIVATIVE : 0) ||
       writer->dest != value || writer->width == V4_LANES)
      return false;

   v4_copy_lane(writer, writer->width, v4_lane_writing(writer, from));
   writer->components[writer->width++] = to;
   value->writers[to] = writer;
   return true;
}

/* Returns whether no repeat is left. */
static bool spell_out_repeats(const struct v4_target *target, struct v4_op *move)
{
   struct v4_value *src = move->srcs[0].value;
   unsigned seen = 0;
   for (unsigned lane = 0; lane < move->width; lane++) {
      uint8_t *component = &move->srcs[0].components[lane];
      unsigned spare = gir_mask(V4_LANES) & ~used_components(src);
      if (seen >> *component & 1 && spare && src->writers[*component] &&
          widen(target, src->writers[*component], src, *component, gir_first_bit(spare))) {
         *component = gir_first_bit(spare);
         src->uses[*component] = 1;
      }
      seen |= 1u << *component;
   }
   return gir_count_bits(seen) == move->width;
}

/* An export cannot be read back, and only an ALU can write it. */
static bool can_be_export(const struct v4_target *target, const struct v4_value *value)
{
   gir_for_each_bit (component, used_components(value)) {
      if (!value->writers[component] || !v4_is_arithmetic(target, value->writers[component]))
         return false;
   }
   return value->num_reads == 1;
}

static void try_rename(const struct v4_target *target, struct rename *renames, struct v4_op *move)
{
   struct v4_value *dest = move->dest, *src = move->srcs[0].value;
   unsigned others = used_components(src) & ~v4_read_mask(move, 0);
   unsigned spare = dest->fixed || dest->is_phi ? 0 : gir_mask(V4_LANES) & ~dest->mask;
   if (gir_count_bits(others) > gir_count_bits(spare))
      return;

   if (dest->export && !can_be_export(target, src))
      return;
   if (!spell_out_repeats(target, move) && dest->export)
      return;

   struct rename *rename = &renames[src->index];
   rename->into = dest;
   for (unsigned lane = move->width; lane-- > 0;)
      rename->components[move->srcs[0].components[lane]] = move->components[lane];
   gir_for_each_bit (component, others) {
      rename->components[component] = gir_first_bit(spare);
      dest->mask |= spare & -spare;
      spare &= spare - 1;
   }

   /* The counts only steer later decisions: they are made anew at the end. */
   gir_for_each_bit (component, used_components(src)) {
      dest->uses[rename->components[component]] += src->uses[component];
      dest->writers[rename->components[component]] = src->writers[component];
   }
   dest->num_reads += src->num_reads - 1;
}

static void coalesce_move(const struct v4_target *target, struct rename *renames,
                          struct v4_op *move, uint32_t block)
{
   const struct v4_operand *operand = &move->srcs[0];
   const struct v4_value *src = operand->value;
   if (src->kind != V4_TEMP || src->is_phi || src->fixed || src->block != block || operand->neg ||
       operand->abs || src == move->dest || (move->outmod && !fold_outmod(target, move)))
      return;
   if (!move->dest->carried)
      try_rename(target, renames, move);
}

static void drop_self_copies(struct v4_op *move)
{
   const struct v4_operand *src = &move->srcs[0];
   if (src->value != move->dest || src->neg || src->abs || move->outmod)
      return;

   unsigned kept = 0;
   for (unsigned lane = 0; lane < move->width; lane++) {
      if (src->components[lane] != move->components[lane])
         v4_copy_lane(move, kept++, lane);
   }
   move->width = kept;
}

static void forget_reads(struct v4_op *op)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      op->srcs[i].value->num_reads = 0;
      memset(op->srcs[i].value->uses, 0, sizeof(op->srcs[i].value->uses));
   }
}

static bool is_move(const struct v4_op *op)
{
   return op->kind == V4_ALU && op->op == GIR_OP_mov;
}

void v4_coalesce(struct v4_program *program)
{
   struct rename *renames = GIR_NEW(program->shader->arena, struct rename, program->num_values);
   v4_prune(program);

   for (uint32_t block = 0; block < program->num_blocks; block++) {
      for (uint32_t i = 0; i < program->blocks[block].ops.count; i++) {
         struct v4_op *op = program->blocks[block].ops.items[i];
         if (is_move(op))
            resolve_op(renames, op);
         v4_note_writer(op);
         if (is_move(op))
            coalesce_move(program->target, renames, op, block);
      }
   }

   for (uint32_t block = 0; block < program->num_blocks; block++) {
      for (uint32_t i = 0; i < program->blocks[block].ops.count; i++) {
         struct v4_op *op = program->blocks[block].ops.items[i];
         resolve_op(renames, op);
         forget_reads(op);
         if (is_move(op))
            drop_self_copies(op);
      }
   }
   v4_prune(program);
}
