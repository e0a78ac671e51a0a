/* From the IR to steps, lane by lane, in one sweep. Moves and swizzles only rename rows, and what
 * is computed from constants and uniforms alone goes into the program's setup. */
#include "ir/intrinsic.h"
#include "ir/live.h"
#include "ir/src.h"
#include "pipe/common/vertex/program.h"

#include <assert.h>

/* 16 MiB of arrays, inputs and outputs. */
enum { MAX_ARRAY_ROWS = 1 << 16 };

struct value {
   uint32_t row;
   bool varies; /* between vertices */
};

static const struct value zero = { VERTEX_ROW_ZERO };

struct translator {
   const struct gir_shader *shader;
   const struct gir_impl *impl;
   struct vertex_program *program;
   struct gir_blocks blocks;
   const uint16_t *live;
   struct value **lanes; /* by def */
   uint32_t *markers;    /* by def: the step of a marker */
   uint64_t array_rows;
};

static bool refuse(const struct translator *t, const struct gir_instr *instr, const char *what)
{
   return gir_fail(t->shader->diag, gir_place_of(t->shader, instr->loc), GALLITE_ERROR_UNSUPPORTED,
                   "vertex shaders on the CPU have no %s", what);
}

static uint32_t reserve_rows(struct translator *t, uint32_t count)
{
   t->program->num_rows += count;
   return t->program->num_rows - count;
}

static bool reserve_array(struct translator *t, uint32_t loc, uint64_t count, uint32_t *first)
{
   t->array_rows += count;
   if (t->array_rows > MAX_ARRAY_ROWS)
      return gir_fail_limit(t->shader->diag, gir_place_of(t->shader, loc),
                            "components of variables", t->array_rows, MAX_ARRAY_ROWS);
   *first = reserve_rows(t, count);
   return true;
}

static struct value varying(uint32_t row)
{
   return (struct value){ row, true };
}

static struct value lane_of(const struct translator *t, struct gir_src src, unsigned lane)
{
   return gir_is_undef(t->impl, src) ? zero : t->lanes[src.def][gir_src_component(src, lane)];
}

static uint32_t append(struct translator *t, struct vertex_step step)
{
   *GIR_PUSH(t->shader->arena, t->program->body) = step;
   return t->program->body.count - 1;
}

static struct value compute(struct translator *t, struct vertex_step step, bool varies)
{
   if (varies)
      return varying(VERTEX_TEMPORARY | append(t, step));
   step.result = reserve_rows(t, 1);
   *GIR_PUSH(t->shader->arena, t->program->setup) = step;
   return (struct value){ step.result };
}

static struct value constant(struct translator *t, uint32_t bits)
{
   return bits ? compute(t, (struct vertex_step){ VERTEX_CONSTANT, .value = bits }, false) : zero;
}

static struct value apply(struct translator *t, enum gir_op op,
                          const struct value srcs[GIR_MAX_ALU_SRCS])
{
   struct vertex_step step = { op };
   bool varies = false;
   for (unsigned i = 0; i < GIR_MAX_ALU_SRCS; i++) {
      step.srcs[i] = srcs[i].row;
      varies |= srcs[i].varies;
   }
   return compute(t, step, varies);
}

