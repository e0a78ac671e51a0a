/* What inputs and outputs mean: their semantics, and the shapes that the IR gives them. */
#include "spirv/memory.h"

enum { BY_NAME = SpvBuiltInMax, MAX_DISTANCES = 8 };

/* Where a built-in can be. */
enum port {
   VERTEX_INPUT = 1 << 0,
   PRIMITIVE_INPUT = 1 << 1, /* of the three stages in the middle */
   VERTEX_OUTPUT = 1 << 2,   /* of any stage but the last */
   FRAGMENT_INPUT = 1 << 3,
   FRAGMENT_OUTPUT = 1 << 4,

   PER_VERTEX = PRIMITIVE_INPUT | VERTEX_OUTPUT,
   VARYING = PER_VERTEX | FRAGMENT_INPUT,
   PER_PRIMITIVE = VERTEX_OUTPUT | FRAGMENT_INPUT,
};

/* The fixed-function ones have no BuiltIn decoration, only their names. */
static const struct builtin {
   const char *name;
   uint32_t decoration;
   unsigned ports;
   enum gir_semantic semantic;
   uint32_t semantic_index;
} builtins[] = {
   { "gl_Position", SpvBuiltInPosition, PER_VERTEX, GIR_SEMANTIC_POSITION },
   { "gl_PointSize", SpvBuiltInPointSize, PER_VERTEX, GIR_SEMANTIC_POINT_SIZE },
   { "gl_ClipVertex", BY_NAME, PER_VERTEX, GIR_SEMANTIC_CLIP_VERTEX },
   { "gl_FrontColor", BY_NAME, PER_VERTEX, GIR_SEMANTIC_COLOR },
   { "gl_FrontSecondaryColor", BY_NAME, PER_VERTEX, GIR_SEMANTIC_COLOR, 1 },
   { "gl_BackColor", BY_NAME, PER_VERTEX, GIR_SEMANTIC_BACK_COLOR },
   { "gl_BackSecondaryColor", BY_NAME, PER_VERTEX, GIR_SEMANTIC_BACK_COLOR, 1 },
   { "gl_TexCoord", BY_NAME, VARYING, GIR_SEMANTIC_TEXCOORD },
   { "gl_FogFragCoord", BY_NAME, VARYING, GIR_SEMANTIC_FOG },
   { "gl_Color", BY_NAME, FRAGMENT_INPUT, GIR_SEMANTIC_COLOR },
   { "gl_SecondaryColor", BY_NAME, FRAGMENT_INPUT, GIR_SEMANTIC_COLOR, 1 },
   { "gl_FragColor", BY_NAME, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_COLOR },
   { "gl_FragData", BY_NAME, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_DATA },
   { "gl_FragDepth", SpvBuiltInFragDepth, FRAGMENT_OUTPUT, GIR_SEMANTIC_FRAG_DEPTH },
   { "gl_FragStencilRefARB", SpvBuiltInFragStencilRefEXT, FRAGMENT_OUTPUT,
     GIR_SEMANTIC_FRAG_STENCIL },
   { "gl_SampleMask", SpvBuiltInSampleMask, FRAGMENT_OUTPUT, GIR_SEMANTIC_SAMPLE_MASK },
   { "gl_ClipDistance", SpvBuiltInClipDistance, VARYING, GIR_SEMANTIC_CLIP_DISTANCE },
   { "gl_ClipDistance", SpvBuiltInCullDistance, VARYING, GIR_SEMANTIC_CLIP_DISTANCE },
   { "gl_PrimitiveID", SpvBuiltInPrimitiveId, VERTEX_OUTPUT, GIR_SEMANTIC_PRIMITIVE_ID },
   { "gl_Layer", SpvBuiltInLayer, PER_PRIMITIVE, GIR_SEMANTIC_LAYER },
   { "gl_ViewportIndex", SpvBuiltInViewportIndex, PER_PRIMITIVE, GIR_SEMANTIC_VIEWPORT_INDEX },
   { "gl_TessLevelOuter", SpvBuiltInTessLevelOuter, VERTEX_OUTPUT, GIR_SEMANTIC_TESS_LEVEL_OUTER },
   { "gl_TessLevelInner", SpvBuiltInTessLevelInner, VERTEX_OUTPUT, GIR_SEMANTIC_TESS_LEVEL_INNER },
};

