/* The calling thread is worker 0. If no other can be started, it does all the work. */
#include "model/common/parallel.h"

#include "util/bits.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

struct queue {
   model_task *task;
   void *data;
   unsigned count;
   atomic_uint next;
};

struct worker {
   struct queue *queue;
   pthread_t thread;
   struct model_failure failure;
};

static void *work(void *data)
{
   struct worker *worker = data;
   struct queue *queue = worker->queue;
   struct model_failure *failure = &worker->failure;
   while ((failure->index = atomic_fetch_add(&queue->next, 1)) < queue->count) {
      if (!queue->task(queue->data, failure->worker, failure->index)) {
         failure->failed = true;
         atomic_store(&queue->next, queue->count);
         break;
      }
   }
   return NULL;
}

static unsigned usable_cores(void)
{
   cpu_set_t cores;
   return sched_getaffinity(0, sizeof(cores), &cores) ? 1 : CPU_COUNT(&cores);
}

/* Gives how many workers there now are. Signals stay with the program's own threads. */
static unsigned start_helpers(struct worker *workers, unsigned wanted)
{
   sigset_t all, before;
   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, &before);
   unsigned count = 1;
   while (count < wanted && !pthread_create(&workers[count].thread, NULL, work, &workers[count]))
      count++;
   pthread_sigmask(SIG_SETMASK, &before, NULL);
   return count;
}

struct model_failure model_run_parallel(model_task *task, void *data, unsigned count,
                                        bool worthwhile)
{
   struct queue queue = { task, data, count };
   struct worker workers[MODEL_MAX_WORKERS];
   for (unsigned i = 0; i < MODEL_MAX_WORKERS; i++)
      workers[i] = (struct worker){ &queue, .failure.worker = i };

   unsigned started = 1;
   if (worthwhile && count > 1) {
      unsigned cores = usable_cores();
      started = start_helpers(workers, GIR_MIN(GIR_MIN(cores, count), MODEL_MAX_WORKERS));
   }
   work(&workers[0]);

   struct model_failure first = workers[0].failure;
   for (const struct worker *w = workers + 1; w < workers + started; w++) {
      pthread_join(w->thread, NULL);
      if (w->failure.failed && (!first.failed || w->failure.index < first.index))
         first = w->failure;
   }
   return first;
}
