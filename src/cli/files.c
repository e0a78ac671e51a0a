#include "cli/files.h"

#include "cli/cli.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A pipe does not tell its size, and may never end: this stops just past the limit. */
static void read_stream(FILE *file, size_t limit, struct gallite_source *source)
{
   enum { FIRST_ROOM = 32 << 10 };
   char *bytes = NULL;
   for (size_t room = 0; source->size == room && room <= limit;) {
      room = GIR_MIN(GIR_MAX(2 * room, FIRST_ROOM), limit + 1);
      bytes = cli_need(realloc(bytes, room));
      source->size += fread(bytes + source->size, 1, room - source->size, file);
   }
   source->bytes = bytes;
}

bool cli_read_file(const char *path, size_t limit, FILE *errors, struct gallite_source *source)
{
   bool is_stdin = strcmp(path, "-") == 0;
   *source = (struct gallite_source){ is_stdin ? "<stdin>" : path };
   FILE *file = is_stdin ? stdin : fopen(path, "rbe");
   if (!file)
      return cli_fail(errors, path, "cannot open: %s", strerror(errno));

   read_stream(file, limit, source);
   int error = ferror(file) ? errno : 0;
   if (!is_stdin)
      fclose(file);

   if (error)
      return cli_fail(errors, source->name, "cannot read: %s", strerror(error));
   return source->size <= limit ||
          cli_fail(errors, source->name, "the file is too large: the limit is %zu bytes", limit);
}

bool cli_read_source(const char *path, const char *kind, FILE *errors,
                     struct gallite_source *source)
{
   bool done = cli_read_file(path, GALLITE_MAX_SOURCE_SIZE, errors, source);
   source->kind = kind;
   return done;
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

char *cli_to_utf8(const char *text)
{
   static const char replacement[] = "\xef\xbf\xbd";
   size_t left = strlen(text), room = left * strlen(replacement);
   char *clean = cli_need(malloc(room + 1)), *in = (char *)text, *out = clean;
   iconv_t validator = iconv_open("UTF-8", "UTF-8");
   while (iconv(validator, &in, &left, &out, &room) == (size_t)-1 && left) {
      out = stpcpy(out, replacement);
      room -= strlen(replacement);
      in++;
      left--;
   }
   iconv_close(validator);
   *out = '\0';
   return clean;
}
