/* Fails each allocation of a compile in turn. The arena has no chunks here, so each is a malloc().
 * LeakSanitizer sees what is left behind. */
#include "../unit/test.h"

#include <gallite/gallite.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned num_calls, failing_call;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;

void *__wrap_malloc(size_t size)
{
   return ++num_calls == failing_call ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
   return ++num_calls == failing_call ? NULL : __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct gallite_source text_source(const char *name, const char *text)
{
   return (struct gallite_source){ name, NULL, text, strlen(text) };
}

/* Returns whether the failure came too late to matter. */
static bool compile_with_failure(const char *target, const struct gallite_source *source,
                                 unsigned call)
{
   struct gallite_context *context = gallite_context_create();
   num_calls = 0;
   failing_call = call;
   struct gallite_program *program = gallite_compile(context, target, source, 1, NULL, 0);
   if (num_calls >= call) {
      assert_int_equal(gallite_program_error(program), GALLITE_ERROR_OUT_OF_MEMORY);
      assert_string_equal(gallite_program_diagnostics(program), "gallite: error: out of memory\n");
   }
   const char *text = gallite_program_text(program, GALLITE_TEXT_ASSEMBLY);
   bool untouched = num_calls < call;
   assert_int_equal(text != NULL, untouched);

   failing_call = 0;
   assert_int_equal(gallite_program_error(gallite_compile(context, target, source, 1, NULL, 0)),
                    GALLITE_OK);
   gallite_context_destroy(context);
   return untouched;
}

static int next_descriptor(void)
{
   int descriptor = dup(STDERR_FILENO);
   close(descriptor);
   return descriptor;
}

static void fail_each_allocation(const char *target, struct gallite_source source)
{
   int descriptor = next_descriptor();
   unsigned call = 1;
   while (!compile_with_failure(target, &source, call))
      call++;
   print_message("%s for %s: %u allocations\n", source.name, target, call - 1);
   assert_true(call > 20);
   assert_int_equal(next_descriptor(), descriptor);
}

TEST(of_a_context)
{
   failing_call = num_calls + 1;
   assert_null(gallite_context_create());
   failing_call = 0;
}

TEST(of_each_back_end)
{
   static const char text[] = "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\n"
                              "DCL SAMP[0]\nDCL CONST[0..1]\nDCL TEMP[0..1]\n"
                              "TEX TEMP[0], IN[0], SAMP[0], 2D\nADD TEMP[1], CONST[0], CONST[1]\n"
                              "BGNLOOP\nIF TEMP[0].xxxx\nBRK\nENDIF\n"
                              "MUL TEMP[0], TEMP[0].yzwx, TEMP[1]\nENDLOOP\n"
                              "MOV OUT[0], TEMP[0]\nEND\n";
   for (size_t i = 0; gallite_target_name(i); i++)
      fail_each_allocation(gallite_target_name(i), text_source("loop.tgsi", text));
}

/* GLSL goes through the SPIR-V reader. The test runs among the files that are to be included. */
TEST(of_each_reader)
{
   struct gallite_source source =
      text_source("a.shader_test", "[fragment shader]\n#version 110\n#include \"lib/half.glsl\"\n"
                                   "void main() { gl_FragColor = gl_FragCoord * HALF; }\n");
   fail_each_allocation("ir", source);

   struct gallite_context *context = gallite_context_create();
   struct gallite_program *program = gallite_compile(context, "ir", &source, 1, NULL, 0);
   fail_each_allocation("ir",
                        text_source("a.gir", gallite_program_text(program, GALLITE_TEXT_ASSEMBLY)));
   struct gallite_source binary = { "a.girb" };
   binary.bytes = gallite_program_binary(program, &binary.size);
   fail_each_allocation("ir", binary);
   gallite_context_destroy(context);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(of_a_context),
      cmocka_unit_test(of_each_back_end),
      cmocka_unit_test(of_each_reader),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
