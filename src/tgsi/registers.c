/* Reads and writes operands. Registers become SSA values at once, except those of indexed arrays,
 * which are variables, and outputs that stay. */
#include "tgsi/translator.h"

void tgsi_create_registers(struct tgsi_translator *t)
{
   const struct tgsi_program *program = t->program;
   struct gir_arena *arena = t->b.shader->arena;
   t->numbering = tgsi_number_registers(program);
   t->registers = GIR_NEW(arena, struct tgsi_register, t->numbering.count);
   t->inputs = GIR_NEW(arena, gir_def, program->file_sizes[TGSI_FILE_IN]);
   t->uniforms = GIR_NEW(arena, gir_def, program->file_sizes[TGSI_FILE_CONST]);
   t->immediates = GIR_NEW(arena, gir_def, 4 * (size_t)program->immediates.count);
   t->block = 1;

   if (program->has_ifs || program->has_loops) {
      t->lifetimes = tgsi_find_lifetimes(arena, program, &t->numbering);
      t->first_to_retire = GIR_NEW(arena, uint32_t, program->instructions.count + 1);
      t->next_to_retire = GIR_NEW_UNSET(arena, uint32_t, t->numbering.count);
   }
}

/* ---- Between blocks ---- */

static gir_slot slot_of(struct tgsi_translator *t, uint32_t number)
{
   struct tgsi_register *reg = &t->registers[number];
   if (!reg->slot) {
      uint32_t *list = &t->first_to_retire[t->lifetimes.last_use[number]];
      t->next_to_retire[number] = *list;
      *list = number + 1;
      reg->slot = gir_new_slots(&t->b, 1, 4, 32) + 1;
   }
   return reg->slot - 1;
}

static void restore(struct tgsi_translator *t, struct tgsi_register *reg)
{
   reg->defined = gir_slot_lanes(&t->b, reg->slot - 1);
   reg->whole = gir_read_slot(&t->b, reg->slot - 1);
}

static GIR_ALWAYS_INLINE struct tgsi_register *register_of(struct tgsi_translator *t,
                                                           enum tgsi_file file, uint32_t index)
{
   struct tgsi_register *reg = &t->registers[t->numbering.first[file] + index];
   if (reg->block != t->block) {
      reg->block = t->block;
      reg->defined = 0;
      reg->whole = gir_undef(4, 32);
      if (reg->slot)
         restore(t, reg);
   }
   return reg;
}

static struct gir_src channel_of(const struct tgsi_register *reg, unsigned channel)
{
   if (!(reg->defined >> channel & 1))
      return gir_undef(1, 32);
   return reg->whole.num_components ? gir_channel(reg->whole, channel) : reg->channels[channel];
}

/* A value whose lanes `channels` are those of the register. */
static struct gir_src gather(struct gir_builder *b, const struct tgsi_register *reg,
                             unsigned channels)
{
   if (reg->whole.num_components)
      return reg->whole;

   struct gir_src lanes[4];
   unsigned count = 0, booleans = 0;
   gir_for_each_bit (channel, channels) {
      lanes[count] = channel_of(reg, channel);
      booleans += lanes[count++].bit_size == 1;
   }
   for (unsigned i = 0; i < count && booleans && booleans < count; i++)
      lanes[i] = tgsi_as_bits(b, lanes[i]);
   return gir_spread(gir_vec(b, lanes, count), channels, 4);
}

void tgsi_leave_block(struct tgsi_translator *t)
{
   /* A life that ends at ENDLOOP is read by the next iteration; one that ends at IF is over. */
   bool repeats = t->program->instructions.items[t->place].opcode == TGSI_OP_ENDLOOP;
   for (uint32_t i = 0; i < t->unsaved.count; i++) {
      uint32_t number = t->unsaved.items[i];
      struct tgsi_register *reg = &t->registers[number];
      if (t->lifetimes.last_use[number] >= t->place + !repeats) {
         struct gir_src value = tgsi_as_bits(&t->b, gather(&t->b, reg, reg->unsaved));
         gir_write_slot(&t->b, slot_of(t, number), value, reg->unsaved);
      }
      reg->unsaved = 0;
   }
   t->unsaved.count = 0;

   for (; t->retired_until <= t->place; t->retired_until++) {
      for (uint32_t link = t->first_to_retire[t->retired_until]; link;
           link = t->next_to_retire[link - 1])
         gir_retire_slot(&t->b, t->registers[link - 1].slot - 1);
   }
}

