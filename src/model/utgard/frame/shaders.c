/* Finds a fragment shader in memory. Nothing states its size, but only its last instruction
 * announces no other. */
#include "lima_pp/isa/fields.h"
#include "model/utgard/frame/draw.h"

#define MAX_WORDS (1u << 20)
#define WORD_TIME 256

static bool fetch_code(const struct mali_reader *r, uint32_t address, struct isa_code *code)
{
   struct model_region rest = model_rest_of_buffer(r->job->memory, address);
   const uint32_t *words = (const void *)rest.data;
   uint32_t room = GIR_MIN(rest.size / 4, MAX_WORDS), count = 0;
   struct pp_instr instr = { 0 };
   do {
      if (count >= room)
         return mali_fault(r, "bad address: the shader at 0x%08x does not end in its buffer",
                           address);
      pp_for_each_field (field, PP_LAYOUT_CONTROL)
         pp_member_set(&instr, field, gir_field_get(&words[count], field->bits));
      count += GIR_MAX(instr.length, 1);
   } while (instr.length && instr.next_length);

   struct gir_text name = { r->job->arena };
   gir_text_printf(&name, "fragment shader at 0x%08x", address);
   count = GIR_MIN(count, room);
   *code = (struct isa_code){ gir_memdup(r->job->arena, words, count, sizeof(*words)), count,
                              gir_text_string(&name) };
   return mali_spend(r, (uint64_t)count * WORD_TIME);
}

struct pp_model *shader_cache_load(struct shader_cache *cache, const struct mali_reader *r,
                                   const uint32_t *state, unsigned stack_slots)
{
   uint32_t address = mali_get_address(state, MALI_RS_SHADER);
   struct pp_shader shader = { .first_length = gir_field_get(state, MALI_RS_FIRST_LENGTH),
                               .stack_slots = stack_slots };
   uint32_t key = address | shader.first_length;
   struct cached_shader *slot =
      &cache->slots[key * 0x9e3779b1u / (UINT32_MAX / SHADER_CACHE_SLOTS + 1)];
   if (slot->model && slot->address_and_length == key)
      return slot->model;

   if (cache->loads++ == SHADER_CACHE_SLOTS) {
      gir_arena_reset(r->job->arena);
      *cache = (struct shader_cache){ 0 };
   }
   if (!fetch_code(MALI_AT(r, MALI_RS_SHADER), address, &shader.code))
      return NULL;
   *slot = (struct cached_shader){ key, pp_model_create(&shader, r->job->arena, r->job->diag) };
   return slot->model;
}
