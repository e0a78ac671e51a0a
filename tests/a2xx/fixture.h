/* What the tests of the instruction set and of its model share. */
#pragma once

#include "../isa/fixture.h"

#include "freedreno_a2xx/isa/assembly.h"
#include "model/a2xx/a2xx.h"

/* Programs that Mesa 26.2 compiled. */

/* gl_FragColor = texture2D(s, v) * tint */
#define TINTED_TEXTURE                                                                      \
   CODE(0x00031002, 0x00001000, 0xc4000000, 0x00021003, 0x00002000, 0x00000000, 0x90000001, \
        0x1ffff688, 0x00000002, 0x000f8000, 0x00000000, 0x81000000)
/* gl_Position = mvp * pos; v = uv */
#define TRANSFORM                                                                           \
   CODE(0x00072003, 0x30051000, 0x10000002, 0x00000000, 0x1008c200, 0x10000000, 0x00000000, \
        0x1009c400, 0x20000000, 0x11481000, 0x40262688, 0x00000010, 0x13480000, 0x40262fc8, \
        0x00000010, 0x000f0002, 0x0000b100, 0x41010100, 0x000f0002, 0x00006c00, 0x6b000102, \
        0x000f0002, 0x0000c600, 0x6b020102, 0x000f803e, 0x00001b00, 0x6b030102, 0x00038000, \
        0x00000000, 0xc2000000)
/* if (v.w > k.x) discard; gl_FragColor = vec4(v.xyz * k.yzw, 1.0) * inversesqrt(abs(v.x)) */
#define PAIRS_AND_KILL                                                                      \
   CODE(0x00023002, 0x00001000, 0xc4000000, 0x00001005, 0x00002000, 0x00000000, 0x58110201, \
        0x0003006c, 0xa5000080, 0x98070100, 0x0000156c, 0xa1000001, 0x00080000, 0x006c6c00, \
        0x02010100, 0x000f8000, 0x00006c00, 0xc1000200)
/* for (int i = 0; i < n; i++) a = a * a */
#define SQUARING_LOOP                                                                       \
   CODE(0x00021004, 0x20051000, 0x10000000, 0x00004006, 0x1007b402, 0x10000000, 0x00002008, \
        0x60011000, 0xb0000000, 0x00000000, 0x100ac400, 0x20000000, 0x141f0100, 0x0000006c, \
        0xc2000001, 0x00010002, 0x00000000, 0x86010000, 0x70100300, 0x0000006c, 0x20000002, \
        0x7c000400, 0x0000006c, 0x20000003, 0x000f0000, 0x00000000, 0xc1000000, 0x00010001, \
        0x0000b100, 0x80010100, 0x000f8000, 0x00000000, 0xc2000000)

/* Single instructions of Mesa's. */
#define SET_BIAS 0x00000018, 0x1fffffff, 0x00000002
#define BIASED_LOOKUP 0xa4000001, 0x3ffff688, 0x00000002
#define BIN_ADDRESS 0x000f8020, 0x20136c00, 0x4b010203
#define BIN_DATA 0x000f8021, 0x00000000, 0x4b440543

static inline struct isa_code assemble(struct fixture *f, const char *text)
{
   struct isa_code code = { 0 };
   if (!a2xx_assemble((struct isa_source){ text, strlen(text), "test" }, &f->arena, &code,
                      &f->diag))
      fail_msg("%s%s", take_log(f), text);
   return code;
}

static inline const char *disassemble(struct fixture *f, struct isa_code code)
{
   struct gir_text text = { .arena = &f->arena };
   if (!a2xx_disassemble(code, &text, &f->diag))
      fail_msg("%s", take_log(f));
   return gir_text_string(&text);
}

GIR_PRINTF(2, 3) static inline const char *format(struct fixture *f, const char *pattern, ...)
{
   struct gir_text text = { .arena = &f->arena };
   va_list args;
   va_start(args, pattern);
   gir_text_vprintf(&text, pattern, args);
   va_end(args);
   return gir_text_string(&text);
}

/* A pixel program has `inputs` parameters. */
static inline bool run(struct fixture *f, struct isa_code code, enum a2xx_stage stage,
                       unsigned inputs, const struct a2xx_draw *draw, struct a2xx_group *group)
{
   struct a2xx_shader shader = { code, stage, A2XX_REG_COUNT, inputs, true, A2XX_ALL_FEATURES };
   const struct a2xx_model *model = a2xx_model_create(&shader, &f->arena, &f->diag);
   if (!model)
      fail_msg("%s", take_log(f));
   return a2xx_model_run(model, draw, group, &f->diag);
}

#define VALUE(...) ((struct a2xx_value){ { __VA_ARGS__ } })

/* Bit for bit, so that the sign of a zero counts. */
static inline bool same_value(struct a2xx_value a, struct a2xx_value b)
{
   bool same = a.poison == b.poison;
   gir_for_each_bit (lane, ~a.poison & 0xf)
      same &= gir_float_bits(a.lanes[lane]) == gir_float_bits(b.lanes[lane]);
   return same;
}

static inline void assert_value(struct a2xx_value got, struct a2xx_value wanted)
{
   if (!same_value(got, wanted))
      fail_msg("got (%g, %g, %g, %g) with poison 0x%x", got.lanes[0], got.lanes[1], got.lanes[2],
               got.lanes[3], got.poison);
}
