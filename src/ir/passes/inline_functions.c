/* Rewrites each callee into its caller. Where it takes no copy of any code, what follows a return
 * moves into the other arm of its `if`. Otherwise the body runs inside a loop that never repeats,
 * so a return is a break; from a real loop it leaves by a flag. Each function is first measured
 * once, so a program that would grow too large is refused before any of it is built. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum {
   MAX_INLINED_INSTRS = 1 << 18,
   MAX_RETURNS_AS_ARMS = 8, /* each nests the rest of its function one level deeper */
};

#define NO_FLAG UINT32_MAX

struct body {
   struct gir_function *function;
   struct body *all; /* by function index */

   enum { UNSEEN, MEASURING, MEASURED } state;
   uint64_t size;    /* with its calls inlined */
   uint32_t nesting; /* the same, where a call counts as a level */
   uint32_t num_returns;
   bool *takes_number; /* by parameter: it is read as a number, so it cannot be a deref */

   struct gir_rewriter *rw;
   bool needs_loop;
   GIR_ARRAY(uint32_t) locals; /* the temporaries that each call copies */
   uint32_t *local_of;         /* by def, for their derefs: the index in `locals` */

   /* Of the call being inlined. Without recursion, there is only one. */
   const struct gir_src *args;
   uint32_t first_local;
   gir_slot returned; /* tells why the innermost real loop ended; or NO_FLAG */
   gir_def done;      /* all before this has already moved into an arm */
};

static bool is_return(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_JUMP && instr->op == GIR_JUMP_RETURN;
}

static bool is_local(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_VAR &&
          gir_words(impl, instr)[GIR_DEREF_WORD_MODE] == GIR_MODE_FUNCTION_TEMP;
}

/* ---- Measuring ---- */

static bool measure(struct gir_shader *shader, struct body *body, uint32_t depth);

/* `depth` is the nesting around the call, and `level` the part of it inside the caller. */
static bool measure_call(struct gir_shader *shader, struct body *caller,
                         const struct gir_instr *call, uint32_t depth, uint32_t level)
{
   struct body *callee = &caller->all[*gir_words(caller->function->impl, call)];
   struct gir_place place = gir_place_of(shader, call->loc);
   const char *name = callee->function->name ? callee->function->name : "";
   if (!callee->function->impl)
      return gir_fail(shader->diag, place, GALLITE_ERROR_LINK, "function '%s' has no body", name);
   if (callee->state == MEASURING) {
      return gir_fail(shader->diag, place, GALLITE_ERROR_UNSUPPORTED, "function '%s' is recursive",
                      name);
   }

   if (callee->state == UNSEEN && depth < GIR_MAX_NESTING && !measure(shader, callee, depth + 1))
      return false;
   if (depth + 1 + callee->nesting > GIR_MAX_NESTING) {
      return gir_fail_limit(shader->diag, place, "nesting of calls, ifs and loops",
                            depth + 1 + callee->nesting, GIR_MAX_NESTING);
   }

   caller->nesting = GIR_MAX(caller->nesting, level + 1 + callee->nesting);
   caller->size += callee->size;
   return caller->size <= MAX_INLINED_INSTRS ||
          gir_fail_limit(shader->diag, place, "instructions after inlining", caller->size,
                         MAX_INLINED_INSTRS);
}

static bool check_pointers(struct gir_shader *shader, struct body *body,
                           const struct gir_instr *instr)
{
   const struct gir_impl *impl = body->function->impl;
   bool is_call = instr->type == GIR_INSTR_CALL;
   if (!is_call && (!body->function->num_params ||
                    (instr->type == GIR_INSTR_DEREF && instr->op == GIR_DEREF_CAST)))
      return true;

   for (unsigned i = 0; i < instr->num_srcs; i++) {
      const struct gir_instr *source = gir_instr(impl, gir_srcs(impl, instr)[i].def);
      if (is_call && !body->all[*gir_words(impl, instr)].takes_number[i])
         continue;
      if (is_call && source->type == GIR_INSTR_DEREF)
         return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_INVALID,
                         "argument %u is a pointer, but the function reads it as a number", i);
      if (gir_is_intrinsic(source, GIR_INTRINSIC_load_param))
         body->takes_number[gir_index(impl, source, GIR_INDEX_base)] = true;
   }
   return true;
}

