/* The metadata that says what a module is: its stage, signatures, resources and patch. */
#include "dxil_tess/container/format.h"
#include "dxil_tess/program.h"

enum { TAG_ELEMENT_TYPE = 0, TAG_INDEXED_COLUMNS = 2, TAG_USED_COLUMNS = 3 };
enum { TAG_FLAGS = 0, TAG_DOMAIN_SHADER = 2, TAG_HULL_SHADER = 3 };
enum { MAX_LEVEL = 64, ROW_BYTES = 16 };

#define I1(value) bc_constant(m, BC_I1, value)
#define I8(value) bc_constant(m, BC_I8, value)
#define I32(value) bc_constant(m, BC_I32, value)

static unsigned component_type(enum gir_alu_type scalar)
{
   enum { INT = 4, UINT = 5, FLOAT = 9 };
   return scalar == GIR_FLOAT ? FLOAT : scalar == GIR_INT ? INT : UINT;
}

/* DXIL has null where a list would be empty. */
static bc_value list(struct bc_module *m, const bc_value *items, unsigned count)
{
   return count ? bc_node(m, items, count) : BC_NO_VALUE;
}

/* ---- Signatures ---- */

static bc_value describe_element(struct bc_module *m, const struct dxil_element *element,
                                 uint32_t id)
{
   bc_value items[DXIL_MAX_ROWS];
   for (uint32_t row = 0; row < element->shape.rows; row++)
      items[row] = I32(element->index + row);
   bc_value indices = bc_node(m, items, element->shape.rows);

   const bc_value masks[] = { I32(TAG_INDEXED_COLUMNS), I32(element->indexed),
                              I32(TAG_USED_COLUMNS), I32(element->used) };
   bc_value uses = element->indexed ? list(m, masks, 4) : list(m, masks + 2, element->used ? 2 : 0);
   return BC_NODE(m, I32(id), bc_string(m, dxil_element_name(element)),
                  I8(component_type(element->shape.scalar)),
                  I8(dxil_system_infos[element->system].kind), indices, I8(element->interpolation),
                  I32(element->shape.rows), I8(element->shape.columns), I32(element->row),
                  I8(element->column), uses);
}

static bc_value describe_signatures(const struct dxil_program *program)
{
   struct bc_module *m = program->module;
   const dxil_signature *all[] = { &program->inputs, &program->outputs, &program->patch_constants };
   bc_value lists[GIR_COUNT_OF(all)];
   for (unsigned i = 0; i < GIR_COUNT_OF(all); i++) {
      bc_value *elements = GIR_NEW_UNSET(m->arena, bc_value, all[i]->count);
      for (uint32_t id = 0; id < all[i]->count; id++)
         elements[id] = describe_element(m, &all[i]->items[id], id);
      lists[i] = list(m, elements, all[i]->count);
   }
   return list(m, lists, lists[0] || lists[1] || lists[2] ? GIR_COUNT_OF(lists) : 0);
}

/* ---- Resources ---- */

/* Only a texel's width matters in it. */
static bc_type type_of(struct bc_module *m, const struct dxil_resource *resource)
{
   static const char *const names[2][2] = { { "IntegerTexel", "IntegerTexels" },
                                            { "FloatTexel", "FloatTexels" } };
   bool is_float = resource->scalar == GIR_FLOAT, is_wide = resource->components > 1;
   bc_type member = resource->components && is_float ? BC_F32 : BC_I32;
   if (is_wide)
      member = bc_vector_type(m, member, resource->components);

   bc_type type =
      bc_struct_type(m, resource->components ? names[is_float][is_wide] : "Resource", &member, 1);
   return resource->count > 1 ? bc_array_type(m, type, resource->count) : type;
}

