/* Chooses the entry point, and turns its execution modes into the shader's info. */
#include "spirv/reader.h"

enum { WORD_MODEL = 1, WORD_FUNCTION, WORD_NAME };

/* GIR_STAGE_COUNT if the IR has no such stage. */
static enum gir_stage stage_of(struct spirv_reader *r)
{
   switch (spirv_word(r, WORD_MODEL)) {
   case SpvExecutionModelVertex: return GIR_STAGE_VERTEX;
   case SpvExecutionModelTessellationControl: return GIR_STAGE_TESS_CTRL;
   case SpvExecutionModelTessellationEvaluation: return GIR_STAGE_TESS_EVAL;
   case SpvExecutionModelGeometry: return GIR_STAGE_GEOMETRY;
   case SpvExecutionModelFragment: return GIR_STAGE_FRAGMENT;
   case SpvExecutionModelGLCompute:
   case SpvExecutionModelKernel: return GIR_STAGE_COMPUTE;
   default: return GIR_STAGE_COUNT;
   }
}

/* 0 if it will not do. */
static unsigned fitness(struct spirv_reader *r)
{
   if (r->options->entry && strcmp(spirv_string(r, WORD_NAME), r->options->entry) != 0)
      return 0;
   return 1 + (r->options->stages >> stage_of(r) & 1);
}

static _Noreturn void refuse_name(struct spirv_reader *r)
{
   struct gir_text names = { r->arena };
   for (uint32_t i = 0; i < r->entry_points.count; i++) {
      spirv_seek(r, r->entry_points.items[i]);
      gir_text_printf(&names, "%s'%s'", i ? ", " : "", spirv_string(r, WORD_NAME));
   }
   gir_fail(r->diag, (struct gir_place){ r->options->file }, GALLITE_ERROR_STAGE,
            "there is no entry point '%s'; the module has %s", r->options->entry,
            names.chars.count ? gir_text_string(&names) : "none");
   longjmp(r->escape, 1);
}

void spirv_choose_entry_point(struct spirv_reader *r)
{
   uint32_t best = 0, best_fitness = 0;
   for (uint32_t i = 0; i < r->entry_points.count; i++) {
      spirv_seek(r, r->entry_points.items[i]);
      if (fitness(r) > best_fitness) {
         best = r->at;
         best_fitness = fitness(r);
      }
   }
   if (!best && r->options->entry)
      refuse_name(r);

   r->shader->stage = GIR_STAGE_COMPUTE;
   if (!best)
      return;

   spirv_seek(r, best);
   if (stage_of(r) == GIR_STAGE_COUNT)
      spirv_unsupported(r, "execution model %u", spirv_word(r, WORD_MODEL));
   if ((spirv_word(r, WORD_MODEL) == SpvExecutionModelKernel) != spirv_is_kernel(r))
      spirv_unsupported(r, "a kernel without physical addresses, or a shader with them,");
   r->shader->stage = stage_of(r);
   r->entry_id = spirv_word(r, WORD_FUNCTION);
   spirv_id(r, r->entry_id);
   for (uint32_t word = spirv_after_string(r, WORD_NAME); word < r->length; word++)
      spirv_id(r, spirv_word(r, word))->in_interface = true;
}

/* ---- Execution modes ---- */

enum { OPERAND = UINT8_MAX, WORD_MODE = 2, WORD_OPERAND };

#define TESSELLATION (1 << GIR_STAGE_TESS_CTRL | 1 << GIR_STAGE_TESS_EVAL)
#define GEOMETRY (1 << GIR_STAGE_GEOMETRY)
#define FRAGMENT (1 << GIR_STAGE_FRAGMENT)
#define MODE(mode, stages, field, value)                      \
   {                                                          \
      SpvExecutionMode##mode, stages, GIR_INFO_##field, value \
   }

