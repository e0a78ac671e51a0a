/* Parses the sections that are not shaders, and finds out whether the harness can run them. */
#include "harness.h"

#include <stdlib.h>

enum { DEFAULT_WINDOW_SIZE = 250 };

struct line {
   struct gir_text words; /* with one space between them */
   double numbers[MAX_NUMBERS];
   unsigned num_numbers;
};

static bool starts_with(const char *text, const char *prefix)
{
   return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Returns the next line. Hexadecimal gives the bits of a float, but for an integer uniform. */
static const char *split_line(struct gir_arena *arena, const char *text, struct line *line)
{
   *line = (struct line){ .words.arena = arena };
   const char *end = text + strcspn(text, "#\n");
   while ((text += strspn(text, " \t(),;")) < end) {
      size_t length = strcspn(text, " \t(),;#\n");
      char *after;
      double number = strtod(text, &after);
      if (after == text + length && strchr("+-.0123456789", *text) &&
          line->num_numbers < MAX_NUMBERS) {
         bool is_bits =
            starts_with(text, "0x") && !starts_with(gir_text_string(&line->words), "uniform i");
         line->numbers[line->num_numbers++] = is_bits ? gir_bits_float((uint32_t)number) : number;
      } else {
         gir_text_printf(&line->words, "%s%.*s", line->words.chars.count ? " " : "", (int)length,
                         text);
      }
      text += length;
   }
   return strchr(end, '\n') + 1;
}

/* The interpreter has no limits to meet. Like piglit, this skips lines that it does not know. */
static void parse_requirements(struct gir_arena *arena, const char *text, struct script *script)
{
   while (*text) {
      struct line line;
      text = split_line(arena, text, &line);
      const char *words = gir_text_string(&line.words);
      if (strcmp(words, "SIZE") == 0 && line.num_numbers == 2) {
         script->width = (unsigned)line.numbers[0];
         script->height = (unsigned)line.numbers[1];
      } else if ((starts_with(words, "GL_") && !starts_with(words, "GL_MAX_")) ||
                 starts_with(words, "rlimit") ||
                 (starts_with(words, "GLSL >=") && line.numbers[0] > 1.2)) {
         script->lacks = words;
      }
   }
}

/* The heading has a "name/float/components" for each attribute. */
static void parse_heading(struct gir_arena *arena, const char *words, struct script *script)
{
   static const char type[] = "/float/";
   struct vertex_data *data = &script->vertex_data;
   for (const char *word = words; *word; word += strspn(word, " ")) {
      const char *slash = strchrnul(word, '/');
      if (!starts_with(slash, type)) {
         script->lacks = "vertex data other than floats";
         return;
      }
      char *end;
      struct attribute attribute = { gir_strndup(arena, word, slash - word),
                                     strtoul(slash + strlen(type), &end, 10) };
      *GIR_PUSH(arena, data->attributes) = attribute;
      data->stride += attribute.num_components;
      word = end;
   }
}

static void parse_vertex_data(struct gir_arena *arena, const char *text, struct script *script)
{
   while (*text) {
      struct line line;
      text = split_line(arena, text, &line);
      parse_heading(arena, gir_text_string(&line.words), script);
      for (unsigned i = 0; i < line.num_numbers; i++)
         *GIR_PUSH(arena, script->vertex_data.values) = (float)line.numbers[i];
   }
}

static void parse_commands(struct gir_arena *arena, const struct gir_test_section *section,
                           struct script *script)
{
   uint32_t number = section->first_line;
   for (const char *text = section->text; *text && !script->lacks; number++) {
      struct line line;
      text = split_line(arena, text, &line);
      const char *words = gir_text_string(&line.words);
      if (!*words && !line.num_numbers)
         continue;

      struct command command = { find_command_form(words, line.num_numbers),
                                 .num_numbers = line.num_numbers, .line = number };
      if (!command.form) {
         script->lacks = words;
         return;
      }
      command.rest = words + strcspn(command.form->words, "*");
      memcpy(command.numbers, line.numbers, sizeof(line.numbers));
      *GIR_PUSH(arena, script->commands) = command;
   }
}

struct script parse_script(struct gir_arena *arena, const struct gir_shader_test *test)
{
   struct script script = { .width = DEFAULT_WINDOW_SIZE, .height = DEFAULT_WINDOW_SIZE };
   for (uint32_t i = 0; i < test->sections.count && !script.lacks; i++) {
      const struct gir_test_section *section = &test->sections.items[i];
      if (strcmp(section->name, "require") == 0)
         parse_requirements(arena, section->text, &script);
      else if (strcmp(section->name, "vertex data") == 0)
         parse_vertex_data(arena, section->text, &script);
      else if (strcmp(section->name, "test") == 0)
         parse_commands(arena, section, &script);
      else if (starts_with(section->name, "vertex shader"))
         script.has_vertex_shader = true;
      else if (strcmp(section->name, "fragment shader") == 0)
         script.has_fragment_shader = true;
      else
         script.lacks = section->name;
   }
   return script;
}
