#include "cli/run_file.h"

#include "api/input.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/json.h"

#include <stdlib.h>

/* A few hundred thousand shaders. */
#define MAX_SIZE ((size_t)256 << 20)

int cli_compare_shaders(const struct cli_run_shader *a, const struct cli_run_shader *b)
{
   int order = strcmp(a->file, b->file);
   return order ? order : strcmp(a->stage, b->stage);
}

static int compare_entries(const void *left, const void *right)
{
   const struct cli_run_shader *a = left, *b = right;
   int order = cli_compare_shaders(a, b);
   return order ? order : (a->position > b->position) - (a->position < b->position);
}

static const cJSON *member(const cJSON *object, const char *name)
{
   return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

static bool are_counts(const cJSON *statistics)
{
   const cJSON *item;
   cJSON_ArrayForEach (item, statistics) {
      if (!cJSON_IsNumber(item) || item->valuedouble < 0 || item->valuedouble > 0x1p53)
         return false;
   }
   return cJSON_IsObject(statistics);
}

static bool read_shaders(const char *name, const cJSON *shaders, struct cli_run *run)
{
   run->shaders = cli_need(calloc(cJSON_GetArraySize(shaders) + 1, sizeof(*run->shaders)));
   size_t position = 0;
   const cJSON *object;
   cJSON_ArrayForEach (object, shaders) {
      struct cli_run_shader shader = { cJSON_GetStringValue(member(object, "file")),
                                       cJSON_GetStringValue(member(object, "stage")),
                                       member(object, "statistics"), position++ };
      if (cJSON_IsFalse(member(object, "compiled")))
         continue;
      if (!shader.file || !shader.stage || !are_counts(shader.statistics))
         return cli_fail(stderr, name,
                         "shaders[%zu] needs a file, a stage, and counts as statistics",
                         shader.position);
      run->shaders[run->count++] = shader;
   }
   qsort(run->shaders, run->count, sizeof(*run->shaders), compare_entries);
   return true;
}

static bool fail_syntax(struct gallite_source source, const char *fault)
{
   size_t line = 1, column = 1;
   for (const char *at = source.bytes; at < fault; at++) {
      line += *at == '\n';
      column = *at == '\n' ? 1 : column + 1;
   }
   fprintf(stderr, "%s:%zu:%zu: error: this is not JSON; make it with gallite stats --json\n",
           source.name, line, column);
   return false;
}

static bool parse(struct gallite_source source, struct cli_run *run)
{
   const char *end = source.bytes, *last = end + source.size;
   run->document = cJSON_ParseWithLengthOpts(source.bytes, source.size, &end, false);
   while (run->document && end < last && strchr(" \t\r\n", *end))
      end++;
   if (!run->document || end < last)
      return fail_syntax(source, end);

   const cJSON *version = member(run->document, "version");
   const cJSON *shaders = member(run->document, "shaders");
   run->target = cJSON_GetStringValue(member(run->document, "target"));
   if (cJSON_IsNumber(version) && version->valuedouble != CLI_JSON_VERSION)
      return cli_fail(stderr, source.name, "this has version %g, and gallite reads version %d",
                      version->valuedouble, CLI_JSON_VERSION);
   if (!cJSON_IsNumber(version) || !run->target || !cJSON_IsArray(shaders))
      return cli_fail(stderr, source.name, "this is not the output of gallite stats --json");
   return read_shaders(source.name, shaders, run);
}

bool cli_read_run(const char *path, struct cli_run *run)
{
   *run = (struct cli_run){ 0 };
   struct gallite_source source;
   bool done =
      cli_read_file(path, MAX_SIZE, stderr, &source) && parse(api_without_bom(source), run);
   cli_free_source(&source);
   return done;
}

void cli_free_run(struct cli_run *run)
{
   cJSON_Delete(run->document);
   free(run->shaders);
}
