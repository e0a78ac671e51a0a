/* Finds where a shader asks for highp. SPIR-V keeps neither the place nor the asking. */
#include "glsl/front.h"
#include "glsl/token.h"

static struct glsl_token next_token(struct glsl_scanner *scanner)
{
   struct glsl_token token = glsl_scan(scanner);
   while (glsl_token_is(token, "\n"))
      token = glsl_scan(scanner);
   return token;
}

static bool is_integer(struct glsl_token type)
{
   return glsl_token_is(type, "int") || glsl_token_is(type, "uint") ||
          glsl_starts_with(type.text, "ivec") || glsl_starts_with(type.text, "uvec");
}

/* The scanner is just past the qualifier. */
static void add_uses(struct gir_arena *arena, struct gir_place place, struct glsl_scanner scanner,
                     struct gir_highp_list *list)
{
   struct glsl_token type = next_token(&scanner);
   if (memmem(type.text, type.length, "sampler", strlen("sampler")))
      return;
   for (bool more = true; more;) {
      struct glsl_token name = next_token(&scanner);
      const char *copy =
         glsl_token_is(name, ";") ? NULL : gir_strndup(arena, name.text, name.length);
      *GIR_PUSH(arena, list->uses) = (struct gir_highp){ place, copy, is_integer(type) };
      more = copy && glsl_token_is(next_token(&scanner), ",");
   }
}

void glsl_find_highp(struct gir_arena *arena, const struct glsl_stage *stage, const char *code,
                     struct gir_highp_list *list)
{
   struct glsl_scanner scanner = { code };
   for (struct glsl_token token; (token = glsl_scan(&scanner)).length;) {
      if (glsl_token_is(token, "highp") && scanner.newlines + 1 < stage->places.count)
         add_uses(arena, stage->places.items[scanner.newlines + 1], scanner, list);
   }
}

struct glsl_stage glsl_hide_highp_macro(struct gir_arena *arena, const struct glsl_stage *stage)
{
   struct glsl_stage copy = *stage;
   copy.units.items =
      gir_memdup(arena, stage->units.items, stage->units.count, sizeof(struct glsl_unit));
   for (uint32_t i = 0; i < copy.units.count; i++) {
      struct glsl_unit *unit = &copy.units.items[i];
      char *code = gir_strndup(arena, unit->code, strlen(unit->code));
      for (char *at = code; (at = strstr(at, GLSL_HIGHP_MACRO));)
         *at = 'X';
      unit->code = code;
   }
   return copy;
}
