#include "cli/translate.h"

#include "api/input.h"
#include "cli/files.h"

struct translation {
   api_translator *translate;
   struct gallite_source source;
   struct gir_arena arena;
   struct gir_diag diag;
   struct api_bytes result;
};

static void run(void *data)
{
   struct translation *t = data;
   t->translate(&t->source, &t->arena, &t->diag, &t->result);
}

static bool translate_file(const struct cli_options *options, enum cli_direction direction)
{
   struct gallite_source source;
   bool done = cli_read_source(options->paths[0], NULL, stderr, &source);
   if (done) {
      struct translation t = { options->target->disassemble, source, .diag.log.arena = &t.arena };
      if (direction == CLI_TO_BINARY) {
         t.translate = options->target->assemble;
         t.source = api_without_bom(source);
      }
      if (!gir_arena_guard(&t.arena, run, &t))
         cli_out_of_memory();
      fputs(gir_text_string(&t.diag.log), stderr);
      done = !t.diag.error && cli_write(options->output, t.result);
      gir_arena_finish(&t.arena);
   }
   cli_free_source(&source);
   return done;
}

enum cli_status cli_translate(const char *help, enum cli_direction direction, int argc, char **argv)
{
   struct cli_options options =
      cli_parse((struct argp){ .args_doc = "FILE", .doc = help }, NULL, CLI_WRITES, argc, argv);
   enum cli_status status = options.num_paths > 1 ? cli_misuse(argv[0], "give only one file")
                            : translate_file(&options, direction) ? CLI_DONE
                                                                  : CLI_FAILED;
   cli_options_finish(&options);
   return status;
}
