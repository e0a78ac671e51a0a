/* Allocates the lanes of a register file while a schedule grows.
 *
 * Operations are placed one at a time, each at the earliest moment that has room, so moments do not
 * arrive in order. A lane may be taken at a moment if it has no owner now, and nothing placed so
 * far touches it from that moment on. Taking a lane early therefore never starves a later
 * operation. */
#pragma once

#include "vec4/program.h"

/* The target's own count of time. */
typedef uint32_t v4_moment;

struct v4_reg {
   struct v4_value *owners[V4_LANES];
   v4_moment readable[V4_LANES], writable[V4_LANES]; /* from when */
   uint8_t owned;
   uint8_t useful; /* lanes without an owner that hold something worth keeping */
};

struct v4_file {
   struct v4_reg *regs;
   unsigned num_regs;

   /* How much a lane left over beside a value weighs against a moment that its lanes have been
    * idle: tight packing saves registers, and loose packing lets more operations move up. */
   unsigned leftover_cost;

   uint32_t block; /* that is being scheduled */
};

struct v4_request {
   unsigned mask;    /* components that need lanes */
   unsigned written; /* those that are written at `moment`; the others will be later */
   bool fixed;
   v4_moment moment;
   unsigned first_reg;
   const uint8_t *released, *barred; /* by register: lanes to treat as free, and as taken */
};

/* Finds the tightest fit, and changes nothing. */
bool v4_find_room(const struct v4_file *file, const struct v4_request *request,
                  struct v4_home *home);

static inline unsigned v4_lanes_of(struct v4_home home, unsigned components)
{
   unsigned lanes = 0;
   gir_for_each_bit (component, components)
      lanes |= 1u << home.lanes[component];
   return lanes;
}

static inline v4_moment v4_latest(const v4_moment *moments, unsigned lanes)
{
   v4_moment latest = 0;
   gir_for_each_bit (lane, lanes)
      latest = GIR_MAX(latest, moments[lane]);
   return latest;
}

static inline void v4_delay(v4_moment *moments, unsigned lanes, v4_moment until)
{
   gir_for_each_bit (lane, lanes)
      moments[lane] = GIR_MAX(moments[lane], until);
}

static inline void v4_set_owner(struct v4_reg *reg, unsigned lanes, struct v4_value *owner)
{
   gir_for_each_bit (lane, lanes)
      reg->owners[lane] = owner;
   reg->owned = owner ? reg->owned | lanes : reg->owned & ~lanes;
}

/* The components that are yet to be read. */
static inline unsigned v4_live_components(const struct v4_file *file, const struct v4_value *value)
{
   unsigned live = file->block <= value->held_until ? value->held : 0;
   for (unsigned component = 0; component < V4_LANES; component++)
      live |= (unsigned)(value->uses[component] > 0) << component;
   return live;
}

/* What a value with no lanes yet needs for its first write. */
static inline struct v4_request v4_request_for(const struct v4_file *file, const struct v4_op *op,
                                               v4_moment moment)
{
   const struct v4_value *dest = op->dest;
   unsigned written = v4_write_mask(op);
   return (struct v4_request){ written |
                                  (dest->carried ? dest->mask : v4_live_components(file, dest)),
                               written, dest->fixed, moment };
}

/* Components that one operand reads. */
struct v4_read {
   struct v4_value *value;
   unsigned mask;
};

/* Marks, by register, the lanes that these reads are the last of. */
void v4_find_dying(const struct v4_file *file, const struct v4_read *reads, unsigned count,
                   uint8_t *dying);

/* Counts a read as done, and releases what dies by it. Returns those lanes. */
unsigned v4_consume(struct v4_file *file, struct v4_read read);

void v4_occupy(struct v4_file *file, struct v4_value *value, struct v4_home home,
               unsigned components);
void v4_release(struct v4_file *file, struct v4_value *value, unsigned components);

/* Goes on to the next block. Only what every path has in a register stays there. */
void v4_leave_block(struct v4_file *file);
