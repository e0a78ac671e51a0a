/* The function is cut at each barrier, and at the markers of each `if` and `loop` that holds one.
 * Every stretch between two cuts becomes a loop over the invocations. A value or register that
 * outlives its stretch gets a copy for each of them.
 *
 * Nothing assumes that the flow around a barrier is uniform. A cut inside such flow has a mask of
 * the invocations that wait there, and its stretch runs just those. So an `if` with a barrier is
 * only its two arms in a row, and a loop with one repeats while anyone waits at its head. */
#include "dxil_tess/tess/serial.h"

#include "dxil_tess/tess/shadow.h"
#include "ir/validate.h"

struct def_state {
   bool holds_barrier; /* of an `if` or `loop` */
   bool replicated;    /* of a register */
   uint32_t copies;    /* of a value: the array of its copies, plus 1 */
   uint32_t waiting;   /* of a cut: the variable with its mask, plus 1 */
   gir_def seen_from;  /* the first instruction of the last stretch that read it */
};

struct serial {
   struct gir_rewriter *rw;
   struct gir_builder *b;
   gir_rewrite_hook *hook;
   void *data;
   uint32_t num_invocations;
   struct def_state *defs;

   /* Of the stretch under way. */
   gir_def first;
   struct gir_src id;
};

static const struct gir_instr *instr_at(const struct serial *s, gir_def def)
{
   return gir_instr(s->rw->old, def);
}

static bool is_barrier(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_control_barrier);
}

static bool is_register(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_decl_reg);
}

static bool is_global(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_CONST || instr->type == GIR_INSTR_UNDEF || is_register(instr);
}

static bool is_id(const struct gir_instr *instr)
{
   return gir_is_intrinsic(instr, GIR_INTRINSIC_load_invocation_id);
}

/* What follows an instruction, or all of the construct that it opens. */
static gir_def skip(const struct serial *s, gir_def def)
{
   const struct gir_rewriter *rw = s->rw;
   return instr_at(s, def)->type == GIR_INSTR_CF
             ? gir_after_phis(rw->old, gir_closer(rw->old, &rw->blocks, def))
             : def + 1;
}

/* The end of the stretch that begins at `first`, in an arm or body that ends at `end`. A construct
 * that is not live is as good as one barrier. */
static gir_def next_cut(const struct serial *s, gir_def first, gir_def end)
{
   while (first < end && !is_barrier(instr_at(s, first)) && !s->defs[first].holds_barrier)
      first = skip(s, first);
   return first;
}

/* Whether a cut opens arms or a body that have stretches of their own. */
static bool opens_scopes(const struct serial *s, gir_def cut)
{
   return s->defs[cut].holds_barrier && s->rw->live[cut];
}

/* ---- What outlives its stretch ---- */

static void find_constructs(struct serial *s)
{
   const struct gir_blocks *blocks = &s->rw->blocks;
   gir_for_each_def (def, s->rw->old) {
      if (!is_barrier(instr_at(s, def)))
         continue;
      for (gir_def around = gir_block_of(blocks, def)->parent;
           around && !s->defs[around].holds_barrier;
           around = gir_block_of(blocks, around - 1)->parent)
         s->defs[around].holds_barrier = true;
   }
}

static void give_copies(struct serial *s, gir_def def)
{
   if (!s->defs[def].copies && !is_global(instr_at(s, def)) && !is_id(instr_at(s, def))) {
      s->defs[def].copies =
         1 + dxil_add_array(s->b->shader, "kept", gir_whole(s->rw->old, def), s->num_invocations);
   }
}

static void survey_reads(struct serial *s, gir_def reader, gir_def first, bool may_repeat)
{
   const struct gir_instr *instr = instr_at(s, reader);
   for (unsigned i = 0; s->rw->live[reader] && i < instr->num_srcs; i++) {
      gir_def def = gir_srcs(s->rw->old, instr)[i].def;
      struct def_state *state = &s->defs[def];
      if (is_register(instr_at(s, def))) {
         state->replicated |= may_repeat || (state->seen_from && state->seen_from != first);
         state->seen_from = first;
      } else if (def < first && s->rw->live[def]) {
         give_copies(s, def);
      }
   }
}