void tgsi_enter_block(struct tgsi_translator *t)
{
   t->block++;
   t->block_start = t->b.impl->instrs.count - 1;
}

void tgsi_push_loop(struct tgsi_translator *t)
{
   const struct tgsi_loop *loop = &t->lifetimes.loops.items[t->next_loop++];
   struct gir_carry *carried =
      GIR_NEW_UNSET(t->b.shader->arena, struct gir_carry, loop->carried.count);
   uint32_t count = 0;
   for (uint32_t i = 0; i < loop->carried.count; i++) {
      struct tgsi_carry carry = loop->carried.items[i];
      if (!t->registers[carry.reg].array_id)
         carried[count++] = (struct gir_carry){ slot_of(t, carry.reg), carry.channels };
   }
   gir_push_loop(&t->b, carried, count);
}

/* ---- Registers that are not values ---- */

static inline bool is_stored(const struct tgsi_translator *t, const struct tgsi_operand *operand)
{
   return t->has_stored_registers &&
          (operand->file == TGSI_FILE_TEMP ? tgsi_array_of(t, operand) != 0
                                           : operand->file == TGSI_FILE_OUT && t->outputs_stay);
}

static void store(struct tgsi_translator *t, const struct tgsi_operand *dst, struct gir_src value)
{
   value = tgsi_as_bits(&t->b, value);
   value = value.num_components == 1 ? gir_splat(value, 4) : gir_spread(value, dst->channels, 4);
   if (dst->file == TGSI_FILE_OUT)
      tgsi_store_output(t, dst, value);
   else
      tgsi_store_element(t, dst, value);
}

/* ---- Reading ---- */

static GIR_ALWAYS_INLINE struct gir_src
select_channels(struct gir_src whole, const struct tgsi_operand *source, unsigned channels)
{
   if (!(channels & (channels - 1)))
      return gir_channel(whole, tgsi_swizzled(source, gir_first_bit(channels | 16) % 4));
   if (!(channels & (channels + 1)))
      return gir_swizzle_short(whole, source->channels, gir_bit_width(channels | 1));

   unsigned swizzle = 0, shift = 0;
   for (unsigned wanted = source->channels; channels; channels >>= 1, wanted >>= 4) {
      if (channels & 1) {
         swizzle |= (whole.swizzle >> 4 * (wanted & 3) & 15) << shift;
         shift += 4;
      }
   }
   return (struct gir_src){ whole.def, swizzle, shift / 4, whole.bit_size };
}

/* The reads that span defs share one `vec`, of all the register's channels of that bit size. */
static struct gir_src gather_for(struct tgsi_translator *t, const struct tgsi_register *reg,
                                 const struct tgsi_operand *source, unsigned channels)
{
   unsigned wanted = gir_components_read((struct gir_src){ .swizzle = source->channels }, channels);
   struct gir_src first = channel_of(reg, gir_first_bit(wanted));
   unsigned swizzle = 0, same_def = 0, same_size = 0;
   gir_for_each_bit (channel, reg->defined) {
      struct gir_src lane = reg->channels[channel];
      swizzle |= (lane.def == first.def ? lane.swizzle : 0) << 4 * channel;
      same_def |= (unsigned)(lane.def == first.def) << channel;
      same_size |= (unsigned)(lane.bit_size == first.bit_size) << channel;
   }
   return wanted & ~same_def ? gather(&t->b, reg, wanted | same_size)
                             : (struct gir_src){ first.def, swizzle, 4, first.bit_size };
}

static struct gir_src read_immediate(struct tgsi_translator *t, const struct tgsi_operand *source,
                                     unsigned channels)
{
   const uint32_t *bits = t->program->immediates.items[source->index].bits;
   unsigned first = tgsi_swizzled(source, gir_first_bit(channels)), count = 0;
   uint64_t lanes[4];
   bool splat = true;
   gir_for_each_bit (channel, channels) {
      lanes[count] = bits[tgsi_swizzled(source, channel)];
      splat &= lanes[count++] == bits[first];
   }
   if (!splat)
      return gir_build_const(&t->b, lanes, count, 32);

   gir_def *scalar = &t->immediates[4 * source->index + first];
   if (*scalar == GIR_UNDEF)
      *scalar = gir_build_scalar(&t->b, bits[first]).def;
   return (struct gir_src){ *scalar, 0, count, 32 };
}

