/* What every unit does with rows. */
#include "model/utgard/machine.h"

void pp_fault(struct pp_model *m, enum pp_fault fault, const char *format, ...)
{
   if (m->group->fault || (fault == PP_FAULT_POISON && m->draw->lenient))
      return;
   m->group->fault = fault;

   va_list args;
   va_start(args, format);
   gir_vfail(m->diag, isa_word_place(m->shader.code, m->step->instr->word), GALLITE_ERROR_INVALID,
             format, args);
   va_end(args);
}

const struct pp_row *pp_read_defined(struct pp_model *m, struct pp_src src, const char *use)
{
   const struct pp_row *row = &pp_register(m, src.reg)[src.swizzle];
   if (row->poison & m->active)
      pp_fault(m, PP_FAULT_POISON, "an undefined value is used as %s", use);
   return row;
}

void pp_spread(const struct pp_model *m, struct pp_row *row)
{
   for (unsigned q = 1, end = row->varies ? 0 : m->group->quad_count; q < end; q++)
      row->quads[q] = row->quads[0];
   row->varies = ~0u;
}

void pp_copy(const struct pp_model *m, struct pp_row *to, const struct pp_row *from)
{
   to->poison = (to->poison & ~m->active) | (from->poison & m->active);
   if (m->active == m->threads) {
      to->varies = from->varies;
      pp_for_each_quad (q, m, from->varies)
         to->quads[q] = from->quads[q];
      return;
   }
   pp_spread(m, to);
   for (unsigned q = m->first; q < m->end; q++)
      to->quads[q] = float4_select(m->enables[q], pp_quad_of(from, q), to->quads[q]);
}

void pp_move(const struct pp_model *m, struct pp_row *to, struct pp_row *from)
{
   if (m->active != m->threads) {
      pp_copy(m, to, from);
      return;
   }
   struct pp_row spare = *to;
   *to = *from;
   *from = spare;
}

const float4 *pp_model_output(struct pp_model *model, unsigned reg, unsigned lane)
{
   struct pp_row *row = &pp_register(model, reg)[lane];
   pp_spread(model, row);
   return row->quads;
}
