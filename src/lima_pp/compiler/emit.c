/* Finishes the scheduled instructions, lays out the uniforms that they read, and encodes them. */
#include "lima_pp/compiler/scheduler.h"
#include "util/half.h"
#include "vec4/table.h"

struct emitter {
   struct gir_arena *arena;
   GIR_ARRAY(struct pp_instr) instrs;
   float (*literals)[8];
   uint8_t *thresholds;
   struct v4_table uniforms;
   uint32_t uniform_hints[16]; /* by a hash of the first lane: a slot, plus 1 */
   struct v4_source_map source_map;
};

/* ---- Uniforms ---- */

static bool starts_with(const struct v4_slot *slot, const struct v4_slot *lanes, unsigned count)
{
   for (unsigned i = 0; i < count && slot->lanes[i].kind != V4_UNUSED; i++) {
      if (!v4_same_origin(slot->lanes[i], lanes->lanes[i]))
         return false;
   }
   return true;
}

/* Gives the slot plus 1. A duplicate only costs the driver a little, so there is no search until
 * the table is half full, nor once it has overflowed. */
static uint32_t find_or_add_slot(struct emitter *e, const struct v4_slot *lanes, unsigned count)
{
   uint32_t size = e->uniforms.slots.count;
   bool is_scarce = size >= PP_MAX_UNIFORM_SLOTS / 2 && size <= PP_MAX_UNIFORM_SLOTS;
   for (uint32_t slot = is_scarce ? size : 0; slot > 0; slot--) {
      if (starts_with(&e->uniforms.slots.items[slot - 1], lanes, count))
         return slot;
   }
   *GIR_PUSH(e->arena, e->uniforms.slots) = (struct v4_slot){ 0 };
   return size + 1;
}

static uint32_t find_uniform(struct emitter *e, const struct v4_slot *lanes, unsigned count)
{
   uint32_t *hint =
      &e->uniform_hints[v4_hash_origin(lanes->lanes[0]) % GIR_COUNT_OF(e->uniform_hints)];
   if (!*hint || !starts_with(&e->uniforms.slots.items[*hint - 1], lanes, count))
      *hint = find_or_add_slot(e, lanes, count);
   for (unsigned lane = 0; lane < count; lane++) {
      struct v4_origin origin = lanes->lanes[lane];
      if (origin.kind == PP_THRESHOLD)
         origin = (struct v4_origin){ V4_LITERAL, gir_float_bits(pp_raised_threshold(origin)) };
      e->uniforms.slots.items[*hint - 1].lanes[lane] = origin;
   }
   return *hint - 1;
}

/* ---- Instructions ---- */

static struct pp_instr *add_instr(struct emitter *e, const struct pp_instr *instr)
{
   memset(e->literals[e->instrs.count], 0, sizeof(e->literals[0]));
   e->instrs.items[e->instrs.count] = *instr;
   return &e->instrs.items[e->instrs.count++];
}

/* For the instruction added last. */
static inline void fill_constants(struct emitter *e, struct pp_instr *instr,
                                  const struct pp_bundle *bundle)
{
   const struct pp_pool_use *use = &bundle->use;
   for (unsigned pool = PP_POOL_CONST0; pool <= PP_POOL_CONST1; pool++) {
      for (unsigned lane = 0; lane < use->counts[pool]; lane++) {
         struct v4_origin origin = bundle->pools[pool].lanes[lane];
         float value = gir_bits_float(origin.value);
         e->literals[e->instrs.count - 1][V4_LANES * pool + lane] = value;
         instr->constants[pool][lane] =
            gir_float_to_half(origin.kind == PP_THRESHOLD ? pp_raised_threshold(origin) : value);
         e->thresholds[e->instrs.count - 1] |= (origin.kind == PP_THRESHOLD)
                                               << (V4_LANES * pool + lane);
         instr->units |= PP_UNIT(CONST0) << pool;
      }
   }
}

