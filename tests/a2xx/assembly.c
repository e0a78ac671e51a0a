/* The encodings, the builder, and the text form. */
#include "fixture.h"

#include "freedreno_a2xx/isa/builder.h"
#include "freedreno_a2xx/isa/fields.h"

TEST(each_layout_covers_its_bits_once)
{
   for (enum a2xx_layout layout = 0; layout < A2XX_LAYOUT_COUNT; layout++) {
      uint32_t words[A2XX_SLOT_WORDS] = { 0 };
      a2xx_for_each_field (field, layout) {
         assert_int_equal(gir_field_get(words, field->bits), 0);
         gir_field_put(words, field->bits, gir_field_max(field->bits));
      }
      const uint32_t cf[] = { ~0u, 0xffff, 0 }, slot[] = { ~0u, ~0u, ~0u };
      assert_memory_equal(words, layout < A2XX_LAYOUT_ALU ? cf : slot, sizeof(words));
   }
}

FIXTURE_TEST(swizzles_are_encoded_as_offsets)
{
   static const struct {
      const char *lanes;
      unsigned byte;
   } cases[] = { { "xyzw", 0x00 }, { "xxxx", 0x6c }, { "yyyy", 0xb1 },
                 { "zzzz", 0xc6 }, { "wwww", 0x1b }, { "xyxy", 0xa0 },
                 { "zzxy", 0xa6 }, { "yxzz", 0xcd }, { "wzyx", 0x77 } };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct isa_code code =
         assemble(f, format(f, "exec\nvector r0 = floor r0.%s", cases[i].lanes));
      assert_int_equal(code.words[4], cases[i].byte << 16);
   }
}

static void assert_text(struct fixture *f, struct isa_code code, const char *text)
{
   assert_string_equal(disassemble(f, code), text);
   assert_same_code(assemble(f, text), code);
}

FIXTURE_TEST(mesas_programs_read_as_their_sources_say)
{
   assert_text(f, TINTED_TEXTURE,
               "exec\n"
               "   serialize tfetch r0 = texture[0], r0.xyz {computed_lod}\n"
               "alloc out\n"
               "exec_end\n"
               "   serialize vector out0 = mul r0, c0\n");
   assert_text(f, TRANSFORM,
               "exec\n"
               "   serialize vfetch r1 = f32x4 buffer[20, 0], r0.x {integer, stride=16}\n"
               "   vfetch r0.xy = f32x4 buffer[20, 1], r0.x {integer, stride=16}\n"
               "exec\n"
               "   serialize vector r2 = mul c1, r1.y\n"
               "   vector r2 = muladd c0, r1.x, r2\n"
               "   vector r2 = muladd c2, r1.z, r2\n"
               "alloc position\n"
               "exec\n"
               "   vector position = muladd c3, r1.w, r2 {scalar.dest=0}\n"
               "alloc out\n"
               "exec_end\n"
               "   vector out0.xy = max r0, r0\n");
   assert_text(f, PAIRS_AND_KILL,
               "exec\n"
               "   serialize vector r1.x = setgt r0.wyzw, c0\n"
               " | scalar r2.x = rsq abs(r0.x)\n"
               "   vector r0.xyz = mul r0, c0.yzw\n"
               " | scalar _ = killne r1.x {scalar.dest=1}\n"
               "   vector r0.w = max c1.x, c1.x\n"
               "alloc out\n"
               "exec_end\n"
               "   vector out0 = mul r0, r2.x\n");
   assert_text(f, SQUARING_LOOP,
               "exec\n"
               "   serialize vector r0 = max r0, r0\n"
               " | scalar r1.x = max c1.x\n"
               "L1:\n"
               "exec\n"
               "   vector r2.x = setgte r1, c0\n"
               "   scalar r3.x = pred_ne r2.x\n"
               "jump L6 if p\n"
               "exec\n"
               "   scalar _ = pred_inv r3.x {scalar.dest=4}\n"
               "exec\n"
               "   vector r0 = mul r0, r0\n"
               "   vector r1.x = add r1, c1.y\n"
               "jump L1\n"
               "L6:\n"
               "alloc out\n"
               "exec_end\n"
               "   vector out0 = max r0, r0\n");
   assert_text(f, CODE(0x00054001, 0x00002000, 0, SET_BIAS, BIASED_LOOKUP, BIN_ADDRESS, BIN_DATA),
               "exec_end\n"
               "   set_lod r0.x {computed_lod}\n"
               "   tfetch r0 = texture[0], r0.yz {computed_lod, register_lod}\n"
               "   vector address = muladd store1.wyw, r2.x, store3 {scalar.dest=0}\n"
               "   vector data = muladd c68, r5, c67 {scalar.dest=0}\n");
}