#define APPLY(t, op, ...) \
   apply(t, GIR_OP_##op, (const struct value[GIR_MAX_ALU_SRCS]){ __VA_ARGS__ })

static void store(struct translator *t, uint32_t row, struct value value)
{
   append(t, (struct vertex_step){ VERTEX_STORE, .srcs = { value.row }, .array.first = row });
}

/* A sum takes over a product, which is dropped later if nothing else reads it. */
static struct value add(struct translator *t, const struct value terms[2])
{
   for (unsigned i = 0; i < 2; i++) {
      if (!(terms[i].row & VERTEX_TEMPORARY))
         continue;
      const struct vertex_step *step = &t->program->body.items[terms[i].row & ~VERTEX_TEMPORARY];
      if (step->op == GIR_OP_fmul)
         return APPLY(t, ffma, varying(step->srcs[0]), varying(step->srcs[1]), terms[!i]);
   }
   return APPLY(t, fadd, terms[0], terms[1]);
}

static struct value reduce(struct translator *t, enum gir_op op, const struct gir_src *srcs)
{
   struct value sum = lane_of(t, srcs[0], 0);
   if (op == GIR_OP_fdot)
      sum = APPLY(t, fmul, sum, lane_of(t, srcs[1], 0));
   for (unsigned lane = 1; lane < srcs[0].num_components; lane++) {
      struct value x = lane_of(t, srcs[0], lane);
      sum = op == GIR_OP_fdot ? APPLY(t, ffma, x, lane_of(t, srcs[1], lane), sum)
                              : APPLY(t, fadd, x, sum);
   }
   return sum;
}

static struct value alu_lane(struct translator *t, const struct gir_instr *instr, unsigned lane)
{
   const struct gir_src *srcs = gir_srcs(t->impl, instr);
   if (instr->op == GIR_OP_vec)
      return lane_of(t, srcs[lane], 0);
   if (instr->op == GIR_OP_mov)
      return lane_of(t, srcs[0], lane);
   if (gir_op_has(instr->op, GIR_REDUCES))
      return reduce(t, instr->op, srcs);

   struct value in[GIR_MAX_ALU_SRCS] = { 0 };
   for (unsigned i = 0; i < instr->num_srcs; i++)
      in[i] = lane_of(t, srcs[i], lane);
   if (instr->op == GIR_OP_inot && instr->bit_size == 1)
      return APPLY(t, ieq, in[0], zero);
   return instr->op == GIR_OP_fadd ? add(t, in) : apply(t, instr->op, in);
}

/* ---- Inputs, outputs and registers, which are all arrays of rows ---- */

/* Lane x of the elements that an intrinsic can reach. */
static struct vertex_array array_of(const struct translator *t, const struct gir_instr *instr)
{
   const struct vertex_program *program = t->program;
   struct vertex_array array = { program->first_output_row, 4, program->num_outputs };
   switch (instr->op) {
   case GIR_INTRINSIC_load_input:
   case GIR_INTRINSIC_load_input_indirect:
      array.length = (array.first - VERTEX_ROW_INPUTS) / 4;
      array.first = VERTEX_ROW_INPUTS;
      break;
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_load_reg_indirect:
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect: {
      gir_def reg = gir_srcs(t->impl, instr)->def;
      struct gir_indices shape = gir_unpack_indices(t->impl, gir_instr(t->impl, reg));
      array = (struct vertex_array){ t->lanes[reg]->row, shape.num_components,
                                     GIR_MAX(shape.num_array_elems, 1) };
      break;
   }
   default: break;
   }

   struct gir_indices indices = gir_unpack_indices(t->impl, instr);
   uint32_t skipped = GIR_MIN(indices.base, array.length);
   array.first += skipped * array.stride;
   array.length = GIR_MIN(array.length - skipped, indices.range ? indices.range : UINT32_MAX);
   return array;
}

static bool is_indexed(const struct gir_instr *instr)
{
   return instr->num_srcs &&
          gir_intrinsic_infos[instr->op].srcs[instr->num_srcs - 1] == GIR_SHAPE_OFFSET;
}

static struct value offset_of(const struct translator *t, const struct gir_instr *instr)
{
   return is_indexed(instr) ? lane_of(t, gir_srcs(t->impl, instr)[instr->num_srcs - 1], 0) : zero;
}

static struct value load_lane(struct translator *t, const struct gir_instr *instr, unsigned lane)
{
   struct vertex_array array = array_of(t, instr);
   array.first += lane;
   if (!array.length)
      return zero;
   if (is_indexed(instr)) {
      struct vertex_step step = { VERTEX_GATHER, .srcs = { offset_of(t, instr).row },
                                  .array = array };
      return compute(t, step, true);
   }
   /* A register may change while the loaded value is still wanted. */
   return instr->op == GIR_INTRINSIC_load_input ? varying(array.first)
                                                : APPLY(t, mov, varying(array.first));
}

static void store_lanes(struct translator *t, const struct gir_instr *instr)
{
   struct gir_src stored = gir_srcs(t->impl, instr)[gir_stored_src(instr->op)];
   gir_for_each_bit (lane, gir_index(t->impl, instr, GIR_INDEX_write_mask)) {
      struct vertex_step step = { is_indexed(instr) ? VERTEX_SCATTER : VERTEX_STORE,
                                  .srcs = { lane_of(t, stored, lane).row, offset_of(t, instr).row },
                                  .array = array_of(t, instr) };
      step.array.first += lane;
      if (step.array.length)
         append(t, step);
   }
}

static void note_inputs(struct translator *t, const struct gir_instr *instr)
{
   struct vertex_array array = array_of(t, instr);
   uint32_t count = is_indexed(instr) ? array.length : GIR_MIN(array.length, 1);
   for (uint32_t i = 0; i < count; i++)
      t->program->inputs_read |= 1u << ((array.first - VERTEX_ROW_INPUTS) / 4 + i);
}

static struct value uniform_lane(struct translator *t, const struct gir_instr *instr, unsigned lane)
{
   uint32_t slot = GIR_MIN(gir_index(t->impl, instr, GIR_INDEX_base), UINT32_MAX / 4);
   struct value offset = offset_of(t, instr);
   struct vertex_step step = { is_indexed(instr) ? VERTEX_GATHER_UNIFORM : VERTEX_UNIFORM,
                               .srcs = { offset.row }, .value = 4 * slot + lane };
   return compute(t, step, offset.varies);
}

static bool translate_intrinsic(struct translator *t, gir_def def)
{
   const struct gir_instr *instr = gir_instr(t->impl, def);
   struct value *lanes = t->lanes[def];
   switch (instr->op) {
   case GIR_INTRINSIC_decl_reg: {
      struct gir_indices shape = gir_unpack_indices(t->impl, instr);
      uint64_t rows = (uint64_t)shape.num_components * GIR_MAX(shape.num_array_elems, 1);
      return reserve_array(t, instr->loc, rows, &lanes->row);
   }
   case GIR_INTRINSIC_load_input:
   case GIR_INTRINSIC_load_input_indirect: note_inputs(t, instr); /* fall through */
   case GIR_INTRINSIC_load_output:
   case GIR_INTRINSIC_load_reg:
   case GIR_INTRINSIC_load_reg_indirect:
      gir_for_each_bit (lane, t->live[def])
         lanes[lane] = load_lane(t, instr, lane);
      break;
   case GIR_INTRINSIC_store_output:
   case GIR_INTRINSIC_store_output_indirect:
   case GIR_INTRINSIC_store_reg:
   case GIR_INTRINSIC_store_reg_indirect: store_lanes(t, instr); break;
   case GIR_INTRINSIC_load_uniform:
   case GIR_INTRINSIC_load_uniform_indirect:
      if (gir_index(t->impl, instr, GIR_INDEX_convert))
         return refuse(t, instr, "converted uniforms");
      gir_for_each_bit (lane, t->live[def])
         lanes[lane] = uniform_lane(t, instr, lane);
      break;
   case GIR_INTRINSIC_load_vertex_id: *lanes = varying(VERTEX_ROW_ID); break;
   case GIR_INTRINSIC_load_instance_id: lanes->row = VERTEX_ROW_INSTANCE; break;
   case GIR_INTRINSIC_load_base_vertex: lanes->row = VERTEX_ROW_BASE_VERTEX; break;
   case GIR_INTRINSIC_load_base_instance: lanes->row = VERTEX_ROW_BASE_INSTANCE; break;
   case GIR_INTRINSIC_load_vertex_id_zero_base:
      *lanes = APPLY(t, iadd, varying(VERTEX_ROW_ID), APPLY(t, ineg, { VERTEX_ROW_BASE_VERTEX }));
      break;
   default: return refuse(t, instr, gir_intrinsic_infos[instr->op].name);
   }
   return true;
}

static void translate_lookup(struct translator *t, gir_def def)
{
#define FIELD(name) (offsetof(struct gir_lookup_point, name) / sizeof(uint32_t))
   static const uint8_t fields[GIR_TEX_SRC_COUNT] = {
      [GIR_TEX_SRC_coord] = FIELD(coord),   [GIR_TEX_SRC_comparator] = FIELD(comparator),
      [GIR_TEX_SRC_bias] = FIELD(bias),     [GIR_TEX_SRC_lod] = FIELD(lod),
      [GIR_TEX_SRC_ddx] = FIELD(ddx),       [GIR_TEX_SRC_ddy] = FIELD(ddy),
      [GIR_TEX_SRC_offset] = FIELD(offset), [GIR_TEX_SRC_ms_index] = FIELD(sample),
   };
#undef FIELD
   const struct gir_instr *instr = gir_instr(t->impl, def);
   struct gir_tex tex = gir_tex_unpack(t->impl, instr);
   struct value point[VERTEX_POINT_WORDS] = { 0 };
   for (unsigned kind = 0; kind < GIR_TEX_SRC_COUNT; kind++) {
      bool converts = kind != GIR_TEX_SRC_offset && gir_tex_src_type(tex.op, kind) == GIR_INT;
      for (unsigned lane = 0; lane < tex.srcs[kind].num_components; lane++) {
         struct value value = lane_of(t, tex.srcs[kind], lane);
         point[fields[kind] + lane] = converts ? APPLY(t, i2f, value) : value;
      }
   }
   for (unsigned word = 0; word < VERTEX_POINT_WORDS; word++)
      store(t, VERTEX_ROW_POINT + word, point[word]);

   append(t, (struct vertex_step){ VERTEX_LOOKUP, .value = t->program->lookups.count });
   *GIR_PUSH(t->shader->arena, t->program->lookups) =
      (struct gir_lookup){ tex.op, tex.dim, tex.flags, tex.texture, tex.sampler, tex.component };

   bool is_whole =
      gir_tex_is_query(tex.op) || (tex.flags & GIR_TEX_INTEGER && tex.op != GIR_TEX_lod);
   gir_for_each_bit (lane, t->live[def]) {
      struct value texel = varying(VERTEX_ROW_TEXEL + lane);
      t->lanes[def][lane] = is_whole ? APPLY(t, f2i, texel) : APPLY(t, mov, texel);
   }
}

/* ---- Control flow ---- */

static struct vertex_step *marker_step(const struct translator *t, gir_def marker)
{
   return &t->program->body.items[t->markers[marker]];
}

static void translate_marker(struct translator *t, gir_def def)
{
   const struct gir_instr *instr = gir_instr(t->impl, def);
   struct vertex_step step = { VERTEX_IF + instr->op - GIR_CF_IF };
   if (instr->op == GIR_CF_IF && t->live[def])
      step.srcs[0] = lane_of(t, *gir_srcs(t->impl, instr), 0).row;

   if (instr->op == GIR_CF_IF || instr->op == GIR_CF_LOOP) {
      step.flow.masks = reserve_rows(t, 2);
   } else {
      gir_def before = gir_partner(&t->blocks, def);
      if (instr->op != GIR_CF_ENDLOOP)
         before = gir_partner(&t->blocks, before);
      marker_step(t, before)->flow.next = t->program->body.count;
      step.flow.masks = marker_step(t, before)->flow.masks;
      step.flow.next = t->markers[before];
   }
   t->markers[def] = append(t, step);
}

static void translate_jump(struct translator *t, gir_def def)
{
   enum gir_jump_op op = gir_instr(t->impl, def)->op;
   assert(op != GIR_JUMP_RETURN);
   uint32_t masks = marker_step(t, gir_block_of(&t->blocks, def)->loop)->flow.masks;
   masks += op == GIR_JUMP_BREAK ? VERTEX_BROKEN : VERTEX_CONTINUED;
   append(t, (struct vertex_step){ VERTEX_JUMP, .flow.masks = masks });
}

static bool translate_instr(struct translator *t, gir_def def)
{
   const struct gir_instr *instr = gir_instr(t->impl, def);
   if (instr->bit_size > 1 && instr->bit_size != 32)
      return refuse(t, instr, "numbers of other than 32 bits");

   t->lanes[def] = GIR_NEW(t->shader->arena, struct value, instr->num_components);
   switch (instr->type) {
   case GIR_INSTR_CONST:
      gir_for_each_bit (lane, t->live[def])
         t->lanes[def][lane] = constant(t, gir_words(t->impl, instr)[lane]);
      break;
   case GIR_INSTR_ALU:
      gir_for_each_bit (lane, t->live[def])
         t->lanes[def][lane] = alu_lane(t, instr, lane);
      break;
   case GIR_INSTR_INTRINSIC: return translate_intrinsic(t, def);
   case GIR_INSTR_TEX: translate_lookup(t, def); break;
   case GIR_INSTR_JUMP: translate_jump(t, def); break;
   case GIR_INSTR_CF: translate_marker(t, def); break;
   default: assert(instr->type == GIR_INSTR_UNDEF);
   }
   return true;
}

bool vertex_translate(const struct gir_shader *shader, struct vertex_program *program)
{
   struct gir_arena *arena = shader->arena;
   const struct gir_impl *impl = shader->entry->impl;
   struct translator t = { shader, impl, program, gir_find_blocks(arena, impl) };
   t.live = gir_find_live_lanes(arena, impl, &t.blocks);
   t.lanes = GIR_NEW(arena, struct value *, impl->instrs.count);
   t.markers = GIR_NEW(arena, uint32_t, impl->instrs.count);

   uint32_t num_inputs = gir_count_slots(shader, GIR_MODE_INPUT);
   if (num_inputs > VERTEX_MAX_INPUTS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, 0), "vertex attributes", num_inputs,
                            VERTEX_MAX_INPUTS);
   program->num_rows = VERTEX_ROW_INPUTS + 4 * num_inputs;
   program->num_outputs = gir_count_slots(shader, GIR_MODE_OUTPUT);
   if (!reserve_array(&t, 0, 4ull * program->num_outputs, &program->first_output_row))
      return false;

   gir_for_each_def (def, impl) {
      bool is_marker = gir_instr(impl, def)->type == GIR_INSTR_CF;
      if ((t.live[def] || is_marker) && !translate_instr(&t, def))
         return false;
   }
   return true;
}
