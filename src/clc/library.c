/* Loads libclc from its SPIR-V, or from the cache of that. The key covers both the SPIR-V and this
 * release, and is kept as the name of the cached library's source. */
#include "clc/cache.h"
#include "clc/clc.h"
#include "ir/validate.h"
#include "spirv/spirv.h"

#include <errno.h>
#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

GIR_PRINTF(2, 3) static const char *format(struct gir_arena *arena, const char *pattern, ...)
{
   struct gir_text text = { arena };
   va_list args;
   va_start(args, pattern);
   gir_text_vprintf(&text, pattern, args);
   va_end(args);
   return gir_text_string(&text);
}

static const char *key_of(struct gir_arena *arena, uint64_t hash)
{
   return format(arena, "libclc %016" PRIx64 " by gallite " GALLITE_VERSION, hash);
}

/* `cache` may be NULL. */
static struct gir_shader *translate(struct gir_arena *arena, struct gir_diag *diag,
                                    const char *path, const char *cache)
{
   size_t size;
   const void *bytes = clc_read_file(arena, path, &size);
   if (!bytes) {
      gir_fail(diag, (struct gir_place){ path }, GALLITE_ERROR_LINK, "cannot read libclc: %s",
               strerrordesc_np(errno));
      return NULL;
   }
   const struct gir_spirv_options options = { path, .optimize = true };
   struct gir_shader *library = gir_read_spirv(arena, diag, bytes, size, &options);
   if (!library)
      return NULL;

   gir_clc_add_generic_variants(library);
   if (!gir_check_pass(library))
      return NULL;
   if (cache) {
      library->places.items[0].file = key_of(arena, XXH3_64bits(bytes, size));
      clc_write_cache(library, cache);
   }
   return library;
}

struct gir_shader *gir_clc_load(struct gir_arena *arena, struct gir_diag *diag,
                                const struct gir_clc_options *options)
{
   const char *path =
      format(arena, "%s/spirv%s-mesa3d-.spv", options->folder ? options->folder : "/usr/lib/clc",
             options->address_bits == 64 ? "64" : "");
   if (!options->cache_folder)
      return translate(arena, diag, path, NULL);

   const char *cache =
      format(arena, "%s/libclc%u.girb", options->cache_folder, options->address_bits);
   uint64_t hash;
   struct gir_shader *library =
      clc_hash_file(path, &hash) ? clc_read_cache(arena, diag, cache, key_of(arena, hash)) : NULL;
   return library ? library : translate(arena, diag, path, cache);
}
