/* The entry point for libFuzzer. GALLITE_FUZZ_TARGET names the target. */
#include "targets.h"

#include <signal.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer's own limit is by the clock. On this signal it finishes the input at hand. */
static void finish(int number)
{
   (void)number;
   raise(SIGUSR1);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
   (void)argc, (void)argv;
   sigaction(SIGXCPU, &(struct sigaction){ .sa_handler = finish, .sa_flags = SA_RESTART }, NULL);
   return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
   fuzz_run(fuzz_find_target(getenv("GALLITE_FUZZ_TARGET")), bytes, size);
   return 0;
}
