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

static struct gir_shader *translate(struct gir_arena *arena, struct gir_diag *diag,
                                    const char *path, const void *bytes, size_t size)
{
   struct gir_shader *library = gir_read_spirv(
      arena, diag, bytes, size, &(struct gir_spirv_options){ path, .optimize = true });
   if (library)
      gir_clc_add_generic_variants(library);
   return library && gir_check_pass(library) ? library : NULL;
}

struct gir_shader *gir_clc_load(struct gir_arena *arena, struct gir_diag *diag,
                                const struct gir_clc_options *options)
{
   const char *path =
      format(arena, "%s/spirv%s-mesa3d-.spv", options->folder ? options->folder : "/usr/lib/clc",
             options->address_bits == 64 ? "64" : "");
   size_t size;
   const void *bytes = clc_read_file(arena, path, &size);
   if (!bytes) {
      gir_fail(diag, (struct gir_place){ path }, GALLITE_ERROR_LINK, "cannot read libclc: %s",
               strerrordesc_np(errno));
      return NULL;
   }
   if (!options->cache_folder)
      return translate(arena, diag, path, bytes, size);

   const char *cache =
      format(arena, "%s/libclc%u.girb", options->cache_folder, options->address_bits);
   const char *key =
      format(arena, "libclc %016" PRIx64 " by gallite " GALLITE_VERSION, XXH3_64bits(bytes, size));
   struct gir_shader *library = clc_read_cache(arena, diag, cache, key);
   if (!library && (library = translate(arena, diag, path, bytes, size))) {
      library->places.items[0].file = key;
      clc_write_cache(library, cache);
   }
   return library;
}
