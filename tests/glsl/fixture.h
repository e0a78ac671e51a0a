/* Reads and runs small shaders, for the tests of the GLSL and SPIR-V readers. */
#pragma once

#include "../unit/test.h"
#include "glsl/glsl.h"
#include "ir/interp/interp.h"

#include <stdlib.h>

struct fixture {
   struct gir_arena arena;
   jmp_buf out_of_memory;
   struct gir_diag diag;
   struct gir_glsl_options options;
   struct gir_program program;
};

/* Defines a test, whose body sees a fresh `struct fixture *f`. */
#define READER_TEST(name)                      \
   static void name##_body(struct fixture *f); \
   TEST(name)                                  \
   {                                           \
      with_fixture(name##_body);               \
   }                                           \
   static void name##_body(struct fixture *f)

static inline void with_fixture(void (*body)(struct fixture *f))
{
   struct fixture *f = test_calloc(1, sizeof(*f));
   f->arena.guard = &f->out_of_memory;
   if (setjmp(f->out_of_memory))
      fail_msg("out of memory");
   body(f);
   gir_arena_finish(&f->arena);
   test_free(f);
}

static inline const char *log_of(const struct fixture *f)
{
   return gir_text_string(&f->diag.log);
}

GIR_PRINTF(2, 3) static inline const char *format(struct fixture *f, const char *pattern, ...)
{
   struct gir_text text = { &f->arena };
   va_list args;
   va_start(args, pattern);
   gir_text_vprintf(&text, pattern, args);
   va_end(args);
   return gir_text_string(&text);
}

static inline void clear_log(struct fixture *f)
{
   f->diag = (struct gir_diag){ .log.arena = &f->arena };
}

/* The file is a fragment shader or a .shader_test. */
static inline bool read_text(struct fixture *f, const char *file, const char *text)
{
   struct gir_glsl_source source = { file, text, strlen(text), strstr(file, ".shader_test"),
                                     GIR_STAGE_FRAGMENT };
   clear_log(f);
   return gir_read_glsl(&f->arena, &f->diag, &source, 1, &f->options, &f->program);
}

static inline void expect_read(struct fixture *f, const char *file, const char *text)
{
   if (!read_text(f, file, text))
      fail_msg("%s", log_of(f));
}

static inline void expect_log(const struct fixture *f, enum gallite_error error, const char *part)
{
   if (f->diag.error != error || !strstr(log_of(f), part))
      fail_msg("wanted error %d with \"%s\", got %d with \"%s\"", error, part, f->diag.error,
               log_of(f));
}

static inline const struct gir_variable *variable_named(const struct gir_shader *shader,
                                                        const char *name)
{
   for (uint32_t i = 0; i < shader->variables.count; i++) {
      const struct gir_variable *variable = &shader->variables.items[i];
      if (variable->name && strcmp(variable->name, name) == 0)
         return variable;
   }
   return NULL;
}

struct vec4 {
   float lanes[4];
};

/* Gives the first output, where the first uniform slot holds `u`. */
static inline struct vec4 run_shader(const struct gir_shader *shader, struct vec4 u)
{
   uint32_t words[4];
   memcpy(words, &u, sizeof(words));
   struct gir_run run = { .uniforms = { words, 1 } };
   struct gir_interp *interp = gir_interp_create(shader);
   assert_non_null(interp);
   assert_int_equal(gir_interp_run(interp, &run), GIR_RUN_DONE);
   assert_int_equal(run.invocations[0].outputs[0].defined, 0xf);

   struct vec4 result;
   memcpy(&result, run.invocations[0].outputs[0].words, sizeof(result));
   return result;
}
