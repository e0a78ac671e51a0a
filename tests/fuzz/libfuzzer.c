/* The entry point for libFuzzer. GALLITE_FUZZ_TARGET names the target. */
#include "targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
   fuzz_run(fuzz_find_target(getenv("GALLITE_FUZZ_TARGET")), bytes, size);
   return 0;
}
