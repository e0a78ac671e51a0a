/* The entry point for libFuzzer. GALLITE_FUZZ_TARGET names the target, and GALLITE_FUZZ_SECONDS may
 * limit the processor time. */
#include "targets.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer's own limit is by the clock. On SIGUSR1 it finishes the input at hand, and stops. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
   (void)argc, (void)argv;
   const char *seconds = getenv("GALLITE_FUZZ_SECONDS");
   struct itimerspec limit = { .it_value.tv_sec = seconds ? strtol(seconds, NULL, 10) : 0 };
   struct sigevent stop = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
   timer_t timer;
   fuzz_require(timer_create(CLOCK_PROCESS_CPUTIME_ID, &stop, &timer) == 0 &&
                   timer_settime(timer, 0, &limit, NULL) == 0,
                "the time can be limited", "");
   return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
   fuzz_run(fuzz_find_target(getenv("GALLITE_FUZZ_TARGET")), bytes, size);
   return 0;
}
