/* The state of the static checker, shared by its two files. It reads the control flow in order. */
#pragma once

#include "freedreno_a2xx/isa/fields.h"
#include "model/a2xx/a2xx.h"

struct a2xx_checker {
   const struct a2xx_program *program;
   const struct a2xx_shader *shader;
   struct gir_diag *diag;
   struct gir_place place;
   bool refused; /* the instruction at `place` */
   bool failed;
   unsigned features;

   const struct a2xx_cf *alloc; /* the latest, or NULL */
   unsigned allocated;          /* 1 << enum a2xx_buffer */
};

void a2xx_require(struct a2xx_checker *c, bool holds, const char *format, ...) GIR_PRINTF(3, 4);

/* If `uses`, the instruction relies on `feature`, for the reason `what`. */
void a2xx_rely(struct a2xx_checker *c, bool uses, enum a2xx_feature feature, const char *what);
void a2xx_check_op(struct a2xx_checker *c, const struct a2xx_op_info *ops, unsigned op);
void a2xx_check_fixed_fields(struct a2xx_checker *c, enum a2xx_layout layout, const uint32_t *bits);

void a2xx_check_alu(struct a2xx_checker *c, const struct a2xx_alu *alu);
void a2xx_check_fetch(struct a2xx_checker *c, const struct a2xx_fetch *fetch);

static inline bool a2xx_in_pixel_stage(const struct a2xx_checker *c)
{
   return c->shader->stage == A2XX_STAGE_PIXEL;
}
