/* Files, for the loader. No call holds a descriptor while it allocates. */
#pragma once

#include "ir/shader.h"

/* NULL, with errno set, if it cannot be read. */
const void *clc_read_file(struct gir_arena *arena, const char *path, size_t *size);

/* XXH3, without the cost of fresh memory for the whole file. False if it cannot be read. */
bool clc_hash_file(const char *path, uint64_t *hash);

/* The library in this file, if that is whole and its source is named `key`. Otherwise NULL. */
struct gir_shader *clc_read_cache(struct gir_arena *arena, struct gir_diag *diag, const char *path,
                                  const char *key);

/* Readers see the old file or the new, never a part. It makes the folders on the way. */
void clc_write_cache(const struct gir_shader *library, const char *path);