FIXTURE_TEST(the_documented_forms_need_no_braces)
{
   const char *text =
      "loop_start L3, i31\n"
      "L1:\n"
      "pred_exec if !p\n"
      "   if !p vector r[aL + 3].yw = cndgt.sat -abs(r[aL + 1]), c[aL + 200].zy, c[aL + 1]\n"
      "   vector r1 = add c[a0 + 9], r2\n"
      " | scalar r63.w = sub -c[a0 + 4].zy\n"
      "   scalar r0.x = mul_const -c255.y, -r43.z\n"
      "   if p get_gradients r1._10x = texture[31], r2.wz\n"
      "loop_end L1, i31\n"
      "L3:\n"
      "call L1 if !b255\n"
      "bool_exec_end if b7\n"
      "return\n";
   assert_string_equal(disassemble(f, assemble(f, text)), text);
}

FIXTURE_TEST(a_const_form_spreads_its_register_over_three_fields)
{
   /* 43 is 1010 1 1: four bits of the swizzle, sel3, and the opcode's lowest. */
   struct isa_code code = assemble(f, "exec\nscalar r0.x = mul_const c5.x, r43.z");
   assert_same_code(code, CODE(0x00001001, 0x00001000, 0, 43u << 26 | 1 << 20, 1 << 6 | 10 << 2 | 2,
                               1 << 29 | 5));
}

static struct a2xx_src reg(unsigned index)
{
   return (struct a2xx_src){ index, A2XX_SWIZZLE_XYZW, .is_reg = true };
}

FIXTURE_TEST(the_builder_lays_a_loop_out_as_mesa_did)
{
   struct isa_code mesa = SQUARING_LOOP;
   struct a2xx_alu alus[7];
   for (size_t i = 0; i < GIR_COUNT_OF(alus); i++)
      alus[i] = a2xx_decode_alu(mesa.words + (4 + i) * A2XX_SLOT_WORDS);

   struct a2xx_builder b = { &f->arena };
   a2xx_add_alu(&b, &alus[0], true);
   uint32_t top = a2xx_label(&b);
   a2xx_add_alu(&b, &alus[1], false);
   a2xx_add_alu(&b, &alus[2], false);
   uint32_t exit = a2xx_add_jump(&b, A2XX_IF_P, 0);
   for (unsigned i = 3; i < 6; i++)
      a2xx_add_alu(&b, &alus[i], false);
   a2xx_add_jump(&b, A2XX_ALWAYS, top);
   b.cfs.items[exit].address = a2xx_label(&b);
   a2xx_add_alloc(&b, A2XX_BUFFER_COLOR, 1);
   a2xx_add_alu(&b, &alus[6], false);

   uint32_t words[11 * A2XX_SLOT_WORDS];
   assert_int_equal(a2xx_slot_count(&b), 11);
   a2xx_finish(&b, words);
   assert_same_code((struct isa_code){ words, GIR_COUNT_OF(words) }, mesa);
}

FIXTURE_TEST(the_builder_parts_kinds_and_keeps_pairs)
{
   struct a2xx_builder b = { &f->arena };
   struct a2xx_fetch vertex = a2xx_vertex_fetch(), texture = a2xx_texture_fetch(A2XX_FETCH_TEXTURE);
   a2xx_add_fetch(&b, &vertex, false);
   for (unsigned i = 0; i < 7; i++) {
      if (i == 5)
         a2xx_keep_together(&b, 2);
      a2xx_add_fetch(&b, &texture, false);
   }
   for (unsigned i = 0; i < 7; i++)
      a2xx_add_alu(&b, &(struct a2xx_alu){ .vector.mask = 1, .src = { reg(0), reg(1) } }, false);

   static const unsigned counts[] = { 1, 5, 2, 6, 1 };
   assert_int_equal(b.cfs.count, GIR_COUNT_OF(counts));
   for (size_t i = 0; i < GIR_COUNT_OF(counts); i++)
      assert_int_equal(b.cfs.items[i].count, counts[i]);
}

