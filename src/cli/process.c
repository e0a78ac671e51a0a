#include "cli/process.h"

#include "cli/cli.h"
#include "util/bits.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Tells a guard to stop. */
#define STOP_SIGNAL SIGRTMIN

int cli_must(int result, const char *what)
{
   if (result == -1) {
      cli_fail(stderr, "gallite", "cannot %s: %m", what);
      _Exit(CLI_FAILED);
   }
   return result;
}

int cli_exit_status(int wait_status)
{
   return WIFSIGNALED(wait_status) ? CLI_KILLED + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

struct cli_signals cli_hold_signals(void)
{
   const int held[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, STOP_SIGNAL };
   struct cli_signals signals;
   sigemptyset(&signals.held);
   for (size_t i = 0; i < GIR_COUNT_OF(held); i++)
      sigaddset(&signals.held, held[i]);
   sigprocmask(SIG_BLOCK, &signals.held, &signals.held_before);
   signal(SIGCHLD, SIG_DFL); /* children would vanish if our parent had left it ignored */
   signals.descriptor = cli_must(signalfd(-1, &signals.held, SFD_CLOEXEC), "watch signals");
   return signals;
}

void cli_release_signals(const struct cli_signals *signals)
{
   close(signals->descriptor);
   sigprocmask(SIG_SETMASK, &signals->held_before, NULL);
}

struct signalfd_siginfo cli_next_signal(const struct cli_signals *signals)
{
   struct signalfd_siginfo info;
   cli_must(TEMP_FAILURE_RETRY(read(signals->descriptor, &info, sizeof(info))), "read a signal");
   return info;
}

/* A fork whose child gets `death_signal` when its parent ends. */
static pid_t fork_tied(int death_signal)
{
   pid_t parent = getpid(), child = cli_must(fork(), "start a process");
   if (child == 0) {
      prctl(PR_SET_PDEATHSIG, death_signal);
      if (getppid() != parent)
         _Exit(CLI_FAILED);
   }
   return child;
}

pid_t cli_fork(int (*run)(void *data), void *data)
{
   pid_t child = fork_tied(SIGKILL);
   if (child == 0)
      _Exit(run(data));
   return child;
}

static _Noreturn void become(const struct cli_signals *signals, const struct cli_launch *launch)
{
   launch->prepare(launch->data);
   signal(SIGPIPE, SIG_DFL); /* main() ignores these two */
   signal(SIGXFSZ, SIG_DFL);
   if (!launch->shielded)
      sigprocmask(SIG_SETMASK, &signals->held_before, NULL);

   execvp(launch->argv[0], launch->argv);
   int status = errno == ENOENT ? CLI_NOT_FOUND : CLI_CANNOT_RUN;
   cli_fail(stderr, launch->argv[0], "cannot run: %m");
   _Exit(status);
}

/* Gives the program's exit status, or that of a kill if the guard is told to stop first. */
static int watch(const struct cli_signals *signals, pid_t program)
{
   for (;;) {
      struct signalfd_siginfo info = cli_next_signal(signals);
      if ((int)info.ssi_signo == STOP_SIGNAL)
         return CLI_KILLED + SIGKILL;
      if (info.ssi_signo != SIGCHLD && (pid_t)info.ssi_pid == getppid())
         kill(program, (int)info.ssi_signo);

      int status;
      for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
         if (ended == program)
            return cli_exit_status(status);
      }
   }
}

/* The children of those killed become ours, and die in a later round. */
static void kill_descendants(void)
{
   for (bool killed = true; killed; waitpid(-1, NULL, killed ? 0 : WNOHANG)) {
      FILE *children = fopen("/proc/thread-self/children", "re");
      if (!children)
         return;
      killed = false;
      for (char word[16]; fscanf(children, "%15s", word) == 1;)
         killed |= kill((pid_t)strtol(word, NULL, 10), SIGKILL) == 0;
      fclose(children);
   }
}

pid_t cli_start_guarded(const struct cli_signals *signals, const struct cli_launch *launch)
{
   pid_t guard = fork_tied(STOP_SIGNAL);
   if (guard)
      return guard;

   prctl(PR_SET_CHILD_SUBREAPER, 1);
   pid_t program = fork_tied(SIGKILL);
   if (program == 0)
      become(signals, launch);
   int status = watch(signals, program);
   kill_descendants();
   _Exit(status);
}

void cli_relay_signal(pid_t guard, struct signalfd_siginfo info)
{
   if (info.ssi_code != SI_KERNEL)
      kill(guard, (int)info.ssi_signo);
}

int cli_run_guarded(const struct cli_signals *signals, const struct cli_launch *launch)
{
   pid_t guard = cli_start_guarded(signals, launch);
   for (int status;;) {
      struct signalfd_siginfo info = cli_next_signal(signals);
      if (info.ssi_signo != SIGCHLD)
         cli_relay_signal(guard, info);
      else if (waitpid(guard, &status, WNOHANG) > 0)
         return cli_exit_status(status);
   }
}

void cli_preload(const char *path)
{
   const char *others = getenv("LD_PRELOAD");
   char *all;
   if (asprintf(&all, "%s %s", others ? others : "", path) < 0)
      cli_out_of_memory();
   setenv("LD_PRELOAD", all, true);
   free(all);
}

void cli_stop_guarded(pid_t guard)
{
   kill(guard, STOP_SIGNAL);
}
