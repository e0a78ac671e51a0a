#include "tgsi/mapping.h"

enum gir_semantic tgsi_varying_semantic(enum tgsi_semantic semantic)
{
   switch (semantic) {
   case TGSI_SEMANTIC_GENERIC: return GIR_SEMANTIC_GENERIC;
   case TGSI_SEMANTIC_POSITION: return GIR_SEMANTIC_POSITION;
   case TGSI_SEMANTIC_COLOR: return GIR_SEMANTIC_COLOR;
   case TGSI_SEMANTIC_BCOLOR: return GIR_SEMANTIC_BACK_COLOR;
   case TGSI_SEMANTIC_FOG: return GIR_SEMANTIC_FOG;
   case TGSI_SEMANTIC_TEXCOORD: return GIR_SEMANTIC_TEXCOORD;
   case TGSI_SEMANTIC_PSIZE: return GIR_SEMANTIC_POINT_SIZE;
   case TGSI_SEMANTIC_CLIPVERTEX: return GIR_SEMANTIC_CLIP_VERTEX;
   case TGSI_SEMANTIC_CLIPDIST: return GIR_SEMANTIC_CLIP_DISTANCE;
   case TGSI_SEMANTIC_EDGEFLAG: return GIR_SEMANTIC_EDGE_FLAG;
   case TGSI_SEMANTIC_PRIM_ID: return GIR_SEMANTIC_PRIMITIVE_ID;
   case TGSI_SEMANTIC_LAYER: return GIR_SEMANTIC_LAYER;
   case TGSI_SEMANTIC_VIEWPORT_INDEX: return GIR_SEMANTIC_VIEWPORT_INDEX;
   case TGSI_SEMANTIC_VIEWPORT_MASK: return GIR_SEMANTIC_VIEWPORT_MASK;
   case TGSI_SEMANTIC_PATCH: return GIR_SEMANTIC_PATCH;
   case TGSI_SEMANTIC_TESSOUTER: return GIR_SEMANTIC_TESS_LEVEL_OUTER;
   case TGSI_SEMANTIC_TESSINNER: return GIR_SEMANTIC_TESS_LEVEL_INNER;
   default: return GIR_SEMANTIC_COUNT;
   }
}

enum gir_semantic tgsi_fragment_output_semantic(enum tgsi_semantic semantic)
{
   switch (semantic) {
   case TGSI_SEMANTIC_COLOR: return GIR_SEMANTIC_FRAG_DATA;
   case TGSI_SEMANTIC_POSITION: return GIR_SEMANTIC_FRAG_DEPTH;
   case TGSI_SEMANTIC_STENCIL: return GIR_SEMANTIC_FRAG_STENCIL;
   case TGSI_SEMANTIC_SAMPLEMASK: return GIR_SEMANTIC_SAMPLE_MASK;
   default: return GIR_SEMANTIC_COUNT;
   }
}

