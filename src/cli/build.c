#include "cli/build.h"

#include "cli/crash.h"
#include "cli/files.h"

#include <stdlib.h>

bool cli_start_build(const struct cli_options *options, bool source_map, struct cli_build *build)
{
   *build = (struct cli_build){
      cli_need(gallite_context_create()),
      .sources = cli_need(calloc(options->num_paths, sizeof(*build->sources))),
      .num_sources = options->num_paths,
   };
   bool read = true;
   for (size_t i = 0; i < options->num_paths; i++)
      read &= cli_read_source(options->paths[i], options->kind, stderr, &build->sources[i]);
   if (!read)
      return false;

   struct api_arguments arguments = cli_arguments(options, build->sources, build->num_sources);
   arguments.source_map = source_map;
   cli_survive_glslang();
   build->program = api_compile(build->context, &arguments);
   fputs(gallite_program_diagnostics(build->program), stderr);
   return !gallite_program_error(build->program);
}

void cli_finish_build(struct cli_build *build)
{
   for (size_t i = 0; i < build->num_sources; i++)
      cli_free_source(&build->sources[i]);
   free(build->sources);
   gallite_context_destroy(build->context);
}

struct viewing {
   const struct cli_build *build;
   cli_view *view;
   const char *text;
};

static void make_view(void *data)
{
   struct viewing *viewing = data;
   struct an_listing listing = an_decode(viewing->build->program);
   struct an_source source =
      an_read_source(&listing, viewing->build->sources, viewing->build->num_sources);
   viewing->text = viewing->view(&listing, &source);
}

bool cli_write_view(struct cli_build *build, cli_view *view, const char *path)
{
   struct viewing viewing = { build, view };
   if (!api_guard(build->program, make_view, &viewing))
      cli_out_of_memory();
   char *text = cli_to_utf8(viewing.text);
   bool written = cli_write(path, (struct api_bytes){ text, strlen(text) });
   free(text);
   return written;
}

enum cli_status cli_require_gpu(const char *command, const char *feature,
                                const struct api_target *target)
{
   return an_can_decode(target) ? CLI_DONE
                                : cli_misuse(command,
                                             "%s needs a GPU's machine code, which %s "
                                             "does not make",
                                             feature, target->name);
}
