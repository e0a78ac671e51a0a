/* Prints a shader's header, types, variables and functions. */
#include "ir/text/printer.h"

#include <inttypes.h>

static bool is_identifier(const char *name)
{
   for (const char *c = name; *c; c++) {
      if (!gir_is_word_char(*c))
         return false;
   }
   return *name > '9';
}

static void print_string(struct gir_printer *p, const char *string)
{
   GIR_PUT(p, "\"");
   for (const unsigned char *c = (const unsigned char *)string; *c; c++)
      GIR_PUT(p, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\%02x" : "%c", *c);
   GIR_PUT(p, "\"");
}

static const char *choose_label(struct gir_arena *arena, struct gir_names *taken, const char *name,
                                uint32_t index)
{
   if (name && is_identifier(name) &&
       !(*gir_names_at(taken, arena, (struct gir_name){ name, strlen(name) }))++)
      return name;

   struct gir_text label = { .arena = arena };
   gir_text_printf(&label, "%" PRIu32, index);
   return gir_text_string(&label);
}

static void choose_labels(struct gir_printer *p)
{
   const struct gir_shader *shader = p->shader;
   struct gir_arena *arena = shader->arena;
   struct gir_names variables = { 0 }, functions = { 0 };

   p->variable_labels = GIR_NEW(arena, const char *, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      p->variable_labels[i] = choose_label(arena, &variables, shader->variables.items[i].name, i);
   p->function_labels = GIR_NEW(arena, const char *, shader->functions.count);
   for (uint32_t i = 0; i < shader->functions.count; i++)
      p->function_labels[i] = choose_label(arena, &functions, shader->functions.items[i]->name, i);
}

static void print_name(struct gir_printer *p, const char *label, const char *name)
{
   if (name && name != label) {
      GIR_PUT(p, " name=");
      print_string(p, name);
   }
}

void gir_print_shape(struct gir_printer *p, unsigned num_components, unsigned bit_size)
{
   GIR_PUT(p, "%u", bit_size);
   if (num_components > 1)
      GIR_PUT(p, "x%u", num_components);
}

void gir_print_mask(struct gir_printer *p, const struct gir_words *words, unsigned mask,
                    const char *first, const char *between)
{
   gir_for_each_bit (bit, mask)
      GIR_PUT(p, "%s%s", bit == gir_first_bit(mask) ? first : between, words->names[bit]);
}

void gir_print_type(struct gir_printer *p, gir_type_id id)
{
   const struct gir_type *type = gir_type(p->shader, id);
   switch (type->kind) {
   case GIR_TYPE_VECTOR:
      GIR_PUT(p, "%c", GIR_SCALAR_LETTERS[type->scalar]);
      gir_print_shape(p, type->length, type->bit_size);
      break;
   case GIR_TYPE_ARRAY:
      gir_print_type(p, type->element);
      GIR_PUT(p, "[%" PRIu32 "%s]", type->length, type->is_matrix ? " columns" : "");
      break;
   case GIR_TYPE_STRUCT: GIR_PUT(p, "$%" PRIu32, p->struct_numbers[id]); break;
   case GIR_TYPE_SAMPLER:
   case GIR_TYPE_IMAGE:
      GIR_PUT(p, "%s.%s", type->kind == GIR_TYPE_IMAGE ? "image" : "sampler",
              gir_dim_words.names[type->dim]);
      gir_print_mask(p, &gir_tex_flag_words, type->tex_flags, ".", ".");
      break;
   }
}

void gir_print_place(struct gir_printer *p, uint32_t loc)
{
   struct gir_place place = gir_place_of(p->shader, loc);
   const char *usual = gir_place_of(p->shader, 0).file;
   if (place.file && (!loc || !usual || strcmp(place.file, usual) != 0)) {
      GIR_PUT(p, " ");
      print_string(p, place.file);
   }
   if (place.line)
      GIR_PUT(p, " %" PRIu32 ":%" PRIu32, place.line, place.column);
   if (place.in_binary)
      GIR_PUT(p, " word %" PRIu32, place.word);
}

static void print_struct(struct gir_printer *p, gir_type_id id)
{
   const struct gir_type *type = gir_type(p->shader, id);
   GIR_PUT(p, "struct $%" PRIu32 " {", p->struct_numbers[id]);
   for (uint32_t i = 0; i < type->length; i++) {
      const char *name = type->members[i].name;
      GIR_PUT(p, "%s", i ? ", " : " ");
      if (name && !is_identifier(name))
         print_string(p, name);
      else if (name)
         GIR_PUT(p, "%s", name);
      else
         GIR_PUT(p, "%" PRIu32, i);
      GIR_PUT(p, ": ");
      gir_print_type(p, type->members[i].type);
   }
   GIR_PUT(p, " }\n");
}

static void print_word(struct gir_printer *p, const char *key, const struct gir_words *words,
                       unsigned value)
{
   if (value)
      GIR_PUT(p, " %s=%s", key, words->names[value]);
}

static void print_number(struct gir_printer *p, const char *key, uint32_t value)
{
   if (value)
      GIR_PUT(p, " %s=%" PRIu32, key, value);
}

static void print_initializer(struct gir_printer *p, const uint32_t *words, uint32_t num_slots)
{
   GIR_PUT(p, " initializer={");
   for (uint32_t slot = 0; slot < num_slots; slot++, words += 4) {
      uint64_t lanes[] = { words[0], words[1], words[2], words[3] };
      GIR_PUT(p, "%s", slot ? ", " : " ");
      gir_print_literal(&p->text, lanes, 4, GIR_ANY, 32);
   }
   GIR_PUT(p, " }");
}

static void print_variable(struct gir_printer *p, uint32_t index)
{
   const struct gir_variable *variable = &p->shader->variables.items[index];
   const struct gir_type *type = gir_type(p->shader, variable->type);
   GIR_PUT(p, "%s @%s: ", gir_mode_words.names[variable->mode], p->variable_labels[index]);
   gir_print_type(p, variable->type);
   print_name(p, p->variable_labels[index], variable->name);

   if (variable->location || (gir_mode_has_slots(variable->mode) && type->num_slots))
      GIR_PUT(p, " location=%" PRIu32, variable->location);
   if (variable->texture_unit || type->num_samplers)
      GIR_PUT(p, " texture_unit=%" PRIu32, variable->texture_unit);
   print_word(p, "semantic", &gir_semantic_words, variable->semantic);
   print_number(p, "semantic_index", variable->semantic_index);
   print_word(p, "interpolation", &gir_interpolation_words, variable->interpolation);
   print_word(p, "sampling", &gir_sampling_words, variable->sampling);
   print_number(p, "unused_lanes", variable->unused_lanes);
   print_number(p, "streams", variable->streams);
   print_number(p, "binding", variable->binding);
   print_word(p, "format", &gir_format_words, variable->format);
   print_word(p, "precision", &gir_precision_words, variable->precision);
   gir_print_mask(p, &gir_access_words, variable->access, " access=", "|");
   if (variable->invariant)
      GIR_PUT(p, " invariant");
   if (variable->per_vertex)
      GIR_PUT(p, " per_vertex");
   if (variable->initializer)
      print_initializer(p, variable->initializer, type->num_slots);
   GIR_PUT(p, "\n");
}

static void print_function(struct gir_printer *p, const struct gir_function *function)
{
   const char *role = function == p->shader->entry      ? "entry"
                      : function == p->shader->preamble ? "preamble"
                                                        : "function";
   GIR_PUT(p, "\n%s @%s", role, p->function_labels[function->index]);
   for (uint32_t i = 0; i < function->num_params; i++) {
      GIR_PUT(p, "%s", i ? ", " : "(");
      gir_print_shape(p, function->params[i].num_components, function->params[i].bit_size);
   }
   GIR_PUT(p, "%s", function->num_params ? ")" : "");
   print_name(p, p->function_labels[function->index], function->name);

   if (function->impl) {
      GIR_PUT(p, " {\n");
      gir_print_impl(p, function->impl);
      GIR_PUT(p, "}");
   }
   GIR_PUT(p, "\n");
}

const char *gir_print_with(const struct gir_shader *shader, unsigned options)
{
   struct gir_printer p = { shader, options, { .arena = shader->arena } };
   choose_labels(&p);
   GIR_PUT(&p, "gir %d\nstage %s\n", GIR_TEXT_VERSION, gir_stage_names[shader->stage]);
   for (unsigned i = 0; i < GIR_INFO_COUNT; i++) {
      if (shader->info[i])
         GIR_PUT(&p, "info %s=%" PRIu32 "\n", gir_info_names[i], shader->info[i]);
   }
   if (options & GIR_PRINT_LOCATIONS) {
      GIR_PUT(&p, "source");
      gir_print_place(&p, 0);
      GIR_PUT(&p, "\n");
   }

   p.struct_numbers = GIR_NEW(shader->arena, uint32_t, shader->types.count);
   for (gir_type_id id = 0, count = 0; id < shader->types.count; id++) {
      if (gir_type(shader, id)->kind == GIR_TYPE_STRUCT) {
         p.struct_numbers[id] = count++;
         print_struct(&p, id);
      }
   }
   for (uint32_t i = 0; i < shader->variables.count; i++)
      print_variable(&p, i);
   for (uint32_t i = 0; i < shader->functions.count; i++)
      print_function(&p, shader->functions.items[i]);
   return gir_text_string(&p.text);
}

const char *gir_print(const struct gir_shader *shader)
{
   return gir_print_with(shader, 0);
}
