/* The assemblers and disassemblers, which must lose nothing. */
#include "api/target.h"
#include "targets.h"

static bool translate(api_translator *translator, const struct fuzz_input *input,
                      struct api_bytes from, struct api_bytes *to)
{
   const struct gallite_source source = { "input", NULL, from.data, from.size };
   bool done = translator(&source, input->arena, input->diag, to);
   fuzz_require(done == !input->diag->error, "a refusal has a message",
                gir_text_string(&input->diag->log));
   return done;
}

static void require_the_same_binary(const struct api_target *target, const struct fuzz_input *input,
                                    struct api_bytes binary, struct api_bytes text)
{
   struct api_bytes again;
   bool assembled = translate(target->assemble, input, text, &again);
   fuzz_require(assembled, "a listing assembles", gir_text_string(&input->diag->log));
   fuzz_require(again.size == binary.size &&
                   (!again.size || memcmp(again.data, binary.data, binary.size) == 0),
                "a listing gives its binary", text.data);
}

bool fuzz_disassembler(const struct fuzz_input *input, const char *name)
{
   const struct api_target *target = api_find_target(name);
   struct api_bytes binary = { input->bytes, input->size }, text;
   if (!translate(target->disassemble, input, binary, &text))
      return false;
   if (target != &api_target_dxil)
      require_the_same_binary(target, input, binary, text);
   return true;
}

bool fuzz_assembler(const struct fuzz_input *input, const char *name)
{
   const struct api_target *target = api_find_target(name);
   struct api_bytes binary, text = { input->bytes, input->size };
   if (!translate(target->assemble, input, text, &binary))
      return false;
   /* Raw words and fields can spell what is no program. */
   if (translate(target->disassemble, input, binary, &text))
      require_the_same_binary(target, input, binary, text);
   return true;
}
