/* The library's use of malloc(), which the linker routes through this file. */
#include "../unit/test.h"

#include <gallite/gallite.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned num_calls;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
   num_calls++;
   return __real_malloc(size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* The caller frees the bytes. */
static struct gallite_source tgsi_chain(unsigned length)
{
   char *text;
   size_t size;
   FILE *stream = open_memstream(&text, &size);
   fputs("FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL CONST[0..1]\n"
         "DCL TEMP[0]\nADD TEMP[0], CONST[0], CONST[1]\n",
         stream);
   for (unsigned i = 0; i < length; i++)
      fputs("MAD TEMP[0], TEMP[0].yzwx, IN[0], CONST[1]\n", stream);
   fputs("MOV OUT[0], TEMP[0]\nEND\n", stream);
   fclose(stream);
   return (struct gallite_source){ "chain.tgsi", NULL, text, size };
}

TEST(a_warm_context_allocates_nothing)
{
   struct gallite_source source = tgsi_chain(200);
   struct gallite_context *context = gallite_context_create();
   for (unsigned round = 0; round < 3; round++) {
      num_calls = 0;
      struct gallite_program *program = gallite_compile(context, "mali400", &source, 1, NULL, 0);
      assert_int_equal(gallite_program_error(program), GALLITE_OK);
      assert_int_equal(num_calls > 0, round == 0);
   }
   gallite_context_destroy(context);
   free((void *)source.bytes);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warm_context_allocates_nothing),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
