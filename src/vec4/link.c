/* Builds each block's dependence graph, and counts the uses of every component, in one sweep. */
#include "vec4/program.h"

struct reader {
   struct v4_op *op;
   struct reader *next;
};

struct linker {
   struct v4_program *program;
   struct gir_arena *arena;
   uint32_t block;
   struct reader **readers;      /* by carried phi: since it was last written; NULL if no loop */
   struct reader *reading_quads; /* since the last discard, and that too */
   GIR_ARRAY(struct v4_value *) held;
};

/* `user` has its `linked_in` already. */
static inline void add_edge(struct linker *l, struct v4_op *input, struct v4_op *user)
{
   if (!input || input->linked_in != user->linked_in || input == user ||
       (input->users && input->users->user == user))
      return;

   struct v4_edge *edge = GIR_NEW_UNSET(l->arena, struct v4_edge, 1);
   *edge = (struct v4_edge){ input, user, user->inputs, input->users };
   user->inputs = input->users = edge;
   user->num_inputs++;
}

static void add_reader(struct linker *l, struct reader **list, struct v4_op *op)
{
   struct reader *reader = GIR_NEW_UNSET(l->arena, struct reader, 1);
   *reader = (struct reader){ op, *list };
   *list = reader;
}

static void wait_for_readers(struct linker *l, struct reader **list, struct v4_op *op)
{
   for (; *list; *list = (*list)->next)
      add_edge(l, (*list)->op, op);
}

static struct reader **readers_of(struct linker *l, const struct v4_value *carried)
{
   if (!l->readers)
      l->readers = GIR_NEW(l->arena, struct reader *, l->program->num_values);
   return &l->readers[carried->index];
}

/* A read inside a loop that began after the value was first written holds it to that loop's end. */
static void hold_through_loops(struct linker *l, const struct v4_operand *src)
{
   const struct v4_block *blocks = l->program->blocks;
   struct v4_value *value = src->value;
   for (uint32_t loop = blocks[l->block].loop; loop > value->first_block;
        loop = blocks[loop - 1].loop) {
      if (!value->held)
         *GIR_PUSH(l->arena, l->held) = value;
      value->held |= value->carried ? value->mask : src->reads;
      value->held_until = GIR_MAX(value->held_until, blocks[loop].loop_end);
   }
}

/* Without `has_hazards`, only results order the operations: there is no loop, discard or address.
 */
static GIR_ALWAYS_INLINE void link_op(struct linker *l, struct v4_op *op, bool has_hazards)
{
   op->linked_in = l->block + 1;
   bool reads_quad = has_hazards && op->kind == V4_DISCARD;
   if (reads_quad)
      wait_for_readers(l, &l->reading_quads, op);

   for (struct v4_op *link = op; link; link = link->chained) {
      reads_quad |= has_hazards && l->program->discards && v4_needs_quad(link);
      v4_for_each_src (src, link) {
         struct v4_value *value = src->value;
         if (value->kind != V4_TEMP)
            continue;
         unsigned left = src->reads;
         value->uses += v4_one_for_each(left);
         while (left)
            add_edge(l, v4_take_writer(value, &left), op);
         if (has_hazards && value->carried)
            add_reader(l, readers_of(l, value), op);
         if (has_hazards)
            hold_through_loops(l, src);
      }
   }

   if (reads_quad)
      add_reader(l, &l->reading_quads, op);
   if (op->dest) {
      if (has_hazards && op->dest->carried)
         wait_for_readers(l, readers_of(l, op->dest), op);
      if (op->dest->is_phi || op->dest->fixed)
         v4_note_writer(op);
   }
}

static GIR_ALWAYS_INLINE void link_block(struct linker *l, struct v4_block *block, bool has_hazards)
{
   struct v4_op **kept = block->ops.items;
   v4_for_each_op (op, block) {
      if (op->dest && (!op->mask || op->dest->kind == V4_FORWARDED))
         continue;
      link_op(l, op, has_hazards);
      *kept++ = op;
   }
   block->ops.count = kept - block->ops.items;
}

void v4_link(struct v4_program *program)
{
   struct linker l = { program, program->arena };
   if (program->num_blocks == 1 && !program->discards && !program->loads.count) {
      link_block(&l, program->blocks, false);
      return;
   }

   for (; l.block < program->num_blocks; l.block++)
      link_block(&l, &program->blocks[l.block], true);
   for (uint32_t i = 0; i < l.held.count; i++) {
      struct v4_value *value = l.held.items[i];
      value->uses += v4_one_for_each(value->held);
      *GIR_PUSH(program->arena, program->blocks[value->held_until].holds) =
         (struct v4_operand){ value, V4_XYZW, value->held };
   }
}
