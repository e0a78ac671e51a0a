/* What the files that run intrinsics share. */
#pragma once

#include "ir/interp/machine.h"

/* One instruction in one invocation. */
struct gir_step {
   struct gir_interp *interp;
   const struct gir_instr *instr;
   unsigned invocation;
   struct gir_indices indices;
   unsigned owner; /* of the outputs that it reaches */
};

static inline struct gir_src src_of(const struct gir_step *a, unsigned index)
{
   return gir_srcs(a->interp->frame->impl, a->instr)[index];
}

/* Returns false if the source is undefined. */
static inline bool read_scalar(const struct gir_step *a, unsigned index, uint64_t *bits)
{
   struct gir_value value;
   gir_frame_read(a->interp->frame, gir_channel(src_of(a, index), 0), a->invocation, &value);
   *bits = value.lanes[0];
   return !value.undefined;
}

/* Reads the last source, and returns false unless it is defined and below `limit`. */
static inline bool read_offset(const struct gir_step *a, uint32_t limit, uint32_t *offset)
{
   unsigned last = a->instr->num_srcs - 1;
   uint64_t bits;
   bool defined = read_scalar(a, last, &bits);
   uint64_t whole = gir_lane_as_offset(bits, src_of(a, last).bit_size);
   *offset = whole;
   return defined && whole < limit;
}

static inline void note_undefined_flow(const struct gir_step *a)
{
   a->interp->undefined_flow |= 1u << a->invocation;
}

/* A helper has no effects on memory. */
static inline bool is_helper(const struct gir_step *a)
{
   return a->interp->discarded >> a->invocation & 1;
}

/* What an atomic stores. `first` is the source with its data, or with what a swap compares. */
struct gir_value gir_atomic_result(const struct gir_step *a, unsigned first,
                                   const struct gir_value *old);

/* Each returns false if the intrinsic is not one of its file's. `value` starts as defined zeros. */
bool gir_exec_buffer_access(const struct gir_step *a, struct gir_value *value);
bool gir_exec_pointer(const struct gir_step *a, struct gir_value *value);
bool gir_exec_invocation(const struct gir_step *a, struct gir_value *value);

/* Any other: see struct gir_request. */
void gir_exec_external(const struct gir_step *a, struct gir_value *value);