static void fill_pools(struct emitter *e, struct pp_instr *instr, const struct pp_bundle *bundle)
{
   const struct pp_pool_use *use = &bundle->use;
   fill_constants(e, instr, bundle);
   if (use->stack_slot)
      instr->uniform = pp_stack_access(use->stack_slot);
   else if (use->indexed)
      instr->uniform.index = v4_table_find_loaded(&e->uniforms, bundle->indexed_load);
   else if (use->counts[PP_POOL_UNIFORM])
      instr->uniform.index =
         find_uniform(e, &bundle->pools[PP_POOL_UNIFORM], use->counts[PP_POOL_UNIFORM]);
   else
      return;
   instr->uniform.size = PP_ACCESS_4_LANES;
   instr->units |= PP_UNIT(UNIFORM);
}

static void add_move(struct pp_instr *instr, enum pp_unit unit, unsigned dest, unsigned lanes,
                     struct pp_src src)
{
   struct pp_alu *move = PP_ALU(instr, unit);
   *move =
      (struct pp_alu){ src, .opcode = pp_opcode(unit, PP_OP_MOV), .dest = dest, .mask = lanes };
   if (!pp_alu_shape(instr, unit).dest) {
      move->lane = gir_first_bit(lanes);
      move->mask = 1;
      move->a.swizzle = pp_src_lane(src, move->lane);
   }
   instr->units |= 1u << unit;
}

static void copy_texel(struct pp_instr *instr, const struct pp_bundle *bundle)
{
   struct v4_home home = bundle->copy_home;
   struct pp_src texel = { PP_REG_TEXTURE, v4_compose(bundle->copied->fetched,
                                                      v4_invert(home.lanes, bundle->copy_needed)) };
   add_move(instr, pp_copy_unit(instr->units, bundle->copy_needed), home.reg,
            v4_picked(home.lanes, bundle->copy_needed), texel);
}

static void emit_late_stores(struct emitter *e, const struct pp_span *span,
                             const struct pp_bundle *last)
{
   struct pp_instr *before = last ? &e->instrs.items[e->instrs.count - 1] : NULL, *instr = NULL;
   for (uint32_t i = 0; i < span->late_stores.count; i++) {
      const struct pp_late_store *store = &span->late_stores.items[i];
      instr = add_instr(
         e, &(struct pp_instr){ PP_UNIT(STORE), .store = pp_stack_access(store->stack_slot) });
      instr->store.src.reg = store->reg;
   }

   if (instr && before && pp_uses(before, PP_UNIT_BRANCH) &&
       before->branch.target_index != PP_NO_TARGET) {
      instr->branch = before->branch;
      instr->units |= PP_UNIT(BRANCH);
      before->units &= ~PP_UNIT(BRANCH);
      if (last->use.indexed)
         fill_constants(e, instr, last);
      else
         fill_pools(e, instr, last);
   }
}

/* For the instruction added last. What its bundle lacks among the ALUs is a texel's copy. */
__attribute__((cold, noinline)) static void
map_source(struct emitter *e, const struct pp_scheduler *s, const struct pp_bundle *bundle)
{
   struct v4_locs locs = v4_mapped_locs(&s->source_map, bundle - s->bundles.items);
   gir_for_each_bit (unit,
                     e->instrs.items[e->instrs.count - 1].units & ~bundle->instr.units & PP_ALUS)
      locs.of_units[unit] = locs.of_units[PP_UNIT_SAMPLER];
   *v4_map_row(e->arena, &e->source_map, e->instrs.count - 1) = locs;
}

static void emit_block(struct emitter *e, const struct pp_scheduler *s, const struct pp_span *span)
{
   const struct pp_bundle *last = NULL;
   for (const struct pp_bundle *bundle = GIR_FROM(s->bundles, span->first);
        bundle < GIR_FROM(s->bundles, span->end); bundle++) {
      if (!bundle->instr.units)
         continue;
      struct pp_instr *instr = add_instr(e, &bundle->instr);
      fill_pools(e, instr, bundle);
      if (bundle->copy_needed)
         copy_texel(instr, bundle);
      if (s->source_map.rows.count)
         map_source(e, s, bundle);
      last = bundle;
   }
   emit_late_stores(e, span, last);
}