enum gir_intrinsic tgsi_system_value(enum tgsi_semantic semantic)
{
   switch (semantic) {
   case TGSI_SEMANTIC_POSITION: return GIR_INTRINSIC_load_frag_coord;
   case TGSI_SEMANTIC_FACE: return GIR_INTRINSIC_load_front_face;
   case TGSI_SEMANTIC_PCOORD: return GIR_INTRINSIC_load_point_coord;
   case TGSI_SEMANTIC_VERTEXID: return GIR_INTRINSIC_load_vertex_id;
   case TGSI_SEMANTIC_INSTANCEID: return GIR_INTRINSIC_load_instance_id;
   case TGSI_SEMANTIC_VERTEXID_NOBASE: return GIR_INTRINSIC_load_vertex_id_zero_base;
   case TGSI_SEMANTIC_BASEVERTEX: return GIR_INTRINSIC_load_base_vertex;
   case TGSI_SEMANTIC_BASEINSTANCE: return GIR_INTRINSIC_load_base_instance;
   case TGSI_SEMANTIC_DRAWID: return GIR_INTRINSIC_load_draw_id;
   case TGSI_SEMANTIC_PRIM_ID: return GIR_INTRINSIC_load_primitive_id;
   case TGSI_SEMANTIC_INVOCATIONID: return GIR_INTRINSIC_load_invocation_id;
   case TGSI_SEMANTIC_VERTICESIN: return GIR_INTRINSIC_load_patch_vertices_in;
   case TGSI_SEMANTIC_TESSCOORD: return GIR_INTRINSIC_load_tess_coord;
   case TGSI_SEMANTIC_TESSOUTER: return GIR_INTRINSIC_load_tess_level_outer;
   case TGSI_SEMANTIC_TESSINNER: return GIR_INTRINSIC_load_tess_level_inner;
   case TGSI_SEMANTIC_SAMPLEID: return GIR_INTRINSIC_load_sample_id;
   case TGSI_SEMANTIC_SAMPLEPOS: return GIR_INTRINSIC_load_sample_pos;
   case TGSI_SEMANTIC_SAMPLEMASK: return GIR_INTRINSIC_load_sample_mask_in;
   case TGSI_SEMANTIC_HELPER_INVOCATION: return GIR_INTRINSIC_load_helper_invocation;
   case TGSI_SEMANTIC_THREAD_ID: return GIR_INTRINSIC_load_local_invocation_id;
   case TGSI_SEMANTIC_BLOCK_ID: return GIR_INTRINSIC_load_workgroup_id;
   case TGSI_SEMANTIC_BLOCK_SIZE: return GIR_INTRINSIC_load_workgroup_size;
   case TGSI_SEMANTIC_GRID_SIZE: return GIR_INTRINSIC_load_num_workgroups;
   case TGSI_SEMANTIC_WORK_DIM: return GIR_INTRINSIC_load_work_dim;
   case TGSI_SEMANTIC_SUBGROUP_SIZE: return GIR_INTRINSIC_load_subgroup_size;
   case TGSI_SEMANTIC_SUBGROUP_INVOCATION: return GIR_INTRINSIC_load_subgroup_invocation;
   case TGSI_SEMANTIC_SUBGROUP_EQ_MASK: return GIR_INTRINSIC_load_subgroup_eq_mask;
   case TGSI_SEMANTIC_SUBGROUP_GE_MASK: return GIR_INTRINSIC_load_subgroup_ge_mask;
   case TGSI_SEMANTIC_SUBGROUP_GT_MASK: return GIR_INTRINSIC_load_subgroup_gt_mask;
   case TGSI_SEMANTIC_SUBGROUP_LE_MASK: return GIR_INTRINSIC_load_subgroup_le_mask;
   case TGSI_SEMANTIC_SUBGROUP_LT_MASK: return GIR_INTRINSIC_load_subgroup_lt_mask;
   default: return GIR_INTRINSIC_COUNT;
   }
}

enum gir_info tgsi_property_info(enum tgsi_property property)
{
   switch (property) {
   case TGSI_PROPERTY_GS_INPUT_PRIMITIVE: return GIR_INFO_gs_input_primitive;
   case TGSI_PROPERTY_GS_OUTPUT_PRIMITIVE: return GIR_INFO_gs_output_primitive;
   case TGSI_PROPERTY_GS_MAX_OUTPUT_VERTICES: return GIR_INFO_gs_vertices_out;
   case TGSI_PROPERTY_GS_INVOCATIONS: return GIR_INFO_gs_invocations;
   case TGSI_PROPERTY_FS_COORD_ORIGIN: return GIR_INFO_origin_lower_left;
   case TGSI_PROPERTY_FS_DEPTH_LAYOUT: return GIR_INFO_depth_layout;
   case TGSI_PROPERTY_FS_EARLY_DEPTH_STENCIL: return GIR_INFO_early_fragment_tests;
   case TGSI_PROPERTY_FS_POST_DEPTH_COVERAGE: return GIR_INFO_post_depth_coverage;
   case TGSI_PROPERTY_FS_BLEND_EQUATION_ADVANCED: return GIR_INFO_advanced_blend_modes;
   case TGSI_PROPERTY_VS_PROHIBIT_UCPS: return GIR_INFO_no_user_clip_planes;
   case TGSI_PROPERTY_VS_WINDOW_SPACE_POSITION: return GIR_INFO_window_space_position;
   case TGSI_PROPERTY_TCS_VERTICES_OUT: return GIR_INFO_tcs_vertices_out;
   case TGSI_PROPERTY_TES_PRIM_MODE: return GIR_INFO_tess_primitive;
   case TGSI_PROPERTY_TES_SPACING: return GIR_INFO_tess_spacing;
   case TGSI_PROPERTY_TES_VERTEX_ORDER_CW: return GIR_INFO_tess_clockwise;
   case TGSI_PROPERTY_TES_POINT_MODE: return GIR_INFO_tess_point_mode;
   case TGSI_PROPERTY_NUM_CLIPDIST_ENABLED: return GIR_INFO_clip_distances;
   case TGSI_PROPERTY_NUM_CULLDIST_ENABLED: return GIR_INFO_cull_distances;
   case TGSI_PROPERTY_CS_FIXED_BLOCK_WIDTH: return GIR_INFO_workgroup_width;
   case TGSI_PROPERTY_CS_FIXED_BLOCK_HEIGHT: return GIR_INFO_workgroup_height;
   case TGSI_PROPERTY_CS_FIXED_BLOCK_DEPTH: return GIR_INFO_workgroup_depth;
   case TGSI_PROPERTY_LAYER_VIEWPORT_RELATIVE: return GIR_INFO_layer_viewport_relative;
   case TGSI_PROPERTY_SEPARABLE_PROGRAM: return GIR_INFO_separable;
   default: return GIR_INFO_COUNT;
   }
}

