/* Turns the rows into clauses, with their allocations, jumps and serialize bits. */
#include "freedreno_a2xx/compiler/scheduler.h"
#include "freedreno_a2xx/isa/builder.h"

/* By register: the lanes that fetches under way write, and those that each kind of fetch reads. */
struct outstanding {
   uint8_t written, read_by_vertex, read_by_texture;
};

struct emitter {
   const struct a2xx_scheduler *s;
   struct a2xx_binary *binary;
   struct a2xx_builder b;
   struct outstanding *outstanding;
   bool any_outstanding, must_wait;
   unsigned rank;    /* that has been allocated */
   uint32_t *places; /* by row: of its jump, or of the top of its loop */
   GIR_ARRAY(struct a2xx_attribute_fetch) attributes;
};

/* For the instruction added last. */
static inline void map_source(struct emitter *e, a2xx_moment moment)
{
   if (e->s->source_map.rows.count)
      *v4_map_row(e->s->arena, &e->binary->source_map, e->b.slots.count - 1) =
         v4_mapped_locs(&e->s->source_map, moment);
}

/* ---- Waiting for fetches ---- */

static bool wait_if(struct emitter *e, bool hazard)
{
   if (!hazard && !e->must_wait)
      return false;
   memset(e->outstanding, 0, e->s->num_regs * sizeof(*e->outstanding));
   e->must_wait = e->any_outstanding = false;
   e->binary->num_serialized++;
   return true;
}

static bool is_in_use(const struct emitter *e, struct a2xx_half half)
{
   const struct outstanding *reg = &e->outstanding[half.dest];
   return half.mask & (reg->written | reg->read_by_vertex | reg->read_by_texture);
}

static bool meets_fetch(const struct emitter *e, const struct a2xx_alu *alu)
{
   for (const struct a2xx_src *src = alu->src; src < alu->src + V4_MAX_SRCS; src++) {
      if (src->is_reg && v4_picked(src->swizzle, V4_ALL_LANES) & e->outstanding[src->index].written)
         return true;
   }
   return !alu->export && (is_in_use(e, alu->vector) || is_in_use(e, alu->scalar));
}

static void emit_alu(struct emitter *e, const struct a2xx_alu *alu)
{
   a2xx_add_alu(&e->b, alu, wait_if(e, e->any_outstanding && meets_fetch(e, alu)));
}

/* A unit starts its own fetches in order, so one may overwrite what an earlier one reads. */
static uint32_t emit_fetch(struct emitter *e, const struct a2xx_fetch *fetch,
                           struct a2xx_lanes read)
{
   bool is_vertex = fetch->op == A2XX_FETCH_VERTEX;
   struct outstanding *dest = &e->outstanding[fetch->dest], *src = &e->outstanding[read.reg];
   unsigned written = a2xx_fetch_mask(fetch);

   unsigned in_use = dest->written | (is_vertex ? dest->read_by_texture : dest->read_by_vertex);
   bool serialize = wait_if(e, read.mask & src->written || written & in_use);
   dest->written |= written;
   e->any_outstanding = true;
   *(is_vertex ? &src->read_by_vertex : &src->read_by_texture) |= read.mask;
   e->binary->num_fetches++;
   if (fetch->op == A2XX_FETCH_SET_LOD)
      a2xx_keep_together(&e->b, 2);
   return a2xx_add_fetch(&e->b, fetch, serialize);
}

static void emit_attribute(struct emitter *e, const struct a2xx_row_fetch *from)
{
   struct a2xx_fetch fetch = from->fetch;
   fetch.vertex.follow = e->attributes.count;
   fetch.vertex.hint = fetch.vertex.follow ? 2 : 3;
   uint32_t slot = emit_fetch(e, &fetch, from->read);
   map_source(e, from->moment);
   *GIR_PUSH(e->s->arena, e->attributes) = (struct a2xx_attribute_fetch){ slot, from->attribute };
}