FIXTURE_TEST(layout_and_comments_do_not_matter)
{
   assert_same_code(
      assemble(f, "\xef\xbb\xbf; tint\r\n\r\nexec ; one fetch\r\n"
                  "serialize\ttfetch r0.xyzw=texture[ 0 ],r0{ computed_lod = 0x1 }\r\n"
                  "unused: alloc out, 1\r\nexec_end\r\nserialize vector out0.xyzw=mul r0,c0.xyzw"),
      TINTED_TEXTURE);
}

FIXTURE_TEST(assembly_errors_have_place_and_cause)
{
   static const char *const cases[][2] = {
      { "", "1:1: error: expected an instruction, found the end of the line" },
      { "exec\n  vektor", "2:3: error: expected an instruction, found 'vektor'" },
      { "vector r0 = frac r0",
        "1:1: error: this instruction is not in a clause: put 'exec' before it" },
      { "exec\nvector r64 = frac r0", "2:9: error: expected a register from 0 to 63, found 64" },
      { "exec\nvector r0.yx = frac r0", "2:10: error: a mask has its lanes once each, in order" },
      { "exec\nvector r0 = frac r0.xyzwx", "2:21: error: expected up to four of 'xyzw'" },
      { "exec\nvector r0 = recip r0", "2:13: error: expected a vector operation, found 'recip'" },
      { "exec\nvector r0 = add r0", "2:19: error: expected ',', found the end of the line" },
      { "exec\nvector r0 = frac abs(c1)", "2:22: error: a constant has no absolute value" },
      { "exec\nvector r0 = frac r0 | scalar out0 = sin r0.x",
        "2:30: error: one half cannot export while the other writes a register" },
      { "exec\nvector r0 = cnde r0, r1, r2 | scalar r1 = sin r3.x",
        "2:47: error: both halves read source 3, so they must name the same operand" },
      { "exec\nvector r0 = add c[aL + 1], c[a0 + 1]",
        "2:17: error: this constant cannot be addressed unlike the others" },
      { "exec\nscalar r0 = add_const r1.x, r2.x",
        "2:23: error: expected a constant and a plain register, both negated or neither" },
      { "exec\nvfetch r0 = f32 buffer[0, 0], r0.xy",
        "2:33: error: this fetch takes at most 1 of the lanes" },
      { "exec\nif quad set_lod r0.x", "2:1: error: a fetch has no quad predicate" },
      { "exec {count=8}", "1:13: error: expected a value from 0 to 7, found 8" },
      { "exec {yield, yield}", "1:14: error: this field is given twice" },
      { "exec {op=1}", "1:7: error: this field follows from the statement" },
      { "pred_exec if b1", "1:14: error: pred_exec tests p" },
      { "jump away", "1:6: error: label 'away' is not defined" },
      { "a: nop\na: nop", "2:1: error: label 'a' is already defined" },
      { "exec\nset_lod r0\nset_lod r0\nset_lod r0\nset_lod r0\nset_lod r0\nset_lod r0\nset_lod r0",
        "8:1: error: a clause holds at most 6 instructions" },
   };
   for (size_t i = 0; i < GIR_COUNT_OF(cases); i++) {
      struct isa_code code;
      struct isa_source source = { cases[i][0], strlen(cases[i][0]), "a" };
      assert_false(a2xx_assemble(source, &f->arena, &code, &f->diag));
      assert_string_equal(take_log(f), format(f, "a:%s\n", cases[i][1]));
   }
}

