/* Emits any reducible flow as nested ifs and loops, each block once.
 *
 * A branch to a node that follows (cfg.h) only sets that node's flag, and the node runs later under
 * `if flag`. A loop repeats if its header's flag is set at the end of its body. The flags are slots
 * of the builder, so where every path sets one, as after an ordinary if or loop, no test is left.
 */
#include "spirv/cfg.h"

struct walk {
   struct spirv_reader *r;
   struct spirv_node *nodes;
   struct spirv_node *loop;  /* the innermost */
   struct spirv_node *merge; /* of the innermost selection within it */
   uint32_t depth;           /* of the nodes whose followers wait */
};

static void emit_nodes(struct walk w, struct spirv_node *node);

static struct spirv_node *node_at(struct walk w, uint32_t word)
{
   return &w.nodes[spirv_block_at(w.r, word)->number];
}

static void set_pending(struct walk w, const struct spirv_node *node, bool value)
{
   gir_write_slot(w.r->b, node->pending, gir_imm_bool(w.r->b, value), 1);
}

static bool leaves_loop(struct walk w, struct spirv_node *to)
{
   return w.loop && to != w.loop && (to->loop != w.loop || to->order < w.loop->order);
}

/* These two return the node to go on with in this scope, or NULL. */
static struct spirv_node *branch(struct walk w, const struct spirv_node *from,
                                 struct spirv_node *to)
{
   bool goes_back = to->order <= from->order;
   spirv_write_phis(w.r, from->block, to->block);
   if (!goes_back && !to->follows)
      return to;
   if (!goes_back && to->is_emitted)
      spirv_invalid(w.r, "the merges do not fit the flow at %%%u", to->block->label);

   set_pending(w, to, true);
   if (leaves_loop(w, to))
      gir_jump(w.r->b, GIR_JUMP_BREAK);
   return NULL;
}

static void emit_arm(struct walk w, const struct spirv_node *from, struct spirv_node *to)
{
   uint32_t branch_at = w.r->at;
   spirv_enter_scope(w.r);
   emit_nodes(w, branch(w, from, to));
   w.r->depth--;
   spirv_seek(w.r, branch_at);
}

static struct spirv_node *branch_conditionally(struct walk w, const struct spirv_node *from)
{
   struct gir_builder *b = w.r->b;
   struct gir_src condition = spirv_src_at(w.r, 1, GIR_BOOL, 1);
   struct spirv_node *if_true = node_at(w, 2), *if_false = node_at(w, 3);
   if (if_true == if_false)
      return branch(w, from, if_true);

   bool exits_if_true = leaves_loop(w, if_true);
   if (exits_if_true || leaves_loop(w, if_false)) {
      gir_push_if(b, exits_if_true ? condition : GIR_ALU(b, inot, condition));
      emit_arm(w, from, exits_if_true ? if_true : if_false);
      gir_pop_if(b);
      return branch(w, from, exits_if_true ? if_false : if_true);
   }
   gir_push_if(b, condition);
   emit_arm(w, from, if_true);
   gir_push_else(b);
   emit_arm(w, from, if_false);
   gir_pop_if(b);
   return NULL;
}

/* The cases follow each other, so that their number adds no nesting. */
static void branch_by_cases(struct walk w, const struct spirv_node *from)
{
   struct spirv_reader *r = w.r;
   struct gir_builder *b = r->b;
   struct gir_src selector = spirv_src_at(r, 1, GIR_INT, 1), any = gir_imm_bool(b, false);
   uint32_t step = spirv_case_words(r) + 1;
   struct spirv_node *otherwise = node_at(w, 2);

   for (uint32_t i = from->successors.count; i-- > 0;) {
      struct spirv_node *to = from->successors.items[i];
      struct gir_src chosen = GIR_NO_SRC;
      spirv_spend(r, r->length / 16);
      for (uint32_t word = 3; to != otherwise && word < r->length; word += step) {
         if (node_at(w, word + step - 1) != to)
            continue;
         uint64_t high = step > 2 ? (uint64_t)spirv_word(r, word + 1) << 32 : 0;
         struct gir_src label = gir_int_like(b, (int64_t)(high | spirv_word(r, word)), selector);
         struct gir_src equal = GIR_ALU(b, ieq, selector, label);
         chosen = chosen.num_components ? GIR_ALU(b, ior, chosen, equal) : equal;
      }
      if (!chosen.num_components)
         continue;
      any = GIR_ALU(b, ior, any, chosen);
      gir_push_if(b, chosen);
      emit_arm(w, from, to);
      gir_pop_if(b);
   }
   gir_push_if(b, GIR_ALU(b, inot, any));
   emit_arm(w, from, otherwise);
   gir_pop_if(b);
}

