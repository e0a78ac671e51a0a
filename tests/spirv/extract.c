/* extract FOLDER: answers each line, which names a .shader_test, with a line: HASH:STAGE for
 * each stage that glslang compiles. The SPIR-V goes in the folder, under that hash. */
#include "glsl/front.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_SIZE = 1 << 22 };

static void save(const char *folder, enum gir_stage stage, struct glsl_module module)
{
   char path[4096];
   uint64_t hash = XXH3_64bits(module.words, module.num_words * sizeof(uint32_t));
   snprintf(path, sizeof(path), "%s/%016" PRIx64 ".spv", folder, hash);
   FILE *out = fopen(path, "wb");
   if (!out || fwrite(module.words, sizeof(uint32_t), module.num_words, out) != module.num_words ||
       fclose(out))
      abort();
   printf("%016" PRIx64 ":%s ", hash, gir_stage_names[stage]);
}

static void extract(struct gir_arena *arena, const char *folder, const char *file)
{
   FILE *in = fopen(file, "rb");
   if (!in)
      abort();
   char *text = gir_alloc(arena, MAX_SIZE, 1);
   struct gir_glsl_source source = { file, text, fread(text, 1, MAX_SIZE, in), true };
   fclose(in);

   struct gir_diag diag = { .log.arena = arena };
   const struct glsl_front front = { arena, &diag, &(struct gir_glsl_options){ 0 } };
   struct glsl_stage stages[GIR_STAGE_COUNT] = { 0 };
   if (!glsl_add_source(&front, &source, stages, &(struct gir_program){ 0 }))
      return;

   for (enum gir_stage stage = 0; stage < GIR_STAGE_COUNT; stage++) {
      struct glsl_module module;
      diag.error = GALLITE_OK;
      stages[stage].stage = stage;
      if (stages[stage].units.count && glsl_expand(&front, &stages[stage]) &&
          glsl_compile(&front, &stages[stage], &module))
         save(folder, stage, module);
   }
}

int main(int argc, char **argv)
{
   struct gir_arena arena = { 0 };
   char file[4096];
   while (argc == 2 && fgets(file, sizeof(file), stdin)) {
      file[strcspn(file, "\n")] = 0;
      extract(&arena, argv[1], file);
      printf("\n");
      fflush(stdout);
      gir_arena_reset(&arena);
   }
   gir_arena_finish(&arena);
   return argc != 2;
}
