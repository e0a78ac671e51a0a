/* The part PSV0, from which the runtime checks a pipeline without reading any bitcode. */
#include "dxil_tess/container/parts.h"

enum { PLACED = 1 << 6, COLUMNS = 4, WORD_BITS = 32 };

struct tables {
   struct gir_text strings, elements;
   GIR_ARRAY(uint32_t) indices;
};

static bool has(const dxil_signature *signature, enum dxil_system_value system)
{
   for (uint32_t i = 0; i < signature->count; i++) {
      if (signature->items[i].system == system)
         return true;
   }
   return false;
}

static bool runs_per_sample(const dxil_signature *inputs)
{
   bool found = has(inputs, DXIL_SV_SampleIndex);
   for (uint32_t i = 0; i < inputs->count; i++)
      found |= inputs->items[i].interpolation >= DXIL_PERSPECTIVE_SAMPLE;
   return found;
}

static struct dxil_summary summarize(const struct dxil_program *program)
{
   const struct dxil_patch *patch = &program->patch;
   bool gives_position = has(&program->outputs, DXIL_SV_Position);
   const uint32_t of_stage[DXIL_KIND_COUNT][4] = {
      [DXIL_VERTEX] = { gives_position },
      [DXIL_HULL] = { patch->input_points, patch->output_points, patch->domain, patch->topology },
      [DXIL_DOMAIN] = { patch->input_points, gives_position, patch->domain },
      [DXIL_PIXEL] = { has(&program->outputs, DXIL_SV_Depth) | runs_per_sample(&program->inputs)
                                                                  << 8 },
   };
   struct dxil_summary summary = {
      .max_wave_size = UINT32_MAX,
      .kind = dxil_kind_of(program->shader->stage),
      .num_patch_rows = dxil_count_rows(&program->patch_constants),
      .num_inputs = program->inputs.count,
      .num_outputs = program->outputs.count,
      .num_patch_constants = program->patch_constants.count,
      .num_input_rows = dxil_count_rows(&program->inputs),
      .num_output_rows = { dxil_count_rows(&program->outputs) },
   };
   memcpy(summary.of_stage, of_stage[summary.kind], sizeof(summary.of_stage));
   return summary;
}

static void write_bindings(struct gir_text *out, const dxil_resources *resources)
{
   /* A raw buffer's type follows that of the others in its class. */
   static const struct {
      uint8_t class, type;
   } order[] = { { DXIL_CBV, 2 }, { DXIL_SAMPLER, 1 }, { DXIL_SRV, 3 }, { DXIL_UAV, 6 } };

   dxil_append_word(out, resources->count);
   if (resources->count)
      dxil_append_word(out, sizeof(struct dxil_binding));
   for (unsigned rank = 0; rank < GIR_COUNT_OF(order); rank++) {
      for (uint32_t i = 0; i < resources->count; i++) {
         const struct dxil_resource *r = &resources->items[i];
         struct dxil_binding binding = { order[rank].type + (r->shape == DXIL_RAW_BUFFER), r->space,
                                         r->first, r->first + r->count - 1, r->shape };
         if (r->class == order[rank].class)
            DXIL_APPEND(out, binding);
      }
   }
}

static uint32_t add_string(struct tables *t, const char *string)
{
   uint32_t at = t->strings.chars.count;
   gir_text_append(&t->strings, string, strlen(string) + 1);
   return at;
}

/* An element takes the first run in the table that equals its semantic indices. */
static uint32_t add_indices(struct tables *t, uint32_t first, uint32_t count)
{
   for (uint32_t at = 0; at + count <= t->indices.count; at++) {
      uint32_t equal = 0;
      while (equal < count && t->indices.items[at + equal] == first + equal)
         equal++;
      if (equal == count)
         return at;
   }
   for (uint32_t i = 0; i < count; i++)
      *GIR_PUSH(t->strings.arena, t->indices) = first + i;
   return t->indices.count - count;
}

static void add_elements(struct tables *t, const dxil_signature *signature)
{
   for (uint32_t i = 0; i < signature->count; i++) {
      const struct dxil_element *element = &signature->items[i];
      bool is_placed = element->row != DXIL_UNPLACED;
      struct dxil_summary_element record = {
         .name = element->system ? 0 : add_string(t, dxil_element_name(element)),
         .indices = add_indices(t, element->index, element->shape.rows),
         .rows = element->shape.rows,
         .row = is_placed ? element->row : 0,
         .columns_and_place =
            element->shape.columns | (is_placed ? element->column << 4 | PLACED : 0),
         .kind = dxil_system_infos[element->system].kind,
         .type = dxil_row_type_of(element->shape.scalar),
         .interpolation = element->interpolation,
         .indexed = element->indexed,
      };
      DXIL_APPEND(&t->elements, record);
   }
}

/* Which outputs each input lane affects. That matters only with a view id, so no bit is set. */
static void write_dependences(struct gir_text *out, uint32_t from_rows, uint32_t to_rows)
{
   uint32_t words_each = (COLUMNS * to_rows + WORD_BITS - 1) / WORD_BITS;
   size_t count = (size_t)COLUMNS * from_rows * words_each;
   gir_text_append(out, (const char *)GIR_NEW(out->arena, uint32_t, count),
                   count * sizeof(uint32_t));
}

void dxil_write_summary(struct gir_text *out, const struct dxil_program *program)
{
   struct tables t = { { out->arena }, { out->arena } };
   add_string(&t, "");
   add_elements(&t, &program->inputs);
   add_elements(&t, &program->outputs);
   add_elements(&t, &program->patch_constants);

   struct dxil_summary summary = summarize(program);
   summary.entry_name = add_string(&t, DXIL_ENTRY_NAME);
   dxil_pad(&t.strings);
   dxil_append_word(out, sizeof(summary));
   DXIL_APPEND(out, summary);
   write_bindings(out, &program->resources);

   dxil_append_word(out, t.strings.chars.count);
   gir_text_append(out, t.strings.chars.items, t.strings.chars.count);
   dxil_append_word(out, t.indices.count);
   for (uint32_t i = 0; i < t.indices.count; i++)
      dxil_append_word(out, t.indices.items[i]);
   if (t.elements.chars.count) {
      dxil_append_word(out, sizeof(struct dxil_summary_element));
      gir_text_append(out, t.elements.chars.items, t.elements.chars.count);
   }

   write_dependences(out, summary.num_input_rows, *summary.num_output_rows);
   if (summary.kind == DXIL_HULL)
      write_dependences(out, summary.num_input_rows, summary.num_patch_rows);
   else
      write_dependences(out, summary.num_patch_rows, *summary.num_output_rows);
}
