/* Names and finds the elements of a signature. */
#include "dxil_tess/signature.h"

const struct dxil_system_info dxil_system_infos[DXIL_SYSTEM_VALUE_COUNT] = {
#define AS_INFO(name, kind, code, type) [DXIL_SV_##name] = { "SV_" #name, kind, code, GIR_##type },
   DXIL_SYSTEM_VALUES(AS_INFO)
#undef AS_INFO
};

const char *dxil_element_name(const struct dxil_element *element)
{
   if (element->system)
      return dxil_system_infos[element->system].name;

   switch (element->first.semantic) {
   case GIR_SEMANTIC_GENERIC: return "TEXCOORD";
   case GIR_SEMANTIC_PATCH: return "PATCH";
   case GIR_SEMANTIC_POSITION: return "POSITION";
   case GIR_SEMANTIC_COLOR: return "COLOR";
   case GIR_SEMANTIC_BACK_COLOR: return "BACKCOLOR";
   case GIR_SEMANTIC_FOG: return "FOG";
   case GIR_SEMANTIC_TEXCOORD: return "GLTEXCOORD";
   case GIR_SEMANTIC_POINT_SIZE: return "PSIZE";
   case GIR_SEMANTIC_CLIP_VERTEX: return "CLIPVERTEX";
   case GIR_SEMANTIC_CLIP_DISTANCE: return "CLIPDISTANCE";
   case GIR_SEMANTIC_EDGE_FLAG: return "EDGEFLAG";
   case GIR_SEMANTIC_PRIMITIVE_ID: return "PRIMITIVEID";
   case GIR_SEMANTIC_LAYER: return "LAYER";
   case GIR_SEMANTIC_VIEWPORT_INDEX: return "VIEWPORT";
   default: return NULL;
   }
}

struct dxil_shape dxil_shape_of(const struct gir_shader *shader, gir_type_id id)
{
   const struct gir_type *type = gir_type(shader, id);
   struct dxil_shape shape = { GIR_NONE, type->num_slots };
   if (type->kind == GIR_TYPE_VECTOR)
      return (struct dxil_shape){ type->scalar == GIR_BOOL ? GIR_UINT : type->scalar, 1,
                                  type->length };

   unsigned num_parts = type->kind == GIR_TYPE_STRUCT ? type->length : 1;
   for (uint32_t i = 0; type->num_slots && i < num_parts; i++) {
      struct dxil_shape part = dxil_shape_of(
         shader, type->kind == GIR_TYPE_STRUCT ? type->members[i].type : type->element);
      if (part.rows)
         shape.scalar = shape.scalar && shape.scalar != part.scalar ? GIR_UINT : part.scalar;
      shape.columns = GIR_MAX(shape.columns, part.columns);
   }
   return shape;
}

uint32_t dxil_count_rows(const dxil_signature *signature)
{
   uint32_t count = 0;
   for (uint32_t i = 0; i < signature->count; i++) {
      const struct dxil_element *element = &signature->items[i];
      if (element->row != DXIL_UNPLACED)
         count = GIR_MAX(count, element->row + element->shape.rows);
   }
   return count;
}

struct dxil_site dxil_find_site(const dxil_signature *signature, struct dxil_meaning meaning)
{
   for (uint32_t i = 0; i < signature->count; i++) {
      struct dxil_element *element = &signature->items[i];
      struct dxil_site site = { element, meaning.index - element->first.index,
                                meaning.lane - element->first.lane };
      if (dxil_holds_levels(element))
         site = (struct dxil_site){ element, site.column, site.row };
      if (element->first.semantic == meaning.semantic && site.row < element->shape.rows &&
          site.column < element->shape.columns)
         return site;
   }
   return (struct dxil_site){ 0 };
}

static int row_for(const dxil_signature *signature, enum dxil_system_value system, uint32_t index)
{
   switch (system) {
   case DXIL_SV_Target: return (int)index;
   case DXIL_SV_SampleIndex:
   case DXIL_SV_Coverage:
   case DXIL_SV_Depth:
   case DXIL_SV_StencilRef: return DXIL_UNPLACED;
   default: return (int)dxil_count_rows(signature);
   }
}

struct dxil_element *dxil_own_element(struct gir_shader *shader, dxil_signature *signature,
                                      enum dxil_system_value system, uint32_t index)
{
   for (uint32_t i = 0; i < signature->count; i++) {
      if (signature->items[i].system == system && signature->items[i].index == index)
         return &signature->items[i];
   }

   int row = row_for(signature, system, index);
   if (row >= DXIL_MAX_ROWS)
      gir_fail_limit(shader->diag, gir_place_of(shader, 0), "rows of inputs", row + 1,
                     DXIL_MAX_ROWS);

   bool is_flat = system == DXIL_SV_PrimitiveID || system == DXIL_SV_IsFrontFace ||
                  system == DXIL_SV_SampleIndex;
   struct dxil_element *element = GIR_PUSH(shader->arena, *signature);
   *element = (struct dxil_element){
      .system = system,
      .index = index,
      .shape = { dxil_system_infos[system].scalar, 1, 1 },
      .interpolation = is_flat ? DXIL_FLAT : DXIL_NOT_INTERPOLATED,
      .row = row,
      .column = row == DXIL_UNPLACED ? DXIL_UNPLACED : 0,
      .first.semantic = GIR_SEMANTIC_COUNT,
   };
   return element;
}
