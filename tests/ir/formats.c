/* The text and serialized forms and cloning: the kept samples, errors, and mutated input. */
#include "fixture.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"
#include "ir/serialize/format.h"

#include <endian.h>

enum { MUTANTS = 2000 };

static struct gir_shader *parse_sample(struct fixture *f)
{
   return parse(f, read_sample(f, "gir").chars.items);
}

static struct gir_shader *deserialize(struct fixture *f, const void *bytes, size_t size)
{
   return gir_deserialize(&f->arena, &f->diag, "test.girb", bytes, size);
}

IR_TEST(version_1_is_still_read)
{
   const char *text = strstr(read_sample(f, "gir").chars.items, "gir 1\n");
   assert_string_equal(gir_print_with(parse_sample(f), GIR_PRINT_LOCATIONS), text);
   assert_round_trips(f, parse_sample(f));

   struct gir_text bytes = read_sample(f, "girb");
   struct gir_shader *shader = deserialize(f, bytes.chars.items, bytes.chars.count);
   assert_non_null(shader);
   assert_string_equal(gir_print_with(shader, GIR_PRINT_LOCATIONS), text);
}

IR_TEST(text_may_have_a_bom_crlf_and_comments)
{
   const char *odd =
      "\xef\xbb\xbf; note\r\n\r\n\t%x = load_input.f32x4 0 ; note\r\nstore_output 0 , %x";
   assert_string_equal(gir_print(parse(f, odd)),
                       gir_print(parse(f, "%1 = load_input 0\nstore_output 0, %1\n")));
}

