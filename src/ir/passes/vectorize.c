/* Joins like operations into wider ones. Two are alike if they have the same opcode and flags, and
 * each pair of sources reads the same def, or defs that were joined, or only constants and
 * uniforms. So a group's sources all exist where its first member stands, and it is emitted there.
 * One sweep with a hash table finds the groups, and one rewrite emits them. */
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Stands for every source that is only constants and uniforms. */
#define IMMEDIATES UINT32_MAX

struct key {
   uint32_t op_and_flags, block;
   gir_def srcs[GIR_MAX_ALU_SRCS];
};

struct member {
   gir_def leader; /* or 0, if it is alone */
   gir_def next;   /* in its group */
   gir_def user;   /* its only one, or 0 */
   uint8_t width;  /* of a leader: that of the group */
   uint8_t num_uses;
   bool swapped; /* its first two sources are the other way round */
};

struct entry {
   struct key key;
   gir_def leader, last;
};

struct vectorizer {
   const struct gir_rewriter *rw;
   const struct gir_vectorize_options *options;
   struct member *members;
   struct entry *table;
   uint32_t table_mask;
};

static bool is_immediate_def(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_CONST || gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform) ||
          gir_is_intrinsic(instr, GIR_INTRINSIC_load_preamble);
}

static gir_def class_of(const struct vectorizer *v, struct gir_src src)
{
   const struct gir_impl *impl = v->rw->old;
   for (unsigned lane = 0; lane < src.num_components; lane++) {
      if (!is_immediate_def(gir_instr(impl, gir_chase_lane(impl, src, lane).def)))
         return v->members[src.def].leader ? v->members[src.def].leader : src.def;
   }
   return IMMEDIATES;
}

static bool can_join(const struct vectorizer *v, gir_def def)
{
   const struct gir_instr *instr = gir_instr(v->rw->old, def);
   return v->rw->live[def] && gir_is_lanewise(instr) && instr->bit_size == 32 &&
          gir_count_bits(v->rw->live[def]) <= v->options->max_member_width &&
          instr->num_components <= GIR_MAX_SWIZZLE &&
          !gir_op_has(instr->op, GIR_TRANSCENDENTAL | GIR_DERIVATIVE | GIR_CONVERTS) &&
          (instr->op != GIR_OP_fcsel || v->options->selects);
}

static struct key key_of(struct vectorizer *v, gir_def def)
{
   const struct gir_instr *instr = gir_instr(v->rw->old, def);
   struct key key = { instr->op | (instr->flags & ~GIR_DIVERGENT) << 8,
                      gir_block_of(&v->rw->blocks, def)->start };
   for (unsigned i = 0; i < instr->num_srcs; i++)
      key.srcs[i] = class_of(v, gir_srcs(v->rw->old, instr)[i]);

   if (gir_op_has(instr->op, GIR_COMMUTES) && key.srcs[0] > key.srcs[1]) {
      gir_def first = key.srcs[0];
      key.srcs[0] = key.srcs[1];
      key.srcs[1] = first;
      v->members[def].swapped = true;
   }
   return key;
}

/* A product that only one sum reads is fused with it later, for free. Joining would prevent that.
 */
static bool is_fusable_product(const struct vectorizer *v, gir_def def)
{
   const struct member *member = &v->members[def];
   return gir_is_alu(gir_instr(v->rw->old, def), GIR_OP_fmul) && member->num_uses == 1 &&
          gir_is_alu(gir_instr(v->rw->old, member->user), GIR_OP_fadd);
}

/* Returns whether it joined a group. */
static bool add_member(struct vectorizer *v, gir_def def)
{
   struct key key = key_of(v, def);
   uint32_t index = XXH3_64bits(&key, sizeof(key)) & v->table_mask;
   while (v->table[index].leader && memcmp(&v->table[index].key, &key, sizeof(key)) != 0)
      index = (index + 1) & v->table_mask;

   struct entry *entry = &v->table[index];
   unsigned width = gir_count_bits(v->rw->live[def]);
   if (!entry->leader || v->members[entry->leader].width + width > GIR_MAX_SWIZZLE ||
       def - entry->leader > v->options->reach) {
      *entry = (struct entry){ key, def, def };
      v->members[def].width = width;
      return false;
   }

   v->members[entry->leader].leader = v->members[def].leader = entry->leader;
   v->members[entry->leader].width += width;
   v->members[entry->last].next = def;
   entry->last = def;
   return true;
}

/* A later member may read a uniform that has not been loaded yet. */
static struct gir_src rewrite_lane(struct gir_rewriter *rw, struct gir_src src, unsigned lane)
{
   struct gir_src chased = gir_chase_lane(rw->old, src, lane);
   if (gir_instr(rw->old, chased.def)->type == GIR_INSTR_INTRINSIC &&
       is_immediate_def(gir_instr(rw->old, chased.def)))
      gir_rewrite_copy(rw, chased.def);
   return gir_rewrite_src(
      rw, is_immediate_def(gir_instr(rw->old, chased.def)) ? chased : gir_channel(src, lane));
}

static bool emit_group(struct gir_rewriter *rw, gir_def def)
{
   const struct member *members = rw->data;
   if (members[def].leader != def)
      return members[def].leader;

   const struct gir_instr *instr = gir_instr(rw->old, def);
   struct gir_src srcs[GIR_MAX_ALU_SRCS], lanes[GIR_MAX_SWIZZLE];
   for (unsigned i = 0; i < instr->num_srcs; i++) {
      unsigned width = 0;
      for (gir_def member = def; member; member = members[member].next) {
         unsigned index = members[member].swapped && i < 2 ? !i : i;
         gir_for_each_bit (lane, rw->live[member])
            lanes[width++] =
               rewrite_lane(rw, gir_srcs(rw->old, gir_instr(rw->old, member))[index], lane);
      }
      srcs[i] = gir_vec(rw->b, lanes, width);
   }

   struct gir_src joined = gir_build_alu(rw->b, instr->op, instr->bit_size, srcs);
   unsigned first = 0;
   for (gir_def member = def; member; member = members[member].next) {
      unsigned width = gir_count_bits(rw->live[member]);
      gir_rewrite_alu_result(rw, member, gir_pick(joined, gir_mask(width) << first));
      first += width;
   }
   return true;
}

bool gir_opt_vectorize(struct gir_shader *shader, const struct gir_vectorize_options *options)
{
   const struct gir_impl *impl = shader->entry->impl;
   struct member *members = GIR_NEW(shader->arena, struct member, impl->instrs.count);
   struct gir_rewriter *rw = gir_rewrite_begin(shader, impl, emit_group, members);
   struct vectorizer v = { rw, options, members };

   uint32_t candidates = 0;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      candidates += can_join(&v, def);
      for (unsigned i = 0; i < instr->num_srcs && rw->live[def]; i++) {
         struct member *used = &members[gir_srcs(impl, instr)[i].def];
         used->num_uses += used->num_uses < 2;
         used->user = def;
      }
   }
   if (candidates < 2)
      return true;

   v.table_mask = gir_mask(gir_bit_width(candidates) + 1);
   v.table = GIR_NEW(shader->arena, struct entry, v.table_mask + 1);
   bool joined = false;
   gir_for_each_def (def, impl) {
      if (can_join(&v, def) && (options->products || !is_fusable_product(&v, def)))
         joined |= add_member(&v, def);
   }
   if (!joined)
      return true;

   gir_rewrite_all(rw);
   return gir_rewrite_end(rw);
}
