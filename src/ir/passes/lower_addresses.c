/* One forward sweep finds the block of memory that each address counts from, and one rewrite makes
 * the address an offset into that block. A phi takes the block of its first edge that has one, and
 * its other edges are checked afterwards. A pointer that is kept in a variable has no known block,
 * so a few earlier rounds lower only the variables whose own addresses are kept nowhere. A constant
 * table becomes a temporary that the shader fills itself, so its consumer has nothing to upload. */
#include "ir/bytes.h"
#include "ir/passes/passes.h"
#include "ir/rewrite.h"

enum { MAX_NARROWED_DEPTH = 6, MAX_TABLE_WORDS = 1 << 14, MAX_EARLY_ROUNDS = 4 };

#define SEVERAL UINT32_MAX

struct lowering {
   gir_def *roots;   /* by def: the intrinsic that it counts from; 0 if none; or SEVERAL */
   bool *is_aligned; /* by def: a multiple of 4, counted from its root */
   bool *waits;      /* in an early round, by variable; otherwise NULL */
};

static bool is_root(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_INTRINSIC && instr->op >= GIR_INTRINSIC_deref_address &&
          instr->op <= GIR_INTRINSIC_shared_address;
}

static bool is_access(const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_INTRINSIC && instr->op >= GIR_INTRINSIC_load_memory &&
          instr->op <= GIR_INTRINSIC_memory_atomic_swap;
}

static uint32_t variable_of(const struct gir_impl *impl, const struct gir_instr *root)
{
   return gir_words(impl, gir_instr(impl, gir_srcs(impl, root)->def))[GIR_DEREF_WORD_INDEX];
}

/* ---- Finding the blocks ---- */

static bool same_block(const struct gir_impl *impl, gir_def a, gir_def b)
{
   const struct gir_instr *first = gir_instr(impl, a), *second = gir_instr(impl, b);
   if (first->op != second->op)
      return false;
   return first->op == GIR_INTRINSIC_deref_address
             ? variable_of(impl, first) == variable_of(impl, second)
             : !first->num_words || *gir_words(impl, first) == *gir_words(impl, second);
}

static gir_def either(const struct gir_impl *impl, gir_def a, gir_def b)
{
   if (!a || !b)
      return a | b;
   return a != SEVERAL && b != SEVERAL && same_block(impl, a, b) ? a : SEVERAL;
}

static gir_def root_of(const struct lowering *l, const struct gir_impl *impl, gir_def def)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   const struct gir_src *srcs = gir_srcs(impl, instr);
   if (is_root(instr))
      return def;

   bool passes = instr->type == GIR_INSTR_PHI || gir_is_alu(instr, GIR_OP_iadd) ||
                 gir_is_alu(instr, GIR_OP_iand) || gir_is_alu(instr, GIR_OP_bcsel) ||
                 gir_is_alu(instr, GIR_OP_vec);
   gir_def root = 0;
   for (unsigned i = 0; passes && i < instr->num_srcs; i++)
      root = either(impl, root, l->roots[srcs[i].def]);
   return root;
}

static bool is_aligned(const struct lowering *l, const struct gir_impl *impl, gir_def def)
{
   const struct gir_instr *instr = gir_instr(impl, def);
   const struct gir_src *srcs = gir_srcs(impl, instr);
   if (instr->type == GIR_INSTR_CONST)
      return instr->num_components == 1 && *gir_words(impl, instr) % GIR_WORD_BYTES == 0;
   if (gir_is_alu(instr, GIR_OP_iadd))
      return l->is_aligned[srcs[0].def] && l->is_aligned[srcs[1].def];
   if (gir_is_alu(instr, GIR_OP_imul))
      return l->is_aligned[srcs[0].def] || l->is_aligned[srcs[1].def];
   if (gir_is_alu(instr, GIR_OP_ishl))
      return gir_is_const(impl, srcs[1]) && gir_const_bits(impl, srcs[1], 0) % 32 >= 2;
   return is_root(instr);
}

static bool refuse(const struct gir_shader *shader, const struct gir_instr *instr, const char *why)
{
   return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
                   "this target has no pointers, only buffers and variables, and %s", why);
}

static void find_roots(struct lowering *l, const struct gir_impl *impl)
{
   gir_for_each_def (def, impl) {
      l->roots[def] = root_of(l, impl, def);
      l->is_aligned[def] = is_aligned(l, impl, def);
   }
}

/* An access has its address first, or after the value that it stores. */
static unsigned address_src(const struct gir_instr *access)
{
   return !access->num_components;
}