static struct gir_src load_uniform(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   if (source->has_dimension)
      return tgsi_load_from_buffer(t, source);
   if (tgsi_is_indirect(source)) {
      struct gir_src offset = tgsi_read_address(t, source, source->index);
      struct gir_indices all = { .range = t->program->file_sizes[TGSI_FILE_CONST] };
      return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_uniform_indirect, 4, 32, &offset, &all);
   }

   gir_def *load = &t->uniforms[source->index];
   if (*load <= t->block_start)
      *load = gir_load_uniform(&t->b, source->index).def;
   return gir_make_src(*load, 4, 32);
}

static struct gir_src load_input(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   uint32_t index = source->index;
   if (source->has_dimension || tgsi_is_indirect(source))
      return tgsi_load_varying(t, source);
   if (t->inputs[index] > t->block_start)
      return gir_make_src(t->inputs[index], 4, 32);

   struct gir_src input = tgsi_load_varying(t, source);
   if (input.swizzle == GIR_IDENTITY)
      t->inputs[index] = input.def;
   return input;
}

static struct gir_src load_other(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   switch (source->file) {
   case TGSI_FILE_CONST: return load_uniform(t, source);
   case TGSI_FILE_IN: return load_input(t, source);
   case TGSI_FILE_TEMP: return tgsi_load_element(t, source);
   default: return tgsi_load_varying(t, source);
   }
}

static GIR_ALWAYS_INLINE struct gir_src
read_value(struct tgsi_translator *t, const struct tgsi_operand *source, unsigned channels)
{
   struct gir_src whole;
   if (tgsi_is_writable(source->file) && !is_stored(t, source)) {
      const struct tgsi_register *reg = register_of(t, source->file, source->index);
      whole = reg->whole.num_components ? reg->whole : gather_for(t, reg, source, channels);
   } else if (source->file == TGSI_FILE_IMM) {
      return read_immediate(t, source, channels);
   } else {
      whole = load_other(t, source);
   }
   return select_channels(whole, source, channels);
}

struct gir_src tgsi_read_value(struct tgsi_translator *t, const struct tgsi_operand *source,
                               unsigned channels)
{
   return read_value(t, source, channels);
}

struct gir_src tgsi_apply_modifiers(struct gir_builder *b, struct gir_src value, unsigned modifiers,
                                    enum gir_alu_type type)
{
   value = tgsi_as_bits(b, value);
   if (modifiers & TGSI_ABSOLUTE)
      value = type == GIR_FLOAT ? GIR_ALU(b, fabs, value) : GIR_ALU(b, iabs, value);
   if (modifiers & TGSI_NEGATE)
      value = type == GIR_FLOAT ? GIR_ALU(b, fneg, value) : GIR_ALU(b, ineg, value);
   return value;
}

__attribute__((noinline)) static struct gir_src read_any_source(struct tgsi_translator *t,
                                                                const struct tgsi_operand *source,
                                                                unsigned channels,
                                                                enum gir_alu_type type)
{
   struct gir_src value = read_value(t, source, channels);
   return source->modifiers || value.bit_size == 1
             ? tgsi_apply_modifiers(&t->b, value, source->modifiers, type)
             : value;
}

/* Most sources are a temporary that one instruction of the block has written. */
struct gir_src tgsi_read_source(struct tgsi_translator *t, const struct tgsi_operand *source,
                                unsigned channels, enum gir_alu_type type)
{
   if (source->file == TGSI_FILE_TEMP && !source->modifiers && !t->has_stored_registers) {
      const struct tgsi_register *reg = &t->registers[source->index];
      if (reg->block == t->block && reg->whole.bit_size == 32)
         return select_channels(reg->whole, source, channels);
   }
   return read_any_source(t, source, channels, type);
}

struct gir_src tgsi_view_as_source(struct tgsi_translator *t, struct gir_src whole,
                                   const struct tgsi_operand *source, unsigned channels)
{
   return tgsi_apply_modifiers(&t->b, select_channels(whole, source, channels), source->modifiers,
                               GIR_FLOAT);
}

struct gir_src tgsi_read_condition(struct tgsi_translator *t, const struct tgsi_operand *source,
                                   unsigned channels)
{
   struct gir_src value = tgsi_read_value(t, source, channels);
   return value.bit_size == 1 ? value : GIR_ALU(&t->b, ine, value, gir_imm_int(&t->b, 0));
}

