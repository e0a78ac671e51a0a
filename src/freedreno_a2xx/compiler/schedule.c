/* Places the operations one by one. The search looks back a bounded way, so it takes linear time.
 */
#include "freedreno_a2xx/compiler/scheduler.h"

enum {
   HOIST_REACH = 24, /* how many rows before the end an operation may go */

   /* Up to here a register is worth less than an instruction, or than a wait for a fetch. */
   CHEAP_REGS = 8,
};

/* A row's fetches come first. Then both halves read, and then both write. */
enum stage { FETCH, READ, WRITE, STAGES = 4 };

static v4_moment moment_of(uint32_t row, enum stage stage)
{
   return STAGES * row + stage;
}

struct a2xx_row *a2xx_row_at(struct a2xx_scheduler *s, uint32_t index)
{
   while (s->rows.count <= index)
      *GIR_PUSH(s->arena, s->rows) = a2xx_empty_row(s->depth ? A2XX_IF_P : A2XX_ALWAYS);
   return &s->rows.items[index];
}

/* ---- The registers' books ---- */

/* Also finds the lanes that the operation reads for the last time. */
static uint32_t earliest_row(struct a2xx_scheduler *s, const struct v4_op *op)
{
   uint32_t earliest = GIR_MAX(s->first_row, s->rows.count - GIR_MIN(s->rows.count, HOIST_REACH));
   struct v4_read reads[V4_MAX_SRCS];
   unsigned count = 0;

   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_value *value = op->srcs[i].value;
      if (value->kind != V4_TEMP)
         continue;
      reads[count] = (struct v4_read){ value, v4_read_mask(op, i) };
      unsigned lanes = v4_lanes_of(value->home, reads[count++].mask);
      earliest =
         GIR_MAX(earliest, v4_latest(s->file.regs[value->home.reg].readable, lanes) / STAGES);
   }
   memset(s->dying, 0, s->file.num_regs + 1);
   v4_find_dying(&s->file, reads, count, s->dying);
   return earliest;
}

static void note_reads(struct a2xx_scheduler *s, const struct v4_op *op, v4_moment moment)
{
   for (unsigned i = 0; i < op->num_srcs; i++) {
      struct v4_read read = { op->srcs[i].value, v4_read_mask(op, i) };
      if (read.value->kind == V4_TEMP) {
         v4_delay(s->file.regs[read.value->home.reg].writable,
                  v4_lanes_of(read.value->home, read.mask), moment);
         v4_consume(&s->file, read);
      }
   }
}

void a2xx_note_reads(struct a2xx_scheduler *s, const struct v4_op *op, uint32_t row)
{
   note_reads(s, op, moment_of(row, READ));
}

struct destination {
   struct v4_home home;
   unsigned allocated; /* components that get their lanes now */
};

static bool find_destination(struct a2xx_scheduler *s, const struct v4_op *op, v4_moment moment,
                             bool may_grow, struct destination *to)
{
   static const uint8_t none[A2XX_COUNTED_REGS];
   const struct v4_value *dest = op->dest;
   *to = (struct destination){ dest->home };
   if (dest->at.resident)
      return v4_latest(s->file.regs[dest->home.reg].writable,
                       v4_lanes_of(dest->home, v4_write_mask(op))) <= moment;

   struct v4_request request = v4_request_for(&s->file, op, moment);
   request.released = s->dying;
   request.barred = none;
   to->allocated = request.mask;
   if (v4_find_room(&s->file, &request, &to->home))
      return true;
   if (!may_grow)
      return false;

   /* Past what is counted the program is refused anyway, and any lanes will do. */
   if (s->file.num_regs + 1 < A2XX_COUNTED_REGS)
      s->file.num_regs++;
   request.first_reg = s->file.num_regs - 1;
   s->file.regs[request.first_reg] = (struct v4_reg){ 0 };
   return v4_find_room(&s->file, &request, &to->home);
}

static void note_write(struct a2xx_scheduler *s, const struct v4_op *op,
                       const struct destination *to, v4_moment readable, uint8_t places[V4_LANES])
{
   v4_occupy(&s->file, op->dest, to->home, to->allocated | v4_write_mask(op));
   struct v4_reg *reg = &s->file.regs[to->home.reg];
   for (unsigned lane = 0; lane < op->width; lane++) {
      places[lane] = to->home.lanes[op->components[lane]];
      reg->readable[places[lane]] = reg->writable[places[lane]] = readable;
   }
}

