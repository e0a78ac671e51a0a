/* Sets uniforms by name, in each stage that has them. */
#include "harness.h"

#include <stdlib.h>

bool start_stage(struct stage *stage, const struct gir_shader *shader)
{
   *stage = (struct stage){ shader, gir_interp_create(shader) };
   if (!stage->interp)
      return false;

   stage->num_uniforms = gir_interp_num_slots(stage->interp, GIR_MODE_UNIFORM);
   stage->uniforms = GIR_NEW(shader->arena, uint32_t, 4 * stage->num_uniforms);
   gir_apply_initializers(shader, stage->uniforms, stage->num_uniforms);

   for (uint32_t i = 0; i < shader->variables.count; i++)
      stage->num_samplers += gir_type(shader, shader->variables.items[i].type)->num_samplers;
   stage->units = GIR_NEW(shader->arena, uint32_t, stage->num_samplers);
   return true;
}

struct part {
   const struct gir_type *type; /* NULL if there is no such part */
   uint32_t slot, sampler;
};

/* Takes the name off the front of the path, if it is there. */
static bool take_name(const char **path, const char *name)
{
   size_t length = strcspn(*path, ".[");
   bool matches = name && strlen(name) == length && strncmp(*path, name, length) == 0;
   *path += matches ? length : 0;
   return matches;
}

static struct part element_of(const struct gir_shader *shader, struct part array, uint32_t index)
{
   if (array.type->kind != GIR_TYPE_ARRAY || index >= array.type->length)
      return (struct part){ 0 };

   const struct gir_type *type = gir_type(shader, array.type->element);
   return (struct part){ type, array.slot + index * type->num_slots,
                         array.sampler + index * type->num_samplers };
}

static struct part member_of(const struct gir_shader *shader, struct part whole, const char **path)
{
   struct part member = whole;
   for (uint32_t i = 0; whole.type->kind == GIR_TYPE_STRUCT && i < whole.type->length; i++) {
      member.type = gir_type(shader, whole.type->members[i].type);
      if (take_name(path, whole.type->members[i].name))
         return member;
      member.slot += member.type->num_slots;
      member.sampler += member.type->num_samplers;
   }
   return (struct part){ 0 };
}

static struct part find_part(const struct gir_shader *shader, const char *path)
{
   struct part part = { 0 };
   for (uint32_t i = 0; i < shader->variables.count && !part.type; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == GIR_MODE_UNIFORM && take_name(&path, variable->name))
         part = (struct part){ gir_type(shader, variable->type), variable->location,
                               variable->texture_unit };
   }
   while (part.type && *path) {
      if (*path++ == '.') {
         part = member_of(shader, part, &path);
      } else {
         part = element_of(shader, part, strtoul(path, NULL, 10));
         path += strspn(path, "0123456789]");
      }
   }
   return part;
}

static uint32_t bits_of(double value, enum gir_alu_type scalar)
{
   if (scalar == GIR_FLOAT)
      return gir_float_bits((float)value);
   return scalar == GIR_BOOL ? value != 0 : (uint32_t)(int64_t)value;
}

/* A matrix takes its values column by column. */
static void set_in_stage(struct stage *stage, const char *path, const double *values,
                         unsigned count)
{
   struct part part = find_part(stage->shader, path);
   uint32_t num_slots = part.type ? part.type->num_slots : 0;
   while (part.type && part.type->kind == GIR_TYPE_ARRAY)
      part = element_of(stage->shader, part, 0);
   if (!part.type)
      return;

   if (part.type->kind == GIR_TYPE_SAMPLER)
      stage->units[part.sampler] = (uint32_t)values[0];
   for (unsigned i = 0, rows = part.type->length; i < GIR_MIN(count, num_slots * rows); i++)
      stage->uniforms[4 * (part.slot + i / rows) + i % rows] =
         bits_of(values[i], part.type->scalar);
}

void set_uniform(struct gl *gl, const char *path, const double *values, unsigned count)
{
   set_in_stage(&gl->vertex, path, values, count);
   set_in_stage(&gl->fragment, path, values, count);
}
