/* A linear scan over the body. A temporary lives from its step to its last reader, or to the end of
 * the outermost loop that holds a reader but not the step. */
#include "pipe/common/vertex/program.h"

/* By step. */
struct lifetime {
   uint32_t last;        /* the last step that needs its result */
   uint32_t first_dying; /* a list of the steps whose `last` it is, each plus 1 */
   uint32_t next_dying;
};

static struct lifetime *find_lifetimes(struct gir_arena *arena,
                                       const struct vertex_program *program)
{
   const struct vertex_step *steps = program->body.items;
   struct lifetime *lives = GIR_NEW(arena, struct lifetime, program->body.count);
   GIR_ARRAY(uint32_t) loops = { 0 };

   for (uint32_t at = 0; at < program->body.count; at++) {
      lives[at].last = at;
      if (steps[at].op == VERTEX_LOOP)
         *GIR_PUSH(arena, loops) = at;
      loops.count -= steps[at].op == VERTEX_ENDLOOP;

      for (unsigned i = 0; i < GIR_MAX_ALU_SRCS; i++) {
         if (!(steps[at].srcs[i] & VERTEX_TEMPORARY))
            continue;
         uint32_t from = steps[at].srcs[i] & ~VERTEX_TEMPORARY, last = at;
         for (uint32_t depth = loops.count; depth && loops.items[depth - 1] > from; depth--)
            last = steps[loops.items[depth - 1]].flow.next;
         lives[from].last = GIR_MAX(lives[from].last, last);
      }
   }

   for (uint32_t at = 0; at < program->body.count; at++) {
      if (vertex_has_result(&steps[at])) {
         lives[at].next_dying = lives[lives[at].last].first_dying;
         lives[lives[at].last].first_dying = at + 1;
      }
   }
   return lives;
}

static void drop_unread_steps(struct gir_arena *arena, struct vertex_program *program)
{
   struct vertex_step *steps = program->body.items;
   bool *is_read = GIR_NEW(arena, bool, program->body.count);
   uint32_t *places = GIR_NEW_UNSET(arena, uint32_t, program->body.count), count = 0;
   for (uint32_t at = program->body.count; at--;) {
      is_read[at] |= !vertex_has_result(&steps[at]);
      for (unsigned i = 0; is_read[at] && i < GIR_MAX_ALU_SRCS; i++) {
         if (steps[at].srcs[i] & VERTEX_TEMPORARY)
            is_read[steps[at].srcs[i] & ~VERTEX_TEMPORARY] = true;
      }
   }
   for (uint32_t at = 0; at < program->body.count; at++) {
      places[at] = count;
      count += is_read[at];
   }

   for (uint32_t at = 0; at < program->body.count; at++) {
      struct vertex_step step = steps[at];
      for (unsigned i = 0; i < GIR_MAX_ALU_SRCS; i++) {
         if (step.srcs[i] & VERTEX_TEMPORARY)
            step.srcs[i] = VERTEX_TEMPORARY | places[step.srcs[i] & ~VERTEX_TEMPORARY];
      }
      if (step.op >= VERTEX_IF)
         step.flow.next = places[step.flow.next];
      if (is_read[at])
         steps[places[at]] = step;
   }
   program->body.count = count;
}

void vertex_allocate_rows(struct gir_arena *arena, struct vertex_program *program)
{
   drop_unread_steps(arena, program);
   struct vertex_step *steps = program->body.items;
   const struct lifetime *lives = find_lifetimes(arena, program);
   uint32_t *free_rows = GIR_NEW_UNSET(arena, uint32_t, program->body.count), num_free = 0;

   for (uint32_t at = 0; at < program->body.count; at++) {
      struct vertex_step *step = &steps[at];
      for (unsigned i = 0; i < GIR_MAX_ALU_SRCS; i++) {
         if (step->srcs[i] & VERTEX_TEMPORARY)
            step->srcs[i] = steps[step->srcs[i] & ~VERTEX_TEMPORARY].result;
      }
      if (vertex_has_result(step))
         step->result = num_free ? free_rows[--num_free] : program->num_rows++;
      for (uint32_t dying = lives[at].first_dying; dying; dying = lives[dying - 1].next_dying)
         free_rows[num_free++] = steps[dying - 1].result;
   }
}