/* ---- ALU operations ---- */

/* The halves of an instruction write two registers, or one export. */
static bool can_share(const struct a2xx_row *row, const struct v4_output *export)
{
   if (!row->units)
      return true;
   return export ? row->alu.export && row->alu.vector.dest == export->number : !row->alu.export;
}

/* Returns the row. The operands stand for the operation's own. */
static uint32_t place_alu(struct a2xx_scheduler *s, const struct v4_op *op,
                          const struct a2xx_operand *srcs, uint32_t earliest, bool alone)
{
   const struct v4_output *export = op->dest ? op->dest->export : NULL;
   unsigned able = a2xx_able_units(op, srcs);
   alone |= op->num_srcs == 3;
   earliest = GIR_MAX(earliest, earliest_row(s, op));
   if (export)
      earliest = GIR_MAX(earliest, s->rank_ends[export->rank - 1]);

   struct destination to = { .home.lanes = { 0, 1, 2, 3 } };
   uint32_t index = earliest;
   for (; index < s->rows.count; index++) {
      const struct a2xx_row *row = &s->rows.items[index];
      if (able & ~row->units && !(alone && row->units) && can_share(row, export) &&
          (!op->dest || export ||
           find_destination(s, op, moment_of(index, WRITE), s->file.num_regs < CHEAP_REGS, &to)))
         break;
   }
   if (index >= s->rows.count && op->dest && !export)
      find_destination(s, op, moment_of(index, WRITE), true, &to);

   uint8_t places[V4_LANES];
   memcpy(places, op->components, V4_LANES);
   a2xx_note_reads(s, op, index);
   if (op->dest && !export)
      note_write(s, op, &to, moment_of(index + 1, FETCH), places);

   struct a2xx_row *row = a2xx_row_at(s, index);
   a2xx_fill_half(row, able & ~row->units & A2XX_SCALAR ? A2XX_SCALAR : A2XX_VECTOR, op, srcs,
                  to.home.reg, places);
   row->units |= alone ? A2XX_BOTH : 0;
   if (export) {
      row->alu.export = true;
      row->alu.vector.dest = row->alu.scalar.dest = export->number;
      row->rank = export->rank;
      s->rank_ends[export->rank] = GIR_MAX(s->rank_ends[export->rank], index + 1);
   }
   return index;
}

static void place_arithmetic(struct a2xx_scheduler *s, const struct v4_op *op)
{
   struct a2xx_operand srcs[V4_MAX_SRCS];
   for (unsigned i = 0; i < op->num_srcs; i++)
      srcs[i] = a2xx_locate(s, &op->srcs[i], v4_src_width(op, i));
   s->discards |= op->kind == V4_DISCARD;
   place_alu(s, op, srcs, op->kind == V4_DISCARD ? s->last_gradient : 0, false);
}

static bool holds_address(const struct a2xx_scheduler *s, const struct v4_value *value,
                          const struct a2xx_operand *offset)
{
   bool same_value = value == s->address_value || (s->address_value && !offset->src.is_reg);
   return same_value && !value->carried && memcmp(offset, &s->address, sizeof(*offset)) == 0;
}

/* What a plain constant reads beside an indexed one is not known, so the move stands alone. */
static void place_load(struct a2xx_scheduler *s, const struct v4_op *load)
{
   struct a2xx_operand offset = a2xx_locate(s, &load->srcs[0], 1);
   struct v4_op set_address = *load;
   set_address.dest = NULL;
   set_address.width = 0;
   if (holds_address(s, load->srcs[0].value, &offset)) {
      a2xx_note_reads(s, load, s->address_from - 1);
   } else {
      s->address_from = place_alu(s, &set_address, &offset, s->address_until, false) + 1;
      s->address_value = load->srcs[0].value;
      s->address = offset;
   }

   struct a2xx_operand element = { .src.index = v4_table_find_loaded(&s->constants, load) };
   for (unsigned lane = 0; lane < V4_LANES; lane++)
      element.lanes[lane] = load->fetched[lane < load->width ? lane : 0];

   struct v4_op move = *load;
   move.kind = V4_ALU;
   move.op = GIR_OP_mov;
   move.srcs[0].value = &(struct v4_value){ V4_IMMEDIATE };
   uint32_t index = place_alu(s, &move, &element, s->address_from, true);
   a2xx_set_addressing(&s->rows.items[index].alu, A2XX_BY_ADDRESS_REGISTER);
   s->address_until = GIR_MAX(s->address_until, index + 1);
   s->features |= A2XX_FEATURE_ADDRESS_REGISTER;
}

