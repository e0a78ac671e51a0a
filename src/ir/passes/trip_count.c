/* Runs a loop's exit tests on constants. The lanes that they depend on become a small program of
 * scalar nodes, in which all else is unknown. The program has a fixed greatest size, so the cost is
 * that of finding the tests, plus a constant for each trip. */
#include "ir/passes/trip_count.h"

enum { MAX_NODES = 64, MAX_VISITS = 512, MAX_DEPTH = 16, MAX_TESTS = 16 };

/* An index into the nodes. Operands come before their users. */
typedef uint8_t node_id;
enum { UNKNOWN = 0 };

struct node {
   enum { CONSTANT, COUNTER, OPERATION } kind;
   uint8_t op, bit_size;
   node_id operands[GIR_MAX_ALU_SRCS]; /* a counter has one: its next value */
   struct gir_src phi;                 /* a counter's lane */
   bool known;
   uint64_t value;
};

struct program {
   const struct gir_rewriter *rw;
   gir_def loop;
   bool rewritten;
   unsigned num_nodes, num_visits, num_tests;
   struct node nodes[MAX_NODES];
   struct test {
      node_id condition;
      bool exit_on;
   } tests[MAX_TESTS];
};

/* Equal nodes are shared, so an increment that is repeated before each `continue` is one node. */
static node_id add_node(struct program *p, struct node node)
{
   for (unsigned id = UNKNOWN + 1; id < p->num_nodes; id++) {
      const struct node *other = &p->nodes[id];
      if (other->kind == node.kind && other->op == node.op && other->bit_size == node.bit_size &&
          other->value == node.value && gir_src_equal(other->phi, node.phi) &&
          (node.kind == COUNTER || !memcmp(other->operands, node.operands, sizeof(node.operands))))
         return id;
   }
   if (p->num_nodes == MAX_NODES)
      return UNKNOWN;
   p->nodes[p->num_nodes] = node;
   return p->num_nodes++;
}

/* One lane of a constant, or of a def from before the loop. */
static bool find_constant(const struct program *p, struct gir_src lane, uint64_t *value)
{
   const struct gir_impl *impl = p->rw->old;
   lane = gir_chase_lane(impl, lane, 0);
   if (p->rewritten && !gir_is_const(impl, lane)) {
      impl = p->rw->b->impl;
      lane = gir_chase_lane(impl, gir_rewrite_src(p->rw, lane), 0);
   }
   if (gir_is_const(impl, lane))
      *value = gir_const_bits(impl, lane, 0);
   return gir_is_const(impl, lane);
}

/* Whether one known operand can settle the result. */
static bool short_circuits(enum gir_op op)
{
   return op == GIR_OP_bcsel || op == GIR_OP_iand || op == GIR_OP_ior;
}

static node_id trace(struct program *p, struct gir_src lane, unsigned depth);

static node_id trace_operation(struct program *p, enum gir_op op, struct gir_src lane,
                               const struct gir_src *srcs, unsigned depth)
{
   struct node node = { OPERATION, op, lane.bit_size };
   bool any_known = false;
   for (unsigned i = 0; i < gir_op_infos[op].num_srcs; i++) {
      node.operands[i] = trace(p, gir_channel(srcs[i], lane.swizzle), depth + 1);
      if (node.operands[i] == UNKNOWN && !short_circuits(op))
         return UNKNOWN;
      any_known |= node.operands[i] != UNKNOWN;
   }
   return any_known ? add_node(p, node) : UNKNOWN;
}

static node_id trace_phi(struct program *p, struct gir_src lane, unsigned depth)
{
   const struct gir_impl *impl = p->rw->old;
   const struct gir_instr *phi = gir_instr(impl, lane.def);
   const struct gir_src *srcs = gir_srcs(impl, phi);
   const struct gir_block *block = gir_block_of(&p->rw->blocks, lane.def);

   if (block->start == p->loop) {
      struct node node = { COUNTER, .bit_size = lane.bit_size, .phi = lane, .known = true };
      bool starts_known = find_constant(p, gir_channel(srcs[0], lane.swizzle), &node.value);
      return starts_known ? add_node(p, node) : UNKNOWN;
   }
   if (!gir_is_cf(gir_instr(impl, block->start), GIR_CF_ENDIF) || phi->num_srcs != 2)
      return UNKNOWN;

   struct gir_src condition = gir_srcs(impl, gir_instr(impl, block->partner))[0];
   struct gir_src select[] = { condition, gir_channel(srcs[0], lane.swizzle),
                               gir_channel(srcs[1], lane.swizzle) };
   return trace_operation(p, GIR_OP_bcsel, gir_undef(1, lane.bit_size), select, depth);
}

