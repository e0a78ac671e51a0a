/* Usage: threads FILE... Eight threads compile the GLSL files for every target, from a cold start,
 * and must agree. It needs only the installed header, since tests/install runs it under TSan. */
#include <gallite/gallite.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUM_THREADS = 8, ROUNDS = 2, MAX_FILES = 16, MAX_BYTES = 1 << 14 };

static struct gallite_source sources[MAX_FILES];
static int num_sources;
static pthread_barrier_t start;

static void require(int holds, const char *failure)
{
   if (!holds) {
      fprintf(stderr, "%s\n", failure);
      _Exit(1);
   }
}

static void compile(struct gallite_context *context, const char *target,
                    const struct gallite_source *source, FILE *listings)
{
   struct gallite_program *program = gallite_compile(context, target, source, 1, NULL, 0);
   require(!gallite_program_error(program), gallite_program_diagnostics(program));
   fputs(gallite_program_text(program, GALLITE_TEXT_ASSEMBLY), listings);
}

/* Gives all the listings, as one string to free. */
static void *work(void *unused)
{
   (void)unused;
   char *text;
   size_t size;
   FILE *listings = open_memstream(&text, &size);
   pthread_barrier_wait(&start);

   struct gallite_context *context = gallite_context_create();
   for (int i = 0; i < ROUNDS * num_sources; i++) {
      for (size_t target = 0; gallite_target_name(target); target++)
         compile(context, gallite_target_name(target), &sources[i % num_sources], listings);
   }
   gallite_context_destroy(context);
   fclose(listings);
   return text;
}

int main(int argc, char **argv)
{
   static char bytes[MAX_FILES][MAX_BYTES];
   num_sources = argc - 1;
   require(num_sources > 0 && num_sources <= MAX_FILES, "usage: threads FILE...");
   for (int i = 0; i < num_sources; i++) {
      FILE *file = fopen(argv[1 + i], "rb");
      require(file != NULL, "cannot open a file");
      size_t size = fread(bytes[i], 1, MAX_BYTES, file);
      sources[i] = (struct gallite_source){ argv[1 + i], NULL, bytes[i], size };
      fclose(file);
   }

   pthread_t threads[NUM_THREADS];
   pthread_barrier_init(&start, NULL, NUM_THREADS);
   for (int i = 0; i < NUM_THREADS; i++)
      require(pthread_create(&threads[i], NULL, work, NULL) == 0, "cannot start a thread");

   void *listings[NUM_THREADS];
   for (int i = 0; i < NUM_THREADS; i++) {
      pthread_join(threads[i], &listings[i]);
      require(strcmp(listings[i], listings[0]) == 0, "two threads disagree");
   }
   for (int i = 0; i < NUM_THREADS; i++)
      free(listings[i]);
   return 0;
}
