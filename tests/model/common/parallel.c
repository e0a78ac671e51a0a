/* Tasks run once each, failures are the same whatever the timing, and a forked child can work. */
#include "values.h"

#include "model/common/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define TASKS 64

struct record {
   unsigned first_failing;
   atomic_uint runs[TASKS], busy[MODEL_MAX_WORKERS], clashes;
   unsigned last_task[MODEL_MAX_WORKERS];
};

static bool task(void *data, unsigned worker, unsigned index)
{
   struct record *record = data;
   record->clashes += atomic_exchange(&record->busy[worker], 1);
   if (index == record->first_failing)
      sched_yield(); /* so that a later one may fail sooner */
   record->runs[index]++;
   record->last_task[worker] = index;
   record->busy[worker] = 0;
   return index < record->first_failing;
}

static bool runs_rightly(unsigned first_failing, bool worthwhile)
{
   struct record record = { first_failing };
   struct model_failure failure = model_run_parallel(task, &record, TASKS, worthwhile);
   bool right = !record.clashes && failure.failed == (first_failing < TASKS);
   for (unsigned i = 0; i < TASKS; i++)
      right &= i <= first_failing ? record.runs[i] == 1
                                  : record.runs[i] <= (i < first_failing + MODEL_MAX_WORKERS);
   return right && (!failure.failed || (failure.index == first_failing &&
                                        record.last_task[failure.worker] == first_failing));
}

TEST(the_lowest_failure_is_reported)
{
   for (unsigned first_failing = 0; first_failing <= TASKS; first_failing++)
      assert_true(runs_rightly(first_failing, true) && runs_rightly(first_failing, false));
}

TEST(a_forked_child_works_too)
{
   assert_true(runs_rightly(TASKS, true));
   pid_t child = fork();
   if (!child)
      _exit(!runs_rightly(TASKS, true));
   int status = -1;
   assert_int_equal(waitpid(child, &status, 0), child);
   assert_int_equal(status, 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_lowest_failure_is_reported),
      cmocka_unit_test(a_forked_child_works_too),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
