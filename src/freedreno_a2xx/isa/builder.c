/* Forms clauses as instructions arrive, and gives them their addresses at the end. */
#include "freedreno_a2xx/isa/builder.h"

#include <assert.h>

enum clause_kind { ALU_CLAUSE, VERTEX_CLAUSE, TEXTURE_CLAUSE };

static uint32_t *add_slot(struct a2xx_builder *b, enum clause_kind kind, bool serialize)
{
   if (!b->clause_room || b->clause_kind != kind) {
      *GIR_PUSH(b->arena, b->cfs) = (struct a2xx_cf){ A2XX_CF_EXEC, .address = b->slots.count };
      b->clause_kind = kind;
      b->clause_room = A2XX_CLAUSE_LENGTH;
   }
   b->clause_room--;

   struct a2xx_cf *clause = &b->cfs.items[b->cfs.count - 1];
   unsigned sequence =
      (kind != ALU_CLAUSE) * A2XX_SEQUENCE_FETCH | serialize * A2XX_SEQUENCE_SERIALIZE;
   clause->sequence |= sequence << 2 * clause->count++;
   return GIR_PUSH(b->arena, b->slots)->words;
}

uint32_t a2xx_add_alu(struct a2xx_builder *b, const struct a2xx_alu *alu, bool serialize)
{
   a2xx_encode_alu(alu, add_slot(b, ALU_CLAUSE, serialize));
   if (a2xx_has_effect(alu, A2XX_EFFECT_PREDICATE) || a2xx_has_effect(alu, A2XX_EFFECT_ADDRESS))
      b->clause_room = 0;
   return b->slots.count - 1;
}

uint32_t a2xx_add_fetch(struct a2xx_builder *b, const struct a2xx_fetch *fetch, bool serialize)
{
   enum clause_kind kind = fetch->op == A2XX_FETCH_VERTEX ? VERTEX_CLAUSE : TEXTURE_CLAUSE;
   a2xx_encode_fetch(fetch, add_slot(b, kind, serialize));
   return b->slots.count - 1;
}

void a2xx_add_alloc(struct a2xx_builder *b, enum a2xx_buffer buffer, unsigned export_count)
{
   a2xx_label(b);
   *GIR_PUSH(b->arena, b->cfs) = (struct a2xx_cf){ A2XX_CF_ALLOC, .buffer = buffer,
                                                   .size = export_count ? export_count - 1 : 0 };
}

uint32_t a2xx_add_jump(struct a2xx_builder *b, enum a2xx_predicate when, uint32_t target)
{
   uint32_t index = a2xx_label(b);
   *GIR_PUSH(b->arena, b->cfs) = (struct a2xx_cf){
      A2XX_CF_JUMP,
      .address = target,
      .condition = when == A2XX_IF_P,
      .force = when == A2XX_ALWAYS,
      .predicated = true,
   };
   return index;
}

void a2xx_finish(const struct a2xx_builder *b, uint32_t *words)
{
   assert(a2xx_slot_count(b) <= A2XX_STORE_SLOTS);
   assert(b->cfs.count && b->cfs.items[b->cfs.count - 1].op == A2XX_CF_EXEC);

   uint32_t first_slot = a2xx_cf_slot_count(b);
   memset(words, 0, first_slot * sizeof(struct a2xx_slot));
   for (uint32_t i = 0; i < b->cfs.count; i++) {
      struct a2xx_cf cf = b->cfs.items[i];
      if (cf.op == A2XX_CF_JUMP)
         cf.forward = cf.address > i;
      if (cf.op == A2XX_CF_EXEC)
         cf.address += first_slot;
      if (i == b->cfs.count - 1)
         cf.op = A2XX_CF_EXEC_END;
      a2xx_encode_cf(&cf, words, i);
   }
   memcpy(words + first_slot * A2XX_SLOT_WORDS, b->slots.items,
          b->slots.count * sizeof(struct a2xx_slot));
}
