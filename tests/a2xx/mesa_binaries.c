/* Machine code that gallite did not write: all that Mesa 26.2 makes of the corpus. */
#include "fixture.h"

#include "../isa/mesa_table.h"

#define BINARY_COUNT 651
#define MESAS_FEATURES \
   (A2XX_FEATURE_LOOPS | A2XX_FEATURE_LONG_PROGRAM | A2XX_FEATURE_HIGH_CONSTANTS)

static bool comes_back_from_text(struct fixture *f, struct mesa_binary binary)
{
   const char *text = disassemble(f, binary.code);
   assert_null(strstr(text, "slot"));
   assert_same_code(assemble(f, text), binary.code);
   return true;
}

FIXTURE_TEST(all_come_back_from_text)
{
   assert_int_equal(count_binaries(f, "a2xx", comes_back_from_text), BINARY_COUNT);
}

/* The table has the programs as they are before the driver gives their vertex fetches a format. */
static struct isa_code patch_fetches(struct fixture *f, struct isa_code code)
{
   struct a2xx_program program;
   assert_true(a2xx_decode_program(code, &f->arena, &program, &f->diag));
   uint32_t *words = gir_memdup(&f->arena, code.words, code.word_count, sizeof(*words));
   for (const struct a2xx_cf *cf = program.cfs; cf < program.cfs + program.cf_count; cf++) {
      for (unsigned i = 0; i < cf->count; i++) {
         uint32_t *slot = words + (size_t)(cf->address + i) * A2XX_SLOT_WORDS;
         struct a2xx_fetch fetch = a2xx_decode_fetch(slot);
         fetch.vertex.format = A2XX_FORMAT_F32X4;
         if (a2xx_sequence_of(cf, i) & A2XX_SEQUENCE_FETCH)
            a2xx_encode_fetch(&fetch, slot);
      }
   }
   return (struct isa_code){ words, code.word_count, code.file };
}

static struct a2xx_bytes quarters(void *data, unsigned slot, unsigned buffer)
{
   static const float element[] = { 0.25f, 0.25f, 0.25f, 0.25f };
   (void)data, (void)slot, (void)buffer;
   return (struct a2xx_bytes){ (const uint8_t *)element, sizeof(element) };
}

static unsigned grey(void *data, const struct a2xx_lookup *lookup, float texels[A2XX_THREADS][4])
{
   (void)data, (void)lookup;
   for (unsigned i = 0; i < 4 * A2XX_THREADS; i++)
      texels[i / 4][i % 4] = 0.5f;
   return 2;
}

/* Their sources leave these lanes of the colour unwritten. */
static unsigned unwritten_lanes(struct fixture *f, const char *name)
{
   static const char no_alpha[] =
      " retroarch/MMJ_Cel_Shader retroarch/crt-1tap retroarch/crt-gdv-mini"
      " retroarch/jinc2-dedither tesseract/115 tesseract/118 tesseract/121"
      " tesseract/124 tesseract/127 tesseract/130 ";
   if (strstr(no_alpha, format(f, " %s ", name)))
      return 0x8;
   return !strcmp(name, "tesseract/491") ? 0xc : !strcmp(name, "tesseract/72") ? 0xe : 0;
}

static bool runs(struct fixture *f, struct mesa_binary binary)
{
   struct a2xx_shader shader = { patch_fetches(f, binary.code),
                                 binary.is_fragment ? A2XX_STAGE_PIXEL : A2XX_STAGE_VERTEX,
                                 A2XX_REG_COUNT, A2XX_PARAMETER_COUNT + 1,
                                 .features = MESAS_FEATURES };
   const struct a2xx_model *model = a2xx_model_create(&shader, &f->arena, &f->diag);
   if (!model) {
      /* It has no varying but the one that Mesa adds for gl_FragCoord, which fails on silicon. */
      assert_string_equal(
         take_log(f),
         "tesseract/518:word 7: error: the effect of allocating a buffer twice is unknown\n");
      return false;
   }

   float(*ones)[4] = gir_alloc(&f->arena, A2XX_CONSTANT_COUNT, sizeof(*ones));
   for (unsigned i = 0; i < 4 * A2XX_CONSTANT_COUNT; i++)
      ones[i / 4][i % 4] = 1;
   struct a2xx_draw draw = { (const float(*)[4])ones, A2XX_CONSTANT_COUNT,
                             .vertex_buffer = quarters, grey };
   struct a2xx_group group = { .vertex_count = 1 };
   if (!a2xx_model_run(model, &draw, &group, &f->diag))
      fail_msg("%s", take_log(f));

   const struct a2xx_invocation *first = &group.invocations[0];
   if (binary.is_fragment ? first->outputs[0].poison != unwritten_lanes(f, binary.code.file)
                          : first->position.poison)
      fail_msg("%s gives an undefined result", binary.code.file);
   return true;
}

FIXTURE_TEST(all_but_one_are_proven_and_run_to_a_defined_result)
{
   assert_int_equal(count_binaries(f, "a2xx", runs), BINARY_COUNT - 1);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      WITH_FIXTURE(all_come_back_from_text),
      WITH_FIXTURE(all_but_one_are_proven_and_run_to_a_defined_result),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
