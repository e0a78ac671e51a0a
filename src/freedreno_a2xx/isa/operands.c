/* The operands whose meaning is spread over several of an ALU instruction's fields. */
#include "freedreno_a2xx/isa/fields.h"

unsigned a2xx_const_rel_of(const struct a2xx_alu *alu, unsigned index)
{
   return (index > 0 && !alu->src[0].is_reg) || (index > 1 && !alu->src[1].is_reg);
}

enum a2xx_addressing a2xx_addressing_of(const struct a2xx_alu *alu, unsigned index)
{
   unsigned own = a2xx_const_rel_of(alu, index);
   if (alu->const_rel[own])
      return alu->addr_sel ? A2XX_BY_ADDRESS_REGISTER : A2XX_BY_LOOP_INDEX;
   if (!alu->addr_sel)
      return A2XX_IN_WINDOW;
   return alu->const_rel[!own] ? A2XX_UNKNOWN_ADDRESSING : A2XX_ABSOLUTE;
}

/* The bits of the register's number that the encoded swizzle holds, in their own places. */
#define REG_IN_SWIZZLE 0x3c

struct a2xx_const_form a2xx_get_const_form(const struct a2xx_alu *alu)
{
   struct a2xx_src src = a2xx_pack_src(alu->src[2]);
   unsigned reg = (src.swizzle & REG_IN_SWIZZLE) | src.is_reg << 1 | (alu->scalar.op & 1);
   unsigned a = a2xx_swizzle_lane(alu->src[2].swizzle, 3),
            b = a2xx_swizzle_lane(alu->src[2].swizzle, 0);
   return (struct a2xx_const_form){
      .constant = { src.index, a2xx_scalar_swizzle(a, a), .neg = src.neg },
      .reg = { reg, a2xx_scalar_swizzle(b, b), .is_reg = true, .neg = src.neg },
   };
}

void a2xx_set_const_form(struct a2xx_alu *alu, struct a2xx_const_form form)
{
   unsigned reg = form.reg.index;
   unsigned a = a2xx_swizzle_lane(form.constant.swizzle, 0),
            b = a2xx_swizzle_lane(form.reg.swizzle, 0);
   unsigned outer_lanes =
      a2xx_add_lanes(a2xx_scalar_swizzle(a, b), A2XX_MINUS_XYZW) & ~REG_IN_SWIZZLE;
   alu->scalar.op = (alu->scalar.op & ~1u) | (reg & 1);
   alu->src[2] =
      a2xx_unpack_src((struct a2xx_src){ form.constant.index, outer_lanes | (reg & REG_IN_SWIZZLE),
                                         .is_reg = reg & 2, .neg = form.constant.neg });
}