static bool measure(struct gir_shader *shader, struct body *body, uint32_t depth)
{
   const struct gir_impl *impl = body->function->impl;
   uint32_t level = 0;
   body->state = MEASURING;
   body->size = impl->instrs.count;
   body->takes_number = GIR_NEW(shader->arena, bool, body->function->num_params);

   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      if (instr->type == GIR_INSTR_CF) {
         level += instr->op == GIR_CF_IF || instr->op == GIR_CF_LOOP;
         level -= instr->op == GIR_CF_ENDIF || instr->op == GIR_CF_ENDLOOP;
      } else if (instr->type == GIR_INSTR_CALL) {
         if (!measure_call(shader, body, instr, depth + level, level))
            return false;
      } else if (is_return(instr)) {
         level += ++body->num_returns <= MAX_RETURNS_AS_ARMS;
      }
      if (!check_pointers(shader, body, instr))
         return false;
      body->nesting = GIR_MAX(body->nesting, level);
   }
   body->state = MEASURED;
   return true;
}

/* `index_of` is by variable, and may hold anything: an entry counts only if `locals` agrees. */
static void find_locals(struct gir_arena *arena, struct body *body, uint32_t *index_of)
{
   const struct gir_impl *impl = body->function->impl;
   body->local_of = GIR_NEW_UNSET(arena, uint32_t, impl->instrs.count);
   gir_for_each_def (def, impl) {
      if (!is_local(impl, gir_instr(impl, def)))
         continue;

      uint32_t variable = gir_words(impl, gir_instr(impl, def))[GIR_DEREF_WORD_INDEX];
      uint32_t *index = &index_of[variable];
      if (*index >= body->locals.count || body->locals.items[*index] != variable) {
         *index = body->locals.count;
         *GIR_PUSH(arena, body->locals) = variable;
      }
      body->local_of[def] = *index;
   }
}

/* `first` begins an arm. */
static gir_def other_arm(const struct gir_block *first)
{
   return first->start == first->parent ? first->partner : first->parent;
}

/* Arms can stand for returns if none is in a loop, or in an arm that may also fall through. */
static bool needs_loop(const struct body *body)
{
   const struct gir_impl *impl = body->rw->old;
   const struct gir_blocks *blocks = &body->rw->blocks;
   uint32_t num_exits = 0;

   for (uint32_t i = 1; body->num_returns && i < blocks->count; i++) {
      const struct gir_block *block = &blocks->items[i];
      const struct gir_instr *jump = gir_block_jump(impl, block);
      if (block->loop && jump && is_return(jump))
         return true;
      if (block->loop || gir_scope_of(blocks, block->start) != block->start ||
          gir_falls_through(impl, blocks, block->start))
         continue;

      gir_def outer = gir_scope_of(blocks, block->parent - 1);
      if (outer && gir_falls_through(impl, blocks, outer))
         return true;
      num_exits += gir_falls_through(impl, blocks, other_arm(block));
   }
   return num_exits > GIR_MIN(body->num_returns, MAX_RETURNS_AS_ARMS);
}

/* ---- Inlining ---- */

static void emit_return(struct gir_builder *b, const struct body *body)
{
   if (!body->needs_loop)
      return;
   if (body->returned != NO_FLAG)
      gir_write_slot(b, body->returned, gir_imm_bool(b, true), 1);
   gir_jump(b, GIR_JUMP_BREAK);
}

/* If the loop holds no return, its flag stays constant and the builder drops the test. */
static void inline_loop(struct body *body, gir_def marker)
{
   struct gir_builder *b = body->rw->b;
   gir_slot outer = body->returned, flag = gir_new_slots(b, 1, 1, 1);
   gir_write_slot(b, flag, gir_imm_bool(b, false), 1);

   body->returned = flag;
   gir_rewrite_loop(body->rw, marker, NULL, 0);
   body->returned = outer;

   gir_retire_slot(b, flag);
   gir_push_if(b, gir_read_slot(b, flag));
   emit_return(b, body);
   gir_pop_if(b);
}

/* The arm that falls through takes in the rest of the arm or function around its `if`. */
static void inline_arm(struct body *body, gir_def marker, gir_def endif)
{
   struct gir_rewriter *rw = body->rw;
   gir_rewrite_body(rw, marker);
   if (!gir_falls_through(rw->old, &rw->blocks, marker))
      return;

   gir_rewrite_open_phis(rw, endif);
   gir_rewrite_edge(rw, gir_last_block(&rw->blocks, marker));
   gir_rewrite_take_phis(rw, endif);
   gir_rewrite_retire_phis(rw, endif);
   gir_rewrite_range(rw, gir_after_phis(rw->old, endif), gir_scope_end(&rw->blocks, endif));
}