static void add_mask(struct serial *s, gir_def cut)
{
   uint32_t mask = dxil_add_array(s->b->shader, "waiting", gir_undef(1, 32), 1);
   struct gir_src zero = gir_imm_int(s->b, 0);
   dxil_store_element(s->b, mask, zero, zero, 0x1);
   s->defs[cut].waiting = 1 + mask;
}

/* A phi at a cut is written on its edges. Its sources may come from any stretch. */
static void survey_phis(struct serial *s, gir_def marker)
{
   for (gir_def phi = marker + 1, end = gir_after_phis(s->rw->old, marker); phi < end; phi++) {
      if (s->rw->live[phi])
         give_copies(s, phi);
      survey_reads(s, phi, s->rw->old->instrs.count, false);
   }
}

static gir_def scope_end(const struct serial *s, gir_def marker)
{
   return marker ? gir_partner(&s->rw->blocks, marker) : s->rw->old->instrs.count;
}

/* The instruction after which the next stretch of the same scope begins. */
static gir_def resumption(const struct serial *s, gir_def cut)
{
   return is_barrier(instr_at(s, cut)) ? cut : gir_closer(s->rw->old, &s->rw->blocks, cut);
}

/* `marker` begins an arm or body, or is 0 for the function, where nobody is left behind. */
static void survey_scope(struct serial *s, gir_def marker)
{
   for (gir_def start = marker, end = scope_end(s, marker);;) {
      gir_def first = gir_after_phis(s->rw->old, start), cut = next_cut(s, first, end);
      if (marker)
         add_mask(s, start);
      survey_phis(s, start);
      for (gir_def def = first; def < cut + (cut < end); def++)
         survey_reads(s, def, first, marker);
      if (cut == end)
         return;

      if (opens_scopes(s, cut))
         survey_scope(s, cut);
      if (opens_scopes(s, cut) && instr_at(s, cut)->op == GIR_CF_IF)
         survey_scope(s, gir_partner(&s->rw->blocks, cut));
      start = resumption(s, cut);
   }
}

/* ---- One invocation's way through a stretch ---- */

/* A def as the running invocation has it, from whichever stretch. */
static struct gir_src recall(const struct serial *s, gir_def def)
{
   const struct gir_instr *instr = instr_at(s, def);
   if (is_id(instr))
      return s->id;
   return def < s->first && s->defs[def].copies
             ? dxil_load_element(s->b, s->defs[def].copies - 1, s->id)
             : gir_rewrite_src(s->rw, gir_whole(s->rw->old, def));
}

static struct gir_src recall_src(const struct serial *s, struct gir_src src)
{
   return src.def == GIR_UNDEF ? src
                               : gir_swizzle(recall(s, src.def), src.swizzle, src.num_components);
}

static void recall_all(struct serial *s, gir_def end)
{
   for (gir_def reader = s->first; reader < end; reader++) {
      const struct gir_instr *instr = instr_at(s, reader);
      for (unsigned i = 0; s->rw->live[reader] && i < instr->num_srcs; i++) {
         gir_def def = gir_srcs(s->rw->old, instr)[i].def;
         if (def >= s->first || is_global(instr_at(s, def)) || s->defs[def].seen_from == s->first)
            continue;
         s->defs[def].seen_from = s->first;
         s->rw->map[def] = recall(s, def);
      }
   }
}

static void keep(const struct serial *s, gir_def def, struct gir_src value)
{
   dxil_store_element(s->b, s->defs[def].copies - 1, s->id, value, s->rw->live[def]);
}

/* Only what is still in sight at the end can be read later, other than on an edge. */
static void keep_all(const struct serial *s, gir_def end)
{
   gir_def scope = gir_scope_of(&s->rw->blocks, s->first - 1);
   for (gir_def def = s->first; def < end && !s->b->unreachable; def++) {
      if (s->defs[def].copies && gir_scope_of(&s->rw->blocks, def) == scope)
         keep(s, def, s->rw->map[def]);
   }
}

static struct gir_src load_waiting(const struct serial *s, gir_def cut)
{
   return dxil_load_element(s->b, s->defs[cut].waiting - 1, gir_imm_int(s->b, 0));
}

