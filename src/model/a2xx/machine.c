/* The faults that any kind of instruction can raise. */
#include "model/a2xx/machine.h"

void a2xx_fault(struct a2xx_machine *m, enum a2xx_fault fault, const char *format, ...)
{
   if (m->wave->fault)
      return;
   m->wave->fault = fault;

   va_list args;
   va_start(args, format);
   gir_vfail(m->diag, m->place, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
}

a2xx_threads a2xx_threads_where(struct a2xx_machine *m, bool value)
{
   if (m->no_predicate & m->present)
      a2xx_fault(m, A2XX_FAULT_POISON, "the predicate is undefined");
   return (value ? m->predicate : ~m->predicate) & m->present;
}

int a2xx_loop_index(struct a2xx_machine *m)
{
   if (m->loop_depth)
      return m->loops[m->loop_depth - 1].index;
   a2xx_fault(m, A2XX_FAULT_POISON, "aL is used outside a loop");
   return 0;
}

unsigned a2xx_resolve_reg(struct a2xx_machine *m, unsigned reg, bool relative)
{
   int index = (int)reg + (relative ? a2xx_loop_index(m) : 0);
   if (!relative || (index >= 0 && index < (int)m->shader->register_count))
      return index;
   a2xx_fault(m, A2XX_FAULT_RANGE, "there is no register %d", index);
   return 0;
}

static void check_lanes(struct a2xx_machine *m, unsigned reg, unsigned lanes, const char *problem)
{
   if (lanes)
      a2xx_fault(m, A2XX_FAULT_SERIALIZE, "r%u.%c %s: this needs 'serialize'", reg,
                 "xyzw"[gir_first_bit(lanes)], problem);
}

void a2xx_check_read(struct a2xx_machine *m, unsigned reg, unsigned lanes)
{
   check_lanes(m, reg, lanes & m->outstanding.written[reg],
               "is read before its fetch has delivered");
}

void a2xx_check_write(struct a2xx_machine *m, unsigned reg, unsigned lanes,
                      const struct a2xx_fetch *fetch)
{
   check_lanes(m, reg, lanes & m->outstanding.written[reg],
               "is written before its fetch has delivered");

   /* A unit starts its fetches in order: Mesa's last vertex fetch overwrites the index. */
   for (unsigned vertex = 0; vertex < 2; vertex++) {
      if (!fetch || (fetch->op == A2XX_FETCH_VERTEX) != vertex)
         check_lanes(m, reg, lanes & m->outstanding.read[vertex][reg],
                     "is written while a fetch may still read it");
   }
}
