#include "targets.h"

#include "util/bits.h"

#include <stdio.h>
#include <stdlib.h>

static const struct fuzz_target targets[] = {
   { "spirv", fuzz_compile, "spv", .reads_words = true },
   { "tgsi-text", fuzz_compile, "tgsi" },
   { "tgsi-tokens", fuzz_compile, "tgsi", .reads_words = true },
   { "ir-text", fuzz_compile, "gir" },
   { "ir-serialized", fuzz_serialized, "girb", .reads_words = true },
   { "shader-test", fuzz_shader_test },
   { "mali400-asm", fuzz_assembler, "mali400" },
   { "mali400-disasm", fuzz_disassembler, "mali400" },
   { "a2xx-asm", fuzz_assembler, "a2xx" },
   { "a2xx-disasm", fuzz_disassembler, "a2xx" },
   { "dxil-disasm", fuzz_disassembler, "dxil" },
   { "mali400-vtest", fuzz_vtest, "mali400", .reads_words = true },
   { "a2xx-vtest", fuzz_vtest, "a200", .reads_words = true },
   { "mali400-stream", fuzz_mali_job },
   { "a2xx-stream", fuzz_a2xx_submission },
};

const struct fuzz_target *fuzz_find_target(const char *name)
{
   for (size_t i = 0; name && i < GIR_COUNT_OF(targets); i++) {
      if (strcmp(targets[i].name, name) == 0)
         return &targets[i];
   }
   fprintf(stderr, "there is no fuzz target '%s'\n", name ? name : "");
   exit(2);
}

struct run {
   const struct fuzz_target *target;
   struct fuzz_input input;
   bool accepted;
};

static void run_guarded(void *data)
{
   struct run *run = data;
   run->accepted = run->target->run(&run->input, run->target->variant);
}

bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t size)
{
   struct gir_arena arena = { 0 };
   struct gir_diag diag = { .log.arena = &arena };
   struct run run = { target, { bytes, size, &arena, &diag } };
   fuzz_require(gir_arena_guard(&arena, run_guarded, &run), "a small input needs little memory",
                "");
   gir_arena_finish(&arena);
   return run.accepted;
}

void fuzz_require(bool holds, const char *promise, const char *evidence)
{
   if (holds)
      return;
   fprintf(stderr, "broken promise: %s\n%s\n", promise, evidence);
   abort();
}

void fuzz_flip(struct fuzz_input *input, void *stream, size_t size)
{
   size = GIR_MIN(size, input->size);
   for (size_t i = 0; i < size; i++)
      ((uint8_t *)stream)[i] ^= input->bytes[i];
   input->bytes += size;
   input->size -= size;
}
