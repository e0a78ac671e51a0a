#include "api/interface.h"

#include "ir/text/text.h"

#include <inttypes.h>

/* A variable's parts are counted in slots, or in texture units. */
enum measure { SLOTS, UNITS };

static uint32_t extent(const struct gir_shader *shader, gir_type_id id, enum measure measure)
{
   return measure == SLOTS ? gir_type(shader, id)->num_slots : gir_type(shader, id)->num_samplers;
}

/* Prints the path to the vector or sampler at `offset`, and gives its type. */
static const struct gir_type *print_path(struct gir_text *out, const struct gir_shader *shader,
                                         gir_type_id id, uint32_t offset, enum measure measure)
{
   const struct gir_type *type = gir_type(shader, id);
   if (type->kind == GIR_TYPE_ARRAY) {
      uint32_t stride = extent(shader, type->element, measure);
      gir_text_printf(out, "[%" PRIu32 "]", offset / stride);
      return print_path(out, shader, type->element, offset % stride, measure);
   }
   if (type->kind != GIR_TYPE_STRUCT)
      return type;

   const struct gir_member *member = type->members;
   for (; offset >= extent(shader, member->type, measure); member++)
      offset -= extent(shader, member->type, measure);
   if (member->name)
      gir_text_printf(out, ".%s", member->name);
   else
      gir_text_printf(out, ".%td", member - type->members);
   return print_path(out, shader, member->type, offset, measure);
}

static void print_slot_lane(struct gir_text *out, const char *table, uint32_t lane)
{
   gir_text_printf(out, "%s[%" PRIu32 "].%c", table, lane / 4, "xyzw"[lane % 4]);
}

/* Prints the vector at `slot`, and gives whether it has more than one lane. */
static bool print_slot(struct gir_text *out, const struct gir_shader *shader, enum gir_mode mode,
                       uint32_t slot)
{
   const struct gir_variable *variable = gir_variable_at(shader, mode, slot);
   if (!variable || !variable->name) {
      const char *table = mode == GIR_MODE_UNIFORM ? "uniform"
                          : mode == GIR_MODE_INPUT ? "input"
                                                   : "output";
      gir_text_printf(out, "%s[%" PRIu32 "]", table, slot);
      return true;
   }
   gir_text_printf(out, "%s", variable->name);
   return print_path(out, shader, variable->type, slot - variable->location, SLOTS)->length > 1;
}

static void print_variable_lane(struct gir_text *out, const struct gir_shader *shader,
                                enum gir_mode mode, uint32_t lane)
{
   if (print_slot(out, shader, mode, lane / 4) || lane % 4)
      gir_text_printf(out, ".%c", "xyzw"[lane % 4]);
}

const char *api_input_name(const struct gir_shader *shader, uint32_t slot)
{
   struct gir_text name = { shader->arena };
   print_slot(&name, shader, GIR_MODE_INPUT, slot);
   return gir_text_string(&name);
}

const char *api_origin_name(const struct gir_shader *shader, struct v4_origin origin)
{
   struct gir_text name = { shader->arena };
   switch (origin.kind) {
   case V4_UNUSED: return NULL;
   case V4_LITERAL: gir_text_printf(&name, "%.9g", gir_bits_float(origin.value)); break;
   case V4_PREAMBLE: print_slot_lane(&name, "preamble", origin.value); break;
   case V4_DRIVER: print_slot_lane(&name, "driver", origin.value); break;
   case V4_INPUT:
      print_variable_lane(&name, shader,
                          shader->stage == GIR_STAGE_VERTEX ? GIR_MODE_OUTPUT : GIR_MODE_INPUT,
                          origin.value);
      break;
   case V4_UNIFORM: print_variable_lane(&name, shader, GIR_MODE_UNIFORM, origin.value); break;
   case V4_INT_UNIFORM:
   case V4_UINT_UNIFORM:
      gir_text_printf(&name, "%s(", origin.kind == V4_INT_UNIFORM ? "i2f" : "u2f");
      print_variable_lane(&name, shader, GIR_MODE_UNIFORM, origin.value);
      gir_text_printf(&name, ")");
      break;
   }
   return gir_text_string(&name);
}

static uint32_t units_of(const struct gir_shader *shader, const struct gir_variable *variable)
{
   return variable->mode == GIR_MODE_UNIFORM ? extent(shader, variable->type, UNITS) : 0;
}

uint32_t api_count_textures(const struct gir_shader *shader)
{
   uint32_t count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (units_of(shader, variable))
         count = GIR_MAX(count, variable->texture_unit + units_of(shader, variable));
   }
   return count;
}

