#include "clc/cache.h"

#include "ir/serialize/serialize.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Opening a pipe, or reading a device, might never end. */
static bool find_size(const char *path, size_t *size)
{
   struct stat status;
   if (stat(path, &status) != 0)
      return false;
   if (!S_ISREG(status.st_mode) || status.st_size > (off_t)GALLITE_MAX_SOURCE_SIZE) {
      errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
      return false;
   }
   *size = status.st_size;
   return true;
}

const void *clc_read_file(struct gir_arena *arena, const char *path, size_t *size)
{
   void *bytes = find_size(path, size) ? gir_alloc(arena, *size, 1) : NULL;
   FILE *file = bytes ? fopen(path, "rbe") : NULL;
   if (!file)
      return NULL;
   *size = fread(bytes, 1, *size, file);
   fclose(file);
   return bytes;
}

bool clc_hash_file(const char *path, uint64_t *hash)
{
   size_t size;
   FILE *file = find_size(path, &size) ? fopen(path, "rbe") : NULL;
   if (!file)
      return false;

   char piece[1 << 14];
   XXH3_state_t state;
   XXH3_64bits_reset(&state);
   while ((size = fread(piece, 1, sizeof(piece), file)))
      XXH3_64bits_update(&state, piece, size);
   *hash = XXH3_64bits_digest(&state);
   fclose(file);
   return true;
}

struct gir_shader *clc_read_cache(struct gir_arena *arena, struct gir_diag *diag, const char *path,
                                  const char *key)
{
   size_t size;
   const void *bytes = clc_read_file(arena, path, &size);
   struct gir_diag unheard = { .log.arena = arena };
   struct gir_shader *library =
      bytes ? gir_deserialize_library(arena, &unheard, path, bytes, size) : NULL;
   const char *source = library ? gir_place_of(library, 0).file : NULL;
   if (!source || strcmp(source, key) != 0)
      return NULL;

   library->diag = diag;
   return library;
}

static void make_folders(char *path)
{
   for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
      *slash = 0;
      mkdir(path, S_IRWXU);
      *slash = '/';
   }
}

void clc_write_cache(const struct gir_shader *library, const char *path)
{
   size_t size;
   const void *bytes = gir_serialize(library, &size);
   struct gir_text draft = { library->arena };
   gir_text_printf(&draft, "%s.XXXXXX", path);

   make_folders(draft.chars.items);
   int fd = mkostemp(draft.chars.items, O_CLOEXEC);
   if (fd < 0)
      return;
   bool is_whole = write(fd, bytes, size) == (ssize_t)size;
   if (close(fd) != 0 || !is_whole || rename(draft.chars.items, path) != 0)
      unlink(draft.chars.items);
}
