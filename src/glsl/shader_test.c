#include "glsl/shader_test.h"

#include "glsl/front.h"

#include <stdlib.h>

/* "GLSL >= 1.20" gives 120, and "GLSL ES >= 1.00" gives 100. */
static unsigned required_version(const char *line)
{
   line = glsl_skip_blanks(line);
   if (!glsl_starts_with(line, "GLSL "))
      return 0;

   line += strspn(line, "GLSE \t");
   if (*line != '>' && *line != '=')
      return 0;

   char *end;
   unsigned long major = strtoul(line + strspn(line, ">="), &end, 10);
   return *end == '.' ? 100 * major + strtoul(end + 1, NULL, 10) : 0;
}

/* GLSL can start a line with a bracket too, but an index is not two words, and has more after it.
 */
static const char *section_name(struct gir_arena *arena, const char *line)
{
   if (line[0] != '[')
      return NULL;

   size_t length = strspn(line + 1, "abcdefghijklmnopqrstuvwxyz ");
   if (length < strlen("test") || line[1 + length] != ']')
      return NULL;
   bool stands_alone = *glsl_skip_blanks(line + length + 2) == '\n';
   return stands_alone || memchr(line, ' ', length) ? gir_strndup(arena, line + 1, length) : NULL;
}

static void end_section(struct gir_arena *arena, struct gir_shader_test *test, const char *end)
{
   if (!test->sections.count)
      return;

   struct gir_test_section *section = &test->sections.items[test->sections.count - 1];
   section->text = gir_strndup(arena, section->text, end - section->text);
   static const char patch_command[] = "patch parameter vertices ";
   const char *patch =
      strcmp(section->name, "test") == 0 ? strstr(section->text, patch_command) : NULL;
   if (patch)
      test->patch_vertices = strtoul(patch + strlen(patch_command), NULL, 10);
   if (strcmp(section->name, "require") != 0)
      return;
   for (const char *line = section->text; *line && !test->version; line = glsl_next_line(line))
      test->version = required_version(line);
}

bool gir_parse_shader_test(struct gir_arena *arena, struct gir_diag *diag,
                           const struct gir_glsl_source *source, struct gir_shader_test *test)
{
   *test = (struct gir_shader_test){ 0 };
   const char *line = glsl_clean_text(arena, diag, source);
   if (!line)
      return false;

   for (uint32_t number = 1; *line; number++, line = glsl_next_line(line)) {
      const char *name = section_name(arena, line);
      if (name) {
         end_section(arena, test, line);
         *GIR_PUSH(arena, test->sections) =
            (struct gir_test_section){ name, glsl_next_line(line), number + 1 };
      }
   }
   end_section(arena, test, line);
   return true;
}
