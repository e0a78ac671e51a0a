/* Orders a block by a depth-first walk of its dependence graph, so that each result is made just
 * before it is needed. An operation that frees as many lanes as it takes goes as soon as it can.
 * The order is only a priority: a target still moves operations up into whatever room it finds. */
#include "vec4/program.h"

enum {
   MAX_LEAVES = 8,

   /* Work for the scalar unit goes first, since it leaves holes that other work can fill. */
   SCALAR_UNIT_COST = 3,
};

struct link {
   struct node *node;
   struct link *next;
};

/* An operand of an operation, or of one that is forwarded to it. */
struct leaf {
   struct v4_operand *operand;
   unsigned mask;
};

struct node {
   struct v4_op *op;
   struct leaf *leaves;
   struct link *inputs, *users; /* inputs by priority */
   struct node *latest_user;
   uint32_t num_leaves, waiting;
   uint32_t hunger; /* lanes that computing it needs, if nothing were shared */
   uint32_t path;   /* the cost of the dearest chain of operations that ends in it */
   bool needs_quad, done;
};

struct value_state {
   struct node *writers[V4_LANES];
   struct link *readers; /* of a carried phi, since it was last written */
   uint32_t reads_done[V4_LANES];
   uint32_t block; /* of the two above, plus 1 */
   uint32_t next_read;
   bool started;
};

struct orderer {
   struct gir_arena *arena;
   struct v4_program *program;
   unsigned rank; /* of the exports that may go now */
   struct value_state *values;
   GIR_ARRAY(struct node *) walk, eager, order;
};

static void find_leaves(struct node *node, struct v4_op *op, struct leaf *leaves)
{
   node->needs_quad |= v4_needs_quad(op);
   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_value *value = op->srcs[i].value;
      if (value->kind == V4_TEMP)
         leaves[node->num_leaves++] = (struct leaf){ &op->srcs[i], v4_read_mask(op, i) };
      else if (value->kind == V4_FORWARDED && value->reader == &op->srcs[i])
         find_leaves(node, value->forwarder, leaves);
   }
}

static struct value_state *state_in(struct orderer *o, const struct v4_value *value, uint32_t block)
{
   struct value_state *state = &o->values[value->index];
   if (state->block != block + 1) {
      memset(state->writers, 0, sizeof(state->writers));
      state->readers = NULL;
      state->block = block + 1;
   }
   return state;
}

static void push_link(struct orderer *o, struct link **at, struct node *node)
{
   struct link *link = GIR_NEW_UNSET(o->arena, struct link, 1);
   *link = (struct link){ node, *at };
   *at = link;
}

static bool goes_before(const struct node *a, const struct node *b)
{
   return a->path != b->path ? a->path > b->path
                             : a->hunger - a->op->width >= b->hunger - b->op->width;
}

static void add_input(struct orderer *o, struct node *node, struct node *input)
{
   enum { MAX_SORTED = 16 };
   if (!input || input == node || input->latest_user == node)
      return;

   struct link **at = &node->inputs;
   for (unsigned i = 0; *at && i < MAX_SORTED && goes_before((*at)->node, input); i++)
      at = &(*at)->next;
   push_link(o, at, input);
   push_link(o, &input->users, node);
   input->latest_user = node;
   node->waiting++;
}

/* A read inside a loop that began after the value was first written holds it to that loop's end. */
static void hold_through_loops(const struct v4_program *program, struct leaf leaf, uint32_t block)
{
   struct v4_value *value = leaf.operand->value;
   for (uint32_t loop = program->blocks[block].loop; loop > value->first_block;
        loop = program->blocks[loop - 1].loop) {
      value->held |= leaf.mask;
      value->held_until = GIR_MAX(value->held_until, program->blocks[loop].loop_end);
   }
}

static void add_node(struct orderer *o, struct node *node, uint32_t block)
{
   struct v4_op *op = node->op;
   struct leaf leaves[MAX_LEAVES];
   find_leaves(node, op, leaves);
   node->leaves = gir_memdup(o->arena, leaves, node->num_leaves, sizeof(*leaves));

   for (unsigned i = 0; i < node->num_leaves; i++) {
      struct value_state *state = state_in(o, leaves[i].operand->value, block);
      gir_for_each_bit (component, leaves[i].mask)
         add_input(o, node, state->writers[component]);
      if (leaves[i].operand->value->carried)
         push_link(o, &state->readers, node);
      hold_through_loops(o->program, leaves[i], block);
   }

   if (op->dest) {
      struct value_state *state = state_in(o, op->dest, block);
      for (; state->readers; state->readers = state->readers->next)
         add_input(o, node, state->readers->node);
      for (unsigned lane = 0; lane < op->width; lane++)
         state->writers[op->components[lane]] = node;
   }

   uint32_t kept = 0;
   node->hunger = op->width;
   for (const struct link *input = node->inputs; input; input = input->next) {
      node->hunger = GIR_MAX(node->hunger, kept + input->node->hunger);
      kept += input->node->op->width;
      node->path = GIR_MAX(node->path, input->node->path);
   }
   node->path +=
      op->kind == V4_ALU && gir_op_has(op->op, GIR_TRANSCENDENTAL) ? SCALAR_UNIT_COST : 1;
}

