/* gallite stats: a line in shader-db's form for each shader, or one JSON document for all. */
#include "cli/batch.h"
#include "cli/json.h"

#include <inttypes.h>

enum { KEY_JSON = CLI_FIRST_KEY };

static error_t parse(int key, char *arg, struct argp_state *state)
{
   (void)arg;
   if (key != KEY_JSON)
      return ARGP_ERR_UNKNOWN;
   *(bool *)state->input = true;
   return 0;
}

static bool print_line(struct cli_job *job, void *data)
{
   (void)data;
   fprintf(job->out, "%s - %s shader:", job->path, gallite_program_stage(job->program));
   const char *name;
   uint64_t value;
   for (size_t i = 0; (name = gallite_program_statistic(job->program, i, &value)); i++)
      fprintf(job->out, "%s %" PRIu64 " %s", i ? "," : "", value, name);
   fputc('\n', job->out);
   return true;
}

static bool make_object(struct cli_job *job, void *data)
{
   (void)data;
   job->result = cJSON_CreateObject();
   cli_json_add_statistics(job->result, job->program);
   return true;
}

static void add_object(const char *path, void *result, const char *errors, void *shaders)
{
   cJSON *object = result ? result : cJSON_CreateObject();
   cJSON_AddItemToObject(object, "file", cli_json_string(path));
   cJSON_AddBoolToObject(object, "compiled", result != NULL);
   cJSON_AddItemToObject(object, "diagnostics", cli_json_string(errors));
   cJSON_AddItemToArray(shaders, object);
}

static bool print_json(const struct cli_options *options)
{
   cJSON *document = cli_json_document(options->target);
   struct cli_batch batch = { make_object, add_object,
                              cJSON_AddArrayToObject(document, "shaders") };
   bool compiled = cli_run_batch(options, &batch);
   return cli_json_write("-", document) && compiled;
}

enum cli_status cli_stats(int argc, char **argv)
{
   static const struct argp_option own[] = {
      { "json", KEY_JSON, .doc = "Print one JSON document" },
      { 0 },
   };
   static const struct argp argp = {
      own,
      parse,
      "PATH...",
      "Compiles each file by itself, and prints its statistics. Folders are searched."
      "\vExample: gallite stats -t mali400 examples",
   };
   bool json = false;
   struct cli_options options = cli_parse(argp, &json, CLI_COMPILES | CLI_BATCHES, argc, argv);
   bool done =
      json ? print_json(&options) : cli_run_batch(&options, &(struct cli_batch){ print_line });
   cli_options_finish(&options);
   return done ? CLI_DONE : CLI_FAILED;
}