static enum port port_of(const struct spirv_reader *r, const struct spirv_global *global)
{
   bool is_input = global->mode == GIR_MODE_INPUT;
   if (r->shader->stage == GIR_STAGE_FRAGMENT)
      return is_input ? FRAGMENT_INPUT : FRAGMENT_OUTPUT;
   if (!is_input)
      return VERTEX_OUTPUT;
   return r->shader->stage == GIR_STAGE_VERTEX ? VERTEX_INPUT : PRIMITIVE_INPUT;
}

bool spirv_is_builtin(const struct spirv_global *global)
{
   return global->notes.is_builtin ||
          (global->notes.name && !strncmp(global->notes.name, "gl_", 3));
}

static bool is(const struct spirv_global *global, SpvBuiltIn builtin)
{
   return global->notes.is_builtin && global->notes.builtin == builtin;
}

static bool is_tess_level(const struct spirv_global *global)
{
   return is(global, SpvBuiltInTessLevelOuter) || is(global, SpvBuiltInTessLevelInner);
}

void spirv_shape_varying(struct spirv_reader *r, struct spirv_global *global)
{
   enum gir_stage stage = r->shader->stage;
   bool is_input = global->mode == GIR_MODE_INPUT;
   if (spirv_is_builtin(global))
      global->notes.component = 0;
   if (spirv_is_system_value(r, global))
      return;

   global->is_compact = is_tess_level(global) || is(global, SpvBuiltInClipDistance) ||
                        is(global, SpvBuiltInCullDistance);
   global->notes.is_patch = (global->notes.is_patch || is_tess_level(global)) &&
                            stage == (is_input ? GIR_STAGE_TESS_EVAL : GIR_STAGE_TESS_CTRL);

   /* That of another entry point may have any shape. */
   global->per_vertex = gir_stage_has_vertices(stage, is_input) && !global->notes.is_patch &&
                        global->type->kind == SPIRV_ARRAY;
}

static const struct builtin *find_builtin(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct spirv_notes *notes = &global->notes;
   for (const struct builtin *row = builtins; row < builtins + GIR_COUNT_OF(builtins); row++) {
      bool matches = notes->is_builtin
                        ? notes->builtin == row->decoration
                        : row->decoration == BY_NAME && !strcmp(notes->name, row->name);
      if (matches && row->ports & port_of(r, global))
         return row;
   }
   if (notes->name)
      spirv_unsupported(r, "%s", notes->name);
   spirv_unsupported(r, "built-in %u", notes->builtin);
}

void spirv_name_varying(struct spirv_reader *r, const struct spirv_global *global,
                        struct gir_variable *variable)
{
   enum { STREAM_IN_EACH_LANE = 0x55 };
   const struct spirv_notes *notes = &global->notes;
   enum port port = port_of(r, global);
   if (!global->per_vertex && !notes->is_patch && !notes->is_builtin &&
       (port == PRIMITIVE_INPUT || r->shader->stage == GIR_STAGE_TESS_CTRL))
      spirv_invalid(r, "this input or output must be an array of vertices");

   variable->interpolation = notes->interpolation;
   variable->sampling = notes->sampling;
   variable->invariant = notes->is_invariant;
   variable->per_vertex = global->per_vertex;
   variable->unused_lanes = gir_mask(notes->component);
   variable->streams = notes->stream * STREAM_IN_EACH_LANE;

   /* The fixed-function attributes are ordinary inputs. */
   if (notes->is_builtin || (spirv_is_builtin(global) && port != VERTEX_INPUT)) {
      const struct builtin *builtin = find_builtin(r, global);
      variable->name = builtin->name;
      variable->semantic = builtin->semantic;
      variable->semantic_index = builtin->semantic_index;
      if (builtin->ports == PER_PRIMITIVE && port == FRAGMENT_INPUT)
         variable->interpolation = GIR_INTERP_FLAT;
      if (!variable->interpolation &&
          (builtin->semantic == GIR_SEMANTIC_COLOR || builtin->semantic == GIR_SEMANTIC_BACK_COLOR))
         variable->interpolation = GIR_INTERP_COLOR;
   } else if (port == FRAGMENT_OUTPUT) {
      variable->semantic = GIR_SEMANTIC_FRAG_DATA;
   } else if (port != VERTEX_INPUT) {
      variable->semantic = notes->is_patch ? GIR_SEMANTIC_PATCH : GIR_SEMANTIC_GENERIC;
      if (notes->has_location)
         variable->name = NULL; /* so that it is matched by its index */
   }
}