static const struct mode {
   SpvExecutionMode mode;
   uint8_t stages, field, value;
} modes[] = {
   MODE(SpacingEqual, TESSELLATION, tess_spacing, GIR_SPACING_EQUAL),
   MODE(SpacingFractionalEven, TESSELLATION, tess_spacing, GIR_SPACING_FRACTIONAL_EVEN),
   MODE(SpacingFractionalOdd, TESSELLATION, tess_spacing, GIR_SPACING_FRACTIONAL_ODD),
   MODE(VertexOrderCw, TESSELLATION, tess_clockwise, 1),
   MODE(VertexOrderCcw, TESSELLATION, tess_clockwise, 0),
   MODE(PointMode, TESSELLATION, tess_point_mode, 1),
   MODE(Triangles, TESSELLATION, tess_primitive, GIR_PRIMITIVE_TRIANGLES),
   MODE(Quads, TESSELLATION, tess_primitive, GIR_PRIMITIVE_QUADS),
   MODE(Isolines, TESSELLATION, tess_primitive, GIR_PRIMITIVE_LINES),
   MODE(OutputVertices, TESSELLATION, tcs_vertices_out, OPERAND),
   MODE(Invocations, GEOMETRY, gs_invocations, OPERAND),
   MODE(InputPoints, GEOMETRY, gs_input_primitive, GIR_PRIMITIVE_POINTS),
   MODE(InputLines, GEOMETRY, gs_input_primitive, GIR_PRIMITIVE_LINES),
   MODE(InputLinesAdjacency, GEOMETRY, gs_input_primitive, GIR_PRIMITIVE_LINES_ADJACENCY),
   MODE(Triangles, GEOMETRY, gs_input_primitive, GIR_PRIMITIVE_TRIANGLES),
   MODE(InputTrianglesAdjacency, GEOMETRY, gs_input_primitive, GIR_PRIMITIVE_TRIANGLES_ADJACENCY),
   MODE(OutputVertices, GEOMETRY, gs_vertices_out, OPERAND),
   MODE(OutputPoints, GEOMETRY, gs_output_primitive, GIR_PRIMITIVE_POINTS),
   MODE(OutputLineStrip, GEOMETRY, gs_output_primitive, GIR_PRIMITIVE_LINE_STRIP),
   MODE(OutputTriangleStrip, GEOMETRY, gs_output_primitive, GIR_PRIMITIVE_TRIANGLE_STRIP),
   MODE(OriginLowerLeft, FRAGMENT, origin_lower_left, 1),
   MODE(EarlyFragmentTests, FRAGMENT, early_fragment_tests, 1),
   MODE(PostDepthCoverage, FRAGMENT, post_depth_coverage, 1),
   MODE(DepthGreater, FRAGMENT, depth_layout, GIR_DEPTH_GREATER),
   MODE(DepthLess, FRAGMENT, depth_layout, GIR_DEPTH_LESS),
   MODE(DepthUnchanged, FRAGMENT, depth_layout, GIR_DEPTH_UNCHANGED),
};

static void set_info(struct spirv_reader *r, enum gir_info field, uint64_t value)
{
   spirv_limit(r, gir_info_names[field], value, gir_info_limits[field]);
   r->shader->info[field] = value;
}

static void read_workgroup_size(struct spirv_reader *r)
{
   for (unsigned i = 0; i < 3; i++)
      set_info(r, GIR_INFO_workgroup_width + i,
               r->op == SpvOpExecutionModeId ? spirv_constant_at(r, WORD_OPERAND + i)
                                             : spirv_word(r, WORD_OPERAND + i));
}

static void read_mode(struct spirv_reader *r)
{
   uint32_t mode = spirv_word(r, WORD_MODE);
   for (const struct mode *row = modes; row < modes + GIR_COUNT_OF(modes); row++) {
      if (row->mode == mode && row->stages >> r->shader->stage & 1) {
         set_info(r, row->field, row->value == OPERAND ? spirv_word(r, WORD_OPERAND) : row->value);
         return;
      }
   }

   switch (mode) {
   case SpvExecutionModeOriginUpperLeft:
      /* Vulkan's windows start there anyway, but in GLSL it asks for a flip. */
      if (r->options->glsl_lines && r->options->only_floats)
         spirv_unsupported(r, "origin_upper_left");
      break;
   case SpvExecutionModePixelCenterInteger: r->has_integer_pixel_centers = true; break;
   case SpvExecutionModeSignedZeroInfNanPreserve: r->is_invariant = true; break;
   case SpvExecutionModeXfb: r->has_feedback = true; break;
   case SpvExecutionModeLocalSize:
   case SpvExecutionModeLocalSizeId:
      /* A constant that is the built-in WorkgroupSize has come first, and wins. */
      if (!r->shader->info[GIR_INFO_workgroup_width])
         read_workgroup_size(r);
      break;
   case SpvExecutionModeDepthReplacing:
   case SpvExecutionModeStencilRefReplacingEXT:
   case SpvExecutionModeLocalSizeHint:
   case SpvExecutionModeLocalSizeHintId:
   case SpvExecutionModeVecTypeHint:
   case SpvExecutionModeContractionOff: break;
   default:
      spirv_unsupported(r, "execution mode %u in a %s shader", mode,
                        gir_stage_names[r->shader->stage]);
   }
}

void spirv_read_execution_modes(struct spirv_reader *r)
{
   if (TESSELLATION >> r->shader->stage & 1)
      r->shader->info[GIR_INFO_tess_spacing] = GIR_SPACING_EQUAL;
   for (uint32_t i = 0; i < r->modes.count; i++) {
      spirv_seek(r, r->modes.items[i]);
      if (spirv_word(r, 1) == r->entry_id)
         read_mode(r);
   }
}