/* Vertex fetches lead the first row. The one that overwrites the index goes last of them. */
static void emit_fetches(struct emitter *e, const struct a2xx_row_fetch *next)
{
   const struct a2xx_row_fetch *last = NULL;
   for (; next && next->fetch.op == A2XX_FETCH_VERTEX; next = next->next) {
      if (next->fetch.dest == 0 && next->fetch.select[0] != A2XX_SELECT_KEEP)
         last = next;
      else
         emit_attribute(e, next);
   }
   if (last)
      emit_attribute(e, last);
   for (; next; next = next->next) {
      emit_fetch(e, &next->fetch, next->read);
      map_source(e, next->moment);
   }
}

/* ---- Exports ---- */

static bool is_vertex_program(const struct emitter *e)
{
   return e->s->program->shader->stage == GIR_STAGE_VERTEX;
}

/* A program must export its position or colour, even if the shader leaves it undefined. */
static void export_anything(struct emitter *e, const struct a2xx_src *zero)
{
   unsigned number = is_vertex_program(e) ? A2XX_EXPORT_POSITION : A2XX_EXPORT_COLOR;
   struct a2xx_alu alu = a2xx_idle_alu(A2XX_ALWAYS);
   alu.vector.dest = number;
   alu.scalar = (struct a2xx_half){ A2XX_SOP_MAX, number, V4_ALL_LANES };
   alu.src[2] = *zero;
   alu.export = true;
   emit_alu(e, &alu);
}

static void allocate_up_to(struct emitter *e, unsigned rank, const struct a2xx_src *zero)
{
   for (; e->rank < rank; e->rank++) {
      if (e->rank + 1 == A2XX_RANK_PARAMETERS) {
         a2xx_add_alloc(&e->b, A2XX_BUFFER_PARAMETERS, e->binary->num_parameters);
         continue;
      }
      a2xx_add_alloc(&e->b, is_vertex_program(e) ? A2XX_BUFFER_POSITION : A2XX_BUFFER_COLOR,
                     1 + e->binary->writes_point_size);
      if (zero)
         export_anything(e, zero);
   }
}

static void emit_memory_export(struct emitter *e, unsigned number, struct a2xx_src scale,
                               struct a2xx_src value, struct a2xx_src offset)
{
   struct a2xx_alu alu = {
      .vector = { A2XX_VOP_MULADD, number, 15 },
      .scalar.dest = number,
      .src = { scale, value, offset },
      .export = true,
   };
   a2xx_set_addressing(&alu, number == A2XX_EXPORT_ADDRESS ? A2XX_ABSOLUTE : A2XX_IN_WINDOW);
   emit_alu(e, &alu);
}

/* Each buffer has a clause of its own, so that a driver can end the program after any. Only the two
 * kept registers are live here, and the vertex counter's makes at least three. */
static void emit_bins(struct emitter *e)
{
   enum { ABSOLUTE_ONE = 1, ABSOLUTE_DESCRIPTORS = 3 };
   enum { XYZW = A2XX_SWIZZLE_XYZW, WYWW = 0xf7, YYYY = 0x55, ZZZZ = 0xaa };
   const struct v4_output *kept = e->s->program->target->outputs;
   unsigned index = kept[0].value->home.reg, window = kept[1].value->home.reg, spare = 0;
   while (spare == index || spare == window)
      spare++;

   for (unsigned buffer = 0; buffer < A2XX_BINNING_BUFFERS; buffer++) {
      const struct a2xx_alu mirrored_offset = {
         .vector = { A2XX_VOP_MULADD, spare, 15 },
         .src = { { 2 * buffer, XYZW }, { index, YYYY, true }, { index, ZZZZ, true } },
      };
      a2xx_label(&e->b);
      emit_alu(e, &mirrored_offset);
      a2xx_add_alloc(&e->b, A2XX_BUFFER_MEMORY, 1);
      emit_memory_export(e, A2XX_EXPORT_ADDRESS, (struct a2xx_src){ ABSOLUTE_ONE, WYWW },
                         (struct a2xx_src){ index, 0, true },
                         (struct a2xx_src){ ABSOLUTE_DESCRIPTORS + buffer, XYZW });
      emit_memory_export(e, A2XX_EXPORT_DATA, (struct a2xx_src){ 2 * buffer + 1, XYZW },
                         (struct a2xx_src){ window, XYZW, true },
                         (struct a2xx_src){ spare, XYZW, true });
   }
}

/* ---- The program ---- */

