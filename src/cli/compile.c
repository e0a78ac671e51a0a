/* gallite compile: one program in, one stage out. */
#include "cli/files.h"
#include "cli/json.h"
#include "cli/options.h"

#include <stdlib.h>

enum form { FORM_ASM, FORM_BIN, FORM_IR, FORM_JSON, FORM_COUNT };
enum { KEY_EMIT = CLI_FIRST_KEY };

static error_t parse(int key, char *arg, struct argp_state *state)
{
   static const char *const names[FORM_COUNT] = { "asm", "bin", "ir", "json" };
   if (key != KEY_EMIT)
      return ARGP_ERR_UNKNOWN;

   enum form *form = state->input;
   for (*form = 0; *form < FORM_COUNT; ++*form) {
      if (strcmp(names[*form], arg) == 0)
         return 0;
   }
   argp_error(state, "there is no form '%s' to emit", arg);
   return EINVAL;
}

static bool emit(struct gallite_program *program, enum form form, const char *path)
{
   if (form == FORM_BIN)
      return cli_write(path, program->binary);
   if (form == FORM_JSON) {
      cJSON *document = cli_json_document(program->target);
      cli_json_add_program(document, program);
      return cli_json_write(path, document);
   }
   const char *text = cli_need((void *)gallite_program_text(
      program, form == FORM_IR ? GALLITE_TEXT_IR : GALLITE_TEXT_ASSEMBLY));
   return cli_write(path, (struct api_bytes){ text, strlen(text) });
}

static bool compile(const struct cli_options *options, const struct gallite_source *sources,
                    enum form form)
{
   struct gallite_context *context = cli_need(gallite_context_create());
   struct gallite_program *program =
      cli_compile_sources(context, options, sources, options->num_paths);
   fputs(gallite_program_diagnostics(program), stderr);
   bool done = !gallite_program_error(program) && emit(program, form, options->output);
   gallite_context_destroy(context);
   return done;
}

enum cli_status cli_compile(int argc, char **argv)
{
   static const struct argp_option own[] = {
      { "emit", KEY_EMIT, "FORM", .doc = "asm (the default), bin, ir or json" },
      { 0 },
   };
   static const struct argp argp = {
      own,
      parse,
      "FILE...",
      "Links the files, and compiles one of their stages. A FILE of - is standard input."
      "\vExample: gallite compile -t mali400 examples/sprite.frag",
   };
   enum form form = FORM_ASM;
   struct cli_options options = cli_parse(argp, &form, CLI_COMPILES | CLI_WRITES, argc, argv);

   struct gallite_source *sources = cli_need(calloc(options.num_paths, sizeof(*sources)));
   bool done = true;
   for (size_t i = 0; i < options.num_paths; i++)
      done &= cli_read_source(options.paths[i], options.kind, stderr, &sources[i]);
   done = done && compile(&options, sources, form);

   for (size_t i = 0; i < options.num_paths; i++)
      cli_free_source(&sources[i]);
   free(sources);
   cli_options_finish(&options);
   return done ? CLI_DONE : CLI_FAILED;
}