FIXTURE_TEST(a_program_must_be_whole_slots_that_fit_the_store)
{
   static const uint32_t zeros[(A2XX_STORE_SLOTS + 1) * A2XX_SLOT_WORDS];
   struct gir_text text = { .arena = &f->arena };
   assert_false(a2xx_disassemble((struct isa_code){ zeros, 0, "a" }, &text, &f->diag));
   assert_false(a2xx_disassemble((struct isa_code){ zeros, 4, "a" }, &text, &f->diag));
   assert_false(
      a2xx_disassemble((struct isa_code){ zeros, GIR_COUNT_OF(zeros), "a" }, &text, &f->diag));
   assert_string_equal(take_log(f),
                       "a:word 0: error: expected an instruction, found the end\n"
                       "a:word 4: error: the program ends in the middle of a slot\n"
                       "a:word 1536: error: instruction slots: needs 513, the limit is 512\n");

   const char *full =
      disassemble(f, (struct isa_code){ zeros, A2XX_STORE_SLOTS * A2XX_SLOT_WORDS });
   const char *over = format(f, "%snop\nnop", full);
   struct isa_code code;
   assert_false(
      a2xx_assemble((struct isa_source){ over, strlen(over), "a" }, &f->arena, &code, &f->diag));
   assert_non_null(strstr(take_log(f), "needs 513, the limit is 512"));
}

/* Random bits, some thinned out. Most clauses are then made to name the slots in turn. */
static struct isa_code random_code(struct fixture *f, uint32_t *seed)
{
   enum { CF_SLOTS = 2, SLOTS = 10, WORDS = SLOTS * A2XX_SLOT_WORDS };
   uint32_t noise[WORDS], *words = GIR_NEW(&f->arena, uint32_t, WORDS);
   bool thin = random_below(seed, 2);
   for (unsigned i = 0; i < WORDS; i++) {
      noise[i] = next_random(seed);
      noise[i] &= thin ? next_random(seed) : UINT32_MAX;
      words[i] = i < CF_SLOTS * A2XX_SLOT_WORDS ? 0 : noise[i];
   }
   for (unsigned i = 0, next = CF_SLOTS; i < 2 * CF_SLOTS; i++) {
      struct a2xx_cf cf = a2xx_decode_cf(noise, i);
      if (a2xx_cf_form(&cf) == A2XX_FORM_EXEC && random_below(seed, 8)) {
         cf.address = next;
         next += cf.count;
      } else if (random_below(seed, 2)) {
         cf.address %= SLOTS;
      }
      a2xx_encode_cf(&cf, words, i);
   }
   return (struct isa_code){ words, WORDS, "random" };
}

TEST(any_slot_is_encoded_as_it_was_decoded)
{
   uint32_t seed = 3, words[A2XX_SLOT_WORDS];
   for (unsigned i = 0; i < 5000; i++) {
      uint32_t slot[A2XX_SLOT_WORDS];
      for (unsigned k = 0; k < A2XX_SLOT_WORDS; k++)
         slot[k] = next_random(&seed);
      struct a2xx_alu alu = a2xx_decode_alu(slot);
      if (a2xx_is_const_form(alu.scalar.op))
         a2xx_set_const_form(&alu, a2xx_get_const_form(&alu));
      a2xx_encode_alu(&alu, words);
      assert_memory_equal(words, slot, sizeof(slot));

      struct a2xx_fetch fetch = a2xx_decode_fetch(slot);
      a2xx_encode_fetch(&fetch, words);
      assert_memory_equal(words, slot, sizeof(slot));
   }
}

FIXTURE_TEST(any_decodable_code_comes_back_the_same)
{
   uint32_t seed = 1;
   for (unsigned i = 0; i < 2000; i++) {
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
      if (a2xx_assemble((struct isa_source){ text, length, "a" }, &f->arena, &code, &f->diag))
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
      cmocka_unit_test(each_layout_covers_its_bits_once),
      WITH_FIXTURE(swizzles_are_encoded_as_offsets),
      WITH_FIXTURE(mesas_programs_read_as_their_sources_say),
      WITH_FIXTURE(the_documented_forms_need_no_braces),
      WITH_FIXTURE(a_const_form_spreads_its_register_over_three_fields),
      WITH_FIXTURE(the_builder_lays_a_loop_out_as_mesa_did),
      WITH_FIXTURE(the_builder_parts_kinds_and_keeps_pairs),
      WITH_FIXTURE(layout_and_comments_do_not_matter),
      WITH_FIXTURE(assembly_errors_have_place_and_cause),
      WITH_FIXTURE(a_program_must_be_whole_slots_that_fit_the_store),
      cmocka_unit_test(any_slot_is_encoded_as_it_was_decoded),
      WITH_FIXTURE(any_decodable_code_comes_back_the_same),
      WITH_FIXTURE(damaged_text_is_refused_or_assembles_to_decodable_code),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
