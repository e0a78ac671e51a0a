/* What the parts of pp_recompute() share.
 *
 * It plays the program on a rough model of the registers, and drops values when they overflow. The
 * writers of a dropped value are then owed: they count as readers of their own sources, which so
 * stay in registers or are owed in turn. The model decides only where copies go. Whatever it
 * thinks, a reader takes either the value itself or a copy that is sure to have been made.
 *
 *    recompute.c   plays the program, makes the copies, and rewrites it
 *    drop.c        keeps the model's books, and chooses what to drop */
#pragma once

#include "lima_pp/compiler/steps.h"

enum { PP_ALL_LANES = V4_LANES * PP_REG_COUNT };

/* Of a value of the program as it was given. Reads are numbered as in pp_find_lifetimes(). */
struct pp_standing {
   v4_counts needs;       /* reads to come, those of owed operations included */
   struct v4_value *copy; /* the latest, whose `live` says what it has so far; or NULL */
   uint32_t next_read, last_read;
   uint8_t resident, unwritten, owed; /* components */
   uint8_t depth;                     /* of the owed operations that wait for it */
   uint8_t locks;                     /* operands that are about to read it */
   bool varies;                       /* across a quad */
   bool read_diverged;                /* in another block, that part of a quad may run */
};

struct pp_occupancy {
   const struct v4_program *program;
   struct pp_standing *values;
   uint32_t position;
   unsigned comfortable_lanes;

   struct v4_value *residents[PP_ALL_LANES];
   unsigned num_residents, lanes, halves; /* in use; the last, of registers */
};

static inline struct pp_standing *pp_standing_of(const struct pp_occupancy *m,
                                                 const struct v4_value *value)
{
   return &m->values[value->index];
}

void pp_set_resident(struct pp_occupancy *m, struct v4_value *value, unsigned components);

/* Counts a read as done, and lets go of what only it needed. */
void pp_pass_read(struct pp_occupancy *m, const struct v4_operand *src);

/* Lets off the owed writers of a value, except those of the components `still_owed`. */
void pp_settle(struct pp_occupancy *m, const struct v4_value *value, unsigned still_owed);

/* Whether a copy of the chain would give the same result. */
bool pp_can_run_again(const struct pp_occupancy *m, const struct v4_op *op, bool diverged);

/* Drops values until these lanes of one register are comfortably free, or at least free. */
bool pp_drop_for(struct pp_occupancy *m, unsigned lanes);