static bool has_stray_access(const struct gir_rewriter *rw, const struct lowering *l)
{
   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      if (rw->live[def] && is_access(instr) &&
          !l->roots[gir_srcs(rw->old, instr)[address_src(instr)].def])
         return true;
   }
   return false;
}

/* UINT32_MAX if the root is none of a temporary. */
static uint32_t temporary_of(const struct gir_rewriter *rw, gir_def root)
{
   if (!root || root == SEVERAL || gir_instr(rw->old, root)->op != GIR_INTRINSIC_deref_address)
      return UINT32_MAX;
   uint32_t variable = variable_of(rw->old, gir_instr(rw->old, root));
   return rw->b->shader->variables.items[variable].mode == GIR_MODE_UNIFORM ? UINT32_MAX : variable;
}

/* A variable waits if its address serves for anything but to reach it. */
static void choose_waiting(const struct gir_rewriter *rw, struct lowering *l)
{
   const struct gir_impl *impl = rw->old;
   l->waits = GIR_NEW(rw->b->shader->arena, bool, rw->b->shader->variables.count);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      bool keeps_one_root = l->roots[def] && l->roots[def] != SEVERAL &&
                            instr->type != GIR_INSTR_PHI && !gir_is_alu(instr, GIR_OP_bcsel) &&
                            !gir_is_alu(instr, GIR_OP_vec);
      for (unsigned i = 0; rw->live[def] && !keeps_one_root && i < instr->num_srcs; i++) {
         uint32_t variable = temporary_of(rw, l->roots[gir_srcs(impl, instr)[i].def]);
         if (variable != UINT32_MAX && !(is_access(instr) && i == address_src(instr)))
            l->waits[variable] = true;
      }
   }
}

/* An address that is only compared is refused too: as offsets, two blocks would look alike. */
static bool check_roots(const struct gir_rewriter *rw, const struct lowering *l)
{
   const struct gir_shader *shader = rw->b->shader;
   const struct gir_impl *impl = rw->old;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      const struct gir_src *srcs = gir_srcs(impl, instr);
      if (!rw->live[def])
         continue;
      gir_def root = root_of(l, impl, def);
      if (gir_is_alu(instr, GIR_OP_ieq) || gir_is_alu(instr, GIR_OP_ine))
         root = either(impl, l->roots[srcs[0].def], l->roots[srcs[1].def]);
      else if (root != l->roots[def] && l->roots[def])
         root = SEVERAL;
      if (root == SEVERAL)
         return refuse(shader, instr, "this pointer may lead to more than one");
      if (is_access(instr) && !l->roots[srcs[address_src(instr)].def])
         return refuse(shader, instr, "this pointer comes from memory or from a number");
   }
   return true;
}

/* ---- Rewriting ---- */

/* A root stands for this much, so that no pointer is null, and it falls away with the high word. */
static struct gir_src start_of_block(struct gir_builder *b, const struct gir_instr *root)
{
   return gir_int_like(b, root->bit_size == 64 ? INT64_C(1) << 32 : INT32_MIN,
                       gir_undef(1, root->bit_size));
}

/* The low word, with the arithmetic done in 32 bits where that is plain. */
static struct gir_src narrow(struct gir_builder *b, struct gir_src x, unsigned depth)
{
   struct gir_src srcs[GIR_MAX_ALU_SRCS];
   x = gir_chase_lane(b->impl, x, 0);
   if (x.bit_size == 32)
      return x;
   if (gir_match(b->impl, x, GIR_OP_i2i, srcs) || gir_match(b->impl, x, GIR_OP_u2u, srcs) ||
       gir_match(b->impl, x, GIR_OP_pack_64_2x32_split, srcs)) {
      if (srcs->bit_size == 32)
         return srcs[0];
   }
   if (depth &&
       (gir_match(b->impl, x, GIR_OP_iadd, srcs) || gir_match(b->impl, x, GIR_OP_imul, srcs))) {
      enum gir_op op = gir_instr(b->impl, x.def)->op;
      srcs[0] = narrow(b, srcs[0], depth - 1);
      srcs[1] = narrow(b, srcs[1], depth - 1);
      return gir_build_alu(b, op, 32, srcs);
   }
   return GIR_ALU(b, u2u, x);
}

