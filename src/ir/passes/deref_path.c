/* One forward sweep: a path extends that of its parent. */
#include "ir/passes/deref_path.h"

struct finder {
   const struct gir_rewriter *rw;
   struct gir_path *paths;
   uint32_t **member_offsets; /* by struct type, once needed: each measure of each member */
};

static uint32_t size_of(const struct gir_type *type, enum gir_measure measure)
{
   return measure == GIR_IN_SLOTS ? type->num_slots : type->num_samplers;
}

static const uint32_t *offsets_of_member(struct finder *finder, const struct gir_type *whole,
                                         uint32_t member)
{
   struct gir_shader *shader = finder->rw->b->shader;
   uint32_t **offsets = &finder->member_offsets[whole - shader->types.items];
   if (!*offsets) {
      size_t count = (size_t)whole->length * GIR_MEASURE_COUNT;
      *offsets = GIR_NEW(shader->arena, uint32_t, count);
      for (size_t i = 0; i + GIR_MEASURE_COUNT < count; i++) {
         const struct gir_type *part = gir_type(shader, whole->members[i / GIR_MEASURE_COUNT].type);
         (*offsets)[i + GIR_MEASURE_COUNT] = (*offsets)[i] + size_of(part, i % GIR_MEASURE_COUNT);
      }
   }
   return *offsets + (size_t)member * GIR_MEASURE_COUNT;
}

static void index_array(const struct gir_rewriter *rw, struct gir_path *path, gir_def def,
                        uint32_t length, struct gir_src index)
{
   if (!gir_is_const(rw->old, index)) {
      if (length > 1)
         path->indexed = def;
      return;
   }

   uint64_t element = gir_const_bits(rw->old, index, 0);
   path->out_of_range |= element >= length;
   for (unsigned measure = 0; measure < GIR_MEASURE_COUNT && element < length; measure++)
      path->offsets[measure] += element * size_of(gir_pointee(rw, def), measure);
}

/* Types may be declared twice, so a cast can remain between two that are the same. */
static bool same_layout(const struct gir_type *a, const struct gir_type *b)
{
   return a->kind == b->kind && a->length == b->length && a->bit_size == b->bit_size &&
          a->num_slots == b->num_slots && a->num_samplers == b->num_samplers;
}

static bool find_path(struct finder *finder, gir_def def)
{
   const struct gir_rewriter *rw = finder->rw;
   const struct gir_shader *shader = rw->b->shader;
   const struct gir_instr *instr = gir_instr(rw->old, def);
   const struct gir_src *srcs = gir_srcs(rw->old, instr);
   const struct gir_type *type = gir_pointee(rw, def);
   uint32_t index = gir_words(rw->old, instr)[GIR_DEREF_WORD_INDEX];
   struct gir_path *path = &finder->paths[def];

   if (instr->op == GIR_DEREF_VAR) {
      *path = (struct gir_path){ .variable = index };
      return GIR_MAX(type->num_slots, type->num_samplers) < UINT32_MAX ||
             gir_fail_limit(shader->diag, gir_place_of(shader, instr->loc),
                            "vectors or samplers in a variable", UINT32_MAX, UINT32_MAX - 1);
   }
   if (gir_instr(rw->old, srcs[0].def)->type != GIR_INSTR_DEREF ||
       (instr->op == GIR_DEREF_CAST && !same_layout(type, gir_pointee(rw, srcs[0].def)))) {
      return gir_fail(shader->diag, gir_place_of(shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
                      "this pointer does not lead to one variable of its type");
   }

   const struct gir_type *whole = gir_pointee(rw, srcs[0].def);
   *path = finder->paths[srcs[0].def];
   if (instr->op == GIR_DEREF_STRUCT) {
      const uint32_t *offsets = offsets_of_member(finder, whole, index);
      for (unsigned measure = 0; measure < GIR_MEASURE_COUNT; measure++)
         path->offsets[measure] += offsets[measure];
   } else if (instr->op == GIR_DEREF_ARRAY && whole->kind == GIR_TYPE_ARRAY) {
      index_array(rw, path, def, whole->length, srcs[1]);
   } else if (instr->op == GIR_DEREF_ARRAY && whole->length > 1) {
      path->component = def;
   }
   return true;
}

struct gir_path *gir_find_paths(const struct gir_rewriter *rw)
{
   struct gir_shader *shader = rw->b->shader;
   struct finder finder = { rw };
   finder.paths = GIR_NEW_UNSET(shader->arena, struct gir_path, rw->old->instrs.count);
   finder.member_offsets = GIR_NEW(shader->arena, uint32_t *, shader->types.count);

   gir_for_each_def (def, rw->old) {
      if (gir_instr(rw->old, def)->type == GIR_INSTR_DEREF && rw->live[def] &&
          !find_path(&finder, def))
         return NULL;
   }
   return finder.paths;
}

void gir_find_region(const struct gir_rewriter *rw, const struct gir_path *paths, gir_def deref,
                     enum gir_measure measure, bool rewritten, struct gir_region *region)
{
   region->offset = paths[deref].offsets[measure];
   region->out_of_range = paths[deref].out_of_range;
   region->num_axes = 0;

   for (gir_def def = paths[deref].indexed; def && region->num_axes < GIR_MAX_AXES;) {
      const struct gir_src *srcs = gir_srcs(rw->old, gir_instr(rw->old, def));
      struct gir_axis axis = { srcs[1], size_of(gir_pointee(rw, def), measure),
                               gir_pointee(rw, srcs[0].def)->length };
      if (rewritten)
         axis.index = gir_chase_lane(rw->b->impl, gir_rewrite_src(rw, axis.index), 0);

      if (!rewritten || !gir_is_const(rw->b->impl, axis.index))
         region->axes[region->num_axes++] = axis;
      else if (gir_const_bits(rw->b->impl, axis.index, 0) < axis.length)
         region->offset += gir_const_bits(rw->b->impl, axis.index, 0) * axis.stride;
      else
         region->out_of_range = true;
      def = paths[srcs[0].def].indexed;
   }
}

struct gir_src gir_region_offset(struct gir_builder *b, const struct gir_region *region,
                                 uint32_t *range)
{
   struct gir_src sum = GIR_NO_SRC;
   *range = 1;
   for (unsigned i = 0; i < region->num_axes; i++) {
      const struct gir_axis *axis = &region->axes[i];
      struct gir_src term = axis->index.bit_size == 32 ? axis->index : GIR_ALU(b, i2i, axis->index);
      if (axis->stride > 1)
         term = GIR_ALU(b, imul, term, gir_int_like(b, axis->stride, term));
      sum = i ? GIR_ALU(b, iadd, sum, term) : term;
      *range += (axis->length - 1) * axis->stride;
   }
   return sum;
}
