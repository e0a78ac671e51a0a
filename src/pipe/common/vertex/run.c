/* Runs a program over a draw, a batch at a time. */
#include "pipe/common/vertex/program.h"

/* For one batch: under a second's work, and far beyond any shader that is meant to end. */
enum { MAX_REPEATED_STEPS = 1 << 24 };

struct batch {
   const struct vertex_program *program;
   const struct vertex_draw *draw;
   vertex_row *rows;
   unsigned count;
};

static uint32_t uniform_word(const struct vertex_draw *draw, uint32_t word, uint32_t slots)
{
   uint64_t at = word + 4ull * slots;
   return at / 4 < draw->num_uniform_slots ? draw->uniforms[at] : 0;
}

static void gather(const struct batch *batch, struct vertex_array array, const uint32_t *elements,
                   uint32_t *result)
{
   for (unsigned i = 0; i < batch->count; i++)
      result[i] =
         elements[i] < array.length ? batch->rows[array.first + elements[i] * array.stride][i] : 0;
}

static void scatter(const struct batch *batch, struct vertex_array array, const uint32_t *elements,
                    const uint32_t *values)
{
   for (unsigned i = 0; i < batch->count; i++) {
      if (batch->rows[VERTEX_ROW_ACTIVE][i] && elements[i] < array.length)
         batch->rows[array.first + elements[i] * array.stride][i] = values[i];
   }
}

static void store(uint32_t *restrict row, const uint32_t *values, const uint32_t *active,
                  unsigned count)
{
   vertex_for_each (i, count)
      row[i] ^= (row[i] ^ values[i]) & active[i];
}

static void look_up(const struct batch *batch, struct gir_lookup lookup)
{
   const struct vertex_draw *draw = batch->draw;
   for (unsigned first = 0; first < batch->count; first += GIR_QUAD) {
      lookup.wanted = 0;
      for (unsigned i = 0; i < GIR_QUAD; i++) {
         uint32_t words[VERTEX_POINT_WORDS];
         for (unsigned word = 0; word < VERTEX_POINT_WORDS; word++)
            words[word] = batch->rows[VERTEX_ROW_POINT + word][first + i];
         memcpy(&lookup.points[i], words, sizeof(words));
         lookup.wanted |= batch->rows[VERTEX_ROW_ACTIVE][first + i] & 1u << i;
      }

      float texels[GIR_QUAD][4] = { 0 };
      if (draw->texture && lookup.wanted)
         draw->texture(draw->data, &lookup, texels);
      gir_for_each_bit (i, lookup.wanted) {
         for (unsigned lane = 0; lane < 4; lane++)
            batch->rows[VERTEX_ROW_TEXEL + lane][first + i] = gir_float_bits(texels[i][lane]);
      }
   }
}

static void run_step(const struct batch *batch, const struct vertex_step *step)
{
   vertex_row *rows = batch->rows;
   uint32_t *result = rows[step->result];
   const uint32_t *a = rows[step->srcs[0]], *b = rows[step->srcs[1]];
   if (step->op < GIR_OP_COUNT) {
      vertex_kernels[step->op](result, a, b, rows[step->srcs[2]], rows[step->srcs[3]],
                               batch->count);
      return;
   }

   switch (step->op) {
   case VERTEX_CONSTANT: vertex_fill(result, step->value, batch->count); break;
   case VERTEX_UNIFORM:
      vertex_fill(result, uniform_word(batch->draw, step->value, 0), batch->count);
      break;
   case VERTEX_GATHER_UNIFORM:
      for (unsigned i = 0; i < batch->count; i++)
         result[i] = uniform_word(batch->draw, step->value, a[i]);
      break;
   case VERTEX_GATHER: gather(batch, step->array, a, result); break;
   case VERTEX_SCATTER: scatter(batch, step->array, b, a); break;
   case VERTEX_STORE:
      store(rows[step->array.first], a, rows[VERTEX_ROW_ACTIVE], batch->count);
      break;
   default: look_up(batch, batch->program->lookups.items[step->value]);
   }
}

/* ---- Masks. Each function returns whether its first holds any vertex afterwards. ---- */

static bool split(uint32_t *restrict active, uint32_t *restrict others, const uint32_t *condition,
                  unsigned count)
{
   uint32_t any = 0;
   vertex_for_each (i, count) {
      others[i] = active[i] & (condition[i] - 1);
      active[i] ^= others[i];
      any |= active[i];
   }
   return any;
}

static bool swap(uint32_t *restrict active, uint32_t *restrict others, unsigned count)
{
   uint32_t any = 0;
   vertex_for_each (i, count) {
      uint32_t other = others[i];
      others[i] = active[i];
      active[i] = other;
      any |= other;
   }
   return any;
}

