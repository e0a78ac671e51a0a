/* Lays out the signature between two stages. What the consumer declares comes first, so its rows
 * are the same without the producer. A system value has rows of its own, and any other element
 * takes the first free place, beside those that are interpolated alike. */
#include "dxil_tess/signature.h"

#include <stdlib.h>

enum { COLUMNS = 4, MAX_DISTANCES = 8 };

struct layout {
   enum dxil_link link;
   const struct gir_shader *shader; /* for its arena and diagnostics */
   dxil_signature *signature;
   dxil_signature wanted; /* the variables of both sides, as unplaced elements */

   uint32_t num_rows;
   struct {
      uint8_t num_columns, interpolation;
   } rows[DXIL_MAX_ROWS];
};

/* ---- What the stages declare ---- */

static enum dxil_interpolation interpolation_of(const struct gir_variable *variable)
{
   static const uint8_t modes[][GIR_AT_SAMPLE + 1] = {
      { DXIL_PERSPECTIVE, DXIL_PERSPECTIVE_CENTROID, DXIL_PERSPECTIVE_SAMPLE },
      { DXIL_LINEAR, DXIL_LINEAR_CENTROID, DXIL_LINEAR_SAMPLE },
   };
   return variable->interpolation == GIR_INTERP_FLAT
             ? DXIL_FLAT
             : modes[variable->interpolation == GIR_INTERP_LINEAR][variable->sampling];
}

static bool belongs(const struct layout *l, const struct gir_variable *variable)
{
   if (l->link == DXIL_PATCH_CONSTANTS)
      return variable->semantic == GIR_SEMANTIC_PATCH;
   if (variable->semantic == GIR_SEMANTIC_PRIMITIVE_ID && variable->mode == GIR_MODE_INPUT)
      return false;
   return !dxil_is_per_patch(variable->semantic);
}

/* Only a pixel shader has a say in interpolation. */
static void gather(struct layout *l, const struct gir_shader *shader, enum gir_mode mode)
{
   for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode != mode || !belongs(l, variable) ||
          !gir_type(shader, variable->type)->num_slots)
         continue;

      struct dxil_element element = {
         .index = variable->semantic_index,
         .shape = dxil_shape_of(shader, variable->type),
         .first = { variable->semantic, variable->semantic_index },
         .is_consumed = mode == GIR_MODE_INPUT,
      };
      if (shader->stage == GIR_STAGE_FRAGMENT)
         element.interpolation = interpolation_of(variable);
      *GIR_PUSH(shader->arena, l->wanted) = element;
   }
}

static int compare_meanings(const void *left, const void *right)
{
   const struct dxil_element *a = left, *b = right;
   if (a->first.semantic != b->first.semantic)
      return a->first.semantic < b->first.semantic ? -1 : 1;
   return (a->index > b->index) - (a->index < b->index);
}

/* The outcome must not depend on the order of equal keys, which qsort leaves open. */
static void merge_overlaps(dxil_signature *wanted)
{
   if (!wanted->count)
      return;
   qsort(wanted->items, wanted->count, sizeof(*wanted->items), compare_meanings);

   struct dxil_element *last = wanted->items;
   for (const struct dxil_element *next = last + 1; next < wanted->items + wanted->count; next++) {
      uint32_t offset = next->index - last->index;
      if (next->first.semantic != last->first.semantic || offset >= last->shape.rows) {
         *++last = *next;
         continue;
      }
      last->shape.rows = GIR_MAX(last->shape.rows, offset + next->shape.rows);
      last->shape.columns = GIR_MAX(last->shape.columns, next->shape.columns);
      last->shape.scalar = last->shape.scalar == next->shape.scalar ? next->shape.scalar : GIR_UINT;
      last->interpolation = GIR_MAX(last->interpolation, next->interpolation);
      last->is_consumed |= next->is_consumed;
   }
   wanted->count = last + 1 - wanted->items;
}

