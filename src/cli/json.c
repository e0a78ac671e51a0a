#include "cli/json.h"

#include "analyser/figures.h"
#include "api/interface.h"
#include "cli/cli.h"
#include "cli/files.h"

#include <stdlib.h>

static void *allocate(size_t size)
{
   return cli_need(malloc(size));
}

cJSON *cli_json_document(const struct api_target *target)
{
   cJSON_InitHooks(&(cJSON_Hooks){ allocate, free });
   cJSON *document = cJSON_CreateObject();
   cJSON_AddNumberToObject(document, "version", CLI_JSON_VERSION);
   cJSON_AddStringToObject(document, "target", target->name);
   return document;
}

cJSON *cli_json_string(const char *text)
{
   if (!text)
      return cJSON_CreateNull();

   char *clean = cli_to_utf8(text);
   cJSON *string = cJSON_CreateString(clean);
   free(clean);
   return string;
}

struct description {
   cJSON *object;
   struct gallite_program *program;
};

static void add_analysis(void *data)
{
   const struct description *description = data;
   struct an_listing listing = an_decode(description->program);
   struct api_statistic figures[AN_NUM_FIGURES];
   an_list_figures(&listing, figures);
   cJSON *statistics = cJSON_GetObjectItem(description->object, "statistics");
   for (size_t i = 0; i < AN_NUM_FIGURES; i++)
      cJSON_AddNumberToObject(statistics, figures[i].name, (double)figures[i].value);

   cJSON *limits = cJSON_GetObjectItem(description->object, "limits");
   for (const struct an_limit *limit = listing.limits; limit->name; limit++) {
      cJSON *object = cJSON_AddObjectToObject(limits, limit->name);
      cJSON_AddNumberToObject(object, "used", limit->used);
      cJSON_AddNumberToObject(object, "limit", limit->most);
   }
}

void cli_json_add_statistics(cJSON *object, struct gallite_program *program)
{
   cJSON_AddStringToObject(object, "stage", gallite_program_stage(program));
   cJSON *statistics = cJSON_AddObjectToObject(object, "statistics");
   cJSON_AddObjectToObject(object, "limits");
   cJSON *unproven = cJSON_AddArrayToObject(object, "unproven");
   const char *name;
   uint64_t value;
   for (size_t i = 0; (name = gallite_program_statistic(program, i, &value)); i++) {
      cJSON_AddNumberToObject(statistics, name, (double)value);
      if (cli_unproven_feature(name))
         cJSON_AddItemToArray(unproven, cJSON_CreateString(cli_unproven_feature(name)));
   }
   if (an_can_decode(program->target) &&
       !api_guard(program, add_analysis, &(struct description){ object, program }))
      cli_out_of_memory();
}

static cJSON *hex_string(struct api_bytes bytes)
{
   char *digits = allocate(2 * bytes.size + 1);
   digits[0] = '\0';
   for (size_t i = 0; i < bytes.size; i++)
      sprintf(digits + 2 * i, "%02x", ((const uint8_t *)bytes.data)[i]);
   cJSON *string = cJSON_CreateString(digits);
   free(digits);
   return string;
}

static cJSON *table(const struct gir_shader *shader, const struct v4_slot *slots, uint32_t count)
{
   cJSON *rows = cJSON_CreateArray();
   for (uint32_t slot = 0; slot < count; slot++) {
      cJSON *row = cJSON_CreateArray();
      cJSON_AddItemToArray(rows, row);
      for (unsigned lane = 0; lane < 4; lane++)
         cJSON_AddItemToArray(row,
                              cli_json_string(api_origin_name(shader, slots[slot].lanes[lane])));
   }
   return rows;
}

static cJSON *ports(const struct api_ports *list)
{
   cJSON *object = cJSON_CreateObject();
   for (unsigned i = 0; i < list->count; i++)
      cJSON_AddNumberToObject(object, list->items[i].name, list->items[i].number);
   return object;
}

static cJSON *attributes(const struct gir_shader *shader, const struct api_interface *interface)
{
   cJSON *array = cJSON_CreateArray();
   for (uint32_t i = 0; i < interface->num_attribute_fetches; i++) {
      const struct api_attribute_fetch *fetch = &interface->attribute_fetches[i];
      cJSON *object = cJSON_CreateObject();
      cJSON_AddItemToObject(object, "name", cli_json_string(api_input_name(shader, fetch->input)));
      cJSON_AddNumberToObject(object, "location", fetch->input);
      cJSON_AddNumberToObject(object, "slot", fetch->instr);
      cJSON_AddItemToArray(array, object);
   }
   return array;
}

static cJSON *bindings(const struct api_interface *interface)
{
   cJSON *array = cJSON_CreateArray();
   for (uint32_t i = 0; i < interface->num_bindings; i++) {
      const struct api_binding *binding = &interface->bindings[i];
      cJSON *object = cJSON_CreateObject();
      cJSON_AddItemToObject(object, "name", cli_json_string(binding->name));
      cJSON_AddStringToObject(object, "class", (const char[]){ binding->letter, '\0' });
      cJSON_AddNumberToObject(object, "register", binding->number);
      cJSON_AddNumberToObject(object, "space", binding->space);
      cJSON_AddItemToArray(array, object);
   }
   return array;
}

static void add_interface(void *data)
{
   const struct description *description = data;
   cJSON *object = description->object;
   const struct gir_shader *shader = description->program->shader;
   struct api_interface interface = description->program->target->describe(description->program);

   cJSON_AddItemToObject(object, "inputs", ports(&interface.inputs));
   cJSON_AddItemToObject(object, "outputs", ports(&interface.outputs));
   cJSON_AddItemToObject(object, "attributes", attributes(shader, &interface));
   cJSON_AddBoolToObject(object, "discards", interface.discards);
   cJSON_AddItemToObject(object, "varyings",
                         table(shader, interface.varyings, interface.num_varyings));
   cJSON_AddItemToObject(object, "uniforms",
                         table(shader, interface.uniforms, interface.num_uniforms));

   cJSON *textures = cJSON_AddArrayToObject(object, "textures");
   for (uint32_t unit = 0; unit < api_count_textures(shader); unit++)
      cJSON_AddItemToArray(textures, cli_json_string(api_texture_name(shader, unit)));
   cJSON_AddItemToObject(object, "bindings", bindings(&interface));
   cJSON_AddItemToObject(object, "preamble", cli_json_string(api_preamble_text(shader)));
}

void cli_json_add_program(cJSON *object, struct gallite_program *program)
{
   cli_json_add_statistics(object, program);
   if (program->target->describe &&
       !api_guard(program, add_interface, &(struct description){ object, program }))
      cli_out_of_memory();
   cJSON_AddItemToObject(object, "binary", hex_string(program->binary));
   const char *assembly = gallite_program_text(program, GALLITE_TEXT_ASSEMBLY);
   cJSON_AddItemToObject(object, "assembly", cli_json_string(cli_need((void *)assembly)));
}

bool cli_json_write(const char *path, cJSON *document)
{
   char *text = cli_need(cJSON_Print(document));
   size_t length = strlen(text);
   text[length] = '\n';
   bool written = cli_write(path, (struct api_bytes){ text, length + 1 });
   free(text);
   cJSON_Delete(document);
   return written;
}
