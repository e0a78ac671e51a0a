/* Queries. Each is the difference between two readings of a counter or of the clock, and so its
 * result is known as soon as it ends. */
#include "pipe/common/pipe.h"

#include <stdlib.h>

struct gallite_query {
   struct gallite_pipe *pipe;
   enum gallite_query_kind kind;
   enum { UNUSED, ACTIVE, ENDED } phase;
   uint64_t begin, end;
};

static bool counts_samples(enum gallite_query_kind kind)
{
   return kind == GALLITE_QUERY_SAMPLES_PASSED || kind == GALLITE_QUERY_ANY_SAMPLE_PASSED;
}

struct gallite_query *gallite_query_create(struct gallite_pipe *pipe, enum gallite_query_kind kind)
{
   if (!counts_samples(kind) && kind != GALLITE_QUERY_TIMESTAMP &&
       kind != GALLITE_QUERY_TIME_ELAPSED) {
      pipe_fail_argument(pipe->screen, "there is no kind of query %u", kind);
      return NULL;
   }
   struct gallite_query *query = pipe_calloc(pipe->screen, 1, sizeof(*query));
   if (query)
      *query = (struct gallite_query){ pipe, kind };
   return query;
}

static void enter(struct gallite_query *query, unsigned phase)
{
   if (counts_samples(query->kind))
      query->pipe->num_counting += (phase == ACTIVE) - (query->phase == ACTIVE);
   query->phase = phase;
}

void gallite_query_destroy(struct gallite_query *query)
{
   if (query)
      enter(query, UNUSED);
   free(query);
}

/* The GPUs have no clock, so the host's is read once they are idle. */
static bool take_reading(const struct gallite_query *query, uint64_t *reading)
{
   if (counts_samples(query->kind)) {
      *reading = query->pipe->samples_passed;
      return true;
   }
   bool idle = pipe_queue_drain(query->pipe->screen);
   *reading = pipe_now();
   return idle;
}

static enum gallite_error refuse(const struct gallite_query *query, const char *reason)
{
   pipe_fail_argument(query->pipe->screen, "the query %s", reason);
   return GALLITE_ERROR_ARGUMENT;
}

enum gallite_error gallite_query_begin(struct gallite_query *query)
{
   if (query->kind == GALLITE_QUERY_TIMESTAMP || query->phase == ACTIVE)
      return refuse(query, "has begun already, or is a timestamp");
   enter(query, ACTIVE);
   return pipe_status(query->pipe->screen, take_reading(query, &query->begin));
}

enum gallite_error gallite_query_end(struct gallite_query *query)
{
   if (query->kind != GALLITE_QUERY_TIMESTAMP && query->phase != ACTIVE)
      return refuse(query, "has not begun");
   enter(query, ENDED);
   return pipe_status(query->pipe->screen, take_reading(query, &query->end));
}

enum gallite_error gallite_query_result(struct gallite_query *query, uint64_t *result)
{
   if (query->phase != ENDED)
      return refuse(query, "has not ended");
   uint64_t difference = query->end - query->begin;
   *result = query->kind == GALLITE_QUERY_ANY_SAMPLE_PASSED ? difference != 0 : difference;
   return GALLITE_OK;
}
