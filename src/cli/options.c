#include "cli/options.h"

#include "api/kind.h"
#include "cli/crash.h"
#include "cli/suggest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
   KEY_NO_PREAMBLE = 0x100,
   KEY_BINNING,
   KEY_ENTRY,
   KEY_CONSTANT,
   KEY_LIBCLC,
   KEY_CACHE,
   MAX_JOBS = 256
};

static const struct {
   struct argp_option option;
   unsigned group; /* enum cli_option_group, or 0 for every subcommand */
} shared[] = {
   { { "target", 't', "TARGET", .doc = "Required. One of:" } },
   { { "stage", 'S', "STAGE",
       .doc = "vert, tesc, tese, geom, frag or comp. The default is the last stage of the sources "
              "that the target compiles" },
     CLI_COMPILES },
   { { "kind", 'x', "KIND", .doc = "Read each file as if this were its extension" }, CLI_COMPILES },
   { { NULL, 'D', "NAME[=VALUE]", .doc = "Define a GLSL macro" }, CLI_COMPILES },
   { { NULL, 'I', "FOLDER", .doc = "Look here for GLSL #includes" }, CLI_COMPILES },
   { { NULL, 'O', "LEVEL",
       .doc = "3 searches at length for better GPU code; 0 to 2 are the default" },
     CLI_COMPILES },
   { { NULL, 'W', "NAME",
       .doc = "-Werror treats warnings as errors. -WNAME turns a warning on, and -Wno-NAME off:" },
     CLI_COMPILES },
   { { NULL, 'm', "SETTING",
       .doc = "Describe the consumer. For tgsi: only-floats, ubo-loads, virgl, max-temporaries=N" },
     CLI_COMPILES },
   { { "entry", KEY_ENTRY, "NAME", .doc = "Compile this entry point of a SPIR-V module" },
     CLI_COMPILES },
   { { "constant", KEY_CONSTANT, "ID=VALUE",
       .doc = "Set a specialisation constant, by its id or name" },
     CLI_COMPILES },
   { { "libclc", KEY_LIBCLC, "FOLDER", OPTION_ARG_OPTIONAL,
       .doc = "Link a kernel with libclc, from /usr/lib/clc unless given" },
     CLI_COMPILES },
   { { "cache", KEY_CACHE, "FOLDER",
       .doc = "Keep libclc ready here, and not in $XDG_CACHE_HOME/gallite. Nowhere, if empty" },
     CLI_COMPILES },
   { { "no-preamble", KEY_NO_PREAMBLE, .doc = "Leave arithmetic on uniforms in the shader" },
     CLI_COMPILES },
   { { "binning", KEY_BINNING, .doc = "Compile the vertex shader's variant for the binning pass" },
     CLI_COMPILES },
   { { "output", 'o', "FILE", .doc = "Write here, and not to standard output" }, CLI_WRITES },
   { { "jobs", 'j', "N", .doc = "Use N threads. The default is one for each processor" },
     CLI_BATCHES },
};

uint32_t cli_parse_number(struct argp_state *state, const char *arg, uint32_t least, uint32_t most)
{
   char *end;
   uintmax_t number = strtoumax(arg, &end, 10);
   if (!isdigit((unsigned char)*arg) || *end || number < least || number > most)
      argp_error(state, "'%s' is not a number from %" PRIu32 " to %" PRIu32, arg, least, most);
   return (uint32_t)number;
}

static void add_option(struct cli_options *options, enum gallite_option_key key, const char *value)
{
   options->compile_options[options->num_compile_options++] = (struct gallite_option){ key, value };
}

static const char *stage_name(size_t index)
{
   return index < GIR_STAGE_COUNT ? gir_stage_names[index] : NULL;
}

static void add_warning(struct argp_state *state, struct cli_options *options, const char *text)
{
   bool is_error = strcmp(text, "error") == 0;
   if (!is_error && !api_apply_warning(text, &(unsigned){ 0 }))
      cli_refuse_name(state, "there is no warning", text + api_negation_length(text),
                      api_warning_name);

   /* Advice that nobody asked for must not fail a build. */
   if (is_error && options->usual_warnings)
      options->usual_warnings->value = "no-fp16";
   add_option(options, is_error ? GALLITE_OPTION_WARNINGS_AS_ERRORS : GALLITE_OPTION_WARNING, text);
}

