#include "cli/crash.h"

#include "cli/cli.h"
#include "glsl/glsl.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP };
static struct sigaction earlier_actions[NSIG]; /* which may be a sanitizer's */

static void handle(int number, siginfo_t *info, void *context)
{
   (void)context;
   if (gir_glslang_is_running()) {
      /* That can happen anywhere, even while glslang holds its lock, so there is no going on. */
      if (number == SIGABRT && errno == ENOMEM)
         cli_out_of_memory();
      gir_abandon_glslang(sigdescr_np(number));
   }

   /* A faulting instruction raises its signal again. */
   sigaction(number, &earlier_actions[number], NULL);
   if (info->si_code <= 0)
      raise(number);
}

static void install_handler(void)
{
   const struct sigaction action = { .sa_sigaction = handle,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER };
   for (size_t i = 0; i < GIR_COUNT_OF(fatal_signals); i++)
      sigaction(fatal_signals[i], &action, &earlier_actions[fatal_signals[i]]);
}

void cli_survive_glslang(void)
{
   static _Thread_local bool prepared;
   if (prepared)
      return;
   prepared = true;

   /* The crash may be an overflow of the thread's own stack. */
   static _Thread_local char spare_stack[1 << 16];
   stack_t present;
   if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
      sigaltstack(&(stack_t){ .ss_sp = spare_stack, .ss_size = sizeof(spare_stack) }, NULL);

   static pthread_once_t installed = PTHREAD_ONCE_INIT;
   pthread_once(&installed, install_handler);
}