/* Right whether a jump is taken when any lane agrees or only when all do. */
static void emit_repeat(struct emitter *e, uint32_t top, bool lanes_agree)
{
   if (!lanes_agree) {
      a2xx_add_jump(&e->b, A2XX_IF_P, top);
      a2xx_add_jump(&e->b, A2XX_IF_NOT_P, a2xx_label(&e->b) + 2);
   }
   a2xx_add_jump(&e->b, A2XX_ALWAYS, top);
}

static void emit_row(struct emitter *e, uint32_t index, const struct a2xx_src *zero)
{
   const struct a2xx_row *row = &e->s->rows.items[index];
   emit_fetches(e, row->fetches);
   allocate_up_to(e, row->rank, zero);
   if (row->moment) {
      emit_alu(e, &row->alu);
      map_source(e, row->moment);
   }

   if (row->starts_loop) {
      e->places[index] = a2xx_label(&e->b);
      e->binary->num_loops++;
      e->must_wait = true;
   }
   if (row->repeats)
      emit_repeat(e, e->places[row->repeats - 1], row->alu.predicate == A2XX_ALWAYS);
   if (row->skips)
      e->places[index] = a2xx_add_jump(&e->b, row->alu.predicate, 0);
   if (row->lands) {
      e->b.cfs.items[e->places[row->lands - 1]].address = a2xx_label(&e->b);
      e->must_wait = true;
   }
}

static bool exports_first(const struct v4_target *target)
{
   for (const struct v4_output *output = target->outputs;
        output < target->outputs + target->num_outputs; output++) {
      if (output->rank == A2XX_RANK_FIRST && output->number != A2XX_EXPORT_POINT_SIZE &&
          output->value)
         return true;
   }
   return false;
}

void a2xx_emit(struct a2xx_scheduler *s, bool binning, struct a2xx_binary *binary)
{
   binary->blocks = s->program->blocks;
   binary->num_blocks = s->program->num_blocks;
   binary->num_registers = s->num_regs;
   if (binary->num_registers > A2XX_REG_COUNT)
      return;

   struct emitter e = { s,
                        binary,
                        { s->arena },
                        GIR_NEW(s->arena, struct outstanding, s->num_regs),
                        .must_wait = true,
                        .places = GIR_NEW_UNSET(s->arena, uint32_t, s->rows.count) };
   GIR_START(s->arena, e.b.slots, s->rows.count + s->program->num_ops);
   struct a2xx_src literal, *zero = NULL;
   if (!exports_first(s->program->target)) {
      literal = a2xx_literal(s, 0);
      zero = &literal;
   }

   /* A vertex program allocates parameters even if it exports none. */
   if (is_vertex_program(&e) && !s->exports_parameters)
      a2xx_add_alloc(&e.b, A2XX_BUFFER_PARAMETERS, GIR_MAX(binary->num_parameters, 1));
   for (uint32_t index = 0; index < s->rows.count; index++)
      emit_row(&e, index, zero);
   allocate_up_to(&e, A2XX_RANK_FIRST, zero);
   if (binning)
      emit_bins(&e);

   binary->constants = s->constants.slots.items;
   binary->num_constants = s->constants.slots.count;
   binary->num_slots = a2xx_slot_count(&e.b);
   binary->num_instrs = e.b.slots.count;
   binary->discards = s->program->discards;
   binary->features = s->features;
   if (binary->num_slots >
       a2xx_usual_slots(is_vertex_program(&e) ? A2XX_STAGE_VERTEX : A2XX_STAGE_PIXEL))
      binary->features |= A2XX_FEATURE_LONG_PROGRAM;
   if (binary->num_constants > A2XX_PROVEN_CONSTANTS)
      binary->features |= A2XX_FEATURE_HIGH_CONSTANTS;

   for (uint32_t i = 0; i < e.attributes.count; i++)
      e.attributes.items[i].slot += a2xx_cf_slot_count(&e.b);
   binary->attribute_fetches = e.attributes.items;
   binary->num_attribute_fetches = e.attributes.count;

   if (binary->num_slots <= A2XX_STORE_SLOTS) {
      uint32_t *words =
         GIR_NEW_UNSET(s->arena, uint32_t, (size_t)A2XX_SLOT_WORDS * binary->num_slots);
      a2xx_finish(&e.b, words);
      binary->words = words;
   }
}