/* ---- Arrays that are packed into lanes ---- */

static uint32_t compact_length(struct spirv_reader *r, const struct spirv_global *global)
{
   const struct spirv_type *array = global->per_vertex ? global->type->element : global->type;
   if (array->kind != SPIRV_ARRAY || array->element->kind != SPIRV_VECTOR ||
       array->element->length != 1 || array->element->bit_size != 32)
      spirv_invalid(r, "built-in %u must be an array of floats", global->notes.builtin);
   return array->length;
}

/* A block declares both kinds of distance, but only those that it uses take room. */
static bool is_mentioned(struct spirv_reader *r, const struct spirv_global *global)
{
   uint32_t back = r->at;
   bool found = global->initializer;
   spirv_spend(r, r->num_words / 16);
   for (uint32_t at = global->at; at < r->num_words && !found; at += r->length) {
      spirv_seek(r, at);
      bool is_chain = r->op == SpvOpAccessChain || r->op == SpvOpInBoundsAccessChain;
      uint32_t word = r->op == SpvOpStore ? 1 : is_chain || r->op == SpvOpLoad ? 3 : 0;
      if (!word || spirv_word(r, word) != global->id)
         continue;
      found = !is_chain || !global->member_word || r->length <= global->member_word ||
              spirv_constant_at(r, global->member_word) == global->member;
   }
   spirv_seek(r, back);
   return found;
}

static struct spirv_global *other_distances(struct spirv_reader *r,
                                            const struct spirv_global *global)
{
   SpvBuiltIn wanted =
      is(global, SpvBuiltInClipDistance) ? SpvBuiltInCullDistance : SpvBuiltInClipDistance;
   for (uint32_t i = 0; i < r->globals.count; i++) {
      struct spirv_global *other = r->globals.items[i];
      if (other->mode == global->mode && other->per_vertex == global->per_vertex &&
          is(other, wanted) && spirv_id(r, other->id)->in_interface &&
          (other->is_declared || is_mentioned(r, other)))
         return other;
   }
   return NULL;
}

/* The stage before says where the cull distances of an input begin, if it is known. */
unsigned spirv_arrange_compact(struct spirv_reader *r, struct spirv_global *global)
{
   if (is_tess_level(global)) {
      spirv_limit(r, "tessellation levels", compact_length(r, global), 4);
      return compact_length(r, global);
   }

   struct spirv_global *other = other_distances(r, global);
   bool is_clip = is(global, SpvBuiltInClipDistance), is_input = global->mode == GIR_MODE_INPUT;
   struct spirv_global *clip = is_clip ? global : other, *cull = is_clip ? other : global;
   uint64_t clips = clip ? compact_length(r, clip) : 0, culls = cull ? compact_length(r, cull) : 0;
   if (is_input && cull && r->options->previous)
      clips = GIR_MAX(clips, r->options->previous->info[GIR_INFO_clip_distances]);
   spirv_limit(r, "clip and cull distances", clips + culls, MAX_DISTANCES);

   if (!is_input || r->shader->stage == GIR_STAGE_FRAGMENT) {
      r->shader->info[GIR_INFO_clip_distances] = clips;
      r->shader->info[GIR_INFO_cull_distances] = culls;
   }
   if (cull)
      cull->first_lane = clips;
   if (other && other->is_declared) {
      unsigned room = gir_type(r->shader, r->shader->variables.items[other->variable].type)->length;
      if (!other->awaits_distances && clips + culls > room)
         spirv_unsupported(r, "reaching distances through a copied pointer");
      global->variable = other->variable;
      global->is_declared = global->is_shared = true;
   }
   global->awaits_distances = other;
   return clips + culls;
}
