/* gallite asm: text to a binary. */
#include "cli/translate.h"

enum cli_status cli_asm(int argc, char **argv)
{
   return cli_translate("Turns assembly text, as compile and disasm print it, into a binary."
                        "\vExample: gallite asm -t mali400 -o sprite.bin sprite.s",
                        CLI_TO_BINARY, argc, argv);
}