/* Points branches at instructions instead of blocks, and ends the program. */
static void finish_flow(struct emitter *e, const uint32_t *block_starts, struct pp_binary *binary)
{
   uint32_t count = e->instrs.count;
   bool needs_landing = !count || pp_uses(&e->instrs.items[count - 1], PP_UNIT_BRANCH);
   for (uint32_t i = 0; i < count; i++) {
      struct pp_branch *branch = &e->instrs.items[i].branch;
      if (!pp_uses(&e->instrs.items[i], PP_UNIT_BRANCH))
         continue;
      if (branch->target_index == PP_NO_TARGET) {
         binary->discards = true;
         continue;
      }
      branch->target_index = block_starts[branch->target_index];
      needs_landing |= branch->target_index == count;
      binary->num_loops += branch->target_index <= i;
   }

   if (needs_landing) {
      struct pp_src color = { binary->color_register, PP_SWIZZLE_XYZW };
      add_move(add_instr(e, &(struct pp_instr){ 0 }), PP_UNIT_VADD, color.reg, 15, color);
   }
   e->instrs.items[e->instrs.count - 1].stop = true;

   if (binary->discards) {
      for (uint32_t i = 0; i < count; i++) {
         if (e->instrs.items[i].branch.target_index == PP_NO_TARGET)
            e->instrs.items[i].branch.target_index = e->instrs.count;
      }
      add_instr(
         e, &(struct pp_instr){ PP_UNIT(BRANCH), .stop = true, .branch.kind = PP_BRANCH_DISCARD });
   }
}

static void describe_registers(const struct pp_scheduler *s, struct pp_binary *binary)
{
   const struct v4_value *color = s->program->target->outputs[PP_OUTPUT_COLOR].value;
   const struct v4_value *depth = s->program->target->outputs[PP_OUTPUT_DEPTH].value;
   binary->writes_color = color;
   binary->writes_depth = depth;
   binary->color_register = color ? color->home.reg : 0;
   binary->depth_register = depth ? depth->home.reg : 0;
   binary->varyings = s->program->varyings;
   binary->num_varyings = s->program->num_varyings;
   pp_lanes touched = s->end ? pp_busy_at(s, 0) : 0;
   for (unsigned reg = 0; reg < PP_REG_COUNT; reg++)
      binary->num_registers += pp_mask_in(touched, reg) != 0;
   binary->num_stack_slots = s->stack.count;
}

void pp_emit(struct pp_scheduler *s, struct pp_binary *binary)
{
   const struct v4_program *program = s->program;
   uint32_t most = s->end + 2; /* a place to stop, and the discard */
   for (uint32_t block = 0; block < program->num_blocks; block++)
      most += s->spans[block].late_stores.count;

   struct emitter e = { s->arena,
                        { GIR_NEW_UNSET(s->arena, struct pp_instr, most) },
                        gir_alloc(s->arena, most, sizeof(e.literals[0])),
                        GIR_NEW(s->arena, uint8_t, most),
                        { s->arena } };
   GIR_START(s->arena, e.uniforms.slots, most);
   v4_table_add_loaded(&e.uniforms, program);
   uint32_t *block_starts = GIR_NEW_UNSET(s->arena, uint32_t, program->num_blocks);
   for (uint32_t block = 0; block < program->num_blocks; block++) {
      block_starts[block] = e.instrs.count;
      emit_block(&e, s, &s->spans[block]);
   }
   describe_registers(s, binary);
   finish_flow(&e, block_starts, binary);

   binary->blocks = program->blocks;
   binary->num_blocks = program->num_blocks;
   binary->num_instrs = e.instrs.count;
   binary->num_words = pp_lay_out(e.instrs.items, e.instrs.count);
   uint32_t *words = GIR_NEW_UNSET(s->arena, uint32_t, binary->num_words);
   pp_encode_program(e.instrs.items, e.instrs.count, words);
   binary->words = words;
   binary->literals = (const float(*)[8])e.literals;
   binary->thresholds = e.thresholds;
   binary->source_map = e.source_map;
   binary->uniforms = e.uniforms.slots.items;
   binary->num_uniforms = e.uniforms.slots.count;
}
