#include "analyser/source.h"

#include "analyser/paths.h"
#include "api/input.h"

/* Lines end as the readers end them: at LF, CRLF or CR. */
static void split_lines(struct gir_arena *arena, struct gallite_source text, struct an_file *file,
                        uint32_t first_id)
{
   GIR_ARRAY(struct an_line) lines = { 0 };
   text = api_without_bom(text);
   for (char *at = gir_strndup(arena, text.bytes, text.size); *at;) {
      uint32_t index = lines.count;
      *GIR_PUSH(arena, lines) = (struct an_line){ file, index + 1, at, first_id + index };
      char *end = at + strcspn(at, "\r\n");
      at = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
      *end = '\0';
   }
   *file = (struct an_file){ text.name, lines.items, lines.count };
}

static bool is_in(struct gir_place place, const char *name)
{
   return place.line && place.file && strcmp(place.file, name) == 0;
}

static void add_file(struct an_source *source, const struct gir_shader *shader,
                     struct gallite_source text)
{
   for (uint32_t i = 0; i < source->num_files; i++) {
      if (strcmp(source->files[i].name, text.name) == 0)
         return;
   }
   struct an_file *file = NULL;
   for (uint32_t loc = 0; loc < shader->places.count; loc++) {
      struct gir_place place = gir_place_of(shader, loc);
      if (!is_in(place, text.name))
         continue;
      if (!file) {
         file = &source->files[source->num_files++];
         split_lines(shader->arena, text, file, source->num_lines);
         source->num_lines += file->count;
      }
      if (place.line <= file->count)
         source->of_locs[loc] = &file->lines[place.line - 1];
   }
}

static void share_cost(const struct an_source *source, const struct an_step *step, bool in_loop)
{
   unsigned known = 0;
   gir_for_each_bit (unit, step->units)
      known |= (unsigned)(source->of_locs[step->locs.of_units[unit]] != NULL) << unit;
   gir_for_each_bit (unit, known) {
      struct an_line *line = source->of_locs[step->locs.of_units[unit]];
      line->cost += 1.0 / gir_count_bits(known);
      line->in_loop |= in_loop;
   }
}

static void mark_preamble(const struct an_source *source, const struct gir_impl *preamble)
{
   gir_for_each_def (def, preamble) {
      const struct gir_instr *instr = gir_instr(preamble, def);
      if (instr->type == GIR_INSTR_ALU && source->of_locs[instr->loc])
         source->of_locs[instr->loc]->in_preamble = true;
   }
}

struct an_source an_read_source(const struct an_listing *listing,
                                const struct gallite_source *texts, size_t count)
{
   const struct gir_shader *shader = listing->program->shader;
   const struct gir_glsl_notes *notes = listing->program->notes;
   struct an_source source = {
      GIR_NEW(listing->arena, struct an_file, count + notes->includes.count),
      .of_locs = GIR_NEW(listing->arena, struct an_line *, shader->places.count),
   };
   for (size_t i = 0; i < count; i++)
      add_file(&source, shader, texts[i]);
   for (uint32_t i = 0; i < notes->includes.count; i++) {
      const struct gir_glsl_source *file = &notes->includes.items[i];
      add_file(&source, shader,
               (struct gallite_source){ file->file, NULL, file->text, file->length });
   }

   const bool *in_loop = an_find_loops(listing);
   for (uint32_t i = 0; i < listing->steps.count; i++)
      share_cost(&source, &listing->steps.items[i], in_loop[i]);
   if (shader->preamble)
      mark_preamble(&source, shader->preamble->impl);
   return source;
}