IR_TEST(text_errors_have_a_place_and_a_cause)
{
   static const char *const cases[][2] = {
      { "gir 2", "1:5: error: this is text IR of version 2" },
      { "\n%x = fadder 1, 2", "2:6: error: expected an opcode, found `fadder`" },
      { "%x = fadd 1, %y", "1:14: error: %y is not defined" },
      { "%x = fadd 1", "1:12: error: expected `,` before the end of the line" },
      { "%x = mov 1\n%x = mov 2", "2:1: error: `x` is already defined" },
      { "%x = const 256:8", "1:12: error: the number does not fit in 8 bits" },
      { "%x = load_input 0\n%y = mov %x.xq", "2:13: error: expected lanes" },
      { "%x = load_input 0 range=2", "1:19: error: load_input has no range" },
      { "%x = discard", "1:1: error: discard has no result" },
      { "call @f", "1:6: error: @f is not defined" },
      { "%x = load_deref @v", "1:17: error: @v is not declared" },
      { "input @v: f8", "1:11: error: expected a type" },
      { "input @v: f32 name=\"v", "1:20: error: the string is never closed" },
      { "uniform @v: f32[2] initializer={ 1 }", "1:32: error: expected 2 slots, found 1" },
      { "entry @f {\ndiscard", "1:7: error: the function is never closed" },
      { "discard \x80", "1:9: error: expected the end of the line, found the byte 0x80" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++, reset(f)) {
      assert_null(gir_parse(&f->arena, &f->diag, "t", cases[i][0], strlen(cases[i][0])));
      assert_said(f, cases[i][1]);
   }
}

IR_TEST(damage_to_any_byte_and_any_truncation_is_refused)
{
   size_t size;
   char *bytes = (char *)gir_serialize(parse_sample(f), &size);
   for (size_t i = 0; i < size; i++) {
      assert_null(deserialize(f, bytes, i));
      bytes[i] ^= 0x10;
      assert_null(deserialize(f, bytes, size));
      bytes[i] ^= 0x10;
   }
   assert_said(f, "test.girb:word 0: error: this is not serialized IR");
   assert_said(f, "test.girb:word 1: error: this is serialized IR of version 17");
   assert_said(f, "test.girb:word 3: error: the checksum is wrong");
   assert_non_null(deserialize(f, bytes, size));
}

IR_TEST(like_alu_instructions_share_a_header)
{
   size_t sizes[2];
   gir_serialize(parse(f, "source\n%x = fneg 1\nfabs %x\nfneg %x"), &sizes[0]);
   gir_serialize(parse(f, "source\n%x = fneg 1\nfneg %x\nfabs %x"), &sizes[1]);
   assert_int_equal(sizes[0] - sizes[1], sizeof(uint32_t));

   struct gir_text text = { .arena = &f->arena };
   for (unsigned i = 0; i < 600; i++)
      gir_text_printf(&text, "fneg 1\n");
   assert_round_trips(f, parse(f, gir_text_string(&text)));
}

IR_TEST(a_clone_outlives_the_original)
{
   struct fixture other = { .arena.guard = f->arena.guard };
   reset(&other);
   struct gir_shader *copy = gir_clone_shader(&f->arena, &f->diag, parse_sample(&other));
   reset(&other);
   for (unsigned i = 0; i < 1 << 12; i++)
      memset(gir_alloc(&other.arena, 256, 1), 0xff, 256);
   gir_arena_finish(&other.arena);

   assert_true(gir_validate(copy, GALLITE_ERROR_INVALID));
   assert_string_equal(gir_print_with(copy, GIR_PRINT_LOCATIONS),
                       gir_print_with(parse_sample(f), GIR_PRINT_LOCATIONS));
}

IR_TEST(a_cloned_impl_is_untied_and_its_own)
{
   struct gir_impl *impl = parse_sample(f)->entry->impl, *copy = gir_clone_impl(&f->arena, impl);
   assert_null(copy->function);
   assert_same_code(impl, copy);
   assert_ptr_not_equal(copy->instrs.items, impl->instrs.items);
   assert_ptr_not_equal(copy->srcs.items, impl->srcs.items);
   assert_ptr_not_equal(copy->words.items, impl->words.items);
}

/* Outside the arena, so that a sanitizer sees any read past the end. */
static void *copy_exactly(const void *bytes, size_t size)
{
   return memcpy(malloc(size ? size : 1), bytes, size);
}

/* Whatever is accepted must print, serialize, run and optimise. Returns whether it was. */
static bool exercise(struct fixture *f, struct gir_shader *shader)
{
   assert_int_equal(!shader, f->diag.error != GALLITE_OK);
   if (!shader)
      return false;

   assert_round_trips(f, shader);
   struct gir_interp *interp = gir_interp_create(shader);
   if (interp) {
      gir_interp_run(interp, &(struct gir_run){ .max_steps = 500 });
      if (!gir_optimize(shader) && f->diag.error == GALLITE_ERROR_INTERNAL)
         fail_msg("%s", said(f));
   }
   return true;
}

IR_TEST(mutated_text_is_refused_or_sound)
{
   static const char alphabet[] = "0123456789xyzw%@$.,:=()[]{}\"\\|- \n";
   unsigned accepted = 0;
   for (uint64_t seed = 0; seed < MUTANTS; seed++, reset(f)) {
      uint64_t state = seed;
      struct gir_text text = read_sample(f, "gir");
      char *chars = text.chars.items;
      size_t at = random_below(&state, text.chars.count), length = text.chars.count;
      size_t from = random_below(&state, length), span = random_below(&state, 24);
      switch (seed % 4) {
      case 0: chars[at] = alphabet[random_below(&state, sizeof(alphabet))]; break;
      case 1: chars[at + strcspn(chars + at, "0123456789")] = (char)('0' + span % 10); break;
      case 2: memmove(chars + at, chars + from, GIR_MIN(span, length - GIR_MAX(at, from))); break;
      default: length = at; break;
      }

      char *exact = copy_exactly(chars, length);
      struct gir_shader *shader = gir_parse(&f->arena, &f->diag, "t", exact, length);
      free(exact);
      accepted += exercise(f, shader);
   }
   assert_in_range(accepted, MUTANTS / 20, MUTANTS / 2);
}

IR_TEST(mutated_words_with_a_right_checksum_are_refused_or_sound)
{
   unsigned accepted = 0;
   for (uint64_t seed = 0; seed < MUTANTS; seed++, reset(f)) {
      uint64_t state = seed;
      struct gir_text bytes = read_sample(f, "girb");
      uint32_t count = bytes.chars.count / sizeof(uint32_t);
      uint32_t *words = copy_exactly(bytes.chars.items, bytes.chars.count);
      uint32_t *word = &words[GIRB_HEADER_WORDS + random_below(&state, count - GIRB_HEADER_WORDS)];
      *word = seed % 4   ? *word ^ 1u << random_below(&state, 32)
              : seed % 8 ? words[random_below(&state, count)]
                         : UINT32_MAX;
      words[GIRB_WORD_CHECKSUM] = htole32(girb_checksum(words, count));

      struct gir_shader *shader = deserialize(f, words, bytes.chars.count);
      free(words);
      accepted += exercise(f, shader);
   }
   assert_in_range(accepted, MUTANTS / 20, MUTANTS / 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(version_1_is_still_read),
      cmocka_unit_test(text_may_have_a_bom_crlf_and_comments),
      cmocka_unit_test(text_errors_have_a_place_and_a_cause),
      cmocka_unit_test(damage_to_any_byte_and_any_truncation_is_refused),
      cmocka_unit_test(like_alu_instructions_share_a_header),
      cmocka_unit_test(a_clone_outlives_the_original),
      cmocka_unit_test(a_cloned_impl_is_untied_and_its_own),
      cmocka_unit_test(mutated_text_is_refused_or_sound),
      cmocka_unit_test(mutated_words_with_a_right_checksum_are_refused_or_sound),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