const char *api_texture_name(const struct gir_shader *shader, uint32_t unit)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (!variable->name || unit - variable->texture_unit >= units_of(shader, variable))
         continue;
      struct gir_text name = { shader->arena };
      gir_text_printf(&name, "%s", variable->name);
      print_path(&name, shader, variable->type, unit - variable->texture_unit, UNITS);
      return gir_text_string(&name);
   }
   return NULL;
}

const char *api_preamble_text(const struct gir_shader *shader)
{
   if (!shader->preamble)
      return NULL;

   struct gir_function preamble = *shader->preamble, *functions[] = { &preamble };
   preamble.index = 0;
   struct gir_shader alone = *shader;
   alone.functions.items = functions;
   alone.functions.count = 1;
   alone.entry = NULL;
   memset(alone.info, 0, sizeof(alone.info));
   alone.variables.items =
      GIR_NEW_UNSET(shader->arena, struct gir_variable, shader->variables.count);
   alone.variables.count = 0;
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == GIR_MODE_UNIFORM && extent(shader, variable->type, SLOTS))
         alone.variables.items[alone.variables.count++] = *variable;
   }
   alone.preamble = &preamble;
   return gir_print_with(&alone, GIR_PRINT_LITERALS);
}

/* Names come from the source, and a newline in one must not end the comment. */
static void print_comment(struct gir_text *out, const char *text)
{
   while (*text) {
      size_t length = strcspn(text, "\n");
      gir_text_append(out, "; ", length ? 2 : 1);
      gir_text_append(out, text, length);
      gir_text_append(out, "\n", 1);
      text += length + (text[length] == '\n');
   }
}

static void print_table(struct gir_text *out, const struct gir_shader *shader, const char *table,
                        const struct v4_slot *slots, uint32_t count)
{
   for (uint32_t slot = 0; slot < count; slot++) {
      gir_text_printf(out, "%s %" PRIu32 ":", table, slot);
      for (unsigned lane = 0; lane < 4; lane++) {
         const char *name = api_origin_name(shader, slots[slot].lanes[lane]);
         gir_text_printf(out, " %s%c", name ? name : "-", lane < 3 ? ',' : '\n');
      }
   }
}

static void print_ports(struct gir_text *out, const char *direction, const struct api_ports *ports)
{
   for (const struct api_port *port = ports->items; port < GIR_END(*ports); port++)
      gir_text_printf(out, "%s %s: %s%u\n", direction, port->name, port->prefix, port->number);
}

static void print_textures(struct gir_text *out, const struct gir_shader *shader)
{
   for (uint32_t unit = 0, count = api_count_textures(shader); unit < count; unit++) {
      const char *name = api_texture_name(shader, unit);
      if (name)
         gir_text_printf(out, "texture %" PRIu32 ": %s\n", unit, name);
   }
}

void api_print_interface(const struct gallite_program *program, struct gir_text *out)
{
   const struct gir_shader *shader = program->shader;
   struct api_interface interface = program->target->describe(program);
   struct gir_text text = { shader->arena };

   gir_text_printf(&text, "%s %s shader\n", program->target->name, gir_stage_names[shader->stage]);
   print_ports(&text, "input", &interface.inputs);
   print_ports(&text, "output", &interface.outputs);
   for (uint32_t i = 0; i < interface.num_attribute_fetches; i++) {
      const struct api_attribute_fetch *fetch = &interface.attribute_fetches[i];
      gir_text_printf(&text, "attribute %" PRIu32 ": %s, fetched by slot %" PRIu32 "\n",
                      fetch->input, api_input_name(shader, fetch->input), fetch->instr);
   }
   if (interface.discards)
      gir_text_printf(&text, "may discard\n");
   print_table(&text, shader, "varying", interface.varyings, interface.num_varyings);
   print_table(&text, shader, "uniform", interface.uniforms, interface.num_uniforms);
   print_textures(&text, shader);
   for (uint32_t i = 0; i < interface.num_bindings; i++) {
      const struct api_binding *binding = &interface.bindings[i];
      gir_text_printf(&text, "register %c%" PRIu32 " in space %" PRIu32 ": %s\n", binding->letter,
                      binding->number, binding->space, binding->name ? binding->name : "-");
   }
   if (shader->preamble)
      gir_text_printf(&text, "The host runs this when uniforms change:\n%s",
                      api_preamble_text(shader));

   print_comment(out, gir_text_string(&text));
   gir_text_append(out, "\n", 1);
}
