/* Orders a block by a depth-first walk of its dependence graph, so that each result is made just
 * before it is needed. An operation that frees as many lanes as it takes goes as soon as it can.
 * The order is only a priority: a target still moves operations up into whatever room it finds. */
#include "vec4/search.h"

enum { MAX_COMPARED_INPUTS = 8 };

enum knob {
   PATH_WEIGHT,
   HUNGER_WEIGHT,
   NOISE,
   EAGERNESS, /* lanes that a follower may take beyond those that it frees */
   KNOBS,
};

static const struct v4_knob knobs[KNOBS] = {
   [PATH_WEIGHT] = { 1, 0, 8 },
   [HUNGER_WEIGHT] = { 1, 0, 8 },
   [NOISE] = { 0, 0, 24 },
   [EAGERNESS] = { 0, 0, 2 },
};

struct node {
   const struct v4_edge *inputs_left;
   uint32_t waiting;
   uint32_t hunger; /* lanes that computing it needs, if nothing were shared */
   uint32_t path;   /* the longest chain of operations that ends in it */
   uint32_t weight; /* of two inputs the heavier goes first */
   bool done, is_follower;
};

struct progress {
   v4_counts uses_done;
   struct v4_op *passed_over; /* a reader that was ready, but would have freed too little */
};

struct orderer {
   struct v4_program *program;
   uint8_t settings[KNOBS];
   unsigned rank;      /* of the exports that may go now */
   struct node *nodes; /* by position */
   struct progress *values;
   struct v4_op **walk, **followers, **ordered;
};

static void weigh(struct orderer *o, struct v4_op *op)
{
   struct node node = { op->inputs, op->num_inputs, v4_count(op->mask) };
   uint32_t kept = 0, most = 0;
   for (const struct v4_edge *edge = op->inputs; edge; edge = edge->next_input) {
      const struct node *input = &o->nodes[edge->input->position];
      unsigned width = v4_count(edge->input->mask);
      node.path = GIR_MAX(node.path, input->path);
      most = GIR_MAX(most, input->hunger - width);
      kept += width;
   }
   node.hunger = GIR_MAX(node.hunger, kept + most / 2);
   node.weight = o->settings[PATH_WEIGHT] * ++node.path +
                 o->settings[HUNGER_WEIGHT] * (node.hunger - v4_count(op->mask));
   if (o->settings[NOISE])
      node.weight += v4_noise(o->program->attempt, op->position) % o->settings[NOISE];
   o->nodes[op->position] = node;
}

static inline v4_counts uses_left(const struct orderer *o, const struct v4_value *value)
{
   return value->uses - o->values[value->index].uses_done;
}

static bool relieves_pressure(struct orderer *o, struct v4_op *op)
{
   const struct v4_value *dest = op->dest;
   if (!dest || (dest->export && dest->export->rank > o->rank))
      return false;

   int taken = (int)v4_count(dest->mask);
   for (unsigned left = dest->mask & ~op->mask; left && taken;) {
      const struct v4_op *other = v4_take_writer(dest, &left);
      if (other && other->linked_in == op->linked_in && o->nodes[other->position].done)
         taken = 0;
   }

   for (struct v4_op *link = op; link; link = link->chained) {
      v4_for_each_src (src, link) {
         o->values[src->value->index].uses_done += v4_one_for_each(src->reads);
         if (src->value->kind == V4_TEMP)
            taken -= (int)v4_count(src->reads & ~v4_counted_lanes(uses_left(o, src->value)));
      }
   }
   for (struct v4_op *link = op; link; link = link->chained) {
      v4_for_each_src (src, link) {
         o->values[src->value->index].uses_done -= v4_one_for_each(src->reads);
         o->values[src->value->index].passed_over = op;
      }
   }
   return taken <= o->settings[EAGERNESS];
}

static inline struct v4_op **add_follower(struct orderer *o, struct v4_op **top, struct v4_op *op)
{
   struct node *node = &o->nodes[op->position];
   if (!node->done && !node->is_follower) {
      node->is_follower = true;
      *top++ = op;
   }
   return top;
}

