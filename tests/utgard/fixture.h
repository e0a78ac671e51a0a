/* What the tests of the instruction set and of its model share. */
#pragma once

#include "../isa/fixture.h"

#include "lima_pp/isa/assembly.h"

/* Programs that Mesa 26.2 compiled. */
#define TINTED_TEXTURE                                                                      \
   CODE(0x000217ea, 0x3f003c20, 0x00000000, 0x39001000, 0x00000800, 0x279c9c00, 0xe4000007, \
        0x80f00430, 0x34000000, 0x00000000)
#define ALPHA_TEST                                                                          \
   CODE(0x023811c6, 0x3f003c20, 0x00000000, 0x39001000, 0x00000e4e, 0x000007cf, 0x021b0807, \
        0x1a440331, 0x000144c0, 0x00000500, 0x00000010, 0x0000001c, 0x00000000, 0x02201023, \
        0x10000e40, 0x000007cf, 0x00010024, 0x007f0003, 0x00000000, 0x00000000)

/* Single instructions of Mesa's, which announce a successor. */
#define INVERSE_LENGTH 0x02205486, 0x70003c60, 0x02400900, 0x01c80000, 0x19810000, 0x00080600
#define ADD_INDEXED_UNIFORM 0x02381204, 0x01140800, 0x279c8400, 0x00001e47
#define COUNT_AND_LOOP \
   0x021b2007, 0x00443004, 0x00038000, 0xfffff500, 0x003c002f, 0x00000000, 0x00000000
#define RELOAD_SELECT_SPILL 0x02309a06, 0xfc000803, 0x00007dff, 0xc80720fc, 0x441ae391, 0x0fffc7e0

static inline struct isa_code assemble(struct fixture *f, const char *text)
{
   struct isa_code code = { 0 };
   if (!pp_assemble((struct isa_source){ text, strlen(text), "test" }, &f->arena, &code, &f->diag))
      fail_msg("%s%s", take_log(f), text);
   return code;
}

static inline const char *disassemble(struct fixture *f, struct isa_code code)
{
   struct gir_text text = { .arena = &f->arena };
   if (!pp_disassemble(code, &text, &f->diag))
      fail_msg("%s", take_log(f));
   return gir_text_string(&text);
}