uint32_t tgsi_read_constant(struct tgsi_translator *t, const struct tgsi_operand *source,
                            uint32_t limit, const char *what)
{
   struct gir_src value = gir_chase_lane(t->b.impl, tgsi_read_value(t, source, 0x1), 0);
   if (gir_is_const(t->b.impl, value) && gir_const_bits(t->b.impl, value, 0) < limit)
      return gir_const_bits(t->b.impl, value, 0);
   if (!t->b.unreachable)
      tgsi_fail(t, GALLITE_ERROR_INVALID, "%s must be a constant below %u", what, (unsigned)limit);
   return 0;
}

unsigned tgsi_output_channels(struct tgsi_translator *t, uint32_t index)
{
   return register_of(t, TGSI_FILE_OUT, index)->defined;
}

/* ---- Writing ---- */

static GIR_ALWAYS_INLINE struct tgsi_register *open_for_writing(struct tgsi_translator *t,
                                                                const struct tgsi_operand *dst)
{
   struct tgsi_register *reg = register_of(t, dst->file, dst->index);
   if (t->lifetimes.last_use) {
      if (!reg->unsaved)
         *GIR_PUSH(t->b.shader->arena, t->unsaved) = reg - t->registers;
      reg->unsaved |= dst->channels;
   }
   return reg;
}

/* Makes the register hold each channel on its own. */
static void scatter(struct tgsi_translator *t, struct tgsi_register *reg)
{
   if (!reg->whole.num_components)
      return;
   if (!reg->channels)
      reg->channels = GIR_NEW_UNSET(t->b.shader->arena, struct gir_src, 4);
   gir_for_each_bit (channel, reg->defined)
      reg->channels[channel] = gir_channel(reg->whole, channel);
   reg->whole = GIR_NO_SRC;
}

/* Lane i of the result is for channel i. */
static inline struct gir_src in_channels(struct gir_src value, unsigned channels)
{
   if (value.num_components == 1)
      value.swizzle *= 0x1111;
   else if (channels & (channels + 1))
      value = gir_spread(value, channels, 4);
   value.num_components = 4;
   return value;
}

__attribute__((noinline)) static void
write_anywhere(struct tgsi_translator *t, const struct tgsi_operand *dst, struct gir_src value)
{
   if (is_stored(t, dst)) {
      store(t, dst, value);
      return;
   }

   struct tgsi_register *reg = open_for_writing(t, dst);
   unsigned channels = dst->channels;
   value = in_channels(value, channels);

   /* The reference form keeps every mask, and lets no undefined channel borrow a value. */
   if (t->b.optimize && !(reg->defined & ~channels)) {
      reg->whole = value;
   } else {
      scatter(t, reg);
      value = t->b.optimize ? value : tgsi_as_bits(&t->b, value);
      gir_for_each_bit (channel, channels)
         reg->channels[channel] = gir_channel(value, channel);
   }
   reg->defined |= channels;
}

/* Most results are the first of their register, in a program of one block. */
void tgsi_write(struct tgsi_translator *t, const struct tgsi_operand *dst, struct gir_src value)
{
   if (t->b.optimize && !t->has_stored_registers && !t->lifetimes.last_use) {
      struct tgsi_register *reg = &t->registers[t->numbering.first[dst->file] + dst->index];
      if (!reg->defined) {
         reg->whole = in_channels(value, dst->channels);
         reg->block = t->block;
         reg->defined = dst->channels;
         return;
      }
   }
   write_anywhere(t, dst, value);
}

void tgsi_copy(struct tgsi_translator *t, const struct tgsi_operand *dst,
               const struct tgsi_operand *source)
{
   bool between_registers =
      tgsi_is_writable(source->file) && !is_stored(t, source) && !is_stored(t, dst);
   const struct tgsi_register *from =
      between_registers ? register_of(t, source->file, source->index) : NULL;
   if (!from || from->whole.num_components) {
      tgsi_write(t, dst, tgsi_read_value(t, source, dst->channels));
      return;
   }

   struct gir_src lanes[4];
   gir_for_each_bit (channel, dst->channels)
      lanes[channel] = channel_of(from, tgsi_swizzled(source, channel));

   struct tgsi_register *reg = open_for_writing(t, dst);
   scatter(t, reg);
   gir_for_each_bit (channel, dst->channels)
      reg->channels[channel] = lanes[channel];
   reg->defined |= dst->channels;
}