/* ---- Fetches ---- */

struct a2xx_fetch a2xx_fetch_attribute(uint32_t attribute)
{
   struct a2xx_fetch fetch = a2xx_vertex_fetch();
   fetch.slot = A2XX_FIRST_BUFFER_SLOT + attribute / A2XX_BUFFERS_PER_SLOT;
   fetch.vertex.buffer = attribute % A2XX_BUFFERS_PER_SLOT;
   fetch.vertex.format = A2XX_FORMAT_F32X4;
   fetch.vertex.integer = true;
   fetch.vertex.stride = V4_LANES * sizeof(float);
   return fetch;
}

static struct a2xx_row_fetch *add_fetch(struct a2xx_scheduler *s, uint32_t index,
                                        struct a2xx_fetch fetch)
{
   struct a2xx_row *row = a2xx_row_at(s, index);
   struct a2xx_row_fetch *added = GIR_NEW_UNSET(s->arena, struct a2xx_row_fetch, 1);
   *added = (struct a2xx_row_fetch){ fetch };
   added->fetch.predicated = added->fetch.condition = s->depth;
   *(row->fetches ? &row->last_fetch->next : &row->fetches) = added;
   row->last_fetch = added;
   return added;
}

static struct a2xx_row_fetch *add_texture_fetch(struct a2xx_scheduler *s, uint32_t index,
                                                enum a2xx_fetch_op code, const struct v4_op *op,
                                                unsigned src)
{
   struct a2xx_operand operand = a2xx_locate(s, &op->srcs[src], v4_src_width(op, src));
   struct a2xx_row_fetch *added = add_fetch(s, index, a2xx_texture_fetch(code));
   added->fetch.src = added->read.reg = operand.src.index;
   added->fetch.swizzle = 0;
   for (unsigned lane = 0; lane < 3; lane++) {
      added->fetch.swizzle |= operand.lanes[lane] << 2 * lane;
      added->read.mask |= 1u << operand.lanes[lane];
   }
   return added;
}

static struct a2xx_fetch *add_lookup(struct a2xx_scheduler *s, uint32_t index,
                                     const struct v4_op *op)
{
   bool in_pixel = s->program->shader->stage == GIR_STAGE_FRAGMENT;
   if (op->num_srcs > 1)
      add_texture_fetch(s, index, A2XX_FETCH_SET_LOD, op, 1);
   if (in_pixel && op->op == GIR_TEX_txl)
      s->features |= A2XX_FEATURE_PIXEL_LOD;

   struct a2xx_fetch *fetch = &add_texture_fetch(s, index, A2XX_FETCH_TEXTURE, op, 0)->fetch;
   fetch->slot = op->base + (in_pixel ? 0 : A2XX_FIRST_VERTEX_TEXTURE);
   fetch->texture.unnormalized = op->dim == GIR_DIM_RECT;
   fetch->texture.computed_lod = in_pixel && op->op != GIR_TEX_txl;
   fetch->texture.register_lod = op->num_srcs > 1;
   return fetch;
}

static void set_fetch_destination(struct a2xx_scheduler *s, const struct v4_op *op,
                                  const struct destination *to, uint32_t index,
                                  struct a2xx_fetch *fetch)
{
   uint8_t places[V4_LANES];
   note_write(s, op, to, moment_of(index, FETCH), places);
   fetch->dest = to->home.reg;
   for (unsigned lane = 0; lane < op->width; lane++)
      fetch->select[places[lane]] =
         op->kind == V4_ALU ? 2 * lane + (op->op == GIR_OP_fddy) : op->fetched[lane];
}

/* A fetch joins others if it can, so that one wait serves them all; else it goes as early as it
 * can. */
