/* Walks each function in order. A block of the IR is one of LLVM's, unless nothing reaches it. */
#include "dxil_tess/select/selector.h"

#define TRIPLE "dxil-ms-dx"
#define LAYOUT "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"

enum { UAVS_OF_ANY_DEVICE = 8 };

void dxil_refuse(const struct dxil_selector *s, const char *format, ...)
{
   if (s->shader->diag->error)
      return;

   va_list args;
   va_start(args, format);
   gir_vfail(s->shader->diag, gir_place_of(s->shader, s->instr->loc), GALLITE_ERROR_UNSUPPORTED,
             format, args);
   va_end(args);
}

/* ---- Control flow ---- */

static bc_label label_of(const struct dxil_selector *s, gir_def marker)
{
   return s->first_label + s->legacy.blocks.index_of[marker];
}

/* Whichever comes first, the phi or an edge to it, makes its records. */
static const struct bc_record *records_of(const struct dxil_selector *s, gir_def phi)
{
   struct dxil_def *def = &s->defs[phi];
   const struct gir_instr *instr = gir_instr(s->impl, phi);
   if (!def->phis) {
      def->phis = GIR_NEW_UNSET(s->m->arena, struct bc_record, instr->num_components);
      gir_for_each_bit (lane, s->legacy.live[phi]) {
         bc_type type = dxil_scalar(dxil_prefers_float(s, phi, 1u << lane), instr->bit_size);
         def->phis[lane] = bc_new_phi(s->m, type, instr->num_srcs);
      }
   }
   return def->phis;
}

static void leave_block(const struct dxil_selector *s, const struct gir_block *block)
{
   if (!block->target)
      return;

   for (gir_def phi = block->target + 1, end = gir_after_phis(s->impl, block->target); phi < end;
        phi++) {
      struct gir_src src = gir_srcs(s->impl, gir_instr(s->impl, phi))[block->edge];
      gir_for_each_bit (lane, s->legacy.live[phi]) {
         bc_value value =
            dxil_as(s, dxil_prefers_float(s, phi, 1u << lane), dxil_read(s, src, lane));
         bc_set_edge(s->m, records_of(s, phi)[lane], block->edge, value);
      }
   }
   bc_branch(s->m, label_of(s, block->target));
}

/* Returns the last instruction that it has dealt with. */
static gir_def pass_marker(const struct dxil_selector *s, gir_def marker)
{
   const struct gir_blocks *blocks = &s->legacy.blocks;
   const struct gir_block *block = gir_block_of(blocks, marker);
   if (s->instr->op != GIR_CF_IF) {
      leave_block(s, block - 1);
   } else if (s->live) {
      bc_branch_if(s->m, dxil_read(s, dxil_src(s, 0), 0), label_of(s, marker),
                   label_of(s, block->partner));
   } else {
      return gir_closer(s->impl, blocks, marker);
   }

   if (block->reachable)
      bc_begin_block(s->m, label_of(s, marker));
   else if (s->instr->op == GIR_CF_ENDLOOP)
      dxil_refuse(s, "this loop never ends, which DXIL does not allow");
   return marker;
}

/* ---- Instructions ---- */

static void select_intrinsic(struct dxil_selector *s)
{
   switch (s->instr->op) {
   case GIR_INTRINSIC_discard:
   case GIR_INTRINSIC_discard_if:
   case GIR_INTRINSIC_demote:
      if (s->shader->stage != GIR_STAGE_FRAGMENT)
         break;
      DXIL_CALL(s, Discard, BC_VOID,
                s->instr->num_srcs ? dxil_read(s, dxil_src(s, 0), 0) : bc_constant(s->m, BC_I1, 1));
      return;
   default:
      if (dxil_select_register(s) || dxil_select_memory(s) || dxil_select_io(s))
         return;
   }
   dxil_refuse(s, "there is no DXIL for %s in a %s shader", gir_intrinsic_infos[s->instr->op].name,
               gir_stage_names[s->shader->stage]);
}

