/* The built-in inputs that are intrinsics, or are computed from them. */
#include "spirv/memory.h"

#define IN(stage) (1u << GIR_STAGE_##stage)
#define ANYWHERE ((1u << GIR_STAGE_COUNT) - 1)
#define ROW(builtin, stages, load)                      \
   {                                                    \
      SpvBuiltIn##builtin, stages, GIR_INTRINSIC_##load \
   }

/* Where compute() has a case, the intrinsic is only its first term. */
static const struct system_value {
   SpvBuiltIn builtin;
   uint8_t stages, load;
} system_values[] = {
   ROW(FragCoord, IN(FRAGMENT), load_frag_coord),
   ROW(FrontFacing, IN(FRAGMENT), load_front_face),
   ROW(PointCoord, IN(FRAGMENT), load_point_coord),
   ROW(SampleId, IN(FRAGMENT), load_sample_id),
   ROW(SamplePosition, IN(FRAGMENT), load_sample_pos),
   ROW(SampleMask, IN(FRAGMENT), load_sample_mask_in),
   ROW(HelperInvocation, IN(FRAGMENT), load_helper_invocation),
   ROW(VertexId, IN(VERTEX), load_vertex_id),
   ROW(VertexIndex, IN(VERTEX), load_vertex_id),
   ROW(InstanceId, IN(VERTEX), load_instance_id),
   ROW(InstanceIndex, IN(VERTEX), load_instance_id),
   ROW(BaseVertex, IN(VERTEX), load_base_vertex),
   ROW(BaseInstance, IN(VERTEX), load_base_instance),
   ROW(DrawIndex, IN(VERTEX), load_draw_id),
   ROW(PrimitiveId, ANYWHERE & ~(IN(VERTEX) | IN(COMPUTE)), load_primitive_id),
   ROW(InvocationId, IN(TESS_CTRL) | IN(GEOMETRY), load_invocation_id),
   ROW(PatchVertices, IN(TESS_CTRL) | IN(TESS_EVAL), load_patch_vertices_in),
   ROW(TessCoord, IN(TESS_EVAL), load_tess_coord),
   ROW(TessLevelOuter, IN(TESS_EVAL), load_tess_level_outer),
   ROW(TessLevelInner, IN(TESS_EVAL), load_tess_level_inner),
   ROW(LocalInvocationId, IN(COMPUTE), load_local_invocation_id),
   ROW(LocalInvocationIndex, IN(COMPUTE), load_local_invocation_id),
   ROW(GlobalInvocationId, IN(COMPUTE), load_workgroup_id),
   ROW(GlobalLinearId, IN(COMPUTE), load_workgroup_id),
   ROW(GlobalOffset, IN(COMPUTE), load_workgroup_id),
   ROW(WorkgroupId, IN(COMPUTE), load_workgroup_id),
   ROW(WorkgroupSize, IN(COMPUTE), load_workgroup_size),
   ROW(EnqueuedWorkgroupSize, IN(COMPUTE), load_workgroup_size),
   ROW(NumWorkgroups, IN(COMPUTE), load_num_workgroups),
   ROW(GlobalSize, IN(COMPUTE), load_num_workgroups),
   ROW(WorkDim, IN(COMPUTE), load_work_dim),
   ROW(NumSubgroups, IN(COMPUTE), load_subgroup_size),
   ROW(SubgroupId, IN(COMPUTE), load_subgroup_size),
   ROW(SubgroupSize, ANYWHERE, load_subgroup_size),
   ROW(SubgroupLocalInvocationId, ANYWHERE, load_subgroup_invocation),
   ROW(SubgroupEqMask, ANYWHERE, load_subgroup_eq_mask),
   ROW(SubgroupGeMask, ANYWHERE, load_subgroup_ge_mask),
   ROW(SubgroupGtMask, ANYWHERE, load_subgroup_gt_mask),
   ROW(SubgroupLeMask, ANYWHERE, load_subgroup_le_mask),
   ROW(SubgroupLtMask, ANYWHERE, load_subgroup_lt_mask),
};

static const struct system_value *find(const struct spirv_reader *r,
                                       const struct spirv_global *global)
{
   if (global->mode != GIR_MODE_INPUT || !global->notes.is_builtin)
      return NULL;
   for (size_t i = 0; i < GIR_COUNT_OF(system_values); i++) {
      const struct system_value *row = &system_values[i];
      if (row->builtin == global->notes.builtin && row->stages >> r->shader->stage & 1)
         return row;
   }
   return NULL;
}

bool spirv_is_system_value(const struct spirv_reader *r, const struct spirv_global *global)
{
   return find(r, global);
}

static struct gir_src load(struct spirv_reader *r, enum gir_intrinsic op)
{
   const uint32_t *size = &r->shader->info[GIR_INFO_workgroup_width];
   if (op == GIR_INTRINSIC_load_workgroup_size && size[0])
      return gir_build_const(r->b, (uint64_t[]){ size[0], size[1], size[2] }, 3, 32);