static void place_texture_fetch(struct a2xx_scheduler *s, const struct v4_op *op)
{
   struct destination to;
   uint32_t earliest = earliest_row(s, op), index = earliest;
   while (index < s->rows.count &&
          !(s->rows.items[index].fetches &&
            find_destination(s, op, moment_of(index, FETCH), s->file.num_regs < CHEAP_REGS, &to)))
      index++;
   if (index >= s->rows.count) {
      for (index = earliest;
           !find_destination(s, op, moment_of(index, FETCH), index >= s->rows.count, &to);)
         index++;
   }

   struct a2xx_fetch *fetch =
      op->kind == V4_TEX ? add_lookup(s, index, op)
                         : &add_texture_fetch(s, index, A2XX_FETCH_GET_GRADIENTS, op, 0)->fetch;
   s->features |= op->kind == V4_TEX ? 0 : A2XX_FEATURE_GRADIENTS;
   s->last_gradient = GIR_MAX(s->last_gradient, index);
   note_reads(s, op, moment_of(index, FETCH));
   set_fetch_destination(s, op, &to, index, fetch);
}

/* Every attribute is fetched first of all, while R0.x still holds the index. */
static void place_vertex_fetch(struct a2xx_scheduler *s, const struct v4_op *op)
{
   struct destination to;
   find_destination(s, op, 0, true, &to);

   struct a2xx_row_fetch *added = add_fetch(s, 0, a2xx_fetch_attribute(op->base));
   added->attribute = op->base;
   added->read = (struct a2xx_lanes){ 0, 1 };
   set_fetch_destination(s, op, &to, 0, &added->fetch);
}

/* ---- The program ---- */

static void start(struct a2xx_scheduler *s, const struct a2xx_inputs *inputs)
{
   const struct v4_program *program = s->program;
   s->file.regs = GIR_NEW_UNSET(s->arena, struct v4_reg, A2XX_COUNTED_REGS);
   s->file.num_regs = GIR_MAX(program->num_varyings, 1);
   for (unsigned reg = 0; reg < GIR_COUNT_OF(inputs->values); reg++)
      s->file.num_regs =
         inputs->values[reg] ? GIR_MAX(s->file.num_regs, reg + 1) : s->file.num_regs;
   memset(s->file.regs, 0, s->file.num_regs * sizeof(*s->file.regs));

   for (unsigned reg = 0; reg < s->file.num_regs; reg++) {
      struct v4_value *input = inputs->values[reg];
      if (input)
         v4_occupy(&s->file, input, (struct v4_home){ reg, { 0, 1, 2, 3 } },
                   v4_live_components(&s->file, input));
   }

   for (const struct v4_block *block = program->blocks;
        block < program->blocks + program->num_blocks; block++) {
      for (uint32_t i = 0; i < block->ops.count; i++) {
         if (block->ops.items[i]->kind == V4_FETCH)
            place_vertex_fetch(s, block->ops.items[i]);
      }
   }

   if (program->num_blocks > 1) {
      struct v4_op reserve = { .width = 1, .dest = v4_new_value(s->program, V4_TEMP, 1) };
      struct destination to;
      reserve.dest->uses[0] = 1;
      find_destination(s, &reserve, 0, true, &to);
      v4_occupy(&s->file, reserve.dest, to.home, 1);
      s->counter = a2xx_locate(s, &(struct v4_operand){ reserve.dest }, 1);
   }
}

static void place(struct a2xx_scheduler *s, const struct v4_op *op)
{
   if (op->kind == V4_LOAD)
      place_load(s, op);
   else if (op->kind == V4_CUBE || op->kind == V4_DISCARD ||
            v4_is_arithmetic(s->program->target, op))
      place_arithmetic(s, op);
   else if (op->kind == V4_TEX || op->kind == V4_ALU)
      place_texture_fetch(s, op);
}

void a2xx_schedule(struct v4_program *program, const struct a2xx_inputs *inputs, bool binning,
                   struct a2xx_binary *binary)
{
   struct gir_arena *arena = program->shader->arena;
   struct a2xx_scheduler s = { program, arena, .constants.arena = arena };
   GIR_RESERVE(arena, s.rows, program->num_values / 2);

   /* The bins' constants are read by fixed numbers. */
   if (binning)
      v4_table_add_array(&s.constants, V4_DRIVER, A2XX_DRIVER_BINS, 2 * A2XX_BINNING_BUFFERS);
   v4_table_add_loaded(&s.constants, program);

   start(&s, inputs);
   while (s.file.block < program->num_blocks) {
      const struct v4_block *block = &program->blocks[s.file.block];
      for (uint32_t i = 0; i < block->ops.count; i++)
         place(&s, block->ops.items[i]);
      a2xx_end_block(&s);
      s.first_row = s.rows.count;
      s.address_value = NULL;
      v4_leave_block(&s.file);
   }
   a2xx_emit(&s, binning, binary);
}