static const struct dxil_element *find_wanted(const struct layout *l, enum gir_semantic semantic)
{
   for (uint32_t i = 0; i < l->wanted.count; i++) {
      if (l->wanted.items[i].first.semantic == semantic)
         return &l->wanted.items[i];
   }
   return NULL;
}

/* ---- Placing ---- */

static void add(struct layout *l, struct dxil_element element, uint32_t row, unsigned column,
                unsigned columns_taken)
{
   element.row = (int)row;
   element.column = (int)column;
   *GIR_PUSH(l->shader->arena, *l->signature) = element;

   l->num_rows = GIR_MAX(l->num_rows, row + element.shape.rows);
   for (uint32_t i = row; i < GIR_MIN(row + element.shape.rows, DXIL_MAX_ROWS); i++) {
      l->rows[i].num_columns = column + columns_taken;
      l->rows[i].interpolation = element.interpolation;
   }
}

static struct dxil_element system_element(enum dxil_system_value system, enum gir_semantic semantic,
                                          uint32_t rows, uint32_t columns,
                                          enum dxil_interpolation interpolation)
{
   return (struct dxil_element){ system,
                                 0,
                                 { dxil_system_infos[system].scalar, rows, columns },
                                 interpolation,
                                 .first.semantic = semantic };
}

static void add_in_own_rows(struct layout *l, struct dxil_element element)
{
   add(l, element, l->num_rows, 0, COLUMNS);
}

/* Clip and cull distances share rows as they share slots in the IR. */
static bool add_distances(struct layout *l, const struct gir_shader *shader)
{
   const struct dxil_element *last = find_wanted(l, GIR_SEMANTIC_CLIP_DISTANCE);
   if (!last)
      return true;
   while (last + 1 < l->wanted.items + l->wanted.count &&
          last[1].first.semantic == last->first.semantic)
      last++;

   uint64_t clip = shader->info[GIR_INFO_clip_distances];
   uint64_t all = clip + shader->info[GIR_INFO_cull_distances];
   if (!all)
      clip = all = COLUMNS * (last->index + last->shape.rows - 1ull) + last->shape.columns;
   if (all > MAX_DISTANCES)
      return gir_fail_limit(shader->diag, gir_place_of(shader, 0), "clip and cull distances", all,
                            MAX_DISTANCES);

   uint32_t first_row = l->num_rows, counts[2] = { 0 };
   for (uint32_t first = 0, end; first < all; first = end) {
      bool culls = first >= clip;
      unsigned lane = first % COLUMNS;
      end = GIR_MIN(first - lane + COLUMNS, culls ? all : clip);
      struct dxil_element element =
         system_element(culls ? DXIL_SV_CullDistance : DXIL_SV_ClipDistance,
                        GIR_SEMANTIC_CLIP_DISTANCE, 1, end - first, DXIL_PERSPECTIVE);
      element.index = counts[culls]++;
      element.first.index = first / COLUMNS;
      element.first.lane = lane;
      add(l, element, first_row + first / COLUMNS, lane, COLUMNS - lane);
   }
   return true;
}

static void add_levels(struct layout *l, enum dxil_domain domain)
{
   add_in_own_rows(l, system_element(DXIL_SV_TessFactor, GIR_SEMANTIC_TESS_LEVEL_OUTER,
                                     dxil_outer_levels(domain), 1, DXIL_NOT_INTERPOLATED));
   if (dxil_inner_levels(domain))
      add_in_own_rows(l, system_element(DXIL_SV_InsideTessFactor, GIR_SEMANTIC_TESS_LEVEL_INNER,
                                        dxil_inner_levels(domain), 1, DXIL_NOT_INTERPOLATED));
}

/* The first column that is free in all of an element's rows; or COLUMNS. */
static unsigned free_column(const struct layout *l, const struct dxil_element *element,
                            uint32_t row)
{
   unsigned column = 0;
   for (uint32_t i = row; i < GIR_MIN(row + element->shape.rows, DXIL_MAX_ROWS); i++) {
      bool clashes = l->rows[i].num_columns && l->rows[i].interpolation != element->interpolation;
      column = GIR_MAX(column, clashes ? COLUMNS : l->rows[i].num_columns);
   }
   return column;
}