static struct gir_bytes locate(struct gir_rewriter *rw, const struct gir_instr *access,
                               struct gir_src address)
{
   const struct lowering *l = rw->data;
   struct gir_builder *b = rw->b;
   const struct gir_instr *root = gir_instr(rw->old, l->roots[address.def]);
   struct gir_bytes at = { GIR_MODE_SHARED,
                           { .range = 1, .access = gir_access_of(rw->old, access) } };
   if (root->op == GIR_INTRINSIC_deref_address) {
      at.mode = b->shader->variables.items[variable_of(rw->old, root)].mode;
      at.which = gir_deref_var(b, variable_of(rw->old, root));
   } else if (root->op == GIR_INTRINSIC_ssbo_address) {
      at.mode = GIR_MODE_SSBO;
      at.indices.base = gir_index(rw->old, root, GIR_INDEX_base);
      at.which = gir_imm_int(b, 0);
   }
   for (uint32_t i = 0; at.mode == GIR_MODE_SSBO && i < b->shader->variables.count; i++) {
      const struct gir_variable *buffer = &b->shader->variables.items[i];
      if (buffer->mode == GIR_MODE_SSBO && buffer->binding == at.indices.base)
         at.indices.access |= buffer->access;
   }

   struct gir_src offset = narrow(b, gir_rewrite_src(rw, address), MAX_NARROWED_DEPTH);
   if (address.bit_size == 32)
      offset = GIR_ALU(b, iadd, offset, start_of_block(b, root));
   gir_advance_bytes(b, &at, offset, 1);
   return at;
}

/* libclc reads words from any byte of its table of pi. */
static struct gir_src load_unaligned(struct gir_builder *b, struct gir_bytes at, unsigned count)
{
   struct gir_src address = gir_imm_int(b, (int32_t)at.offset), words[GIR_MAX_COMPONENTS];
   if (at.bytes.num_components)
      address = GIR_ALU(b, iadd, at.bytes, address);
   struct gir_src shift = GIR_ALU(b, ishl, address, gir_imm_int(b, 3));
   for (unsigned i = 0; i < count; i++) {
      struct gir_src halves[2];
      for (unsigned half = 0; half < 2; half++) {
         at.bytes = GIR_ALU(b, iadd, address, gir_imm_int(b, (int32_t)(4 * i + 3 * half)));
         at.offset = 0;
         halves[half] = gir_load_bytes(b, at, 1, 32);
      }
      struct gir_src low = GIR_ALU(b, ushr, halves[0], shift);
      words[i] = GIR_ALU(b, ior, low, GIR_ALU(b, ishl, halves[1], GIR_ALU(b, ineg, shift)));
   }
   return gir_vec(b, words, count);
}

static struct gir_src lower_access(struct gir_rewriter *rw, const struct gir_instr *instr)
{
   const struct lowering *l = rw->data;
   const struct gir_src *srcs = gir_srcs(rw->old, instr);
   struct gir_builder *b = rw->b;
   struct gir_bytes at = locate(rw, instr, srcs[address_src(instr)]);
   if (instr->op == GIR_INTRINSIC_load_memory) {
      bool may_straddle =
         at.mode == GIR_MODE_SHADER_TEMP && instr->bit_size == 32 && !l->is_aligned[srcs->def];
      return may_straddle ? load_unaligned(b, at, instr->num_components)
                          : gir_load_bytes(b, at, instr->num_components, instr->bit_size);
   }
   if (at.mode == GIR_MODE_UNIFORM) {
      gir_fail(b->shader->diag, gir_place_of(b->shader, instr->loc), GALLITE_ERROR_INVALID,
               "constant memory is written");
      return GIR_NO_SRC;
   }
   if (instr->op == GIR_INTRINSIC_store_memory) {
      gir_store_bytes(b, at, gir_rewrite_src(rw, srcs[0]));
      return GIR_NO_SRC;
   }
   struct gir_src compared = instr->num_srcs > 2 ? gir_rewrite_src(rw, srcs[1]) : GIR_NO_SRC;
   return gir_atomic_bytes(b, at, gir_unpack_indices(rw->old, instr).atomic_op, compared,
                           gir_rewrite_src(rw, srcs[instr->num_srcs - 1]));
}

static bool is_lowered_now(const struct gir_rewriter *rw, gir_def root)
{
   const struct lowering *l = rw->data;
   uint32_t variable = temporary_of(rw, root);
   return !l->waits || (variable != UINT32_MAX && !l->waits[variable]);
}

static bool lower_instr(struct gir_rewriter *rw, gir_def def)
{
   const struct lowering *l = rw->data;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   if (!is_root(instr) && !is_access(instr))
      return false;

   gir_def root = is_root(instr) ? def : l->roots[gir_srcs(rw->old, instr)[address_src(instr)].def];
   if (!is_lowered_now(rw, root))
      return false;
   rw->map[def] = is_root(instr) ? start_of_block(rw->b, instr) : lower_access(rw, instr);
   return true;
}

