/* The readers, with every back end behind them. */
#include "glsl/front.h"
#include "glsl/shader_test.h"
#include "ir/serialize/format.h"
#include "targets.h"

static bool compile_for(const char *target, const struct gallite_source *source)
{
   struct gallite_context *context = gallite_context_create();
   struct gallite_program *program = gallite_compile(context, target, source, 1, NULL, 0);
   enum gallite_error error = gallite_program_error(program);
   const char *log = gallite_program_diagnostics(program);
   fuzz_require(error != GALLITE_ERROR_INTERNAL && error != GALLITE_ERROR_OUT_OF_MEMORY,
                "a refusal is the input's fault", log);
   fuzz_require(!error || strstr(log, "error: "), "a refusal has a message", log);
   bool listed = gallite_program_text(program, GALLITE_TEXT_ASSEMBLY);
   fuzz_require(error || listed, "a binary has a listing", gallite_program_diagnostics(program));
   gallite_context_destroy(context);
   return !error;
}

bool fuzz_compile(const struct fuzz_input *input, const char *kind)
{
   const struct gallite_source source = { "input", kind, input->bytes, input->size };
   if (!compile_for("ir", &source))
      return false;
   for (size_t i = 0; gallite_target_name(i); i++) {
      if (strcmp(gallite_target_name(i), "ir") != 0)
         compile_for(gallite_target_name(i), &source);
   }
   return true;
}

/* No change would get past the checksum, so the header is mended. */
bool fuzz_serialized(const struct fuzz_input *input, const char *kind)
{
   struct fuzz_input mended = *input;
   size_t num_words = input->size / sizeof(uint32_t);
   if (num_words >= GIRB_HEADER_WORDS) {
      uint32_t *words = gir_memdup(input->arena, input->bytes, num_words, sizeof(uint32_t));
      words[GIRB_WORD_LENGTH] = num_words;
      words[GIRB_WORD_CHECKSUM] = girb_checksum(words, num_words);
      mended.bytes = (const uint8_t *)words;
      mended.size = num_words * sizeof(uint32_t);
   }
   return fuzz_compile(&mended, kind);
}

static bool may_include_any_file(const struct fuzz_input *input)
{
   return memmem(input->bytes, input->size, "..", 2) ||
          memmem(input->bytes, input->size, "\"/", 2) || memmem(input->bytes, input->size, "</", 2);
}

/* All that we do to GLSL ourselves. glslang is not ours to fuzz. */
bool fuzz_shader_test(const struct fuzz_input *input, const char *variant)
{
   (void)variant;
   const struct gir_glsl_source source = { FUZZ_INCLUDES "/input", (const char *)input->bytes,
                                           input->size, true };
   struct gir_shader_test test;
   if (may_include_any_file(input) ||
       !gir_parse_shader_test(input->arena, input->diag, &source, &test) || !test.sections.count)
      return false;

   struct glsl_stage stage = { GIR_STAGE_FRAGMENT };
   for (uint32_t i = 0; i < test.sections.count; i++) {
      const struct gir_test_section *section = &test.sections.items[i];
      *GIR_PUSH(input->arena, stage.units) =
         (struct glsl_unit){ { source.file, section->first_line }, section->text };
   }
   const struct glsl_front front = { input->arena, input->diag, &(struct gir_glsl_options){ 0 } };
   return glsl_expand(&front, &stage) &&
          !glsl_check_shape(input->arena, stage.units.items[stage.units.count - 1].code).what;
}