   char shape = gir_intrinsic_infos[op].result;
   bool is_boolean = shape == GIR_SHAPE_BOOL;
   return gir_build_intrinsic(r->b, op, is_boolean ? 1 : gir_shape_words(shape),
                              is_boolean ? 1 : 32, NULL, NULL);
}

static struct gir_src times_workgroup(struct spirv_reader *r, struct gir_src count)
{
   return GIR_ALU(r->b, imul, count, load(r, GIR_INTRINSIC_load_workgroup_size));
}

static struct gir_src global_id(struct spirv_reader *r, struct gir_src workgroup)
{
   struct gir_src first = times_workgroup(r, workgroup);
   return GIR_ALU(r->b, iadd, first, load(r, GIR_INTRINSIC_load_local_invocation_id));
}

static struct gir_src linear(struct gir_builder *b, struct gir_src id, struct gir_src size)
{
   struct gir_src index = gir_channel(id, 2);
   for (unsigned i = 2; i-- > 0;)
      index = GIR_ALU(b, iadd, GIR_ALU(b, imul, index, gir_channel(size, i)), gir_channel(id, i));
   return index;
}

static struct gir_src local_index(struct spirv_reader *r)
{
   struct gir_src id = load(r, GIR_INTRINSIC_load_local_invocation_id);
   return linear(r->b, id, load(r, GIR_INTRINSIC_load_workgroup_size));
}

static struct gir_src at_pixel_corner(struct gir_builder *b, struct gir_src position)
{
   struct gir_src corner = GIR_ALU(b, fadd, gir_trim(position, 2), gir_imm_float(b, -0.5f));
   struct gir_src lanes[] = { gir_channel(corner, 0), gir_channel(corner, 1),
                              gir_channel(position, 2), gir_channel(position, 3) };
   return gir_vec(b, lanes, 4);
}

static struct gir_src compute(struct spirv_reader *r, const struct spirv_global *global)
{
   struct gir_builder *b = r->b;
   if (global->notes.builtin == SpvBuiltInHelperInvocation &&
       global->notes.access & GIR_ACCESS_VOLATILE)
      return load(r, GIR_INTRINSIC_is_helper_invocation);

   struct gir_src first = load(r, find(r, global)->load);
   switch (global->notes.builtin) {
   case SpvBuiltInFragCoord:
      return r->has_integer_pixel_centers ? at_pixel_corner(b, first) : first;
   case SpvBuiltInInstanceIndex:
      /* A target with only floats has no base instance to draw from. */
      return r->options->only_floats
                ? first
                : GIR_ALU(b, iadd, first, load(r, GIR_INTRINSIC_load_base_instance));
   case SpvBuiltInLocalInvocationIndex: return local_index(r);
   case SpvBuiltInGlobalInvocationId: return global_id(r, first);
   case SpvBuiltInGlobalSize: return times_workgroup(r, first);
   case SpvBuiltInGlobalOffset: return gir_int_like(b, 0, first);
   case SpvBuiltInGlobalLinearId:
      first = global_id(r, first);
      return linear(b, first, times_workgroup(r, load(r, GIR_INTRINSIC_load_num_workgroups)));
   case SpvBuiltInSubgroupId: return GIR_ALU(b, udiv, local_index(r), first);
   case SpvBuiltInNumSubgroups: {
      struct gir_src all = spirv_reduce(b, GIR_OP_imul, load(r, GIR_INTRINSIC_load_workgroup_size));
      all = GIR_ALU(b, udiv, GIR_ALU(b, iadd, all, gir_imm_int(b, -1)), first);
      return GIR_ALU(b, iadd, all, gir_imm_int(b, 1));
   }
   default: return first;
   }
}

/* An array has a lane in each element, a mask has two more words, and a kernel's sizes are wide. */
const struct spirv_value *spirv_load_system_value(struct spirv_reader *r,
                                                  const struct spirv_global *global)
{
   const struct spirv_type *type = global->type;
   struct gir_src src = compute(r, global);
   if (type->kind == SPIRV_ARRAY && type->length <= src.num_components) {
      struct spirv_value *array = spirv_new_value(r, type);
      for (uint32_t i = 0; i < type->length; i++)
         array->parts[i] = spirv_vector_value(r, type->element, gir_channel(src, i));
      return array;
   }

   uint32_t builtin = global->notes.builtin;
   if (builtin >= SpvBuiltInSubgroupEqMask && builtin <= SpvBuiltInSubgroupLtMask) {
      struct gir_src zero = gir_imm_int(r->b, 0);
      src = gir_vec(r->b,
                    (struct gir_src[]){ gir_channel(src, 0), gir_channel(src, 1), zero, zero }, 4);
   } else if (spirv_is_kernel(r) && type->bit_size == 64) {
      src = gir_convert(r->b, GIR_OP_u2u, 64, src);
   }
   return spirv_vector_value(r, type, src);
}