/* What it makes ready may follow it, and so may another reader of what it reads. */
static void append_with_followers(struct orderer *o, struct v4_op *op)
{
   for (struct v4_op **top = o->followers;;) {
      o->nodes[op->position].done = true;
      *o->ordered++ = op;
      for (struct v4_op *link = op; link; link = link->chained) {
         v4_for_each_src (src, link) {
            struct progress *progress = &o->values[src->value->index];
            progress->uses_done += v4_one_for_each(src->reads);
            if (src->value->kind == V4_TEMP && progress->passed_over &&
                progress->passed_over->linked_in == op->linked_in)
               top = add_follower(o, top, progress->passed_over);
         }
      }
      for (const struct v4_edge *edge = op->users; edge; edge = edge->next_user) {
         if (--o->nodes[edge->user->position].waiting == 0)
            top = add_follower(o, top, edge->user);
      }

      do {
         if (top == o->followers)
            return;
         op = *--top;
         o->nodes[op->position].is_follower = false;
      } while (!relieves_pressure(o, op));
   }
}

/* It must have one that is not done. */
static struct v4_op *next_input(const struct orderer *o, struct v4_op *op)
{
   struct v4_op *best = NULL;
   const struct v4_edge **first = &o->nodes[op->position].inputs_left;
   while (o->nodes[(*first)->input->position].done)
      *first = (*first)->next_input;

   const struct v4_edge *edge = *first;
   for (unsigned seen = 0; edge && seen < MAX_COMPARED_INPUTS; seen++, edge = edge->next_input) {
      if (!o->nodes[edge->input->position].done &&
          (!best || o->nodes[edge->input->position].weight >= o->nodes[best->position].weight))
         best = edge->input;
   }
   return best;
}

/* Appends all that `root` depends on; and `root`, if it has a result. */
static void append_tree(struct orderer *o, struct v4_op *root)
{
   struct v4_op **top = o->walk;
   for (struct v4_op *op = root;;) {
      const struct node *node = &o->nodes[op->position];
      if (node->waiting) {
         *top++ = op;
         op = next_input(o, op);
         continue;
      }
      if (!node->done && (op->dest || op != root))
         append_with_followers(o, op);
      if (top == o->walk)
         return;
      op = *--top;
   }
}

/* A discard goes early, to save work, unless a lookup or derivative that it does not need stood
 * before it. */
static void append_early_discards(struct orderer *o, struct v4_op **ops, uint32_t count)
{
   for (uint32_t i = 0; i < count; i++) {
      struct v4_op *op = ops[i];
      if (op->kind != V4_DISCARD)
         continue;
      v4_for_each_src (src, op) {
         for (unsigned left = src->value->kind == V4_TEMP ? src->reads : 0; left;) {
            struct v4_op *writer = v4_take_writer(src->value, &left);
            if (writer && writer->linked_in == op->linked_in && writer->position < op->position)
               append_tree(o, writer);
         }
      }
      if (o->nodes[op->position].waiting)
         return;
      append_with_followers(o, op);
   }
}

static void order_block(struct orderer *o, struct v4_block *block)
{
   const struct v4_program *program = o->program;
   uint32_t count = block->ops.count;
   struct v4_op **ops = block->ops.items;
   o->nodes = GIR_NEW_UNSET(program->arena, struct node, count);
   o->walk = GIR_NEW_UNSET(program->arena, struct v4_op *, 3 * (size_t)count);
   o->followers = o->walk + count;
   block->ops.items = o->ordered = o->followers + count;
   block->ops.capacity = count;

   for (uint32_t i = 0; i < count; i++) {
      ops[i]->position = i;
      weigh(o, ops[i]);
   }

   if (program->discards)
      append_early_discards(o, ops, count);
   for (uint32_t i = 0; i < count; i++) {
      struct v4_op *op = ops[i];
      if (op->kind == V4_EXPORT && op->srcs[0].value->export)
         o->rank = op->srcs[0].value->export->rank;
      if (!op->users)
         append_tree(o, op);
   }
   for (uint32_t i = 0; i < count; i++) {
      if (!o->nodes[i].done)
         append_with_followers(o, ops[i]);
   }
}

void v4_order(struct v4_program *program, uint32_t least)
{
   struct orderer o = { program, .rank = 1 };
   v4_for_each_block (block, program) {
      if (block->ops.count <= least)
         continue;
      if (!o.values) {
         o.values = GIR_NEW(program->arena, struct progress, program->num_values);
         v4_turn_knobs(program->attempt, knobs, KNOBS, o.settings);
      }
      order_block(&o, block);
   }
}
