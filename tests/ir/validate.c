/* Breaks the validator's rules one at a time: in text where text can, and otherwise in memory. */
#include "fixture.h"
#include "ir/intrinsic.h"

static const char *const broken[][2] = {
   { "else", "`else` has no `if`" },
   { "loop\nendif", "`endif` has no `if`" },
   { "if true\nendloop", "`endloop` has no `loop`" },
   { "discard\nloop", "t:2:1: error: invalid IR: this is never closed" },
   { "if true\nbreak\nendif", "must be in a loop" },
   { "return\nloop\nendloop", "nothing may follow a jump" },
   { "loop\nendloop\ndiscard", "nothing reaches must be empty" },
   { "if true\n%x = mov 1\nendif\nmov %x", "t:4:1: error: invalid IR: source 0 is not in sight" },
   { "if true\n%x = mov 1\nelse\nmov %x\nendif", "not in sight" },
   { "loop\n%x = mov 1\nbreak\nendloop\nmov %x", "not in sight" },
   { "if true\n%x = mov 1\nendif\nphi %x, %x", "source 1 is not in sight" },
   { "loop\nphi 0, %x, %x\nif true\ncontinue\nendif\n%x = mov 1\nendloop", "source 1 is not in" },
   { "if true\nreturn\nendif\nphi 1, 2", "has 2 sources, but its block has 1 edges" },
   { "if true\nphi 1\nendif", "a phi must stand directly after" },
   { "%x = mov (1, 2)\nmov %x.z", "does not fit its def of 2 lanes" },
   { "fadd (1, 2), (1, 2, 3)", "source 1 must be 32x2" },
   { "fadd 1:16, 1:32", "source 1 must be 16x1" },
   { "ishl 1:16, 1:16", "source 1 must be 32x1" },
   { "fneg true", "fneg cannot read 1 bits" },
   { "i2f.8 1", "i2f cannot give 8 bits" },
   { "fdot.32x2 (1, 2), (3, 4)", "the result must be 32x1" },
   { "vec (1, 2), 3", "source 0 must be 32x1" },
   { "if 1:32\nendif", "source 0 must be 1x1" },
   { "discard.32", "the result cannot have" },
   { "load_input.exact 0", "cannot have these flags" },
   { "%x = load_input 0\nfneg.convergent %x", "must be marked divergent" },
   { "load_input.32x2 0", "the result must be 32x4" },
   { "load_input 65536", "slots: needs 65537, the limit is 65536" },
   { "load_ssbo 0, (1, 2), 0", "source 0 must be 32x1" },
   { "vote_any 1:32", "source 0 must be 1x1" },
   { "read_first_invocation.32x2 1", "the result must be 32x1" },
   { "image_load 0, (1, 2), 0, 0 image_dim=3d", "source 0 must be 32x3" },
   { "emit_vertex stream=4", "there is no such stream" },
   { "bit_count 1:64", "source 0 must be 32x1" },
   { "unpack_64_2x32_split_x 1", "source 0 must be 64x1" },
   { "txf.ms (1, 2) lod=0", "does not suit this dimension" },
   { "txs", "`txs` a lod" },
   { "tex (1, 2) component=1", "there is no such component" },
   { "tex.int.uint (1, 2)", "no such dimension or texture flag" },
   { "ssbo @b: u32\nload_deref @b", "a resource has no derefs" },
   { "input @v: f32 per_vertex\nload_deref @v", "only intrinsics can name a vertex" },
   { "uniform @i: image.2d", "has the mode `image`" },
   { "load_uniform_indirect 0, 1 range=0", "the range is empty" },
   { "load_param 0", "no such parameter" },
   { "store_output 0, (1, 2) write_mask=z", "a lane that the value lacks" },
   { "store_preamble 0, 1", "only the preamble" },
   { "load_reg 1", "must be a register" },
   { "decl_reg bit_size=3", "the register has no valid shape" },
   { "%r = decl_reg\nload_reg %r base=1", "no such element" },
   { "%r = decl_reg\nload_reg_indirect %r, 0", "no such element" },
   { "%r = decl_reg\nmov %r", "must be a value" },
   { "load_deref 1", "must be a deref" },
   { "input @v: f32\nstore_deref @v, 1", "cannot be stored to" },
   { "input @v: f32[2]\nload_deref @v", "only vectors" },
   { "input @v: f32[2]\nderef_struct @v, 0", "no such part" },
   { "input @v: f32\ntex (0, 0) texture_deref=@v", "must be a sampler" },
   { "tex.3d (0, 0)", "source 0 must be 32x3" },
   { "tex.shadow (0, 0)", "has a comparator" },
   { "txl (0, 0) bias=1", "alone has a bias" },
   { "tex (0, 0) texture_offset=1", "needs a range" },
   { "tex (0, 0) texture=65536", "texture units: needs 65537" },
   { "input @v: f64", "a slot holds at most" },
   { "input @v: f32[0]", "needs its elements" },
   { "input @v: f32[2][2 columns]", "a matrix must be" },
   { "input @v: f32[65536][65536]", "slots: needs 4294967295" },
   { "input @v: f32 initializer={ 1 }", "only a uniform" },
   { "entry @f", "the entry point has no impl" },
   { "preamble @f(32) {\n}", "the preamble cannot have parameters" },
   { "function @f(32)\ncall @f", "expected 1 sources, found 0" },
   { "function @f(1)\ncall @f, 2", "source 0 must be 1x1" },
   { "function @f {\ncall @g\n}\nfunction @g {\ncall @f\n}", "f is called recursively" },
};

