/* Judges modules for tests/spirv/test_piglit.py. A request is a line:
 *
 *    load FILE         it is read and is valid, with and without optimisation
 *    twin FILE OTHER   both compute the same on the interpreter, by the method of `gallite check`
 *
 * The answer is a line too: "passed", "inconclusive", "refused" or "failed", and any diagnostics.
 */
#include "check/twin.h"
#include "ir/relocate.h"
#include "module_file.h"

static const char *const verdicts[] = {
   [CHECK_PASSED] = "passed", [CHECK_INCONCLUSIVE] = "inconclusive", [CHECK_FAILED] = "failed"
};

static struct gir_variable *namesake(const struct gir_shader *shader, const struct gir_variable *of)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      struct gir_variable *variable = &shader->variables.items[i];
      if (variable->mode == of->mode && variable->name && of->name &&
          !strcmp(variable->name, of->name))
         return variable;
   }
   return NULL;
}

/* Slots and units go by use, which spirv-opt changes. It also drops outputs that are not written.
 */
static void adopt_interface(struct gir_shader *twin, const struct gir_shader *source)
{
   const uint32_t *before = gir_note_locations(twin);
   for (uint32_t i = 0; i < source->variables.count; i++) {
      const struct gir_variable *theirs = &source->variables.items[i];
      struct gir_variable *ours = gir_mode_has_slots(theirs->mode) ? namesake(twin, theirs) : NULL;
      if (ours) {
         ours->location = theirs->location;
         ours->texture_unit = theirs->texture_unit;
      }
   }
   gir_follow_locations(twin, before);
   gir_add_variable(
      twin, (struct gir_variable){ NULL, gir_vector_type(twin, GIR_FLOAT, 32, 4), GIR_MODE_OUTPUT,
                                   .location = gir_count_slots(source, GIR_MODE_OUTPUT) });
}

/* NULL if it was not read. */
static const char *judge(struct gir_arena *arena, struct gir_diag *diag, char *line)
{
   const char *request = strsep(&line, " ");
   struct gir_spirv_options options = { strsep(&line, " \n") };
   const struct gir_shader *source = read_module_file(arena, diag, &options);

   bool has_twin = !strcmp(request, "twin");
   options.file = has_twin ? strsep(&line, "\n") : options.file;
   options.optimize = !has_twin;
   struct gir_shader *twin = source ? read_module_file(arena, diag, &options) : NULL;
   if (!twin || !has_twin)
      return twin ? verdicts[CHECK_PASSED] : NULL;

   adopt_interface(twin, source);
   return verdicts[check_twin(source, twin, false, 0)];
}

int main(void)
{
   struct gir_arena arena = { 0 };
   char *line = NULL;
   for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; fflush(stdout)) {
      struct gir_diag diag = { .log.arena = &arena };
      const char *verdict = judge(&arena, &diag, line);
      printf("%s %s\n", verdict ? verdict : refusal_of(&diag), log_as_line(&diag));
      gir_arena_reset(&arena);
   }
   free(line);
   gir_arena_finish(&arena);
   return 0;
}
