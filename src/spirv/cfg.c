/* Finds the order, dominators and loops of a function's blocks. A header has an edge to its merge
 * and its continue target too, so that it dominates them however its branches end. */
#include "spirv/cfg.h"

struct graph {
   struct spirv_reader *r;
   struct spirv_node *nodes;
   struct spirv_node **ordered; /* those that can be reached, in reverse postorder */
   uint32_t count;
};

uint32_t spirv_case_words(struct spirv_reader *r)
{
   const struct spirv_id *selector = spirv_id(r, spirv_word(r, 1));
   uint32_t at = r->at, type = 0;

   /* The selector may not have been read yet. */
   if (selector->kind == SPIRV_ID_VALUE)
      return selector->value->type->bit_size == 64 ? 2 : 1;
   for (spirv_seek(r, r->function->at); r->at < at && !type; spirv_next(r)) {
      spirv_spend(r, 1);
      if (r->length > 2 && r->words[r->at + 2] == r->words[at + 1] &&
          r->words[r->at + 1] < r->id_bound && r->ids[r->words[r->at + 1]] &&
          r->ids[r->words[r->at + 1]]->kind == SPIRV_ID_TYPE)
         type = r->words[r->at + 1];
   }
   spirv_seek(r, at);
   return type && r->ids[type]->type->bit_size == 64 ? 2 : 1;
}

static struct spirv_node *add_edge(struct graph *g, struct spirv_node *from, uint32_t word)
{
   const struct spirv_block *block = spirv_block_at(g->r, word);
   struct spirv_node *to = &g->nodes[block->number];
   to->block = block;
   spirv_spend(g->r, 1);

   /* The edges of one node are added together, so a repeated one is its target's last. */
   if (!to->predecessors.count || to->predecessors.items[to->predecessors.count - 1] != from) {
      *GIR_PUSH(g->r->arena, from->successors) = to;
      *GIR_PUSH(g->r->arena, to->predecessors) = from;
   }
   return to;
}

/* What is visited first comes last in the order. */
static void add_edges(struct graph *g, struct spirv_node *node)
{
   struct spirv_reader *r = g->r;
   if (node->block->merge_at) {
      spirv_seek(r, node->block->merge_at);
      node->merge = add_edge(g, node, 1);
      node->merge->is_declared = true;
      node->has_loop_merge = node->is_header = r->op == SpvOpLoopMerge;
      if (node->is_header && spirv_block_at(r, 2) != node->block)
         add_edge(g, node, 2)->is_declared = true;
   }
   if (!node->block->last_at)
      spirv_invalid(r, "the block %%%u has no terminator", node->block->label);

   spirv_seek(r, node->block->last_at);
   if (r->op == SpvOpBranch)
      add_edge(g, node, 1);
   if (r->op == SpvOpBranchConditional)
      add_edge(g, node, 3);
   if (r->op == SpvOpBranchConditional || r->op == SpvOpSwitch)
      add_edge(g, node, 2);
   if (r->op == SpvOpSwitch) {
      uint32_t step = spirv_case_words(r) + 1;
      for (uint32_t word = 2 + step; word < r->length + step - 1; word += step)
         add_edge(g, node, word);
   }
}

static void find_order(struct graph *g, struct spirv_node *first, uint32_t most)
{
   struct visit {
      struct spirv_node *node;
      uint32_t next;
   } *stack = GIR_NEW_UNSET(g->r->arena, struct visit, most);
   struct spirv_node **end = GIR_NEW_UNSET(g->r->arena, struct spirv_node *, most) + most;
   uint32_t depth = 0;

   for (struct spirv_node *node = first; node || depth;) {
      if (node && !node->order) {
         node->order = 1;
         add_edges(g, node);
         stack[depth++] = (struct visit){ node };
      }
      struct visit *top = &stack[depth - 1];
      node =
         top->next < top->node->successors.count ? top->node->successors.items[top->next++] : NULL;
      if (!node)
         *(end - ++g->count) = stack[--depth].node;
   }
   g->ordered = end - g->count;
   for (uint32_t i = 0; i < g->count; i++)
      g->ordered[i]->order = i + 1;
}

static struct spirv_node *common_dominator(struct graph *g, struct spirv_node *a,
                                           struct spirv_node *b)
{
   while (a != b) {
      spirv_spend(g->r, 1);
      if (a->order > b->order)
         a = a->dominator;
      else
         b = b->dominator;
   }
   return a;
}

/* In a reducible graph the forward edges decide them, so one sweep is enough. */
static void find_dominators(struct graph *g)
{
   for (uint32_t i = 1; i < g->count; i++) {
      struct spirv_node *node = g->ordered[i];
      uint32_t forward_edges = 0;
      for (uint32_t edge = 0; edge < node->predecessors.count; edge++) {
         struct spirv_node *from = node->predecessors.items[edge];
         if (from->order < node->order)
            node->dominator = forward_edges++ ? common_dominator(g, node->dominator, from) : from;
      }
      node->follows = forward_edges > 1 || node->is_declared;
   }
}

/* Claims all that reaches a back edge without passing the header. Inner loops are whole by now. */
static void find_loop(struct graph *g, struct spirv_node *header)
{
   GIR_ARRAY(struct spirv_node *) work = { 0 };
   for (uint32_t i = 0; i < header->predecessors.count; i++) {
      struct spirv_node *from = header->predecessors.items[i];
      if (from->order < header->order)
         continue;
      if (common_dominator(g, header, from) != header)
         spirv_unsupported(g->r, "a loop with two entries, at %%%u,", header->block->label);
      header->is_header = true;
      *GIR_PUSH(g->r->arena, work) = from;
   }

   while (work.count) {
      struct spirv_node *node = work.items[--work.count];
      for (; node->loop; node = node->loop)
         spirv_spend(g->r, 1);
      if (node == header)
         continue;
      node->loop = header;
      for (uint32_t i = 0; i < node->predecessors.count; i++)
         *GIR_PUSH(g->r->arena, work) = node->predecessors.items[i];
   }
}

/* A declared loop also holds the blocks that only leave it: invocations meet again at its merge. */
static void widen_declared_loop(struct spirv_node *node)
{
   struct spirv_node *loop = spirv_loop_within(node->dominator);
   if (loop && loop->has_loop_merge)
      node->loop = node == loop->merge ? loop->loop : loop;
}

/* The lists are built from their ends. */
static void attach(struct graph *g, struct spirv_node *node)
{
   struct spirv_node **list = &node->dominator->first_follower;
   for (struct spirv_node *left = spirv_loop_within(node->dominator); left != node->loop;
        left = left->loop) {
      spirv_spend(g->r, 1);
      if (!left)
         spirv_invalid(g->r, "the merges do not fit the flow at %%%u", node->block->label);
      list = &left->first_after_loop;
      node->follows = true;
   }
   if (node->follows) {
      node->next_follower = *list;
      *list = node;
   }
}

struct spirv_node *spirv_build_cfg(struct spirv_reader *r, const struct spirv_block *first)
{
   struct graph g = { r, GIR_NEW(r->arena, struct spirv_node, r->function->num_blocks) };
   g.nodes[first->number].block = first;
   find_order(&g, &g.nodes[first->number], r->function->num_blocks);
   find_dominators(&g);
   for (uint32_t i = g.count; i-- > 0;)
      find_loop(&g, g.ordered[i]);
   for (uint32_t i = 1; i < g.count; i++)
      widen_declared_loop(g.ordered[i]);
   for (uint32_t i = g.count; i-- > 1;)
      attach(&g, g.ordered[i]);
   return g.nodes;
}
