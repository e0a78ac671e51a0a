/* Builds each block's dependence graph, and counts the uses of every component, in one sweep. */
#include "vec4/program.h"

struct reader {
   struct v4_op *op;
   struct reader *next;
};

struct linker {
   struct v4_program *program;
   uint32_t block;
   struct reader **readers;      /* by carried phi: since it was last written; NULL if no loop */
   struct reader *reading_quads; /* since the last discard, and that too */
   GIR_ARRAY(struct v4_value *) held;
};

static inline void add_edge(struct linker *l, struct v4_op *input, struct v4_op *user)
{
   if (!input || input->linked_in != l->block + 1 || (input->users && input->users->user == user))
      return;

   struct v4_edge *edge = GIR_NEW_UNSET(l->program->arena, struct v4_edge, 1);
   *edge = (struct v4_edge){ input, user, user->inputs, input->users };
   user->inputs = input->users = edge;
   user->num_inputs++;
}

static void add_reader(struct linker *l, struct reader **list, struct v4_op *op)
{
   struct reader *reader = GIR_NEW_UNSET(l->program->arena, struct reader, 1);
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
      l->readers = GIR_NEW(l->program->arena, struct reader *, l->program->num_values);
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
         *GIR_PUSH(l->program->arena, l->held) = value;
      value->held |= value->carried ? value->mask : src->reads;
      value->held_until = GIR_MAX(value->held_until, blocks[loop].loop_end);
   }
}

static inline void link_op(struct linker *l, struct v4_op *op, bool in_loop, bool discards)
{
   if (op->kind == V4_DISCARD)
      wait_for_readers(l, &l->reading_quads, op);

   bool reads_quad = op->kind == V4_DISCARD;
   for (struct v4_op *link = op; link; link = link->chained) {
      reads_quad |= discards && v4_needs_quad(link);
      v4_for_each_src (src, link) {
         struct v4_value *value = src->value;
         if (value->kind != V4_TEMP)
            continue;
         value->uses += v4_one_for_each(src->reads);
         for (unsigned left = src->reads; left;)
            add_edge(l, v4_take_writer(value, &left), op);
         if (value->carried)
            add_reader(l, readers_of(l, value), op);
         if (in_loop)
            hold_through_loops(l, src);
      }
   }

   if (reads_quad)
      add_reader(l, &l->reading_quads, op);
   if (op->dest) {
      if (op->dest->carried)
         wait_for_readers(l, readers_of(l, op->dest), op);
      if (op->dest->is_phi || op->dest->fixed)
         v4_note_writer(op);
   }
   op->linked_in = l->block + 1;
}

void v4_link(struct v4_program *program)
{
   struct linker l = { program };
   v4_for_each_block (block, program) {
      uint32_t kept = 0;
      l.block = block - program->blocks;
      v4_for_each_op (op, block) {
         if (op->dest && (!op->mask || op->dest->kind == V4_FORWARDED))
            continue;
         link_op(&l, op, block->loop, program->discards);
         block->ops.items[kept++] = op;
      }
      block->ops.count = kept;
   }

   for (uint32_t i = 0; i < l.held.count; i++) {
      struct v4_value *value = l.held.items[i];
      value->uses += v4_one_for_each(value->held);
      *GIR_PUSH(program->arena, program->blocks[value->held_until].holds) =
         (struct v4_operand){ value, V4_XYZW, value->held };
   }
}