enum gir_atomic_op tgsi_atomic_op(enum tgsi_opcode opcode)
{
   switch (opcode) {
   case TGSI_OP_ATOMUADD: return GIR_ATOMIC_IADD;
   case TGSI_OP_ATOMFADD: return GIR_ATOMIC_FADD;
   case TGSI_OP_ATOMXCHG: return GIR_ATOMIC_XCHG;
   case TGSI_OP_ATOMAND: return GIR_ATOMIC_IAND;
   case TGSI_OP_ATOMOR: return GIR_ATOMIC_IOR;
   case TGSI_OP_ATOMXOR: return GIR_ATOMIC_IXOR;
   case TGSI_OP_ATOMUMIN: return GIR_ATOMIC_UMIN;
   case TGSI_OP_ATOMUMAX: return GIR_ATOMIC_UMAX;
   case TGSI_OP_ATOMIMIN: return GIR_ATOMIC_IMIN;
   case TGSI_OP_ATOMIMAX: return GIR_ATOMIC_IMAX;
   default: return GIR_ATOMIC_COUNT;
   }
}

const struct tgsi_target_info tgsi_target_infos[TGSI_TARGET_COUNT] = {
   [TGSI_TARGET_BUFFER] = { GIR_DIM_BUFFER, 0 },
   [TGSI_TARGET_1D] = { GIR_DIM_1D, 0 },
   [TGSI_TARGET_2D] = { GIR_DIM_2D, 0 },
   [TGSI_TARGET_3D] = { GIR_DIM_3D, 0 },
   [TGSI_TARGET_CUBE] = { GIR_DIM_CUBE, 0 },
   [TGSI_TARGET_RECT] = { GIR_DIM_RECT, 0 },
   [TGSI_TARGET_SHADOW1D] = { GIR_DIM_1D, GIR_TEX_SHADOW },
   [TGSI_TARGET_SHADOW2D] = { GIR_DIM_2D, GIR_TEX_SHADOW },
   [TGSI_TARGET_SHADOWRECT] = { GIR_DIM_RECT, GIR_TEX_SHADOW },
   [TGSI_TARGET_1D_ARRAY] = { GIR_DIM_1D, GIR_TEX_ARRAY },
   [TGSI_TARGET_2D_ARRAY] = { GIR_DIM_2D, GIR_TEX_ARRAY },
   [TGSI_TARGET_SHADOW1D_ARRAY] = { GIR_DIM_1D, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
   [TGSI_TARGET_SHADOW2D_ARRAY] = { GIR_DIM_2D, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
   [TGSI_TARGET_SHADOWCUBE] = { GIR_DIM_CUBE, GIR_TEX_SHADOW },
   [TGSI_TARGET_2D_MSAA] = { GIR_DIM_MS, 0 },
   [TGSI_TARGET_2D_ARRAY_MSAA] = { GIR_DIM_MS, GIR_TEX_ARRAY },
   [TGSI_TARGET_CUBEARRAY] = { GIR_DIM_CUBE, GIR_TEX_ARRAY },
   [TGSI_TARGET_SHADOWCUBEARRAY] = { GIR_DIM_CUBE, GIR_TEX_ARRAY | GIR_TEX_SHADOW },
   [TGSI_TARGET_UNKNOWN] = { GIR_DIM_COUNT, 0 },
};

const uint8_t tgsi_interpolations[TGSI_INTERPOLATION_COUNT] = {
   [TGSI_INTERPOLATION_CONSTANT] = GIR_INTERP_FLAT,
   [TGSI_INTERPOLATION_LINEAR] = GIR_INTERP_LINEAR,
   [TGSI_INTERPOLATION_PERSPECTIVE] = GIR_INTERP_PERSPECTIVE,
   [TGSI_INTERPOLATION_COLOR] = GIR_INTERP_COLOR,
};

const uint8_t tgsi_texel_flags[TGSI_TEXEL_TYPE_COUNT] = {
   [TGSI_TEXEL_TYPE_SINT] = GIR_TEX_INT,
   [TGSI_TEXEL_TYPE_UINT] = GIR_TEX_UINT,
};

/* The cache policy is a hint, which the IR drops. */
const uint8_t tgsi_qualifier_access[TGSI_QUALIFIER_COUNT] = {
   [TGSI_QUALIFIER_COHERENT] = GIR_ACCESS_COHERENT,
   [TGSI_QUALIFIER_RESTRICT] = GIR_ACCESS_RESTRICT,
   [TGSI_QUALIFIER_VOLATILE] = GIR_ACCESS_VOLATILE,
};
