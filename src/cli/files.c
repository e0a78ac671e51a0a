#include "cli/files.h"

#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

bool cli_read_source(const char *path, const char *kind, FILE *errors,
                     struct gallite_source *source)
{
   bool is_stdin = strcmp(path, "-") == 0;
   *source = (struct gallite_source){ is_stdin ? "<stdin>" : path, kind };
   FILE *file = is_stdin ? stdin : fopen(path, "rbe");
   if (!file)
      return cli_fail(errors, path, "cannot open: %s", strerror(errno));

   /* A pipe does not tell its size, and may never end. Pages that stay untouched cost nothing. */
   char *bytes = cli_need(malloc(GALLITE_MAX_SOURCE_SIZE + 1));
   source->size = fread(bytes, 1, GALLITE_MAX_SOURCE_SIZE + 1, file);
   int error = ferror(file) ? errno : 0;
   source->bytes = cli_need(realloc(bytes, GIR_MAX(source->size, 1)));
   if (!is_stdin)
      fclose(file);

   if (error)
      return cli_fail(errors, source->name, "cannot read: %s", strerror(error));
   if (source->size > GALLITE_MAX_SOURCE_SIZE)
      return cli_fail(errors, source->name, "the file is too large: the limit is %zu bytes",
                      GALLITE_MAX_SOURCE_SIZE);
   return true;
}

void cli_free_source(struct gallite_source *source)
{
   free((void *)source->bytes);
}

bool cli_write(const char *path, struct api_bytes bytes)
{
   if (strcmp(path, "-") == 0) {
      fwrite(bytes.data, 1, bytes.size, stdout);
      cli_flush_stdout();
      return true;
   }

   FILE *file = fopen(path, "wbe");
   if (!file)
      return cli_fail(stderr, path, "cannot create: %s", strerror(errno));
   bool written = fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
   if (fclose(file) == 0 && written)
      return true;

   cli_fail(stderr, path, "cannot write: %s", strerror(errno));
   struct stat status;
   if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
      remove(path);
   return false;
}