static bc_value describe_resource(struct bc_module *m, const struct dxil_resource *resource)
{
   bc_value symbol = bc_undef(m, bc_pointer_type(m, type_of(m, resource)));
   bc_value texel = resource->components
                       ? BC_NODE(m, I32(TAG_ELEMENT_TYPE), I32(component_type(resource->scalar)))
                       : BC_NO_VALUE;
   bc_value name = bc_string(m, "");
#define RESOURCE(...)                                                                      \
   BC_NODE(m, I32(resource->id), symbol, name, I32(resource->space), I32(resource->first), \
           I32(resource->count), __VA_ARGS__)

   switch (resource->class) {
   case DXIL_SRV: return RESOURCE(I32(resource->shape), I32(0 /* samples */), texel);
   case DXIL_UAV:
      return RESOURCE(I32(resource->shape), I1(resource->coherent), I1(false /* has a counter */),
                      I1(false /* ordered */), texel);
   case DXIL_CBV: return RESOURCE(I32(resource->num_rows * ROW_BYTES), BC_NO_VALUE);
   default: return RESOURCE(I32(resource->compares), BC_NO_VALUE);
   }
}

static bc_value describe_resources(const struct dxil_program *program)
{
   struct bc_module *m = program->module;
   const dxil_resources *resources = &program->resources;
   if (!resources->count)
      return BC_NO_VALUE;

   bc_value lists[DXIL_CLASS_COUNT], *items = GIR_NEW_UNSET(m->arena, bc_value, resources->count);
   for (enum dxil_class class = 0; class < DXIL_CLASS_COUNT; class ++) {
      unsigned count = 0;
      for (uint32_t i = 0; i < resources->count; i++) {
         if (resources->items[i].class == class)
            items[count++] = describe_resource(m, &resources->items[i]);
      }
      lists[class] = list(m, items, count);
   }
   return bc_node(m, lists, DXIL_CLASS_COUNT);
}

/* ---- The entry point ---- */

static bc_value describe_properties(const struct dxil_program *program)
{
   struct bc_module *m = program->module;
   const struct dxil_patch *patch = &program->patch;
   bc_value pairs[4] = { I32(TAG_FLAGS), bc_constant(m, BC_I64, program->needs) };
   unsigned count = program->needs ? 2 : 0;

   if (program->shader->stage == GIR_STAGE_TESS_CTRL) {
      pairs[count++] = I32(TAG_HULL_SHADER);
      pairs[count++] =
         BC_NODE(m, program->patch_code->value, I32(patch->input_points), I32(patch->output_points),
                 I32(patch->domain), I32(patch->partitioning), I32(patch->topology),
                 bc_constant(m, BC_F32, gir_float_bits(MAX_LEVEL)));
   } else if (program->shader->stage == GIR_STAGE_TESS_EVAL) {
      pairs[count++] = I32(TAG_DOMAIN_SHADER);
      pairs[count++] = BC_NODE(m, I32(patch->domain), I32(patch->input_points));
   }
   return list(m, pairs, count);
}

void dxil_add_metadata(const struct dxil_program *program)
{
   struct bc_module *m = program->module;
   const char *kind = dxil_kind_names[dxil_kind_of(program->shader->stage)];
   bc_name_node(m, "dx.version", BC_NODE(m, I32(DXIL_MAJOR), I32(DXIL_MINOR)));
   bc_name_node(m, "dx.valver", BC_NODE(m, I32(DXIL_VALIDATOR_MAJOR), I32(DXIL_VALIDATOR_MINOR)));
   bc_name_node(m, "dx.shaderModel",
                BC_NODE(m, bc_string(m, kind), I32(DXIL_MODEL_MAJOR), I32(DXIL_MODEL_MINOR)));

   bc_value resources = describe_resources(program);
   if (resources)
      bc_name_node(m, "dx.resources", resources);

   bc_value signatures = describe_signatures(program), properties = describe_properties(program);
   bc_name_node(m, "dx.entryPoints",
                BC_NODE(m, program->entry_code->value, bc_string(m, DXIL_ENTRY_NAME), signatures,
                        resources, properties));
}
