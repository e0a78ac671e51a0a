/* The analysis reads a copy of the shader in SSA form. It only steers the inputs: the answers come
 * from the original, which no pass has touched. */
#include "check/profile.h"

#include "api/interface.h"
#include "ir/clone.h"
#include "ir/intrinsic.h"
#include "ir/passes/passes.h"
#include "ir/src.h"

#include <math.h>

/* Every scene is kept, with all its slots. */
enum { MAX_SLOTS = 8192 };

/* The components of a def that are read in each way. */
struct use {
   uint16_t as_float, as_integer;
};

static bool add_use(struct use *uses, struct gir_src src, struct use lanes)
{
   struct use *use = &uses[src.def], before = *use;
   use->as_float |= gir_components_read(src, lanes.as_float & gir_mask(src.num_components));
   use->as_integer |= gir_components_read(src, lanes.as_integer & gir_mask(src.num_components));
   return use->as_float != before.as_float || use->as_integer != before.as_integer;
}

static struct use use_of_src(const struct gir_instr *instr, unsigned index, struct use result)
{
   const struct use floats = { .as_float = UINT16_MAX }, integers = { .as_integer = UINT16_MAX };
   if (instr->type == GIR_INSTR_PHI)
      return result;
   if (gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform_indirect))
      return integers;
   if (instr->type != GIR_INSTR_ALU)
      return floats;
   if (instr->op == GIR_OP_pack_64_2x32_split)
      return floats; /* small integers would leave most of the 64 bits untried */
   if (instr->op == GIR_OP_vec)
      return (struct use){ result.as_float >> index & 1, result.as_integer >> index & 1 };

   /* Untyped code selects floats by masking them. */
   enum gir_alu_type type = gir_op_infos[instr->op].src_types[index];
   if (type == GIR_ANY || instr->op == GIR_OP_iand || instr->op == GIR_OP_ior)
      return result;
   return type == GIR_FLOAT ? floats : integers;
}

/* A sweep follows a use back through all but a loop's phis. */
static const struct use *find_uses(struct gir_arena *arena, const struct gir_impl *impl)
{
   struct use *uses = GIR_NEW(arena, struct use, impl->instrs.count);
   for (bool again = true; again;) {
      again = false;
      gir_for_each_def_reverse (def, impl) {
         const struct gir_instr *instr = gir_instr(impl, def);
         for (unsigned i = 0; i < instr->num_srcs; i++) {
            struct gir_src src = gir_srcs(impl, instr)[i];
            again |= add_use(uses, src, use_of_src(instr, i, uses[def])) && src.def > def;
         }
      }
   }
   return uses;
}

/* An indirect load reaches its whole range, whatever else lies there, so direct loads decide. */
static void find_integer_lanes(struct gir_arena *arena, const struct gir_impl *impl,
                               struct check_profile *profile)
{
   const struct use *uses = find_uses(arena, impl);
   struct use *slots = GIR_NEW(arena, struct use, profile->num_uniform_slots);
   struct use *ranges = GIR_NEW(arena, struct use, profile->num_uniform_slots);
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      bool indirect = gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform_indirect);
      if (!indirect && !gir_is_intrinsic(instr, GIR_INTRINSIC_load_uniform))
         continue;

      struct gir_indices indices = gir_unpack_indices(impl, instr);
      uint64_t end = (uint64_t)indices.base + (indirect ? indices.range : 1);
      for (uint32_t slot = indices.base; slot < GIR_MIN(end, profile->num_uniform_slots); slot++) {
         struct use *use = indirect ? &ranges[slot] : &slots[slot];
         use->as_float |= indices.convert ? 0 : uses[def].as_float;
         use->as_integer |= indices.convert ? gir_mask(4) : uses[def].as_integer;
      }
   }

   profile->integer_lanes = GIR_NEW_UNSET(arena, uint8_t, profile->num_uniform_slots);
   for (uint32_t slot = 0; slot < profile->num_uniform_slots; slot++) {
      unsigned by_range = ranges[slot].as_integer & ~ranges[slot].as_float;
      profile->integer_lanes[slot] = (slots[slot].as_integer | by_range) & ~slots[slot].as_float;
   }
}

static void add_thresholds(struct gir_arena *arena, const struct gir_impl *impl,
                           const struct gir_instr *instr, struct check_profile *profile)
{
   const struct gir_op_info *info = &gir_op_infos[instr->op];
   bool compares =
      info->result_type == GIR_BOOL || (instr->op >= GIR_OP_slt && instr->op <= GIR_OP_sne);
   for (unsigned i = 0; compares && i < instr->num_srcs; i++) {
      struct gir_src src = gir_srcs(impl, instr)[i];
      for (unsigned lane = 0; gir_is_const(impl, src) && lane < src.num_components; lane++) {
         if (info->src_types[i] != GIR_FLOAT)
            *GIR_PUSH(arena, profile->int_thresholds) = (int32_t)gir_const_int(impl, src, lane);
         else if (isfinite((float)gir_const_float(impl, src, lane)))
            *GIR_PUSH(arena, profile->float_thresholds) = (float)gir_const_float(impl, src, lane);
      }
   }
}

