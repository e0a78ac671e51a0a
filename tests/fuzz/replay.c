/* Usage: replay TARGET FILE... Runs a fuzz target on files, and says which it accepts. */
#include "targets.h"

#include <stdio.h>

int main(int argc, char **argv)
{
   const struct fuzz_target *target = fuzz_find_target(argv[1]);
   for (int i = 2; i < argc; i++) {
      static uint8_t buffer[1 << 20];
      FILE *file = fopen(argv[i], "rb");
      fuzz_require(file, "the file is there", argv[i]);
      size_t size = fread(buffer, 1, sizeof(buffer), file);
      fclose(file);

      /* At the buffer's end, a sanitizer sees a read beyond the input. */
      const uint8_t *bytes = memmove(buffer + sizeof(buffer) - size, buffer, size);
      printf("%s: ", argv[i]);
      fflush(stdout);
      puts(fuzz_run(target, bytes, size) ? "accepted" : "refused");
   }
   return 0;
}
