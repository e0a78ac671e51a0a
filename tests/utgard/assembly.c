/* The field table, the assembler and the disassembler. */
#include "fixture.h"

#include "lima_pp/isa/fields.h"

static void assert_covers(enum pp_layout layout, unsigned width)
{
   unsigned uses[96] = { 0 };
   pp_for_each_field (field, layout) {
      assert_true(field->bits.width <= 8u * field->member_size);
      for (unsigned i = 0; i < field->bits.width; i++)
         uses[field->bits.first + i]++;
   }
   for (unsigned bit = 0; bit < GIR_COUNT_OF(uses); bit++)
      assert_int_equal(uses[bit], bit < width);
}

TEST(each_layout_covers_its_unit_once)
{
#define CHECK(LAYOUT, UNIT, part) \
   assert_covers(PP_LAYOUT_##LAYOUT, pp_unit_infos[PP_UNIT_##UNIT].bits);
   PP_LAYOUTS(CHECK)
   assert_covers(PP_LAYOUT_CONTROL, 32);
   assert_int_equal(pp_instr_length(&(struct pp_instr){ .units = 0xfff }), PP_MAX_LENGTH);
}

static void assert_text(struct fixture *f, struct isa_code code, const char *text)
{
   assert_string_equal(disassemble(f, code), text);
   assert_same_code(assemble(f, text), code);
}

FIXTURE_TEST(mesas_programs_read_as_their_sources_say)
{
   assert_text(f, TINTED_TEXTURE,
               "   varying _.xy = var[0].xy\n"
               " | sampler texture[0]\n"
               " | uniform table[0]\n"
               " | vmul    ^vmul = mul ^texture, ^uniform\n"
               " | vadd    $0 = add ^vmul, ^const0.xxyx\n"
               " | const0  0, 0.25\n"
               " | stop\n");
   assert_text(f, ALPHA_TEST,
               "   varying _.xy = var[0].xy\n"
               " | sampler texture[0]\n"
               " | vadd    $0 = mov ^texture\n\n"
               "   smul    $1.x = gt ^const0.y, $0.w\n"
               " | branch  L3 if $1.x != ^const0.x\n"
               " | const0  0, 0.5\n\n"
               "   vadd    $1 = mov $0\n"
               " | stop\n\n"
               "L3:\n"
               "   branch  discard\n"
               " | stop\n");
}

FIXTURE_TEST(what_statements_omit_is_shown_in_braces)
{
   assert_text(f, CODE(INVERSE_LENGTH),
               "   varying $0.xyz = var[0]\n"
               " | vmul    ^vmul = mul $0.xyzx, $0.xyzx\n"
               " | vadd    $0.w = sum3 ^vmul\n"
               " | combine $1.x = rsqrt $0.w\n"
               " | control {next_length=4, prefetch=1}\n");
   assert_text(f, CODE(ADD_INDEXED_UNIFORM, COUNT_AND_LOOP),
               "   uniform table[0 + $1.y]\n"
               " | vadd    $2 = add $2, ^uniform\n\n"
               "   sadd    $1.x = add $1.x, ^const0.x\n"
               " | branch  ? {target=134217717, target_length=5}\n"
               " | const0  1\n"
               " | control {next_length=3, prefetch=1}\n");
   assert_text(f, CODE(RELOAD_SELECT_SPILL),
               "   uniform stack[-2]\n"
               " | smul    ^smul = mov ^uniform.z\n"
               " | vadd    $2.xyz = sel $1, $0\n"
               " | store   stack[-4] = $2 {offset.swizzle=3, offset.reg=15}\n"
               " | control {next_length=6, prefetch=1}\n");
}

FIXTURE_TEST(layout_and_comments_do_not_matter)
{
   assert_same_code(assemble(f,
                             "\xef\xbb\xbf; an alpha test\r\n"
                             "vadd $0.xyzw=mov ^texture|sampler texture[0] ; unit order is free\r\n"
                             "\r\n\t| varying _.xy = var[0].xy\r\n"
                             "smul $1.x = gt ^const0.y, $0.w | const0 0, 5e-1, 0, 0\r\n"
                             "| branch cut if $1.x != ^const0.x\r\n"
                             "stop | vadd $1 = mov $0.xyzw\r\n"
                             "cut: branch discard | stop ; no line end"),
                    ALPHA_TEST);
}

FIXTURE_TEST(assembly_errors_have_place_and_cause)
{
   static const char *const cases[][2] = {
      { "", "1:1: error: expected an instruction, found the end of the line" },
      { "stop\nvmull", "2:1: error: expected a unit or 'stop', found 'vmull'" },
      { "stop \x01", "1:6: error: expected '|' or the end of the line, found byte 0x01" },
      { "vmul $0 = add $1, $2", "1:11: error: vmul cannot do add" },
      { "vmul $16 = mov $0", "1:7: error: expected a register number from 0 to 15, found 16" },
      { "vadd $0.yx = mov $0", "1:8: error: a mask names each lane once, in the order xyzw" },
      { "sadd $0.xy = mov $0.x", "1:6: error: a scalar result needs one lane, such as $0.x" },
      { "sadd $0.x = mov $0", "1:19: error: a scalar needs one lane, such as .x" },
      { "vadd $0 = add $0, ^vmul",
        "1:19: error: only operand A of the matching adder can be a product" },
      { "combine $0.x = mul $0.x, -$1",
        "1:26: error: combine's vector operand takes no modifiers" },
      { "varying $0.x = var[16].x", "1:20: error: slot 16 is out of reach of so narrow an access" },
      { "varying $0.xy = var[0].yz",
        "1:23: error: an access covers one lane, .xy, .zw or all four" },
      { "const0 1 | const0 2", "1:12: error: this instruction already uses const0" },
      { "const0 1, 65520", "1:11: error: 65520 is too large for fp16" },
      { "const0 1,\n2", "1:10: error: expected a number, found the end of the line" },
      { "const0 1 | padding 1", "1:1: error: this instruction has only 0 bits of padding" },
      { "control {length=2}", "1:10: error: this field follows from the statements" },
      { "branch out", "1:8: error: label 'out' is not defined" },
      { "branch out\nout:", "2:1: error: label 'out' has no instruction after it" },
      { "a: nop\na: nop", "2:1: error: label 'a' is already defined" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct isa_code code;
      struct isa_source source = { cases[i][0], strlen(cases[i][0]), "a" };
      struct gir_text expected = { .arena = &f->arena };
      gir_text_printf(&expected, "a:%s\n", cases[i][1]);
      assert_false(pp_assemble(source, &f->arena, &code, &f->diag));
      assert_string_equal(take_log(f), gir_text_string(&expected));
   }
}

FIXTURE_TEST(decoding_errors_name_the_word)
{
   struct gir_text text = { .arena = &f->arena };
   assert_false(pp_disassemble((struct isa_code){ .file = "test" }, &text, &f->diag));
   assert_false(pp_disassemble(CODE(ADD_INDEXED_UNIFORM, 0), &text, &f->diag));
   assert_false(pp_disassemble(CODE(ADD_INDEXED_UNIFORM, 0x00010024, 0), &text, &f->diag));
   assert_string_equal(take_log(f),
                       "test:word 0: error: expected an instruction, found the end\n"
                       "test:word 4: error: the length is 0 words, but the enabled units make 1\n"
                       "test:word 4: error: the length is 4 words, but the program ends after 2\n");
}

FIXTURE_TEST(every_number_is_printed_exactly)
{
   for (uint32_t half = 0; half <= 0x7c00; half += 2) {
      uint32_t pair = half | GIR_MIN(half + 1, 0x7c00) << 16;
      const char *text = disassemble(f, CODE(0x00020003, pair, pair | 0x80008000));
      assert_null(strchr(text, '{'));
      gir_arena_reset(&f->arena);
   }
}

static struct isa_code random_code(struct fixture *f, uint32_t *seed)
{
   enum { INSTRS = 3 };
   uint32_t *words = GIR_NEW(&f->arena, uint32_t, INSTRS * PP_MAX_LENGTH), count = 0;
   for (unsigned i = 0; i < INSTRS; i++) {
      uint32_t control = next_random(seed) & ~31u;
      unsigned length = pp_instr_length(&(struct pp_instr){ .units = control >> 7 & 0xfff });
      words[count++] = control | length;
      while (--length) {
         uint32_t thinning = i == 0 ? next_random(seed) : UINT32_MAX;
         words[count++] = next_random(seed) & thinning;
      }
   }
   return (struct isa_code){ words, count, "random" };
}

FIXTURE_TEST(any_decodable_code_comes_back_the_same)
{
   uint32_t seed = 1;
   for (unsigned i = 0; i < 1500; i++) {
      struct isa_code code = random_code(f, &seed);
      assert_same_code(assemble(f, disassemble(f, code)), code);
      gir_arena_reset(&f->arena);
   }
}

FIXTURE_TEST(damaged_text_is_refused_or_assembles_to_decodable_code)
{
   uint32_t seed = 2;
   for (unsigned i = 0; i < 1500; i++) {
      const char *good = disassemble(f, random_code(f, &seed));
      size_t length = i % 2 ? strlen(good) : 1 + random_below(&seed, strlen(good));
      char *text = memcpy(test_malloc(length), good, length);
      char replacement = good[random_below(&seed, length)];
      text[random_below(&seed, length)] = replacement;

      struct isa_code code;
      if (pp_assemble((struct isa_source){ text, length, "a" }, &f->arena, &code, &f->diag))
         assert_same_code(assemble(f, disassemble(f, code)), code);
      else
         assert_non_null(strstr(take_log(f), ": error: "));
      test_free(text);
      gir_arena_reset(&f->arena);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_layout_covers_its_unit_once),
      WITH_FIXTURE(mesas_programs_read_as_their_sources_say),
      WITH_FIXTURE(what_statements_omit_is_shown_in_braces),
      WITH_FIXTURE(layout_and_comments_do_not_matter),
      WITH_FIXTURE(assembly_errors_have_place_and_cause),
      WITH_FIXTURE(decoding_errors_name_the_word),
      WITH_FIXTURE(every_number_is_printed_exactly),
      WITH_FIXTURE(any_decodable_code_comes_back_the_same),
      WITH_FIXTURE(damaged_text_is_refused_or_assembles_to_decodable_code),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