static void store_waiting(const struct serial *s, gir_def cut, struct gir_src mask)
{
   dxil_store_element(s->b, s->defs[cut].waiting - 1, gir_imm_int(s->b, 0), mask, 0x1);
}

static struct gir_src own_bit(const struct serial *s)
{
   return GIR_ALU(s->b, ishl, gir_imm_int(s->b, 1), s->id);
}

static void wait_at(const struct serial *s, gir_def cut)
{
   if (!s->defs[cut].waiting)
      return;
   struct gir_src others = load_waiting(s, cut);
   store_waiting(s, cut, GIR_ALU(s->b, ior, others, own_bit(s)));
}

/* Phis take their values all at once, since one may read another. */
static void take_edge(const struct serial *s, const struct gir_block *from)
{
   if (!from->target || s->b->unreachable)
      return;

   const struct gir_impl *old = s->rw->old;
   gir_def first = from->target + 1, end = gir_after_phis(old, from->target);
   struct gir_src *values = GIR_NEW_UNSET(s->b->shader->arena, struct gir_src, end - first);
   for (gir_def phi = first; phi < end; phi++) {
      if (s->rw->live[phi])
         values[phi - first] = recall_src(s, gir_srcs(old, gir_instr(old, phi))[from->edge]);
   }
   for (gir_def phi = first; phi < end; phi++) {
      if (s->rw->live[phi])
         keep(s, phi, values[phi - first]);
   }
   wait_at(s, from->target);
}

static void leave_stretch(const struct serial *s, gir_def cut, bool ends_scope)
{
   const struct gir_rewriter *rw = s->rw;
   if (!ends_scope && !opens_scopes(s, cut)) {
      wait_at(s, resumption(s, cut));
   } else if (!ends_scope && instr_at(s, cut)->op == GIR_CF_IF) {
      gir_push_if(s->b, recall_src(s, gir_srcs(rw->old, instr_at(s, cut))[0]));
      wait_at(s, cut);
      gir_push_else(s->b);
      wait_at(s, gir_partner(&rw->blocks, cut));
      gir_pop_if(s->b);
   } else {
      take_edge(s, gir_block_of(&rw->blocks, cut - 1));
   }
}

static void declare_register(const struct serial *s, gir_def def)
{
   struct gir_indices shape = gir_unpack_indices(s->rw->old, instr_at(s, def));
   if (s->defs[def].replicated)
      shape.num_array_elems = GIR_MAX(shape.num_array_elems, 1) * s->num_invocations;
   if (shape.num_array_elems > GIR_MAX_SLOTS) {
      gir_fail_limit(s->b->shader->diag, gir_place_of(s->b->shader, instr_at(s, def)->loc),
                     "array elements kept across a barrier", shape.num_array_elems, GIR_MAX_SLOTS);
   }
   s->rw->map[def] = gir_build_intrinsic(s->b, GIR_INTRINSIC_decl_reg, 1, 32, NULL, &shape);
}

static void access_own_register(const struct serial *s, gir_def def)
{
   struct gir_rewriter *rw = s->rw;
   const struct gir_instr *instr = instr_at(s, def);
   const struct gir_src *old = gir_srcs(rw->old, instr);
   bool stores = !instr->num_components;
   uint32_t length = gir_index(rw->old, instr_at(s, old[0].def), GIR_INDEX_num_array_elems);

   struct gir_src srcs[3] = { 0 }, *offset = &srcs[1 + stores];
   for (unsigned i = 0; i < instr->num_srcs; i++)
      srcs[i] = gir_rewrite_src(rw, old[i]);
   *offset = dxil_flat_index(s->b, s->id, GIR_MAX(length, 1), *offset);

   struct gir_indices indices = gir_unpack_indices(rw->old, instr);
   rw->map[def] = gir_build_intrinsic(
      s->b, stores ? GIR_INTRINSIC_store_reg_indirect : GIR_INTRINSIC_load_reg_indirect,
      instr->num_components, instr->bit_size, srcs, &indices);
}

