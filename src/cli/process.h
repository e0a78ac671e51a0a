/* Child processes that cannot outlive gallite, however it ends.
 *
 * Another program runs under a guard: a process of ours that adopts whatever the program starts,
 * and kills it all once the program or gallite is gone. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>
#include <sys/types.h>

/* As in a shell. */
enum { CLI_CANNOT_RUN = 126, CLI_NOT_FOUND = 127, CLI_KILLED = 128 };

/* SIGCHLD, and the signals that ask a process to end, held back to be read from a descriptor. */
struct cli_signals {
   int descriptor;
   sigset_t held, held_before;
};

/* Call it before the rest. */
struct cli_signals cli_hold_signals(void);

/* Lets them act again. */
void cli_release_signals(const struct cli_signals *signals);

/* Waits for one. */
struct signalfd_siginfo cli_next_signal(const struct cli_signals *signals);

/* The child exits with what `run` returns. It never sees the held signals. */
pid_t cli_fork(int (*run)(void *data), void *data);

struct cli_launch {
   char *const *argv;
   void (*prepare)(const void *data); /* in the new process, before it becomes the program */
   const void *data;
   bool shielded; /* from Ctrl-C and the like */
};

/* Gives the guard, which exits with the program's status as cli_exit_status() has it, and passes on
 * the held signals that gallite sends it. */
pid_t cli_start_guarded(const struct cli_signals *signals, const struct cli_launch *launch);

/* Passes one of the held signals on, unless it has come from a terminal and so reached the program
 * as well. */
void cli_relay_signal(pid_t guard, struct signalfd_siginfo info);

/* Starts a program, relays signals to it, and gives its exit status. */
int cli_run_guarded(const struct cli_signals *signals, const struct cli_launch *launch);

/* For a `prepare`: adds a shared object to LD_PRELOAD. */
void cli_preload(const char *path);

/* Makes a guard kill what it guards. It still has to be waited for. */
void cli_stop_guarded(pid_t guard);

/* From a status of waitpid(). */
int cli_exit_status(int wait_status);

/* For calls that fail only when the system is out of something: ends gallite if `result` is -1. */
int cli_must(int result, const char *what);