static void select_instr(struct dxil_selector *s)
{
   const struct gir_instr *instr = s->instr;
   if (instr->bit_size == 8 || instr->bit_size == 16) {
      dxil_refuse(s, "shader model 6.0 has no numbers of %u bits", instr->bit_size);
      return;
   }

   s->fast = !(instr->flags & GIR_EXACT);
   switch (instr->type) {
   case GIR_INSTR_ALU: dxil_select_alu(s); return;
   case GIR_INSTR_TEX: dxil_select_tex(s); break;
   case GIR_INSTR_INTRINSIC: select_intrinsic(s); break;
   case GIR_INSTR_PHI:
      gir_for_each_bit (lane, s->live)
         s->result[lane] = bc_emit_phi(s->m, records_of(s, s->def)[lane]);
      break;
   default: return; /* constants are made where they are read, and jumps end their blocks */
   }
   if (instr->num_components && !s->shader->diag->error)
      dxil_write(s, gir_legacy_chase_dest(&s->legacy, s->def));
}

static struct bc_function *select_function(struct dxil_selector *s,
                                           const struct gir_function *function, const char *name,
                                           dxil_signature *results)
{
   struct bc_module *m = s->m;
   struct bc_function *code =
      bc_add_function(m, name, bc_function_type(m, BC_VOID, NULL, 0), BC_WRITES);
   bc_begin_function(m, code);

   s->impl = function->impl;
   s->legacy = gir_legacy_trivialize(m->arena, s->impl, (struct gir_legacy_options){ 0 });
   s->defs = GIR_NEW(m->arena, struct dxil_def, s->impl->instrs.count);
   s->first_label = bc_new_labels(m, s->legacy.blocks.count);
   s->handles.count = 0;
   dxil_find_wanted_types(s);

   for (s->def = 1; s->def < s->impl->instrs.count && !s->shader->diag->error; s->def++) {
      s->instr = gir_instr(s->impl, s->def);
      s->live = s->legacy.live[s->def];
      if (s->instr->type == GIR_INSTR_CF)
         s->def = pass_marker(s, s->def);
      else if (s->live)
         select_instr(s);
   }
   dxil_store_missing(s, results);
   bc_return(m);
   return code;
}

/* ---- What the device must have. The validator wants no more and no less. ---- */

static unsigned needs_of_resources(const struct dxil_program *program)
{
   unsigned needs = 0;
   uint64_t num_uavs = 0;
   for (uint32_t i = 0; i < program->resources.count; i++) {
      const struct dxil_resource *resource = &program->resources.items[i];
      needs |= resource->shape == DXIL_RAW_BUFFER ? DXIL_NEEDS_RAW_BUFFERS : 0;
      num_uavs += resource->class == DXIL_UAV ? resource->count : 0;
   }
   if (num_uavs && program->shader->stage != GIR_STAGE_FRAGMENT)
      needs |= DXIL_NEEDS_UAVS_ANYWHERE;
   return needs | (num_uavs > UAVS_OF_ANY_DEVICE ? DXIL_NEEDS_MANY_UAVS : 0);
}

static unsigned needs_of_outputs(const struct dxil_program *program)
{
   unsigned needs = 0;
   for (uint32_t i = 0; i < program->outputs.count; i++) {
      enum dxil_system_value system = program->outputs.items[i].system;
      if (system == DXIL_SV_RenderTargetArrayIndex || system == DXIL_SV_ViewportArrayIndex)
         needs |= DXIL_NEEDS_LAYER_OUTPUT;
      if (system == DXIL_SV_StencilRef)
         needs |= DXIL_NEEDS_STENCIL_OUTPUT;
   }
   return needs;
}

bool dxil_select(struct dxil_program *program)
{
   struct gir_shader *shader = program->shader;
   struct bc_module *m = program->module = bc_create(shader->arena, TRIPLE, LAYOUT);
   struct dxil_selector s = { program, shader, m };

   program->entry_code = select_function(&s, shader->entry, DXIL_ENTRY_NAME, &program->outputs);
   if (program->patch_function) {
      program->patch_code = select_function(
         &s, program->patch_function, program->patch_function->name, &program->patch_constants);
   }

   program->needs |= needs_of_resources(program) | needs_of_outputs(program) |
                     (m->scalars_used >> BC_F64 & 1 ? DXIL_NEEDS_DOUBLES : 0) |
                     (m->scalars_used >> BC_I64 & 1 ? DXIL_NEEDS_INT64 : 0);
   if (shader->stage == GIR_STAGE_FRAGMENT && shader->info[GIR_INFO_early_fragment_tests])
      program->needs |= DXIL_NEEDS_EARLY_TESTS;
   return !shader->diag->error;
}