/* What the library would refuse of every file is wrong usage. */
static void check_choices(struct argp_state *state, const struct cli_options *options)
{
   bool binning = false, other_stage = false;
   for (size_t i = 0; i < options->num_compile_options; i++) {
      const struct gallite_option *option = &options->compile_options[i];
      binning |= option->key == GALLITE_OPTION_BINNING;
      if (option->key == GALLITE_OPTION_SETTING &&
          !api_apply_setting(options->target, option->value, (uint32_t[API_MAX_SETTINGS]){ 0 }))
         argp_error(state, "%s has no setting '%s'", options->target->name, option->value);
      if (option->key != GALLITE_OPTION_STAGE)
         continue;
      enum gir_stage stage = api_find_stage(option->value);
      other_stage = stage != GIR_STAGE_VERTEX;
      if (!(options->target->stages >> stage & 1))
         argp_error(state, "%s compiles no stage '%s'", options->target->name, option->value);
   }
   if (binning && (other_stage || !options->target->has_binning))
      argp_error(state, "%s has no binning variant of this stage", options->target->name);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct cli_options *options = state->input;
   switch (key) {
   case 't':
      options->target = api_find_target(arg);
      if (!options->target)
         cli_refuse_name(state, "there is no target", arg, gallite_target_name);
      return 0;
   case 'x':
      if (!api_find_kind(arg, &(struct api_kind){ 0 }))
         argp_error(state, "there is no kind of source '%s'", arg);
      options->kind = arg;
      return 0;
   case 'W': add_warning(state, options, arg); return 0;
   case 'O':
      cli_choose_name(state, "there is no level of optimisation", arg, api_level_name);
      add_option(options, GALLITE_OPTION_OPTIMIZATION, arg);
      return 0;
   case 'S':
      cli_choose_name(state, "there is no stage", arg, stage_name);
      add_option(options, GALLITE_OPTION_STAGE, arg);
      return 0;
   case 'D': add_option(options, GALLITE_OPTION_DEFINE, arg); return 0;
   case 'I': add_option(options, GALLITE_OPTION_INCLUDE_PATH, arg); return 0;
   case 'm': add_option(options, GALLITE_OPTION_SETTING, arg); return 0;
   case KEY_ENTRY: add_option(options, GALLITE_OPTION_ENTRY, arg); return 0;
   case KEY_CONSTANT: add_option(options, GALLITE_OPTION_CONSTANT, arg); return 0;
   case KEY_LIBCLC: add_option(options, GALLITE_OPTION_LIBCLC, arg ? arg : ""); return 0;
   case KEY_CACHE: add_option(options, GALLITE_OPTION_CACHE, arg); return 0;
   case KEY_NO_PREAMBLE: add_option(options, GALLITE_OPTION_NO_PREAMBLE, NULL); return 0;
   case KEY_BINNING: add_option(options, GALLITE_OPTION_BINNING, NULL); return 0;
   case 'o': options->output = arg; return 0;
   case 'j': options->jobs = cli_parse_number(state, arg, 1, MAX_JOBS); return 0;
   case ARGP_KEY_ARGS:
      options->paths = state->argv + state->next;
      options->num_paths = state->argc - state->next;
      return 0;
   case ARGP_KEY_END:
      if (!options->target)
         argp_error(state, "choose a target with -t");
      else if (!options->num_paths)
         argp_error(state, "there is no input file");
      else
         check_choices(state, options);
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

static char *list_choices(int key, const char *text, void *input)
{
   (void)input;
   cli_names *names = key == 't' ? gallite_target_name : key == 'W' ? api_warning_name : NULL;
   return names ? cli_list_names(text, names) : (char *)text;
}

/* By the XDG rules. NULL if there is no home. */
static char *usual_cache(void)
{
   const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
   bool is_set = cache && *cache == '/';
   char *path = NULL;
   if ((is_set || home) &&
       asprintf(&path, is_set ? "%s/gallite" : "%s/.cache/gallite", is_set ? cache : home) < 0)
      cli_out_of_memory();
   return path;
}

struct inputs {
   struct cli_options options;
   void *own;
};

static error_t hand_out_inputs(int key, char *arg, struct argp_state *state)
{
   (void)arg;
   struct inputs *inputs = state->input;
   if (key != ARGP_KEY_INIT)
      return ARGP_ERR_UNKNOWN;
   state->child_inputs[0] = &inputs->options;
   state->child_inputs[1] = inputs->own;
   return 0;
}

struct cli_options cli_parse(struct argp command, void *input, unsigned groups, int argc,
                             char **argv)
{
   struct argp_option chosen[GIR_COUNT_OF(shared) + 1] = { 0 };
   for (size_t i = 0, count = 0; i < GIR_COUNT_OF(shared); i++) {
      if (!(shared[i].group & ~groups))
         chosen[count++] = shared[i].option;
   }

   /* An argument gives at most one option, and there are two defaults. */
   struct inputs inputs = { .own = input };
   inputs.options.compile_options = cli_need(calloc(argc + 2, sizeof(struct gallite_option)));
   inputs.options.output = "-";
   inputs.options.usual_cache = groups & CLI_COMPILES ? usual_cache() : NULL;
   if (inputs.options.usual_cache)
      add_option(&inputs.options, GALLITE_OPTION_CACHE, inputs.options.usual_cache);
   if (groups & CLI_WARNS) {
      inputs.options.usual_warnings =
         &inputs.options.compile_options[inputs.options.num_compile_options];
      add_option(&inputs.options, GALLITE_OPTION_WARNING, "fp16");
   }
   inputs.options.jobs = GIR_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);

   struct argp common = { chosen, parse, .help_filter = list_choices };
   struct argp_child children[] = { { &common }, { command.parser ? &command : NULL }, { 0 } };
   struct argp whole = { NULL, hand_out_inputs, command.args_doc, command.doc, children };
   command.args_doc = command.doc = NULL;
   if (argp_parse(&whole, argc, argv, 0, NULL, &inputs) != 0)
      cli_out_of_memory();
   return inputs.options;
}

void cli_options_finish(struct cli_options *options)
{
   free(options->compile_options);
   free(options->usual_cache);
}

enum cli_status cli_misuse(const char *command, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   fprintf(stderr, "%s: ", command);
   vfprintf(stderr, format, args);
   fputc('\n', stderr);
   va_end(args);
   return CLI_USAGE;
}

struct api_arguments cli_arguments(const struct cli_options *options,
                                   const struct gallite_source *sources, size_t num_sources)
{
   return (struct api_arguments){ options->target->name, sources, num_sources,
                                  options->compile_options, options->num_compile_options };
}

struct gallite_program *cli_compile_sources(struct gallite_context *context,
                                            const struct cli_options *options,
                                            const struct gallite_source *sources,
                                            size_t num_sources)
{
   cli_survive_glslang();
   return gallite_compile(context, options->target->name, sources, num_sources,
                          options->compile_options, options->num_compile_options);
}
