/* What the IR's unit tests share: an arena for each test, files, and a check of the round trips. */
#pragma once

#include "../passes/generate.h"
#include "../unit/test.h"
#include "ir/clone.h"
#include "ir/serialize/serialize.h"
#include "ir/text/text.h"
#include "ir/validate.h"

#include <stdio.h>
#include <stdlib.h>

struct fixture {
   struct gir_arena arena;
   struct gir_diag diag;
};

static inline void reset(struct fixture *f)
{
   gir_arena_reset(&f->arena);
   f->diag = (struct gir_diag){ .log.arena = &f->arena };
}

static inline void with_fixture(void (*body)(void *data))
{
   struct fixture f = { 0 };
   reset(&f);
   assert_true(gir_arena_guard(&f.arena, body, &f));
   gir_arena_finish(&f.arena);
}

/* The body has `struct fixture *f`. */
#define IR_TEST(name)                          \
   static void name##_body(struct fixture *f); \
   static void name##_start(void *data)        \
   {                                           \
      name##_body(data);                       \
   }                                           \
   TEST(name)                                  \
   {                                           \
      with_fixture(name##_start);              \
   }                                           \
   static void name##_body(struct fixture *f)

static inline const char *said(const struct fixture *f)
{
   return gir_text_string(&f->diag.log);
}

static inline void assert_said(const struct fixture *f, const char *expected)
{
   if (!f->diag.error || !strstr(said(f), expected))
      fail_msg("expected the error \"%s\", found \"%s\"", expected, said(f));
}

static inline struct gir_shader *parse(struct fixture *f, const char *text)
{
   struct gir_shader *shader = gir_parse(&f->arena, &f->diag, "test.gir", text, strlen(text));
   if (!shader)
      fail_msg("%s%s", said(f), text);
   return shader;
}

static inline struct gir_text read_file(struct fixture *f, const char *path)
{
   struct gir_text text = { .arena = &f->arena };
   FILE *file = fopen(path, "rb");
   assert_non_null(file);
   char block[BUFSIZ];
   for (size_t length; (length = fread(block, 1, sizeof(block), file));)
      gir_text_append(&text, block, length);
   fclose(file);
   return text;
}

static inline struct gir_text read_sample(struct fixture *f, const char *extension)
{
   struct gir_text path = { .arena = &f->arena };
   const char *source = getenv("GALLITE_SOURCE_DIR");
   gir_text_printf(&path, "%s/tests/ir/formats/version1.%s", source ? source : ".", extension);
   return read_file(f, gir_text_string(&path));
}

/* Compares the instructions themselves, so that a field that the printer forgets is noticed. Types
 * may be renumbered, and an undef's swizzle means nothing. */
static inline void assert_same_code(const struct gir_impl *a, const struct gir_impl *b)
{
   assert_int_equal(a->instrs.count, b->instrs.count);
   gir_for_each_def (def, a) {
      const struct gir_instr *x = gir_instr(a, def), *y = gir_instr(b, def);
      assert_memory_equal(x, y, offsetof(struct gir_instr, first_src));
      for (unsigned i = x->type == GIR_INSTR_DEREF; i < x->num_words; i++)
         assert_int_equal(gir_words(a, x)[i], gir_words(b, y)[i]);
      for (unsigned i = 0; i < x->num_srcs; i++) {
         struct gir_src from = gir_srcs(a, x)[i], to = gir_srcs(b, y)[i];
         to.swizzle = to.def == GIR_UNDEF ? from.swizzle : to.swizzle;
         assert_memory_equal(&from, &to, sizeof(from));
      }
   }
}

static inline void assert_round_trips(struct fixture *f, const struct gir_shader *shader)
{
   size_t size;
   const void *bytes = gir_serialize(shader, &size);
   const char *text = gir_print_with(shader, GIR_PRINT_LOCATIONS);
   const struct gir_shader *copies[] = {
      parse(f, text),
      gir_deserialize(&f->arena, &f->diag, "test.girb", bytes, size),
      gir_clone_shader(&f->arena, &f->diag, shader),
   };
   for (size_t i = 0; i < GIR_COUNT_OF(copies); i++) {
      if (!copies[i])
         fail_msg("%s%s", said(f), text);
      assert_string_equal(gir_print_with(copies[i], GIR_PRINT_LOCATIONS), text);
      for (uint32_t j = 0; j < shader->functions.count; j++) {
         if (shader->functions.items[j]->impl)
            assert_same_code(shader->functions.items[j]->impl, copies[i]->functions.items[j]->impl);
      }
   }
}
