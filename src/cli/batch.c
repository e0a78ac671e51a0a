#include "cli/batch.h"

#include "api/kind.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/walk.h"

#include <stdlib.h>

struct entry {
   char *path;
   bool found;     /* in a folder, and not named by the user */
   int walk_error; /* of a folder that cannot be searched */

   bool finished, passed_over, failed;
   char *out, *errors;
   void *result;
};

struct list {
   struct entry *entries;
   size_t count, capacity;
   size_t finished, failures, reported, shaders;
   struct cli_progress progress;
};

static void add_entry(struct list *list, const char *path, bool found, int walk_error)
{
   if (list->count == list->capacity) {
      list->capacity = 2 * list->capacity + 64;
      list->entries = cli_need(reallocarray(list->entries, list->capacity, sizeof(struct entry)));
   }
   list->entries[list->count++] = (struct entry){ cli_need(strdup(path)), found, walk_error };
}

/* A bare ".glsl" file is left out: most are there to be included. */
static bool is_shader_name(const char *name)
{
   struct api_kind kind;
   return api_kind_of_name(name, &kind) &&
          (kind.language != API_GLSL || kind.stage != GIR_STAGE_COUNT);
}

static void add_found(const char *path, int error, void *list)
{
   if (error || is_shader_name(basename(path)))
      add_entry(list, path, true, error);
}

static void add_path(struct list *list, const char *path)
{
   if (strcmp(path, "-") == 0 || !cli_walk(path, add_found, list))
      add_entry(list, path, false, 0);
}

static bool run_job(struct cli_job *job, struct entry *entry, struct gallite_context *context,
                    const struct cli_options *options, const struct cli_batch *batch)
{
   if (entry->walk_error)
      return cli_fail(job->errors, job->path, "cannot search: %s", strerror(entry->walk_error));
   if (!cli_read_source(job->path, options->kind, job->errors, &job->source))
      return false;

   job->program = cli_compile_sources(context, options, &job->source, 1);
   enum gallite_error error = gallite_program_error(job->program);
   entry->passed_over = entry->found && error == GALLITE_ERROR_STAGE;
   if (entry->passed_over)
      return true;
   fputs(gallite_program_diagnostics(job->program), job->errors);
   return !error && batch->work(job, batch->data);
}

static void run_entry(struct entry *entry, struct gallite_context *context,
                      const struct cli_options *options, const struct cli_batch *batch)
{
   size_t out_size, errors_size;
   struct cli_job job = { entry->path, .out = cli_need(open_memstream(&entry->out, &out_size)),
                          .errors = cli_need(open_memstream(&entry->errors, &errors_size)) };
   entry->failed = !run_job(&job, entry, context, options, batch);
   entry->result = job.result;
   cli_free_source(&job.source);
   if (fclose(job.out) != 0 || fclose(job.errors) != 0)
      cli_out_of_memory();
}

static void report_finished(struct list *list, const struct cli_batch *batch)
{
   for (; list->reported < list->count && list->entries[list->reported].finished;
        list->reported++) {
      struct entry *entry = &list->entries[list->reported];
      cli_progress_hide(&list->progress);
      fputs(entry->errors, stderr);
      fputs(entry->out, stdout);
      cli_flush_stdout();
      if (!entry->passed_over && batch->report)
         batch->report(entry->path, entry->result, entry->errors, batch->data);
      list->shaders += !entry->passed_over;
      free(entry->path);
      free(entry->out);
      free(entry->errors);
   }
}

static void finish_entry(struct list *list, struct entry *entry, const struct cli_batch *batch)
{
   entry->finished = true;
   list->finished++;
   list->failures += entry->failed;
   report_finished(list, batch);
   cli_progress_show(&list->progress, list->finished, list->failures);
}

bool cli_run_batch(const struct cli_options *options, const struct cli_batch *batch)
{
   struct list list = { 0 };
   for (size_t i = 0; i < options->num_paths; i++)
      add_path(&list, options->paths[i]);
   list.progress = cli_progress_start(list.count);

#pragma omp parallel num_threads(options->jobs)
   {
      struct gallite_context *context = cli_need(gallite_context_create());
#pragma omp for schedule(dynamic) nowait
      for (size_t i = 0; i < list.count; i++) {
         run_entry(&list.entries[i], context, options, batch);
#pragma omp critical
         finish_entry(&list, &list.entries[i], batch);
      }
      gallite_context_destroy(context);
   }

   cli_progress_hide(&list.progress);
   free(list.entries);
   if (!list.shaders)
      return cli_fail(stderr, options->paths[0], "there is no shader here for %s",
                      options->target->name);
   return !list.failures;
}