static bool rewrite_instr(struct gir_rewriter *rw, gir_def def)
{
   struct serial *s = rw->data;
   const struct gir_instr *instr = instr_at(s, def);
   const struct gir_block *block = gir_block_of(&rw->blocks, def);
   bool done = true;
   if (is_id(instr)) {
      rw->map[def] = s->id;
   } else if (instr->type == GIR_INSTR_JUMP && s->defs[block->loop].holds_barrier) {
      take_edge(s, block);
      gir_jump(s->b, GIR_JUMP_BREAK);
   } else if (instr->num_srcs && s->defs[gir_srcs(rw->old, instr)[0].def].replicated) {
      access_own_register(s, def);
   } else if (!is_register(instr)) {
      rw->data = s->data;
      done = s->hook(rw, def);
      rw->data = s;
   }
   return done;
}

/* ---- All invocations ---- */

static void run_stretch(struct serial *s, gir_def start, gir_def cut, bool ends_scope)
{
   struct gir_builder *b = s->b;
   struct gir_src present = gir_imm_int(b, -1), zero = gir_imm_int(b, 0);
   if (s->defs[start].waiting) {
      present = load_waiting(s, start);
      store_waiting(s, start, zero);
   }

   gir_slot counter = gir_new_slots(b, 1, 1, 32);
   gir_write_slot(b, counter, zero, 0x1);
   gir_push_loop(b, &(struct gir_carry){ counter, 0x1 }, 1);
   s->id = gir_read_slot(b, counter);
   gir_push_if(b, GIR_ALU(b, uge, s->id, gir_imm_int(b, (int32_t)s->num_invocations)));
   gir_jump(b, GIR_JUMP_BREAK);
   gir_pop_if(b);

   gir_push_if(b, s->defs[start].waiting
                     ? GIR_ALU(b, ine, GIR_ALU(b, iand, present, own_bit(s)), zero)
                     : gir_imm_bool(b, true));
   gir_push_loop(b, NULL, 0); /* for the jumps that leave the stretch */
   recall_all(s, cut);
   gir_rewrite_range(s->rw, s->first, cut);
   keep_all(s, cut);
   leave_stretch(s, cut, ends_scope);
   gir_jump(b, GIR_JUMP_BREAK);
   gir_pop_loop(b);
   gir_pop_if(b);

   gir_write_slot(b, counter, GIR_ALU(b, iadd, s->id, gir_imm_int(b, 1)), 0x1);
   gir_retire_slot(b, counter);
   gir_pop_loop(b);
}

static void run_scope(struct serial *s, gir_def marker);

static void run_construct(struct serial *s, gir_def opener)
{
   struct gir_builder *b = s->b;
   if (instr_at(s, opener)->op == GIR_CF_IF) {
      run_scope(s, opener);
      run_scope(s, gir_partner(&s->rw->blocks, opener));
      return;
   }

   gir_push_loop(b, NULL, 0);
   run_scope(s, opener);
   struct gir_src again = load_waiting(s, opener);
   gir_push_if(b, GIR_ALU(b, ieq, again, gir_imm_int(b, 0)));
   gir_jump(b, GIR_JUMP_BREAK);
   gir_pop_if(b);
   gir_pop_loop(b);
}

static void run_scope(struct serial *s, gir_def marker)
{
   for (gir_def start = marker, end = scope_end(s, marker); !s->b->shader->diag->error;) {
      s->first = gir_after_phis(s->rw->old, start);
      gir_def cut = next_cut(s, s->first, end);
      run_stretch(s, start, cut, cut == end);
      if (cut == end)
         return;
      if (opens_scopes(s, cut))
         run_construct(s, cut);
      start = resumption(s, cut);
   }
}

void dxil_rewrite_serially(struct gir_rewriter *rw, uint32_t num_invocations)
{
   struct serial s = { rw, rw->b, rw->hook, rw->data, num_invocations };
   s.defs = GIR_NEW(rw->b->shader->arena, struct def_state, rw->old->instrs.count);
   find_constructs(&s);
   survey_scope(&s, 0);

   gir_for_each_def (def, rw->old) {
      if (rw->live[def] && is_register(instr_at(&s, def)))
         declare_register(&s, def);
      else if (rw->live[def] && is_global(instr_at(&s, def)))
         gir_rewrite_copy(rw, def);
   }

   rw->hook = rewrite_instr;
   rw->data = &s;
   run_scope(&s, 0);
   rw->hook = s.hook;
   rw->data = s.data;
}
