/* Reading and reshaping sources. Nothing here emits an instruction. */
#pragma once

#include "ir/instr.h"

#define GIR_NO_SRC ((struct gir_src){ 0 })
#define GIR_SWIZZLE(x, y, z, w) ((x) | (y) << 4 | (z) << 8 | (w) << 12)

static inline unsigned gir_swizzle_bits(unsigned num_components)
{
   static const uint16_t masks[] = { 0, 0xf, 0xff, 0xfff, 0xffff };
   return masks[GIR_MIN(num_components, GIR_MAX_SWIZZLE)];
}

/* The first lanes of a def, in order. */
static inline struct gir_src gir_make_src(gir_def def, unsigned num_components, unsigned bit_size)
{
   return (struct gir_src){ def, GIR_IDENTITY & gir_swizzle_bits(num_components), num_components,
                            bit_size };
}

static inline struct gir_src gir_whole(const struct gir_impl *impl, gir_def def)
{
   return gir_make_src(def, gir_instr(impl, def)->num_components, gir_instr(impl, def)->bit_size);
}

static inline struct gir_src gir_undef(unsigned num_components, unsigned bit_size)
{
   return gir_make_src(GIR_UNDEF, num_components, bit_size);
}

static inline bool gir_src_equal(struct gir_src a, struct gir_src b)
{
   return memcmp(&a, &b, sizeof(a)) == 0;
}

/* The component of the def that a lane reads. */
static inline unsigned gir_src_component(struct gir_src src, unsigned lane)
{
   return lane < GIR_MAX_SWIZZLE ? src.swizzle >> 4 * lane & 15 : lane;
}

static inline struct gir_src gir_channel(struct gir_src src, unsigned lane)
{
   return (struct gir_src){ src.def, gir_src_component(src, lane), 1, src.bit_size };
}

/* gir_swizzle() for a source of up to four lanes. */
static inline struct gir_src gir_swizzle_short(struct gir_src src, unsigned swizzle,
                                               unsigned num_components)
{
   unsigned own = src.swizzle, shifts = (swizzle & 0x3333) << 2,
            composed = own >> (shifts & 12) & 15;
   if (num_components > 1)
      composed =
         (composed | (own << 4 >> (shifts >> 4 & 12) & 0xf0) |
          (own << 8 >> (shifts >> 8 & 12) & 0xf00) | (own << 12 >> (shifts >> 12) & 0xf000)) &
         gir_swizzle_bits(num_components);
   return (struct gir_src){ src.def, composed, num_components, src.bit_size };
}

/* Lane i of the result is the lane of `src` that nibble i names. */
static inline struct gir_src gir_swizzle(struct gir_src src, unsigned swizzle,
                                         unsigned num_components)
{
   if (src.swizzle != (GIR_IDENTITY & gir_swizzle_bits(src.num_components)))
      return gir_swizzle_short(src, swizzle, num_components);
   return (struct gir_src){ src.def, swizzle & gir_swizzle_bits(num_components), num_components,
                            src.bit_size };
}

static inline struct gir_src gir_trim(struct gir_src src, unsigned num_components)
{
   src.swizzle &= gir_swizzle_bits(num_components);
   src.num_components = num_components;
   return src;
}

/* Repeats the first lane, up to four times. */
static inline struct gir_src gir_splat(struct gir_src src, unsigned num_components)
{
   src.swizzle = (src.swizzle & 15) * 0x1111;
   return gir_trim(src, num_components);
}

static inline bool gir_is_splat(struct gir_src src)
{
   return src.swizzle == gir_splat(src, src.num_components).swizzle;
}

/* Packs the lanes of `mask` together. A source of more than four lanes must be picked whole. */
static inline struct gir_src gir_pick(struct gir_src src, unsigned mask)
{
   if (mask == gir_mask(src.num_components))
      return src;

   struct gir_src picked = { src.def, 0, 0, src.bit_size };
   gir_for_each_bit (lane, mask)
      picked.swizzle |= gir_src_component(src, lane) << 4 * picked.num_components++;
   return picked;
}

/* Undoes gir_pick(): the lanes go back to those of `mask`, and the others repeat the first. */
static inline struct gir_src gir_spread(struct gir_src src, unsigned mask, unsigned num_components)
{
   if (mask == gir_mask(num_components))
      return src;

   unsigned swizzle = 0, rank = 0;
   gir_for_each_bit (lane, mask)
      swizzle |= rank++ << 4 * lane;
   return gir_swizzle(src, swizzle, num_components);
}

/* By a mask of two lanes, and their half of a swizzle. */
extern const uint16_t gir_components_of_pair[4][256];

/* The components of the def that the lanes of `mask` read. */
static inline unsigned gir_components_read(struct gir_src src, unsigned mask)
{
   return gir_components_of_pair[mask & 3][src.swizzle & 0xff] |
          gir_components_of_pair[mask >> 2 & 3][src.swizzle >> 8] | (mask & ~15u);
}

/* One lane, traced through a `vec` to the def that computes it. */
static inline struct gir_src gir_chase_lane(const struct gir_impl *impl, struct gir_src src,
                                            unsigned lane)
{
   const struct gir_instr *instr = gir_instr(impl, src.def);
   return gir_is_alu(instr, GIR_OP_vec) ? gir_srcs(impl, instr)[gir_src_component(src, lane)]
                                        : gir_channel(src, lane);
}

static inline bool gir_is_const(const struct gir_impl *impl, struct gir_src src)
{
   return gir_instr(impl, src.def)->type == GIR_INSTR_CONST;
}

static inline bool gir_is_undef(const struct gir_impl *impl, struct gir_src src)
{
   return gir_instr(impl, src.def)->type == GIR_INSTR_UNDEF;
}

/* One lane of a constant source. */
static inline uint64_t gir_const_bits(const struct gir_impl *impl, struct gir_src src,
                                      unsigned lane)
{
   const uint32_t *words = gir_words(impl, gir_instr(impl, src.def));
   size_t component = gir_src_component(src, lane);
   return src.bit_size == 64 ? words[2 * component] | (uint64_t)words[2 * component + 1] << 32
                             : words[component];
}

static inline double gir_const_float(const struct gir_impl *impl, struct gir_src src, unsigned lane)
{
   return gir_lane_as_float(gir_const_bits(impl, src, lane), src.bit_size);
}

static inline int64_t gir_const_int(const struct gir_impl *impl, struct gir_src src, unsigned lane)
{
   return gir_lane_as_int(gir_const_bits(impl, src, lane), src.bit_size);
}

/* Whether two single lanes are known to be equal. */
static inline bool gir_same_lane(const struct gir_impl *impl, struct gir_src a, struct gir_src b)
{
   return gir_src_equal(a, b) || (gir_is_const(impl, a) && gir_is_const(impl, b) &&
                                  gir_const_bits(impl, a, 0) == gir_const_bits(impl, b, 0));
}

/* If a lanewise `op` computes `src`, gives the sources of that instruction, lane for lane. */
static inline bool gir_match(const struct gir_impl *impl, struct gir_src src, enum gir_op op,
                             struct gir_src srcs[GIR_MAX_ALU_SRCS])
{
   const struct gir_instr *instr = gir_instr(impl, src.def);
   if (!gir_is_alu(instr, op))
      return false;
   for (unsigned i = 0; i < instr->num_srcs; i++)
      srcs[i] = gir_swizzle(gir_srcs(impl, instr)[i], src.swizzle, src.num_components);
   return true;
}