static bool relieves_pressure(const struct orderer *o, const struct node *node)
{
   const struct v4_value *dest = node->op->dest;
   if (!dest || (dest->export && dest->export->rank > o->rank))
      return false;

   int taken = o->values[dest->index].started ? 0 : (int)gir_count_bits(dest->mask);
   for (unsigned i = 0; i < node->num_leaves; i++) {
      const struct v4_value *value = node->leaves[i].operand->value;
      gir_for_each_bit (component, node->leaves[i].mask) {
         uint32_t reads = o->values[value->index].reads_done[component] + 1;
         for (unsigned later = i + 1; later < node->num_leaves; later++)
            reads += node->leaves[later].operand->value == value &&
                     node->leaves[later].mask >> component & 1;
         taken -= reads == value->uses[component];
      }
   }
   return taken <= 0;
}

static void append(struct orderer *o, struct node *node)
{
   node->done = true;
   o->order.items[o->order.count++] = node;
   if (node->op->dest)
      o->values[node->op->dest->index].started = true;
   for (unsigned i = 0; i < node->num_leaves; i++) {
      gir_for_each_bit (component, node->leaves[i].mask)
         o->values[node->leaves[i].operand->value->index].reads_done[component]++;
   }
   for (const struct link *user = node->users; user; user = user->next) {
      if (--user->node->waiting == 0)
         o->eager.items[o->eager.count++] = user->node;
   }
}

static void append_with_followers(struct orderer *o, struct node *node)
{
   append(o, node);
   while (o->eager.count) {
      struct node *follower = o->eager.items[--o->eager.count];
      if (!follower->done && relieves_pressure(o, follower))
         append(o, follower);
   }
}

/* Appends all that `root` depends on, but not `root`. */
static void append_inputs(struct orderer *o, struct node *root)
{
   o->walk.items[o->walk.count++] = root;
   while (o->walk.count) {
      struct node *node = o->walk.items[o->walk.count - 1];
      while (node->inputs && node->inputs->node->done)
         node->inputs = node->inputs->next;

      if (node->inputs) {
         o->walk.items[o->walk.count++] = node->inputs->node;
      } else {
         o->walk.count--;
         if (node != root && !node->done)
            append_with_followers(o, node);
      }
   }
}

static void append_tree(struct orderer *o, struct node *root)
{
   if (!root->done)
      append_inputs(o, root);
   if (!root->done)
      append_with_followers(o, root);
}

/* A discard goes early, to save work, but never before a lookup or derivative that stood before it:
 * whether a discarded pixel still serves its quad is not known. */
static void append_early_discards(struct orderer *o, struct node *nodes, uint32_t count)
{
   const struct node *pending = nodes;
   for (struct node *node = nodes; node < nodes + count; node++) {
      if (node->op->kind != V4_DISCARD)
         continue;
      append_inputs(o, node);
      while (pending < nodes + count && (pending->done || !pending->needs_quad ||
                                         pending->op->first_position > node->op->position))
         pending++;
      if (pending < nodes + count)
         return;
      append_with_followers(o, node);
      pending = node;
   }
}

static void order_block(struct orderer *o, uint32_t index)
{
   struct v4_block *block = &o->program->blocks[index];
   uint32_t count = block->ops.count;
   struct node *nodes = GIR_NEW(o->arena, struct node, count);
   GIR_RESERVE(o->arena, o->walk, count);
   GIR_RESERVE(o->arena, o->eager, count);
   GIR_RESERVE(o->arena, o->order, count);

   for (uint32_t i = 0; i < count; i++) {
      nodes[i].op = block->ops.items[i];
      add_node(o, &nodes[i], index);
   }

   append_early_discards(o, nodes, count);
   for (uint32_t i = 0; i < count; i++) {
      const struct v4_op *op = nodes[i].op;
      if (op->kind == V4_EXPORT && op->srcs[0].value->export)
         o->rank = op->srcs[0].value->export->rank;
      if (!op->dest)
         append_inputs(o, &nodes[i]);
      else if (!op->dest->export && !nodes[i].users)
         append_tree(o, &nodes[i]);
   }
   for (uint32_t i = 0; i < count; i++)
      append_tree(o, &nodes[i]);

   for (uint32_t i = 0; i < count; i++)
      block->ops.items[i] = o->order.items[o->order.count - count + i]->op;
}

static void link_reads(struct orderer *o)
{
   for (uint32_t position = o->order.count; position-- > 0;) {
      const struct node *node = o->order.items[position];
      for (unsigned i = 0; i < node->num_leaves; i++) {
         struct v4_operand *operand = node->leaves[i].operand;
         uint32_t next = o->values[operand->value->index].next_read;
         operand->next_read = next ? next : UINT32_MAX;
      }
      for (unsigned i = 0; i < node->num_leaves; i++)
         o->values[node->leaves[i].operand->value->index].next_read = position + 1;
      if (node->op->dest)
         node->op->next_read = o->values[node->op->dest->index].next_read;
   }
}

void v4_order(struct v4_program *program)
{
   struct gir_arena *arena = program->shader->arena;
   struct orderer o = { arena, program, 1,
                        GIR_NEW(arena, struct value_state, program->num_values) };
   for (uint32_t block = 0; block < program->num_blocks; block++)
      order_block(&o, block);
   link_reads(&o);
}