static bool move(uint32_t *restrict to, uint32_t *restrict from, unsigned count)
{
   uint32_t any = 0;
   vertex_for_each (i, count) {
      to[i] |= from[i];
      from[i] = 0;
      any |= to[i];
   }
   return any;
}

/* Returns the step to run next. */
static uint32_t run_marker(const struct batch *batch, uint32_t at)
{
   const struct vertex_step *step = &batch->program->body.items[at];
   uint32_t *active = batch->rows[VERTEX_ROW_ACTIVE];
   vertex_row *masks = &batch->rows[step->flow.masks];
   unsigned count = batch->count;

   switch (step->op) {
   case VERTEX_IF:
      return split(active, *masks, batch->rows[step->srcs[0]], count) ? at + 1 : step->flow.next;
   case VERTEX_ELSE: return swap(active, *masks, count) ? at + 1 : step->flow.next;
   case VERTEX_ENDIF: move(active, *masks, count); break;
   case VERTEX_JUMP: move(*masks, active, count); break;
   case VERTEX_LOOP:
      vertex_fill(masks[VERTEX_BROKEN], 0, count);
      vertex_fill(masks[VERTEX_CONTINUED], 0, count);
      break;
   default:
      if (move(active, masks[VERTEX_CONTINUED], count))
         return step->flow.next + 1;
      move(active, masks[VERTEX_BROKEN], count);
   }
   return at + 1;
}

static bool run_body(const struct batch *batch)
{
   const struct vertex_step *steps = batch->program->body.items;
   uint64_t repeated = 0;
   for (uint32_t at = 0; at < batch->program->body.count;) {
      if (steps[at].op < VERTEX_IF) {
         run_step(batch, &steps[at++]);
         continue;
      }
      uint32_t next = run_marker(batch, at);
      repeated += next <= at ? at + 1 - next : 0;
      if (repeated > MAX_REPEATED_STEPS)
         return false;
      at = next;
   }
   return true;
}

static void load_batch(const struct batch *batch, uint32_t done)
{
   const struct vertex_draw *draw = batch->draw;
   uint32_t *ids = batch->rows[VERTEX_ROW_ID];
   vertex_for_each (i, batch->count) {
      ids[i] = draw->first + done + i;
      batch->rows[VERTEX_ROW_ACTIVE][i] = -(uint32_t)((unsigned)i < batch->count);
   }
   if (draw->ids)
      memcpy(ids, draw->ids + done, batch->count * sizeof(*ids));

   gir_for_each_bit (slot, batch->program->inputs_read) {
      const struct vertex_stream *stream =
         slot < draw->num_streams ? &draw->streams[slot] : &(struct vertex_stream){ 0 };
      const uint32_t *records = ids;
      vertex_row same;
      uint32_t divisor = stream->element.instance_divisor;
      if (divisor) {
         vertex_fill(same, draw->base_instance + draw->instance / divisor, batch->count);
         records = same;
      }
      vertex_fetch(stream, records, batch->count, &batch->rows[VERTEX_ROW_INPUTS + 4 * slot]);
   }
}

static void store_batch(const struct batch *batch, float (*outputs)[4])
{
   size_t num_outputs = batch->program->num_outputs;
   for (size_t slot = 0; slot < num_outputs; slot++) {
      vertex_row *lanes = &batch->rows[batch->program->first_output_row + 4 * slot];
      for (size_t i = 0; i < batch->count; i++) {
         const uint32_t vector[] = { lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i] };
         memcpy(outputs[i * num_outputs + slot], vector, sizeof(vector));
      }
   }
}

bool vertex_run(struct vertex_program *program, const struct vertex_draw *draw, float (*outputs)[4])
{
   struct batch batch = { program, draw, program->rows, GIR_MIN(draw->count, VERTEX_BATCH) };
   vertex_fill(batch.rows[VERTEX_ROW_INSTANCE], draw->instance, batch.count);
   vertex_fill(batch.rows[VERTEX_ROW_BASE_VERTEX], draw->base_vertex, batch.count);
   vertex_fill(batch.rows[VERTEX_ROW_BASE_INSTANCE], draw->base_instance, batch.count);
   for (uint32_t i = 0; i < program->setup.count; i++)
      run_step(&batch, &program->setup.items[i]);

   for (uint32_t done = 0; done < draw->count; done += batch.count) {
      batch.count = GIR_MIN(draw->count - done, VERTEX_BATCH);
      load_batch(&batch, done);
      if (!run_body(&batch))
         return false;
      store_batch(&batch, outputs + (size_t)done * program->num_outputs);
   }
   return true;
}
