/* Validates how an impl's instructions fit together, in a few sweeps. The first makes it safe to
 * find the blocks; the others check them, and that each source is in sight and has the right shape.
 */
#include "ir/blocks.h"
#include "ir/builder.h"
#include "ir/validator.h"

enum { PASS_NESTING_FACTOR = 4 };

/* An arm or a loop body. */
struct scope {
   gir_def marker; /* `if`, `else` or `loop`; 0 for the impl as a whole */
   uint32_t num_loops;
};

struct sweep {
   struct gir_validator *v;
   const struct gir_impl *impl;
   GIR_ARRAY(struct scope) open;
   gir_def *scope_of; /* by def: the marker of the scope that holds it */
   struct gir_blocks blocks;
};

static unsigned num_ops(enum gir_instr_type type)
{
   switch (type) {
   case GIR_INSTR_ALU: return GIR_OP_COUNT;
   case GIR_INSTR_DEREF: return GIR_DEREF_CAST + 1;
   case GIR_INSTR_INTRINSIC: return GIR_INTRINSIC_COUNT;
   case GIR_INSTR_TEX: return GIR_TEX_OP_COUNT;
   case GIR_INSTR_JUMP: return GIR_JUMP_RETURN + 1;
   case GIR_INSTR_CF: return GIR_CF_ENDLOOP + 1;
   default: return type < GIR_INSTR_TYPE_COUNT;
   }
}

static bool has_def(const struct gir_instr *instr)
{
   if (instr->type == GIR_INSTR_INTRINSIC)
      return gir_intrinsic_infos[instr->op].properties & GIR_HAS_DEF;
   return instr->type != GIR_INSTR_CALL && instr->type != GIR_INSTR_JUMP &&
          instr->type != GIR_INSTR_CF;
}

static unsigned allowed_flags(const struct gir_instr *instr)
{
   if (instr->type == GIR_INSTR_ALU)
      return GIR_DIVERGENT | GIR_EXACT | GIR_NO_SIGNED_WRAP | GIR_NO_UNSIGNED_WRAP;
   return has_def(instr) ? GIR_DIVERGENT : 0;
}

static bool check_layout(const struct gir_validator *v)
{
   const struct gir_impl *impl = v->impl;
   const struct gir_instr *instr = v->instr;
   return GIR_RULE(v, instr->op < num_ops(instr->type), "there is no such instruction") &&
          GIR_RULE(v,
                   (uint64_t)instr->first_src + instr->num_srcs <= impl->srcs.count &&
                      (uint64_t)instr->first_word + instr->num_words <= impl->words.count,
                   "the sources or words lie outside the impl") &&
          GIR_RULE(v, instr->loc < v->shader->places.count, "there is no such location") &&
          GIR_RULE(v,
                   has_def(instr) ? gir_is_shape(instr->num_components, instr->bit_size)
                                  : !instr->num_components && !instr->bit_size,
                   "the result cannot have %u lanes of %u bits", instr->num_components,
                   instr->bit_size) &&
          GIR_RULE(v, !(instr->flags & ~allowed_flags(instr)),
                   "the instruction cannot have these flags") &&
          GIR_RULE(v,
                   instr->type == GIR_INSTR_UNDEF ||
                      !(gir_instr_content(instr, gir_srcs(impl, instr)) & ~impl->contains),
                   "the impl's `contains` leaves this instruction out");
}

static struct scope *innermost(const struct sweep *s)
{
   return &s->open.items[s->open.count - 1];
}

static bool follow_marker(struct sweep *s, gir_def marker)
{
   const struct gir_validator *v = s->v;
   struct scope *scope = innermost(s);
   const struct gir_instr *opener = gir_instr(s->impl, scope->marker);
   switch (v->instr->op) {
   case GIR_CF_ELSE:
      scope->marker = marker;
      return GIR_RULE(v, gir_is_cf(opener, GIR_CF_IF), "`else` has no `if`");
   case GIR_CF_ENDIF:
      s->open.count--;
      return GIR_RULE(v, gir_is_cf(opener, GIR_CF_ELSE), "`endif` has no `if` and `else`");
   case GIR_CF_ENDLOOP:
      s->open.count--;
      return GIR_RULE(v, gir_is_cf(opener, GIR_CF_LOOP), "`endloop` has no `loop`");
   default: {
      unsigned factor = v->error == GALLITE_ERROR_INTERNAL ? PASS_NESTING_FACTOR : 1;
      struct scope inner = { marker, scope->num_loops + (v->instr->op == GIR_CF_LOOP) };
      *GIR_PUSH(v->shader->arena, s->open) = inner;
      return gir_within_limit(v, "nested ifs and loops", s->open.count - 1,
                              (uint64_t)factor * GIR_MAX_NESTING);
   }
   }
}

static bool check_nesting(struct sweep *s)
{
   struct gir_validator *v = s->v;
   *GIR_PUSH(v->shader->arena, s->open) = (struct scope){ 0 };
   for (gir_def def = 0; def < s->impl->instrs.count; def++) {
      const struct gir_instr *instr = v->instr = gir_instr(s->impl, def);
      s->scope_of[def] = innermost(s)->marker;
      if (!check_layout(v) || (instr->type == GIR_INSTR_CF && !follow_marker(s, def)))
         return false;
      if (instr->type == GIR_INSTR_JUMP && instr->op != GIR_JUMP_RETURN && !innermost(s)->num_loops)
         return gir_invalid(v, "`break` and `continue` must be in a loop");
   }
   v->instr = gir_instr(s->impl, innermost(s)->marker);
   return GIR_RULE(v, s->open.count == 1, "this is never closed");
}