/* After a discard the invocation goes on as a helper, so it should meet the others again. */
static struct spirv_node *emit_block(struct walk w, struct spirv_node *node)
{
   struct spirv_reader *r = w.r;
   node->is_emitted = true;
   if (node->merge && !node->is_header)
      w.merge = node->merge;

   spirv_emit_instructions(r, node->block);
   switch (r->op) {
   case SpvOpBranch: return branch(w, node, node_at(w, 1));
   case SpvOpBranchConditional: return branch_conditionally(w, node);
   case SpvOpSwitch: branch_by_cases(w, node); return NULL;
   default:
      if (!spirv_emit_exit(r) && (w.merge || (w.loop && w.loop->merge)))
         set_pending(w, w.merge ? w.merge : w.loop->merge, true);
      return NULL;
   }
}

/* The last follower, if it runs for certain, is left to the caller. */
static struct spirv_node *emit_followers(struct walk w, struct spirv_node *node)
{
   struct gir_builder *b = w.r->b;
   for (; node; node = node->next_follower) {
      struct gir_src pending = gir_read_slot(b, node->pending);
      bool is_known = gir_is_const(b->impl, pending);
      if (b->unreachable || (is_known && !gir_const_bits(b->impl, pending, 0)))
         continue;

      set_pending(w, node, false);
      if (is_known && !node->next_follower)
         return node;
      gir_push_if(b, pending);
      spirv_enter_scope(w.r);
      emit_nodes(w, node);
      w.r->depth--;
      gir_pop_if(b);
   }
   return NULL;
}

static struct spirv_node *emit_with_followers(struct walk w, struct spirv_node *node)
{
   struct spirv_node *next = emit_block(w, node);
   if (!node->first_follower)
      return next;

   struct walk within = w;
   within.merge = node->merge && !node->is_header ? node->merge : w.merge;
   spirv_limit(w.r, "nesting of ifs and loops", ++within.depth, GIR_MAX_NESTING);
   emit_nodes(within, next);
   return emit_followers(w, node->first_follower);
}

static void emit_loop(struct walk w, struct spirv_node *header)
{
   struct spirv_reader *r = w.r;
   struct gir_builder *b = r->b;
   bool kept_values = r->keeps_values;
   w.loop = header;
   w.merge = NULL;

   spirv_enter_scope(r);
   spirv_spend(r, r->in_ssa.count);
   r->keeps_values = true;
   gir_push_loop(b, r->in_ssa.items, r->in_ssa.count);
   emit_nodes(w, emit_with_followers(w, header));

   struct gir_src repeats = gir_read_slot(b, header->pending);
   if (!gir_is_const(b->impl, repeats) || !gir_const_bits(b->impl, repeats, 0)) {
      set_pending(w, header, false);
      spirv_enter_scope(r);
      gir_push_if(b, GIR_ALU(b, inot, repeats));
      gir_jump(b, GIR_JUMP_BREAK);
      gir_pop_if(b);
      r->depth--;
   }
   gir_pop_loop(b);
   r->keeps_values = kept_values;
   r->depth--;
}

static void emit_nodes(struct walk w, struct spirv_node *node)
{
   while (node) {
      spirv_spend(w.r, 1);
      if (node->is_header) {
         emit_loop(w, node);
         node = emit_followers(w, node->first_after_loop);
      } else {
         node = emit_with_followers(w, node);
      }
   }
}

void spirv_structurize(struct spirv_reader *r, struct spirv_block *first)
{
   struct walk w = { r, spirv_build_cfg(r, first) };
   for (uint32_t i = 0; i < r->function->num_blocks; i++) {
      struct spirv_node *node = &w.nodes[i];
      if (node->follows || node->is_header) {
         node->pending = gir_new_slots(r->b, 1, 1, 1);
         set_pending(w, node, false);
      }
   }
   emit_nodes(w, &w.nodes[first->number]);
}