static bool is_direct(const struct gir_impl *impl, const struct gir_tex *tex, uint32_t *first_lane)
{
   struct gir_src coord = tex->srcs[GIR_TEX_SRC_coord], first = gir_chase_lane(impl, coord, 0);
   const struct gir_instr *load = gir_instr(impl, first.def);
   if (!gir_is_intrinsic(load, GIR_INTRINSIC_load_input) || gir_tex_has(tex, GIR_TEX_SRC_projector))
      return false;

   for (unsigned i = 1; i < gir_dim_components(tex->dim); i++) {
      struct gir_src lane = gir_chase_lane(impl, coord, i);
      if (lane.def != first.def || lane.swizzle != first.swizzle + i)
         return false;
   }
   *first_lane = 4 * gir_index(impl, load, GIR_INDEX_base) + first.swizzle;
   return true;
}

static void add_lookup(struct gir_arena *arena, const struct gir_impl *impl,
                       const struct gir_instr *instr, struct check_profile *profile)
{
   struct gir_tex tex = gir_tex_unpack(impl, instr);
   profile->has_gradients |= tex.op == GIR_TEX_txd;
   for (uint32_t unit = tex.texture; unit < tex.texture + GIR_MAX(tex.range, 1); unit++) {
      while (profile->textures.count <= unit)
         *GIR_PUSH(arena, profile->textures) = (struct check_texture_unit){ 0 };
      profile->textures.items[unit] = (struct check_texture_unit){ true, tex.dim };

      struct check_direct_lookup direct = { unit };
      if (is_direct(impl, &tex, &direct.first_lane))
         *GIR_PUSH(arena, profile->direct_lookups) = direct;
   }
}

static void note_store(const struct gir_shader *shader, const struct gir_impl *impl,
                       const struct gir_instr *store, struct check_profile *profile)
{
   struct gir_indices indices = gir_unpack_indices(impl, store);
   const struct gir_variable *variable = gir_variable_at(shader, GIR_MODE_OUTPUT, indices.base);
   bool is_varying =
      variable &&
      (variable->semantic == GIR_SEMANTIC_GENERIC ||
       (variable->semantic >= GIR_SEMANTIC_COLOR && variable->semantic <= GIR_SEMANTIC_TEXCOORD));

   gir_for_each_bit (lane, indices.write_mask) {
      if (gir_is_undef(impl, gir_chase_lane(impl, *gir_srcs(impl, store), lane)))
         continue;
      bool listed = false;
      for (unsigned i = 0; i < profile->num_outputs; i++) {
         if (profile->outputs[i].lane == 4 * indices.base + lane)
            listed = profile->outputs[i].given = true;
      }
      if (is_varying && !listed && !profile->has_pixels)
         profile->unlisted_varying = 4 * indices.base + lane;
   }
}

static void place_outputs(struct check_profile *profile, enum check_output first, unsigned count,
                          uint32_t slot)
{
   for (unsigned lane = 0; lane < count; lane++)
      profile->outputs[first + lane].lane = 4 * slot + lane;
}

static void list_built_ins(const struct gir_shader *shader, struct check_profile *profile)
{
   static const char *const names[2][CHECK_VARYINGS] = {
      { "a vertex", "position x", "position y", "position z", "position w", "the point size" },
      { "discard", "red", "green", "blue", "alpha", "depth" },
   };
   for (; profile->num_outputs < CHECK_VARYINGS; profile->num_outputs++)
      profile->outputs[profile->num_outputs] =
         (struct check_output_info){ names[profile->has_pixels][profile->num_outputs],
                                     CHECK_NO_LANE };

   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode != GIR_MODE_OUTPUT || variable->semantic_index != 0)
         continue;
      switch (variable->semantic) {
      case GIR_SEMANTIC_FRAG_COLOR:
      case GIR_SEMANTIC_FRAG_DATA:
      case GIR_SEMANTIC_POSITION: place_outputs(profile, CHECK_COLOR, 4, variable->location); break;
      case GIR_SEMANTIC_FRAG_DEPTH:
      case GIR_SEMANTIC_POINT_SIZE:
         place_outputs(profile, CHECK_DEPTH, 1, variable->location);
         break;
      default: break;
      }
   }
}

/* The vertex shader's output lane that means the same as a fragment shader's input lane. */
static struct v4_origin find_output(const struct gir_shader *vertex,
                                    const struct gir_shader *fragment, uint32_t lane)
{
   const struct gir_variable *input = gir_variable_at(fragment, GIR_MODE_INPUT, lane / 4);
   for (uint32_t i = 0; input && i < vertex->variables.count; i++) {
      const struct gir_variable *output = &vertex->variables.items[i];
      uint32_t offset =
         input->semantic_index + (lane / 4 - input->location) - output->semantic_index;
      if (output->mode == GIR_MODE_OUTPUT && output->semantic == input->semantic &&
          offset < gir_type(vertex, output->type)->num_slots)
         return (struct v4_origin){ V4_INPUT, 4 * (output->location + offset) + lane % 4 };
   }
   return (struct v4_origin){ V4_UNUSED };
}

