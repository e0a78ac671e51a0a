/* Labels are sorted once, so resolving them all takes n log n. */
#include "isa/labels.h"

#include <stdlib.h>

bool isa_accept_definition(struct isa_labels *labels, struct isa_scanner *s,
                           struct gir_arena *arena, uint32_t instr)
{
   struct isa_name name;
   if (!isa_scan_accept_label(s, &name))
      return false;
   *GIR_PUSH(arena, labels->definitions) = (struct isa_label){ name, instr };
   return true;
}

void isa_scan_use(struct isa_labels *labels, struct isa_scanner *s, struct gir_arena *arena,
                  uint32_t instr)
{
   *GIR_PUSH(arena, labels->uses) = (struct isa_label){ isa_scan_name(s, "a label"), instr };
}

static int compare_labels(const void *left, const void *right)
{
   const struct isa_name *a = &((const struct isa_label *)left)->name;
   const struct isa_name *b = &((const struct isa_label *)right)->name;
   if (a->length != b->length)
      return a->length < b->length ? -1 : 1;
   return memcmp(a->chars, b->chars, a->length);
}

static void fail_label(struct isa_scanner *s, struct gir_arena *arena,
                       const struct isa_label *label, const char *problem)
{
   isa_scan_fail(s, label->name.place, "label '%s' %s",
                 gir_strndup(arena, label->name.chars, label->name.length), problem);
}

void isa_resolve_labels(struct isa_labels *labels, struct isa_scanner *s, struct gir_arena *arena,
                        uint32_t instr_count)
{
   GIR_RESERVE(arena, labels->definitions, 1); /* qsort and bsearch take no null array */
   struct isa_label *sorted = labels->definitions.items;
   uint32_t count = labels->definitions.count;
   qsort(sorted, count, sizeof(*sorted), compare_labels);
   for (uint32_t i = 1; i < count; i++) {
      const struct isa_label *a = &sorted[i - 1], *b = &sorted[i];
      if (!compare_labels(a, b))
         fail_label(s, arena, a->name.chars > b->name.chars ? a : b, "is already defined");
   }

   for (uint32_t i = 0; i < labels->uses.count; i++) {
      struct isa_label *use = &labels->uses.items[i];
      const struct isa_label *label = bsearch(use, sorted, count, sizeof(*sorted), compare_labels);
      if (!label)
         fail_label(s, arena, use, "is not defined");
      else if (label->instr == instr_count)
         fail_label(s, arena, label, "has no instruction after it");
      else
         use->target = label->instr;
   }
}