/* Takes an `if` outside loops of which just one arm falls through. */
static bool inline_if(struct body *body, gir_def marker)
{
   struct gir_rewriter *rw = body->rw;
   gir_def otherwise = gir_partner(&rw->blocks, marker), end = gir_partner(&rw->blocks, otherwise);
   const struct gir_block *after = gir_block_of(&rw->blocks, end);
   if (after->loop || after->num_preds != 1)
      return false;

   gir_push_if(rw->b, gir_rewrite_src(rw, gir_srcs(rw->old, gir_instr(rw->old, marker))[0]));
   inline_arm(body, marker, end);
   body->done = 0;
   gir_push_else(rw->b);
   inline_arm(body, otherwise, end);
   gir_pop_if(rw->b);
   body->done = gir_scope_end(&rw->blocks, end);
   return true;
}

static bool inline_instr(struct gir_rewriter *rw, gir_def def);

static void inline_body(struct gir_builder *b, struct body *body)
{
   if (!body->rw) {
      body->rw = gir_rewrite_into(b, body->function->impl, inline_instr, body);
      body->needs_loop = needs_loop(body);
   }
   body->done = 0;
   body->returned = NO_FLAG;
   if (body->needs_loop)
      gir_push_loop(b, NULL, 0);
   gir_rewrite_all(body->rw);
   if (body->needs_loop) {
      gir_jump(b, GIR_JUMP_BREAK);
      gir_pop_loop(b);
   }
}

static void inline_call(struct gir_rewriter *rw, struct body *callee, const struct gir_instr *call)
{
   struct gir_shader *shader = rw->b->shader;
   struct gir_src *args = GIR_NEW_UNSET(shader->arena, struct gir_src, call->num_srcs);
   for (unsigned i = 0; i < call->num_srcs; i++)
      args[i] = gir_rewrite_src(rw, gir_srcs(rw->old, call)[i]);
   callee->args = args;

   callee->first_local = shader->variables.count;
   for (uint32_t i = 0; i < callee->locals.count; i++)
      gir_add_variable(shader, shader->variables.items[callee->locals.items[i]]);
   inline_body(rw->b, callee);
}

static bool inline_instr(struct gir_rewriter *rw, gir_def def)
{
   struct body *body = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);

   if (def < body->done)
      return true;

   if (body->args && is_local(rw->old, instr))
      rw->map[def] = gir_deref_var(rw->b, body->first_local + body->local_of[def]);
   else if (body->args && gir_is_intrinsic(instr, GIR_INTRINSIC_load_param))
      rw->map[def] = body->args[gir_index(rw->old, instr, GIR_INDEX_base)];
   else if (instr->type == GIR_INSTR_CALL)
      inline_call(rw, &body->all[*gir_words(rw->old, instr)], instr);
   else if (is_return(instr))
      emit_return(rw->b, body);
   else if (body->needs_loop && gir_is_cf(instr, GIR_CF_LOOP))
      inline_loop(body, def);
   else if (body->num_returns && !body->needs_loop && gir_is_cf(instr, GIR_CF_IF))
      return inline_if(body, def);
   else
      return false;
   return true;
}

static bool inline_into_entry(struct gir_shader *shader)
{
   uint32_t count = shader->functions.count;
   struct body *all = GIR_NEW_UNSET(shader->arena, struct body, count);
   for (uint32_t i = 0; i < count; i++)
      all[i] = (struct body){ .function = shader->functions.items[i], .all = all };

   struct body *entry = &all[shader->entry->index];
   if (!measure(shader, entry, 0))
      return false;
   if (!entry->num_returns && !gir_impl_has(shader->entry->impl, GIR_INSTR_CALL))
      return true;

   uint32_t *scratch = GIR_NEW(shader->arena, uint32_t, shader->variables.count);
   for (struct body *body = all; body < all + count; body++) {
      if (body->state == MEASURED && body != entry)
         find_locals(shader->arena, body, scratch);
   }

   struct gir_builder b = gir_builder_create(shader, entry->size, true);
   inline_body(&b, entry);
   return gir_rewrite_end(entry->rw);
}

bool gir_inline_functions(struct gir_shader *shader)
{
   if (!shader->entry || !shader->entry->impl) {
      return gir_fail(shader->diag, gir_place_of(shader, 0), GALLITE_ERROR_INVALID,
                      "the shader has no entry point");
   }

   const struct gir_impl *impl = shader->entry->impl;
   if ((gir_impl_has(impl, GIR_INSTR_CALL) || gir_impl_has(impl, GIR_INSTR_JUMP)) &&
       !inline_into_entry(shader))
      return false;

   uint32_t kept = 0;
   for (uint32_t i = 0; i < shader->functions.count; i++) {
      struct gir_function *function = shader->functions.items[i];
      if (function == shader->entry || function == shader->preamble) {
         function->index = kept;
         shader->functions.items[kept++] = function;
      }
   }
   shader->functions.count = kept;
   return true;
}