/* Where there is a fragment shader, the table that counts is the one that it reads by. */
static void list_varyings(const struct gir_shader *shader, const struct gallite_program *program,
                          struct check_profile *profile)
{
   struct api_interface interface =
      program->target->describe(program->consumer ? program->consumer : program);
   for (unsigned i = 0; i < 4 * GIR_MIN(interface.num_varyings, CHECK_MAX_VARYINGS); i++) {
      struct v4_origin origin = interface.varyings[i / 4].lanes[i % 4];
      if (program->consumer && origin.kind == V4_INPUT)
         origin = find_output(shader, program->consumer->shader, origin.value);
      profile->outputs[profile->num_outputs++] =
         (struct check_output_info){ api_origin_name(shader, origin),
                                     origin.kind == V4_INPUT ? origin.value : CHECK_NO_LANE };
   }
}

static bool gives_result(const struct gir_impl *impl, const struct gir_instr *instr)
{
   return instr->type == GIR_INSTR_INTRINSIC && gir_has_index(instr->op, GIR_INDEX_write_mask) &&
          !gir_is_undef(impl, gir_srcs(impl, instr)[gir_stored_src(instr->op)]);
}

static void scan(const struct gir_shader *shader, struct check_profile *profile)
{
   struct gir_arena *arena = shader->arena;
   const struct gir_impl *impl = shader->entry->impl;
   unsigned depth = 0;
   bool always_discards = false;
   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      depth += gir_is_cf(instr, GIR_CF_IF) || gir_is_cf(instr, GIR_CF_LOOP);
      depth -= gir_is_cf(instr, GIR_CF_ENDIF) || gir_is_cf(instr, GIR_CF_ENDLOOP);
      always_discards |= !depth && gir_is_intrinsic(instr, GIR_INTRINSIC_discard);

      profile->has_results |= gives_result(impl, instr);

      if (instr->type == GIR_INSTR_ALU)
         add_thresholds(arena, impl, instr, profile);
      else if (instr->type == GIR_INSTR_TEX)
         add_lookup(arena, impl, instr, profile);
      else if (gir_is_intrinsic(instr, GIR_INTRINSIC_store_output))
         note_store(shader, impl, instr, profile);
   }
   for (unsigned i = 0; always_discards && i < profile->num_outputs; i++)
      profile->outputs[i].given = false;
   profile->has_results &= !always_discards;
   profile->outputs[CHECK_DISCARD].given = true;
}

/* TGSI may move a whole register, with what is undefined in it, to an output. Optimising fills such
 * lanes, so this looks at the shader as it was read, where each slot is stored once. */
static void drop_undefined_outputs(const struct gir_impl *impl, struct check_profile *profile)
{
   gir_for_each_def (def, impl) {
      const struct gir_instr *store = gir_instr(impl, def);
      if (!gir_is_intrinsic(store, GIR_INTRINSIC_store_output))
         continue;

      struct gir_indices indices = gir_unpack_indices(impl, store);
      for (unsigned i = 0; i < profile->num_outputs; i++) {
         uint32_t lane = profile->outputs[i].lane - 4 * indices.base;
         if (lane < 4 && indices.write_mask >> lane & 1 &&
             gir_is_undef(impl, gir_chase_lane(impl, *gir_srcs(impl, store), lane)))
            profile->outputs[i].given = false;
      }
   }
}

bool check_find_profile(const struct gir_shader *shader, const struct gir_interp *interp,
                        const struct gallite_program *program, struct check_profile *profile)
{
   *profile = (struct check_profile){ shader->stage == GIR_STAGE_FRAGMENT,
                                      gir_interp_num_slots(interp, GIR_MODE_UNIFORM),
                                      gir_interp_num_slots(interp, GIR_MODE_INPUT),
                                      .unlisted_varying = CHECK_NO_LANE };
   uint64_t num_slots = (uint64_t)profile->num_uniform_slots + profile->num_input_slots;
   if (num_slots > MAX_SLOTS)
      return gir_fail_limit(shader->diag, gir_place_of(shader, 0),
                            "uniform and input slots to check", num_slots, MAX_SLOTS);

   struct gir_shader *copy = gir_clone_shader(shader->arena, shader->diag, shader);
   if (!gir_optimize(copy) || !gir_opt_simplify(copy))
      return false;

   list_built_ins(shader, profile);
   if (!profile->has_pixels && program)
      list_varyings(shader, program, profile);
   scan(copy, profile);
   drop_undefined_outputs(shader->entry->impl, profile);
   find_integer_lanes(shader->arena, copy->entry->impl, profile);
   return true;
}