static bool swizzle_fits(struct gir_src src, unsigned num_components)
{
   if (src.num_components > GIR_MAX_SWIZZLE)
      return src.swizzle == GIR_IDENTITY && src.num_components <= num_components;
   return !(src.swizzle & ~gir_swizzle_bits(src.num_components)) &&
          !(gir_components_read(src, gir_mask(src.num_components)) >> num_components);
}

static bool in_sight(const struct sweep *s, gir_def def, gir_def position)
{
   if (def >= position)
      return false;

   enum gir_instr_type type = gir_instr(s->impl, def)->type;
   return type == GIR_INSTR_CONST || type == GIR_INSTR_UNDEF || !s->scope_of[def] ||
          position <= gir_partner(&s->blocks, s->scope_of[def]);
}

static bool check_src(const struct sweep *s, unsigned index, gir_def position)
{
   const struct gir_validator *v = s->v;
   struct gir_src src = gir_srcs(s->impl, v->instr)[index];
   if (!GIR_RULE(v, in_sight(s, src.def, position), "source %u is not in sight here", index))
      return false;

   const struct gir_instr *def = gir_instr(s->impl, src.def);
   return GIR_RULE(v, gir_is_shape(src.num_components, src.bit_size),
                   "source %u has no valid shape", index) &&
          GIR_RULE(v, swizzle_fits(src, def->num_components),
                   "the swizzle of source %u does not fit its def of %u lanes", index,
                   def->num_components) &&
          GIR_RULE(v, src.def == GIR_UNDEF || src.bit_size == def->bit_size,
                   "source %u has %u bits, but its def has %u", index, src.bit_size, def->bit_size);
}

static bool check_phi_arity(const struct sweep *s, gir_def phi)
{
   const struct gir_validator *v = s->v;
   const struct gir_instr *before = gir_instr(s->impl, phi - 1);
   uint32_t num_preds = gir_block_of(&s->blocks, phi)->num_preds;
   return GIR_RULE(v,
                   before->type == GIR_INSTR_PHI ||
                      (before->type == GIR_INSTR_CF && before->op != GIR_CF_IF &&
                       before->op != GIR_CF_ELSE),
                   "a phi must stand directly after `endif`, `loop` or `endloop`") &&
          GIR_RULE(v, v->instr->num_srcs == num_preds,
                   "the phi has %u sources, but its block has %u edges", v->instr->num_srcs,
                   (unsigned)num_preds);
}

static bool check_position(const struct sweep *s, gir_def def)
{
   const struct gir_validator *v = s->v;
   const struct gir_instr *instr = v->instr;
   bool closes = instr->type == GIR_INSTR_CF && instr->op != GIR_CF_IF && instr->op != GIR_CF_LOOP;
   return closes || (GIR_RULE(v, gir_instr(s->impl, def - 1)->type != GIR_INSTR_JUMP,
                              "nothing may follow a jump in its block") &&
                     GIR_RULE(v, gir_block_of(&s->blocks, def - 1)->reachable,
                              "a block that nothing reaches must be empty") &&
                     (instr->type != GIR_INSTR_PHI || check_phi_arity(s, def)));
}

/* A phi reads each source at the end of the block that its edge leaves. */
static bool check_edge(const struct sweep *s, const struct gir_block *from)
{
   if (!from->target)
      return true;

   for (gir_def phi = from->target + 1, end = gir_after_phis(s->impl, from->target); phi < end;
        phi++) {
      s->v->instr = gir_instr(s->impl, phi);
      if (!check_src(s, from->edge, from->end))
         return false;
   }
   return true;
}

static bool check_instr(const struct sweep *s, gir_def def)
{
   const struct gir_validator *v = s->v;
   const struct gir_instr *instr = v->instr;
   for (unsigned i = 0; instr->type != GIR_INSTR_PHI && i < instr->num_srcs; i++) {
      if (!check_src(s, i, def))
         return false;
   }
   return gir_validate_instr(v) &&
          GIR_RULE(v, !(gir_divergence(s->impl, instr, gir_srcs(s->impl, instr)) & ~instr->flags),
                   "the result must be marked divergent");
}

static bool starts_with_undef(const struct gir_impl *impl)
{
   if (!impl->instrs.count)
      return false;

   const struct gir_instr *first = gir_instr(impl, GIR_UNDEF);
   return first->type == GIR_INSTR_UNDEF && first->num_components == GIR_MAX_COMPONENTS &&
          !first->flags && !first->num_srcs && !first->num_words;
}

bool gir_validate_impl(struct gir_validator *v)
{
   const struct gir_impl *impl = v->impl;
   struct gir_arena *arena = v->shader->arena;
   struct sweep s = { v, impl, .scope_of = GIR_NEW_UNSET(arena, gir_def, impl->instrs.count) };
   if (!GIR_RULE(v, starts_with_undef(impl), "an impl must start with the undef") ||
       !check_nesting(&s))
      return false;

   s.blocks = gir_find_blocks(arena, impl);
   gir_for_each_def (def, impl) {
      v->instr = gir_instr(impl, def);
      if (!check_position(&s, def))
         return false;
   }
   for (uint32_t i = 0; i < s.blocks.count; i++) {
      if (!check_edge(&s, &s.blocks.items[i]))
         return false;
   }
   gir_for_each_def (def, impl) {
      v->instr = gir_instr(impl, def);
      if (!check_instr(&s, def))
         return false;
   }
   return true;
}