/* With zeros, if there are no words. */
static void fill_variable(struct gir_builder *b, uint32_t index, const uint32_t *words)
{
   uint32_t count = gir_type(b->shader, b->shader->variables.items[index].type)->length;
   struct gir_bytes at = { GIR_MODE_SHADER_TEMP, .which = gir_deref_var(b, index) };
   for (uint32_t i = 0; i < count; i++, at.offset += GIR_WORD_BYTES)
      gir_store_bytes(b, at, gir_imm_int(b, words ? (int32_t)words[i] : 0));
}

/* A store of less than a word keeps the rest of it, and would be undefined if that were. */
static void clear_partly_stored(const struct gir_rewriter *rw)
{
   const struct lowering *l = rw->data;
   bool *is_clear = GIR_NEW(rw->b->shader->arena, bool, rw->b->shader->variables.count);
   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      const struct gir_src *srcs = gir_srcs(rw->old, instr);
      if (!gir_is_intrinsic(instr, GIR_INTRINSIC_store_memory) || !rw->live[def] ||
          srcs[0].bit_size >= 32)
         continue;

      gir_def root = l->roots[srcs[1].def];
      uint32_t variable = temporary_of(rw, root);
      if (variable != UINT32_MAX && !is_clear[variable] && is_lowered_now(rw, root)) {
         fill_variable(rw->b, variable, NULL);
         is_clear[variable] = true;
      }
   }
}

static void fill_table(struct gir_builder *b, uint32_t index)
{
   struct gir_shader *shader = b->shader;
   struct gir_variable table = shader->variables.items[index];
   uint32_t count = 4 * gir_type(shader, table.type)->length;
   gir_type_id type = gir_array_type(shader, gir_vector_type(shader, GIR_UINT, 32, 1), count);
   shader->variables.items[index] = (struct gir_variable){ table.name, type, GIR_MODE_SHADER_TEMP };
   fill_variable(b, index, table.initializer);
}

/* A uniform that is also read by derefs stays one. */
static void fill_tables(const struct gir_rewriter *rw)
{
   const struct gir_shader *shader = rw->b->shader;
   enum {
      UNSEEN,
      ADDRESSED,
      READ
   } *uses = gir_zalloc(shader->arena, shader->variables.count, sizeof(*uses));
   gir_for_each_def (def, rw->old) {
      const struct gir_instr *instr = gir_instr(rw->old, def);
      const struct gir_instr *first =
         instr->num_srcs ? gir_instr(rw->old, gir_srcs(rw->old, instr)->def) : instr;
      if (instr->num_srcs && first->type == GIR_INSTR_DEREF && first->op == GIR_DEREF_VAR &&
          rw->live[def])
         uses[variable_of(rw->old, instr)] |= is_root(instr) ? ADDRESSED : READ;
   }
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (uses[i] == ADDRESSED && variable->initializer &&
          gir_type(shader, variable->type)->length <= MAX_TABLE_WORDS / 4)
         fill_table(rw->b, i);
   }
}

static bool has_addresses(const struct gir_impl *impl)
{
   gir_for_each_def (def, impl) {
      if (is_root(gir_instr(impl, def)) || is_access(gir_instr(impl, def)))
         return true;
   }
   return false;
}

bool gir_lower_addresses(struct gir_shader *shader)
{
   if (!(shader->entry->impl->contains & GIR_CONTAINS_MODERN) ||
       !has_addresses(shader->entry->impl))
      return true;

   for (unsigned round = 0; gir_vars_to_ssa(shader); round++) {
      uint32_t count = shader->entry->impl->instrs.count;
      struct lowering l = { GIR_NEW(shader->arena, gir_def, count),
                            GIR_NEW(shader->arena, bool, count) };
      struct gir_rewriter *rw = gir_rewrite_begin(shader, shader->entry->impl, lower_instr, &l);
      find_roots(&l, rw->old);
      if (round < MAX_EARLY_ROUNDS && has_stray_access(rw, &l))
         choose_waiting(rw, &l);
      else if (check_roots(rw, &l))
         fill_tables(rw);

      clear_partly_stored(rw);
      gir_rewrite_all(rw);
      bool succeeded = gir_rewrite_end(rw);
      if (!succeeded || !l.waits)
         return succeeded;
   }
   return false;
}
