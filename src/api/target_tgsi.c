/* The target `tgsi`: any stage, as tokens. Its assembly language is TGSI's text. */
#include "api/target_tgsi.h"

#include "api/request.h"
#include "nir_to_tgsi/compile.h"
#include "tgsi/write.h"

static const struct api_setting settings[API_MAX_SETTINGS] = {
   [API_TGSI_ONLY_FLOATS] = { "only-floats" },
   [API_TGSI_UBO_LOADS] = { "ubo-loads" },
   [API_TGSI_VIRGL] = { "virgl" },
   [API_TGSI_MAX_TEMPORARIES] = { "max-temporaries", .has_number = true },
};

static bool write_tokens(const struct tgsi_program *code, struct gir_arena *arena,
                         struct gir_diag *diag, struct api_bytes *result)
{
   uint32_t count = 0;
   result->data = tgsi_write_tokens(code, arena, diag, &count);
   result->size = count * sizeof(uint32_t);
   return result->data;
}

/* There is no preamble: TGSI has no way to hand one to its consumer. */
static bool compile(struct gallite_program *program, const struct api_request *request)
{
   struct ntt_options options = {
      .only_floats = request->settings[API_TGSI_ONLY_FLOATS],
      .load_uniform_buffers = request->settings[API_TGSI_UBO_LOADS],
      .virgl = request->settings[API_TGSI_VIRGL],
      .max_temporaries = request->settings[API_TGSI_MAX_TEMPORARIES],
   };
   program->code = ntt_compile(program->shader, &options);
   return program->code &&
          write_tokens(program->code, program->shader->arena, &program->diag, &program->binary);
}

static void list_statistics(const struct gallite_program *program,
                            struct api_statistic statistics[API_MAX_STATISTICS])
{
   const struct tgsi_program *code = program->code;
   uint64_t loops = 0;
   for (uint32_t i = 0; i < code->instructions.count; i++)
      loops += code->instructions.items[i].opcode == TGSI_OP_BGNLOOP;

   const struct api_statistic list[] = {
      { "instructions", code->instructions.count },
      { "loops", loops },
      { "temporaries", code->file_sizes[TGSI_FILE_TEMP] },
      { "immediates", code->immediates.count },
      { "tokens", program->binary.size / sizeof(uint32_t) },
   };
   memcpy(statistics, list, sizeof(list));
}

static bool assemble(const struct gallite_source *source, struct gir_arena *arena,
                     struct gir_diag *diag, struct api_bytes *result)
{
   const struct tgsi_program *code =
      tgsi_parse(arena, diag, source->name, source->bytes, source->size);
   return code && write_tokens(code, arena, diag, result);
}

static bool disassemble(const struct gallite_source *source, struct gir_arena *arena,
                        struct gir_diag *diag, struct api_bytes *result)
{
   const struct tgsi_program *code =
      tgsi_decode(arena, diag, source->name, source->bytes, source->size);
   if (!code)
      return false;
   struct gir_text text = { arena };
   tgsi_write_text(code, &text);
   *result = (struct api_bytes){ text.chars.items, text.chars.count };
   return true;
}

const struct api_target api_target_tgsi = {
   .name = "tgsi",
   .stages = (1 << GIR_STAGE_COUNT) - 1,
   .settings = settings,
   .compile = compile,
   .list_statistics = list_statistics,
   .assemble = assemble,
   .disassemble = disassemble,
};
