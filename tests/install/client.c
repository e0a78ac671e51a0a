/* Both C and C++. Prints the listing of a shader, in the language that its argument names. */
#include <gallite/gallite.h>
#include <stdio.h>
#include <string.h>

#ifdef WITH_PIPE
#include <gallite/pipe.h>
#endif

/* Another library may have any name that does not start with gallite_. */
int gir_fail;

int main(int argc, char **argv)
{
   if (argc != 2)
      return 2;
   const char *text = strcmp(argv[1], "tgsi") == 0
                         ? "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nMOV OUT[0], CONST[0]\nEND\n"
                         : "uniform lowp vec4 tint; void main() { gl_FragColor = tint; }";
   struct gallite_source source = { "tint", argv[1], text, strlen(text) };

   struct gallite_context *context = gallite_context_create();
   struct gallite_program *program = gallite_compile(context, "mali400", &source, 1, NULL, 0);
   const char *listing = gallite_program_text(program, GALLITE_TEXT_ASSEMBLY);
   fputs(listing ? listing : gallite_program_diagnostics(program), stdout);
   gallite_context_destroy(context);
#ifdef WITH_PIPE
   gallite_screen_destroy(NULL);
#endif
   return 0;
}
