/* Both disassemblers start a line for each step, and go on with a line for each further unit. */
#include "analyser/assembly.h"

#define CONTINUATION " | "

enum { COMMENT_COLUMN = 52, MAX_QUOTE = 200 };

struct an_assembly an_disassemble(const struct an_listing *listing)
{
   const char *text = gallite_program_text(listing->program, GALLITE_TEXT_ASSEMBLY);
   if (!text)
      gir_arena_exhausted(listing->arena);

   struct an_assembly assembly = { 0 };
   uint32_t started = 0, units_left = 0;
   for (size_t length; *text; text += length + (text[length] == '\n')) {
      length = strcspn(text, "\n");
      struct an_statement *statement = GIR_PUSH(listing->arena, assembly.statements);
      *statement = (struct an_statement){ gir_strndup(listing->arena, text, length), AN_NO_STEP };
      if (!length || *text == ';')
         continue;
      if (text[length - 1] == ':') {
         statement->step = started;
         continue;
      }

      if (strncmp(text, CONTINUATION, strlen(CONTINUATION)) != 0 && started < listing->steps.count)
         units_left = listing->steps.items[started++].units;
      statement->step = started - 1;
      if (units_left)
         statement->loc =
            listing->steps.items[statement->step].locs.of_units[gir_first_bit(units_left)];
      units_left &= units_left - 1;
   }
   return assembly;
}

/* A file's name may hold a newline, which would end the comment. */
static void print_place(struct gir_text *out, const struct gir_shader *shader, uint32_t loc)
{
   struct gir_place place = gir_place_of(shader, loc);
   const char *main_file = gir_place_of(shader, 0).file;
   if (place.file && (!main_file || strcmp(place.file, main_file) != 0))
      gir_text_printf(out, "%.*s:", (int)strcspn(place.file, "\r\n"), place.file);
   if (place.line)
      gir_text_printf(out, "%u", place.line);
   else
      gir_text_printf(out, "word %u", place.word);
}

const char *an_annotate(const struct an_listing *listing, const struct an_source *source)
{
   struct an_assembly assembly = an_disassemble(listing);
   struct gir_text out = { listing->arena };
   const struct an_line *quoted = NULL;
   for (uint32_t i = 0; i < assembly.statements.count; i++) {
      const struct an_statement *statement = &assembly.statements.items[i];
      if (!statement->loc) {
         gir_text_printf(&out, "%s\n", statement->text);
         continue;
      }

      gir_text_printf(&out, "%-*s ; ", COMMENT_COLUMN, statement->text);
      print_place(&out, listing->program->shader, statement->loc);
      const struct an_line *line = source->of_locs[statement->loc];
      if (line && line != quoted)
         gir_text_printf(&out, ": %.*s", MAX_QUOTE, line->text + strspn(line->text, " \t"));
      quoted = line;
      gir_text_printf(&out, "\n");
   }
   return gir_text_string(&out);
}
