/* What each instruction of the Adreno 2xx does with its units and registers. */
#include "analyser/listing.h"
#include "freedreno_a2xx/compiler/compile.h"
#include "freedreno_a2xx/isa/program.h"

_Static_assert(A2XX_REG_COUNT <= AN_MAX_REGS, "a set of lanes has room for every register");

enum { X = 1, XY = 3, XYZ = 7, W = 8, XYZW = 15 };

static void read_src(struct an_step *step, struct a2xx_src src, unsigned lanes)
{
   if (src.is_reg)
      an_read(step, src.index, src.swizzle, lanes);
}

static unsigned vector_lanes(const struct a2xx_half *half, unsigned src)
{
   switch (half->op) {
   case A2XX_VOP_DOT2ADD: return src < 2 ? XY : X;
   case A2XX_VOP_DOT3: return XYZ;
   case A2XX_VOP_DOT4:
   case A2XX_VOP_CUBE:
   case A2XX_VOP_MAX4: return XYZW;
   default: return a2xx_vector_ops[half->op].effect ? XYZW : half->mask;
   }
}

static void read_scalar(struct an_step *step, const struct a2xx_alu *alu)
{
   unsigned sources = a2xx_scalar_ops[alu->scalar.op].sources;
   if (a2xx_is_const_form(alu->scalar.op))
      read_src(step, a2xx_get_const_form(alu).reg, X);
   else if (sources)
      read_src(step, alu->src[2], sources == 2 ? W | X : W);
}

static void decode_alu(struct an_step *step, const struct a2xx_alu *alu)
{
   if (a2xx_vector_works(alu)) {
      step->units |= 1 << A2XX_PART_VECTOR;
      step->lanes[A2XX_PART_VECTOR] = vector_lanes(&alu->vector, 0);
      for (unsigned i = 0; i < a2xx_vector_ops[alu->vector.op].sources; i++)
         read_src(step, alu->src[i], vector_lanes(&alu->vector, i));
   }
   if (a2xx_scalar_works(alu)) {
      step->units |= 1 << A2XX_PART_SCALAR;
      read_scalar(step, alu);
   }
   if (!alu->export) {
      an_add_lanes(&step->writes, alu->vector.dest, alu->vector.mask);
      an_add_lanes(&step->writes, alu->scalar.dest, alu->scalar.mask);
   }
   step->is_predicated = alu->predicate != A2XX_ALWAYS;
   step->changes_predicate = a2xx_has_effect(alu, A2XX_EFFECT_PREDICATE);
}

static void decode_fetch(struct an_listing *listing, struct an_step *step,
                         const struct a2xx_fetch *fetch)
{
   step->units = 1 << A2XX_PART_FETCH;
   step->is_predicated = fetch->predicated;
   an_read(step, fetch->src, fetch->swizzle, gir_mask(a2xx_fetch_ops[fetch->op].sources));
   if (a2xx_fetch_has_result(fetch->op))
      an_add_lanes(&step->writes, fetch->dest, a2xx_fetch_mask(fetch));
   if (fetch->op == A2XX_FETCH_TEXTURE)
      listing->textures = GIR_MAX(listing->textures, fetch->slot % A2XX_FIRST_VERTEX_TEXTURE + 1u);
}

static void decode_clause(struct an_listing *listing, const struct a2xx_program *program,
                          const struct a2xx_cf *clause)
{
   const struct a2xx_binary *binary = listing->program->code;
   for (unsigned i = 0; i < clause->count; i++) {
      const uint32_t *words = a2xx_slot_words(program, clause->address + i);
      struct an_step *step = an_add_step(listing, true);
      step->locs = v4_mapped_locs(&binary->source_map, clause->address + i - program->first_slot);
      if (a2xx_sequence_of(clause, i) & A2XX_SEQUENCE_FETCH) {
         struct a2xx_fetch fetch = a2xx_decode_fetch(words);
         decode_fetch(listing, step, &fetch);
      } else {
         struct a2xx_alu alu = a2xx_decode_alu(words);
         decode_alu(step, &alu);
      }
   }
   listing->steps.items[listing->steps.count - 1].goes_on = !a2xx_clause_ends(clause->op);
}

/* Until all are decoded, a target counts control-flow instructions. */
static void decode_flow(struct an_listing *listing, const struct a2xx_program *program,
                        uint32_t index)
{
   const struct a2xx_cf *cf = &program->cfs[index];
   struct an_step *step = an_add_step(listing, false);
   if (a2xx_has_target(cf)) {
      step->target = cf->address;
      step->goes_on = cf->op != A2XX_CF_JUMP || a2xx_jump_test(cf) != A2XX_TEST_NOTHING;
   } else if (a2xx_cf_form(cf) == A2XX_FORM_EXEC) {
      if (a2xx_clause_test(cf->op) != A2XX_TEST_NOTHING)
         step->target = index + 1;
      decode_clause(listing, program, cf);
   }
}

static void list_limits(struct an_listing *listing)
{
   const struct a2xx_binary *binary = listing->program->code;
   const struct gir_shader *shader = listing->program->shader;
   const struct an_limit limits[] = {
      { "slots", binary->num_slots, a2xx_max_slots(shader->stage) },
      { "registers", binary->num_registers, A2XX_REG_COUNT },
      { "varyings", binary->num_parameters, A2XX_PARAMETER_COUNT },
      { "uniforms", binary->num_constants, a2xx_max_constants(shader->stage) },
      { "textures", listing->textures, a2xx_max_textures(shader->stage) },
   };
   memcpy(listing->limits, limits, sizeof(limits));
}

static void list_inputs(struct an_listing *listing)
{
   const struct a2xx_binary *binary = listing->program->code;
   if (listing->program->shader->stage == GIR_STAGE_VERTEX) {
      an_add_lanes(&listing->inputs, 0, X);
      an_add_lanes(&listing->inputs, A2XX_VERTEX_COUNT_REG, listing->program->is_binning ? X : 0);
      return;
   }
   for (unsigned reg = 0; reg < binary->num_parameters + binary->reads_generated_parameter; reg++)
      an_add_lanes(&listing->inputs, reg, XYZW);
}

void an_decode_a2xx(struct isa_code code, struct an_listing *listing)
{
   static const struct an_unit units[] = { [A2XX_PART_VECTOR] = { "vector", true },
                                           [A2XX_PART_SCALAR] = { "scalar" },
                                           [A2XX_PART_FETCH] = { "fetch" } };
   memcpy(listing->units, units, sizeof(units));
   listing->num_units = GIR_COUNT_OF(units);
   list_inputs(listing);

   struct a2xx_program program;
   if (!a2xx_decode_program(code, listing->arena, &program, &listing->program->diag))
      return;
   uint32_t count = program.cf_count - (program.cfs[program.cf_count - 1].op == A2XX_CF_NOP);
   uint32_t *steps = GIR_NEW_UNSET(listing->arena, uint32_t, count);
   for (uint32_t i = 0; i < count; i++) {
      steps[i] = listing->steps.count;
      decode_flow(listing, &program, i);
   }
   for (uint32_t i = 0; i < count; i++) {
      uint32_t *target = &listing->steps.items[steps[i]].target;
      *target = *target < count ? steps[*target] : AN_NO_STEP;
   }
   list_limits(listing);
}