static void add_user_value(struct layout *l, struct dxil_element element)
{
   if (l->link == DXIL_ATTRIBUTES) {
      add_in_own_rows(l, element);
      return;
   }
   if (l->link != DXIL_PATCH_CONSTANTS)
      element.interpolation = element.shape.scalar != GIR_FLOAT ? DXIL_FLAT
                              : element.interpolation           ? element.interpolation
                                                                : DXIL_PERSPECTIVE;

   uint32_t row = 0;
   while (row < DXIL_MAX_ROWS && free_column(l, &element, row) + element.shape.columns > COLUMNS)
      row++;
   add(l, element, row < DXIL_MAX_ROWS ? row : l->num_rows, free_column(l, &element, row),
       element.shape.columns);
}

static bool add_value(struct layout *l, const struct dxil_element *element)
{
   enum gir_semantic semantic = element->first.semantic;
   bool is_rasterized = l->link == DXIL_RASTERIZED;
   if (is_rasterized && semantic == GIR_SEMANTIC_CLIP_DISTANCE)
      return element != find_wanted(l, semantic) || add_distances(l, l->shader);
   if (!dxil_element_name(element))
      return gir_fail(l->shader->diag, gir_place_of(l->shader, 0), GALLITE_ERROR_UNSUPPORTED,
                      "D3D12 has no counterpart of a built-in varying of this shader");

   if (is_rasterized && semantic == GIR_SEMANTIC_LAYER)
      add_in_own_rows(l, system_element(DXIL_SV_RenderTargetArrayIndex, semantic, 1, 1, DXIL_FLAT));
   else if (is_rasterized && semantic == GIR_SEMANTIC_VIEWPORT_INDEX)
      add_in_own_rows(l, system_element(DXIL_SV_ViewportArrayIndex, semantic, 1, 1, DXIL_FLAT));
   else if (semantic != GIR_SEMANTIC_POSITION || l->link == DXIL_ATTRIBUTES)
      add_user_value(l, *element);
   return true;
}

/* The rasteriser always takes a position. */
static bool add_values(struct layout *l, bool consumed)
{
   const struct dxil_element *position = find_wanted(l, GIR_SEMANTIC_POSITION);
   if (l->link == DXIL_RASTERIZED
          ? consumed
          : l->link == DXIL_VERTICES && position && position->is_consumed == consumed)
      add_in_own_rows(
         l, system_element(DXIL_SV_Position, GIR_SEMANTIC_POSITION, 1, COLUMNS, DXIL_LINEAR));

   for (uint32_t i = 0; i < l->wanted.count; i++) {
      if (l->wanted.items[i].is_consumed == consumed && !add_value(l, &l->wanted.items[i]))
         return false;
   }
   return true;
}

bool dxil_lay_out(enum dxil_link link, const struct gir_shader *producer,
                  const struct gir_shader *consumer, enum dxil_domain domain,
                  dxil_signature *signature)
{
   struct layout l = { link, producer ? producer : consumer, signature };
   gather(&l, producer, GIR_MODE_OUTPUT);
   gather(&l, consumer, GIR_MODE_INPUT);
   merge_overlaps(&l.wanted);

   if (link == DXIL_PATCH_CONSTANTS)
      add_levels(&l, domain);
   if (!add_values(&l, true) || !add_values(&l, false))
      return false;

   const char *what = link == DXIL_ATTRIBUTES        ? "rows of vertex attributes"
                      : link == DXIL_PATCH_CONSTANTS ? "rows of patch varyings and levels"
                                                     : "rows of varyings";
   return l.num_rows <= DXIL_MAX_ROWS || gir_fail_limit(l.shader->diag, gir_place_of(l.shader, 0),
                                                        what, l.num_rows, DXIL_MAX_ROWS);
}
