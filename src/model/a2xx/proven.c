/* The rules for control flow: clauses, jumps and allocations. proven_slot.c has the others. */
#include "model/a2xx/proven.h"

#include "model/a2xx/checker.h"
#include "util/bits.h"

void a2xx_require(struct a2xx_checker *c, bool holds, const char *format, ...)
{
   if (holds || c->refused)
      return;
   c->refused = c->failed = true;

   va_list args;
   va_start(args, format);
   gir_vfail(c->diag, c->place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
}

void a2xx_rely(struct a2xx_checker *c, bool uses, enum a2xx_feature feature, const char *what)
{
   if (!uses || !feature)
      return;
   if (feature == A2XX_FEATURE_UNKNOWN) {
      a2xx_require(c, false, "the effect of %s is unknown", what);
      return;
   }
   c->features |= feature;
   a2xx_require(c, c->shader->features & feature, "%s needs the unproven feature '%s'", what,
                a2xx_feature_names[gir_first_bit(feature)]);
}

void a2xx_check_op(struct a2xx_checker *c, const struct a2xx_op_info *ops, unsigned op)
{
   a2xx_require(c, ops[op].name, "opcode %u is undefined", op);
   a2xx_rely(c, true, ops[op].feature, ops[op].name);
}

void a2xx_check_fixed_fields(struct a2xx_checker *c, enum a2xx_layout layout, const uint32_t *bits)
{
   a2xx_for_each_field (field, layout) {
      uint32_t value = gir_field_get(bits, field->bits);
      if (field->feature && value != field->proven_value) {
         struct gir_text what = { .arena = c->diag->log.arena };
         gir_text_printf(&what, "%s=%u", a2xx_field_name(field, layout), value);
         a2xx_rely(c, true, field->feature, gir_text_string(&what));
      }
   }
}

static void move_to(struct a2xx_checker *c, struct gir_place place)
{
   c->place = place;
   c->refused = false;
}

static void check_clause(struct a2xx_checker *c, const struct a2xx_cf *clause)
{
   a2xx_require(c, a2xx_clause_exists(c->program, clause),
                "there is no clause of %u instructions at slot %u", clause->count, clause->address);
   a2xx_require(c, !(clause->sequence >> 2 * clause->count),
                "the sequence is longer than the clause");
   a2xx_rely(c, !clause->count, A2XX_FEATURE_FREE_CLAUSES, "an empty clause");
   enum a2xx_test test = a2xx_clause_test(clause->op);
   a2xx_rely(c,
             (test != A2XX_TEST_BOOL && clause->constant) ||
                (test == A2XX_TEST_NOTHING && clause->condition),
             A2XX_FEATURE_UNKNOWN, "a condition that is not tested");
   if (!a2xx_clause_exists(c->program, clause))
      return;

   enum a2xx_layout previous = A2XX_LAYOUT_ALU;
   for (unsigned i = 0; i < clause->count; i++) {
      const uint32_t *words = a2xx_slot_words(c->program, clause->address + i);
      move_to(c, a2xx_slot_place(c->program, clause->address + i));

      enum a2xx_layout layout = A2XX_LAYOUT_ALU;
      if (a2xx_sequence_of(clause, i) & A2XX_SEQUENCE_FETCH) {
         struct a2xx_fetch fetch = a2xx_decode_fetch(words);
         layout = a2xx_fetch_layout(&fetch);
         a2xx_check_fetch(c, &fetch);
      } else {
         struct a2xx_alu alu = a2xx_decode_alu(words);
         a2xx_check_alu(c, &alu);
         a2xx_rely(c, i + 1 < clause->count && a2xx_has_effect(&alu, A2XX_EFFECT_PREDICATE),
                   A2XX_FEATURE_FREE_CLAUSES, "setting p before the end of a clause");
      }
      a2xx_check_fixed_fields(c, layout, words);
      a2xx_rely(c, i && layout != previous, A2XX_FEATURE_FREE_CLAUSES, "a clause of mixed kinds");
      previous = layout;
   }
}

static void check_target(struct a2xx_checker *c, const struct a2xx_cf *cf, uint32_t index)
{
   a2xx_require(c, cf->address < c->program->cf_count, "there is no control-flow instruction %u",
                cf->address);
   if (c->refused || cf->op == A2XX_CF_CALL)
      return;
   for (uint32_t i = GIR_MIN(index, cf->address); i < GIR_MAX(index, cf->address); i++)
      a2xx_rely(c, c->program->cfs[i].op == A2XX_CF_ALLOC, A2XX_FEATURE_UNKNOWN,
                "repeating or skipping an alloc");
}

static void check_jump(struct a2xx_checker *c, const struct a2xx_cf *jump, uint32_t index)
{
   a2xx_require(c, jump->forward == (jump->address > index), "the direction is wrong");
   a2xx_rely(c, !jump->predicated, A2XX_FEATURE_BOOL_CONSTANTS, "a jump that is not predicated");
   a2xx_rely(c, jump->op == A2XX_CF_JUMP && !jump->forward, A2XX_FEATURE_LOOPS, "a backward jump");
   a2xx_rely(c, (jump->predicated && jump->constant) || (jump->force && jump->condition),
             A2XX_FEATURE_UNKNOWN, "a condition that is not tested");
}

static void check_alloc(struct a2xx_checker *c, const struct a2xx_cf *alloc)
{
   /* The exports that each buffer has room for. */
   static const uint8_t vertex_room[] = { 0, 2, A2XX_PARAMETER_COUNT, 1 },
                        pixel_room[] = { 0, 0, 1, 0 };
   unsigned room = (a2xx_in_pixel_stage(c) ? pixel_room : vertex_room)[alloc->buffer];
   a2xx_require(c, alloc->size < room, "this allocates %u, but the stage has room for %u",
                alloc->size + 1, room);

   bool memory = alloc->buffer == A2XX_BUFFER_MEMORY;
   a2xx_rely(c, !memory && c->allocated >> alloc->buffer & 1, A2XX_FEATURE_UNKNOWN,
             "allocating a buffer twice");
   a2xx_rely(c, !memory && c->allocated >> A2XX_BUFFER_MEMORY & 1, A2XX_FEATURE_UNKNOWN,
             "allocating a buffer after memory");
   c->alloc = alloc;
   c->allocated |= 1u << alloc->buffer;
}

static void check_cf(struct a2xx_checker *c, uint32_t index)
{
   const struct a2xx_cf *cf = &c->program->cfs[index];
   uint32_t bits[2];
   a2xx_get_cf_bits(c->program->code.words, index, bits);
   move_to(c, a2xx_cf_place(c->program, index));
   a2xx_check_op(c, a2xx_cf_ops, cf->op);
   a2xx_check_fixed_fields(c, a2xx_cf_layout(cf), bits);

   if (a2xx_clause_ends(cf->op) && !a2xx_in_pixel_stage(c))
      a2xx_require(
         c, c->allocated >> A2XX_BUFFER_POSITION & 1 && c->allocated >> A2XX_BUFFER_PARAMETERS & 1,
         "a vertex program must allocate a position and parameters, even if it has none");
   if (a2xx_has_target(cf))
      check_target(c, cf, index);

   switch (a2xx_cf_form(cf)) {
   case A2XX_FORM_EXEC: check_clause(c, cf); break;
   case A2XX_FORM_JUMP: check_jump(c, cf, index); break;
   case A2XX_FORM_ALLOC: check_alloc(c, cf); break;
   default: break;
   }
}

bool a2xx_check_proven(const struct a2xx_program *program, const struct a2xx_shader *shader,
                       unsigned *features, struct gir_diag *diag)
{
   struct a2xx_checker c = { program, shader, diag };
   bool ends = false;
   for (uint32_t i = 0; i < program->cf_count; i++) {
      check_cf(&c, i);
      ends |= a2xx_clause_ends(program->cfs[i].op);
   }
   move_to(&c, a2xx_cf_place(program, program->cf_count - 1));
   a2xx_require(&c, ends, "no clause ends the program");

   unsigned usual = a2xx_usual_slots(shader->stage);
   move_to(&c, a2xx_slot_place(program, usual));
   a2xx_rely(&c, program->slot_count > usual, A2XX_FEATURE_LONG_PROGRAM,
             "a program of this length");

   if (features)
      *features = c.features;
   return !c.failed;
}
