/* gallite disasm: a binary to text. */
#include "cli/translate.h"

enum cli_status cli_disasm(int argc, char **argv)
{
   return cli_translate("Turns a binary into text, which asm turns back into the same bytes."
                        "\vExample: gallite disasm -t mali400 sprite.bin",
                        CLI_TO_TEXT, argc, argv);
}
