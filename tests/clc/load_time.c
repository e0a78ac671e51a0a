/* Times the loading of libclc into a new arena, from its SPIR-V and from the cache. */
#include "clc/clc.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 9 };

static double milliseconds(clockid_t clock)
{
   struct timespec now;
   clock_gettime(clock, &now);
   return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
   return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* `doomed` is removed before each run, if it is given. */
static void measure(const char *title, const char *folder, const char *doomed)
{
   double wall[RUNS], cpu[RUNS];
   for (unsigned i = 0; i < RUNS; i++) {
      struct gir_arena arena = { 0 };
      struct gir_diag diag = { .log.arena = &arena };
      if (doomed)
         unlink(doomed);
      wall[i] = -milliseconds(CLOCK_MONOTONIC);
      cpu[i] = -milliseconds(CLOCK_PROCESS_CPUTIME_ID);
      if (!gir_clc_load(&arena, &diag, &(struct gir_clc_options){ NULL, folder, 64 })) {
         fputs(gir_text_string(&diag.log), stderr);
         exit(EXIT_FAILURE);
      }
      cpu[i] += milliseconds(CLOCK_PROCESS_CPUTIME_ID);
      wall[i] += milliseconds(CLOCK_MONOTONIC);
      gir_arena_finish(&arena);
   }
   qsort(wall, RUNS, sizeof(*wall), compare);
   qsort(cpu, RUNS, sizeof(*cpu), compare);
   printf("%s: %.1f ms, and %.1f ms of CPU\n", title, wall[RUNS / 2], cpu[RUNS / 2]);
}

int main(void)
{
   char folder[] = "/tmp/gallite-XXXXXX", cache[64];
   struct stat status;
   if (!mkdtemp(folder))
      return EXIT_FAILURE;
   snprintf(cache, sizeof(cache), "%s/libclc64.girb", folder);

   measure("without a cache", NULL, NULL);
   measure("writing the cache", folder, cache);
   measure("from the cache", folder, NULL);
   if (stat(cache, &status) != 0)
      return EXIT_FAILURE;
   printf("the cache has %lld bytes\n", (long long)status.st_size);
   return unlink(cache) != 0 || rmdir(folder) != 0;
}
