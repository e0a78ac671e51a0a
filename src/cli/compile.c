/* gallite compile: one program in, one stage out. */
#include "analyser/assembly.h"
#include "cli/build.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/suggest.h"

enum form { FORM_ASM, FORM_BIN, FORM_IR, FORM_JSON, FORM_COUNT };
enum { KEY_EMIT = CLI_FIRST_KEY, KEY_SOURCE_LINES };

struct output {
   enum form form;
   bool source_lines;
};

static const char *form_name(size_t form)
{
   static const char *const names[FORM_COUNT + 1] = { "asm", "bin", "ir", "json" };
   return names[form];
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct output *output = state->input;
   switch (key) {
   case KEY_EMIT:
      output->form = cli_choose_name(state, "there is no form", arg, form_name);
      return 0;
   case KEY_SOURCE_LINES: output->source_lines = true; return 0;
   case ARGP_KEY_END:
      if (output->source_lines && output->form != FORM_ASM)
         argp_error(state, "--source-lines is only for --emit asm");
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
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

static bool compile(const struct cli_options *options, struct output output)
{
   struct cli_build build;
   bool done = cli_start_build(options, output.source_lines, &build) &&
               (output.source_lines ? cli_write_view(&build, an_annotate, options->output)
                                    : emit(build.program, output.form, options->output));
   cli_finish_build(&build);
   return done;
}

enum cli_status cli_compile(int argc, char **argv)
{
   static const struct argp_option own[] = {
      { "emit", KEY_EMIT, "FORM", .doc = "asm (the default), bin, ir or json" },
      { "source-lines", KEY_SOURCE_LINES, .doc = "Show a GPU's assembly with its source lines" },
      { 0 },
   };
   static const struct argp argp = {
      own,
      parse,
      "FILE...",
      "Links the files, and compiles one of their stages. A FILE of - is standard input."
      "\vExample: gallite compile -t mali400 examples/sprite.frag",
   };
   struct output output = { FORM_ASM };
   struct cli_options options =
      cli_parse(argp, &output, CLI_COMPILES | CLI_WARNS | CLI_WRITES, argc, argv);
   enum cli_status status =
      output.source_lines ? cli_require_gpu(argv[0], "--source-lines", options.target) : CLI_DONE;
   if (status == CLI_DONE && !compile(&options, output))
      status = CLI_FAILED;
   cli_options_finish(&options);
   return status;
}