IR_TEST(rules_that_text_can_break)
{
   for (size_t i = 0; i < GIR_COUNT_OF(broken); i++, reset(f)) {
      gir_parse(&f->arena, &f->diag, "t", broken[i][0], strlen(broken[i][0]));
      assert_said(f, broken[i][1]);
   }
}

IR_TEST(rules_that_only_damage_can_break)
{
   struct gir_shader *s;
   struct gir_impl *impl;
   struct gir_instr *deref, *constant, *store;
#define DAMAGE(change, message)                                               \
   reset(f);                                                                  \
   s = parse(f, "output @v: b1[2]\n%e = deref_array @v, 0\n%c = const true\n" \
                "store_deref %e, %c\nfunction @other");                       \
   impl = s->entry->impl;                                                     \
   store = gir_instr(impl, impl->instrs.count - 1);                           \
   constant = store - 1;                                                      \
   deref = store - 2;                                                         \
   change;                                                                    \
   assert_false(gir_validate(s, GALLITE_ERROR_INVALID));                      \
   assert_said(f, message)

   DAMAGE(impl->function = NULL, "does not link back");
   DAMAGE(s->functions.items[1]->impl = impl, "the impl of other does not link back");
   DAMAGE(s->entry->impl = NULL, "has no impl");
   DAMAGE(s->entry->index = 1, "index must be its place");
   DAMAGE(s->entry->name = NULL, "needs a name");
   DAMAGE(s->functions.count = 0, "not among the shader's functions");
   DAMAGE(s->preamble = s->entry, "cannot be the preamble");
   DAMAGE(s->stage = GIR_STAGE_COUNT, "no such stage");
   DAMAGE(s->places.count = 0, "no place for its file");
   DAMAGE(s->types.items[0].bit_size = 32, "no such vector type");
   DAMAGE(s->types.items[1].element = 1, "only to earlier ones");
   DAMAGE(s->types.items[1].num_slots = 3, "those of its parts");
   DAMAGE(s->variables.items[0].type = 2, "no such type");
   DAMAGE(s->variables.items[0].semantic = GIR_SEMANTIC_COUNT, "no such semantic");
   DAMAGE(s->variables.items[0].mode = GIR_MODE_INPUT, "its variable's type and mode");
   DAMAGE(s->variables.count = 0, "no such variable");
   DAMAGE(impl->instrs.count = 0, "must start with the undef");
   DAMAGE(impl->contains = 0, "`contains` leaves");
   DAMAGE(store->op = GIR_INTRINSIC_COUNT, "no such instruction");
   DAMAGE(store->first_src = UINT32_MAX, "outside the impl");
   DAMAGE(store->num_words = 1, "expected 2 words");
   DAMAGE(store->loc = 99, "no such location");
   DAMAGE(gir_srcs(impl, store)[1].def = UINT32_MAX, "not in sight");
   DAMAGE(gir_srcs(impl, store)[1].swizzle = 0x10, "the swizzle of source 1");
   DAMAGE(gir_srcs(impl, store)[1].bit_size = 32, "but its def has 1");
   DAMAGE(gir_words(impl, constant)[0] = 2, "does not fit in 1 bits");
   DAMAGE(gir_words(impl, deref)[GIR_DEREF_WORD_MODE] = 0, "its parent's mode");
}

IR_TEST(set_impl_unties_both_old_partners)
{
   struct gir_shader *shader = parse(f, "function @a {\n}\nfunction @b {\n}");
   struct gir_function *a = shader->functions.items[0], *b = shader->functions.items[1];
   struct gir_impl *of_a = a->impl, *of_b = b->impl;

   gir_function_set_impl(a, of_b);
   assert_true(a->impl == of_b && of_b->function == a && !b->impl && !of_a->function);
   gir_function_set_impl(a, of_b);
   assert_true(a->impl == of_b && of_b->function == a);
   assert_true(gir_validate(shader, GALLITE_ERROR_INVALID));
   gir_function_set_impl(a, NULL);
   assert_true(!a->impl && !of_b->function);
}

static bool may_nest(struct fixture *f, unsigned depth, enum gallite_error error)
{
   struct gir_shader *shader = parse(f, "discard");
   for (unsigned i = 0; i < 2 * depth; i++) {
      struct gir_instr marker = { GIR_INSTR_CF, i < depth ? GIR_CF_LOOP : GIR_CF_ENDLOOP };
      gir_impl_append(&f->arena, shader->entry->impl, marker, NULL, NULL);
   }
   return gir_validate(shader, error);
}

IR_TEST(passes_may_nest_deeper_than_input)
{
   assert_true(may_nest(f, GIR_MAX_NESTING, GALLITE_ERROR_INVALID));
   assert_true(may_nest(f, 4 * GIR_MAX_NESTING, GALLITE_ERROR_INTERNAL));
   assert_false(may_nest(f, GIR_MAX_NESTING + 1, GALLITE_ERROR_INVALID));
   assert_false(may_nest(f, 4 * GIR_MAX_NESTING + 1, GALLITE_ERROR_INTERNAL));
   assert_int_equal(f->diag.error, GALLITE_ERROR_LIMIT);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(rules_that_text_can_break),
      cmocka_unit_test(rules_that_only_damage_can_break),
      cmocka_unit_test(set_impl_unties_both_old_partners),
      cmocka_unit_test(passes_may_nest_deeper_than_input),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
