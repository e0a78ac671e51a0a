/* gallite explain: a page that shows what a shader costs, and why. */
#include "analyser/page.h"
#include "cli/build.h"

extern const char cli_page_style[], cli_page_style_end[], cli_page_script[], cli_page_script_end[];

static struct api_bytes between(const char *start, const char *end)
{
   return (struct api_bytes){ start, (uintptr_t)end - (uintptr_t)start };
}

static const char *print_page(const struct an_listing *listing, const struct an_source *source)
{
   return an_print_page(listing, source, between(cli_page_style, cli_page_style_end),
                        between(cli_page_script, cli_page_script_end));
}

enum cli_status cli_explain(int argc, char **argv)
{
   static const struct argp argp = {
      .args_doc = "FILE...",
      .doc = "Compiles as compile does, and writes one HTML page: the source beside the machine "
             "code, the units that each instruction fills, register pressure, and the costliest "
             "lines.\vExample: gallite explain -t mali400 -o text.html examples/text.frag",
   };
   struct cli_options options =
      cli_parse(argp, NULL, CLI_COMPILES | CLI_WARNS | CLI_WRITES, argc, argv);
   enum cli_status status = cli_require_gpu(argv[0], "the page", options.target);
   if (status == CLI_DONE) {
      struct cli_build build;
      if (!cli_start_build(&options, true, &build) ||
          !cli_write_view(&build, print_page, options.output))
         status = CLI_FAILED;
      cli_finish_build(&build);
   }
   cli_options_finish(&options);
   return status;
}