static node_id trace(struct program *p, struct gir_src lane, unsigned depth)
{
   const struct gir_impl *impl = p->rw->old;
   if (depth > MAX_DEPTH || ++p->num_visits > MAX_VISITS)
      return UNKNOWN;

   lane = gir_chase_lane(impl, lane, 0);
   const struct gir_instr *instr = gir_instr(impl, lane.def);
   if (lane.def < p->loop || instr->type == GIR_INSTR_CONST) {
      struct node node = { CONSTANT, .bit_size = lane.bit_size, .known = true };
      return find_constant(p, lane, &node.value) ? add_node(p, node) : UNKNOWN;
   }
   if (instr->type == GIR_INSTR_PHI)
      return trace_phi(p, lane, depth);
   if (gir_is_lanewise(instr))
      return trace_operation(p, instr->op, lane, gir_srcs(impl, instr), depth);
   return UNKNOWN;
}

/* A counter's next value must be the same by every way back. Tracing it may add more counters. */
static void trace_counters(struct program *p)
{
   for (struct node *node = p->nodes; node < p->nodes + p->num_nodes; node++) {
      if (node->kind != COUNTER)
         continue;

      const struct gir_instr *phi = gir_instr(p->rw->old, node->phi.def);
      for (unsigned edge = 1; edge < phi->num_srcs; edge++) {
         struct gir_src src = gir_srcs(p->rw->old, phi)[edge];
         node_id next = trace(p, gir_channel(src, node->phi.swizzle), 0);
         node->operands[0] = edge == 1 || next == node->operands[0] ? next : UNKNOWN;
      }
   }
}

/* A test is an arm that ends with a break, of an `if` that no `continue` can skip. */
static void find_tests(struct program *p)
{
   const struct gir_impl *impl = p->rw->old;
   const struct gir_blocks *blocks = &p->rw->blocks;
   const struct gir_block *last = gir_last_block(blocks, p->loop);

   for (const struct gir_block *block = gir_block_of(blocks, p->loop);
        block < last && p->num_tests < MAX_TESTS; block++) {
      if (block->target == p->loop)
         return;

      gir_def parent = block->parent;
      if (block->target != last->end || !gir_is_cf(gir_instr(impl, parent), GIR_CF_IF) ||
          gir_block_of(blocks, parent - 1)->parent != p->loop)
         continue;

      struct test test = { trace(p, gir_srcs(impl, gir_instr(impl, parent))[0], 0),
                           gir_is_cf(gir_instr(impl, block->end), GIR_CF_ELSE) };
      if (test.condition != UNKNOWN)
         p->tests[p->num_tests++] = test;
   }
}

static void evaluate(struct node *nodes, struct node *node)
{
   struct gir_operand operands[GIR_MAX_ALU_SRCS];
   uint64_t settling = node->op == GIR_OP_ior ? gir_lane_from_int(UINT64_MAX, node->bit_size) : 0;
   bool settled = false;

   node->known = true;
   for (unsigned i = 0; i < gir_op_infos[node->op].num_srcs; i++) {
      const struct node *operand = &nodes[node->operands[i]];
      operands[i] = (struct gir_operand){ &operand->value, operand->bit_size };
      node->known &= operand->known;
      settled |= operand->known && operand->value == settling;
   }

   if (node->known) {
      gir_eval_alu(node->op, 1, operands, node->bit_size, &node->value);
   } else if (node->op == GIR_OP_bcsel) {
      const struct node *condition = &nodes[node->operands[0]];
      const struct node *chosen = &nodes[node->operands[condition->value ? 1 : 2]];
      node->known = condition->known && chosen->known;
      node->value = chosen->value;
   } else if (short_circuits(node->op)) {
      node->known = settled;
      node->value = settling;
   }
}

/* Returns whether some test is sure to leave the loop. */
static bool run_trip(struct program *p)
{
   for (unsigned id = 0; id < p->num_nodes; id++) {
      if (p->nodes[id].kind == OPERATION)
         evaluate(p->nodes, &p->nodes[id]);
   }
   for (const struct test *test = p->tests; test < p->tests + p->num_tests; test++) {
      if (p->nodes[test->condition].known && p->nodes[test->condition].value == test->exit_on)
         return true;
   }

   /* One counter may take the value of another, so all read before any is written. */
   struct node next[MAX_NODES];
   for (unsigned id = 0; id < p->num_nodes; id++) {
      if (p->nodes[id].kind == COUNTER)
         next[id] = p->nodes[p->nodes[id].operands[0]];
   }
   for (unsigned id = 0; id < p->num_nodes; id++) {
      if (p->nodes[id].kind == COUNTER) {
         p->nodes[id].known = next[id].known;
         p->nodes[id].value = next[id].value;
      }
   }
   return false;
}

uint32_t gir_trip_count(const struct gir_rewriter *rw, gir_def loop, bool rewritten, uint32_t limit)
{
   struct program p = { rw, loop, rewritten, .num_nodes = UNKNOWN + 1 };
   find_tests(&p);
   if (!p.num_tests)
      return 0;

   trace_counters(&p);
   for (uint32_t trips = 1; trips <= limit; trips++) {
      if (run_trip(&p))
         return trips;
   }
   return 0;
}
