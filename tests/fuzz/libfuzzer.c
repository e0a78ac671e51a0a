/* The entry point for libFuzzer. GALLITE_FUZZ_TARGET names the target, and GALLITE_FUZZ_SECONDS may
 * limit the processor time. */
#include "targets.h"

#include "util/bits.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

static const struct fuzz_target *target;

/* libFuzzer's own limit is by the clock. On SIGUSR1 it finishes the input at hand, and stops. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
   (void)argc, (void)argv;
   target = fuzz_find_target(getenv("GALLITE_FUZZ_TARGET"));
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
   fuzz_run(target, bytes, size);
   return 0;
}

static uint32_t mutate_word(uint32_t word, unsigned *seed)
{
   /* The ends of the integers; then 1, -1, the largest, infinity and NaN as floats. */
   static const uint32_t edges[] = { 0,          0xffff,     0x7fffffff, 0x80000000, 0xffffffff,
                                     0x3f800000, 0xbf800000, 0x7f7fffff, 0x7f800000, 0x7fc00000 };
   uint32_t choice = rand_r(seed);
   switch (rand_r(seed) % 5) {
   case 0: return choice % 16;
   case 1: return word + choice % 5 - 2;
   case 2: return word ^ 1u << choice % 32;
   case 3: return 1u << choice % 32;
   default: return edges[choice % GIR_COUNT_OF(edges)];
   }
}

/* Most of libFuzzer's own mutations shift the words that follow, which ends the parse there. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
   uint32_t word;
   if (!target->reads_words || size < sizeof(word) || rand_r(&seed) % 3 == 0)
      return LLVMFuzzerMutate(bytes, size, most);
   uint8_t *at = bytes + rand_r(&seed) % (size / sizeof(word)) * sizeof(word);
   memcpy(&word, at, sizeof(word));
   word = mutate_word(word, &seed);
   memcpy(at, &word, sizeof(word));
   return size;
}
