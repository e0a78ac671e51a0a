/* Reads and writes operands. Registers become SSA values at once, except those of indexed arrays,
 * which are variables. */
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
   unsigned defined = gir_slot_lanes(&t->b, reg->slot - 1);
   struct gir_src saved = gir_read_slot(&t->b, reg->slot - 1);
   gir_for_each_bit (channel, defined)
      reg->channels[channel] = gir_chase_lane(t->b.impl, saved, channel);
}

static inline struct tgsi_register *register_of(struct tgsi_translator *t, enum tgsi_file file,
                                                uint32_t index)
{
   struct tgsi_register *reg = &t->registers[t->numbering.first[file] + index];
   if (reg->block != t->block) {
      reg->block = t->block;
      for (unsigned channel = 0; channel < 4; channel++)
         reg->channels[channel] = gir_undef(1, 32);
      if (reg->slot)
         restore(t, reg);
   }
   return reg;
}

static struct gir_src as_bits(struct gir_builder *b, struct gir_src value)
{
   return value.bit_size == 1 ? GIR_ALU(b, b2mask, value) : value;
}

/* A value whose lanes `channels` are those of the register. */
static struct gir_src gather(struct gir_builder *b, const struct tgsi_register *reg,
                             unsigned channels)
{
   struct gir_src lanes[4];
   unsigned count = 0, booleans = 0;
   gir_for_each_bit (channel, channels) {
      booleans += reg->channels[channel].bit_size == 1;
      lanes[count++] = reg->channels[channel];
   }
   for (unsigned i = 0; i < count && booleans && booleans < count; i++)
      lanes[i] = as_bits(b, lanes[i]);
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
         struct gir_src value = as_bits(&t->b, gather(&t->b, reg, reg->unsaved));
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

/* ---- Indexed arrays ---- */

static inline unsigned array_of(const struct tgsi_translator *t, const struct tgsi_operand *operand)
{
   if (!t->array_variables || operand->file != TGSI_FILE_TEMP)
      return 0;
   return tgsi_is_indirect(operand) ? operand->array_id : t->registers[operand->index].array_id;
}

static struct gir_src deref_element(struct tgsi_translator *t, const struct tgsi_operand *operand)
{
   unsigned id = array_of(t, operand);
   int32_t element = operand->index - t->program->arrays.items[id].first;
   struct gir_src index = tgsi_is_indirect(operand) ? tgsi_read_address(t, operand, element)
                                                    : gir_imm_int(&t->b, element);
   return gir_deref_array(&t->b, gir_deref_var(&t->b, t->array_variables[id]), index);
}

static struct gir_src load_element(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   struct gir_src deref = deref_element(t, source);
   return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_deref, 4, 32, &deref,
                              &(struct gir_indices){ 0 });
}

static void store_element(struct tgsi_translator *t, const struct tgsi_operand *dst,
                          struct gir_src value)
{
   value = as_bits(&t->b, value);
   value = value.num_components == 1 ? gir_splat(value, 4) : gir_spread(value, dst->channels, 4);
   struct gir_src srcs[] = { deref_element(t, dst), value };
   gir_build_intrinsic(&t->b, GIR_INTRINSIC_store_deref, 0, 0, srcs,
                       &(struct gir_indices){ .write_mask = dst->channels });
}

/* ---- Reading ---- */

static inline struct gir_src select_channels(struct gir_src whole,
                                             const struct tgsi_operand *source, unsigned channels)
{
   return gir_pick(gir_swizzle(whole, source->channels, 4), channels);
}

static unsigned defined_channels(const struct tgsi_register *reg)
{
   unsigned defined = 0;
   for (unsigned channel = 0; channel < 4; channel++)
      defined |= (unsigned)(reg->channels[channel].def != GIR_UNDEF) << channel;
   return defined;
}

/* Every read of a register shares one `vec` of all its channels of that size. */
static struct gir_src read_scattered(struct tgsi_translator *t, const struct tgsi_register *reg,
                                     const struct tgsi_operand *source, unsigned channels)
{
   unsigned wanted = gir_components_read((struct gir_src){ .swizzle = source->channels }, channels);
   unsigned bit_size = reg->channels[gir_first_bit(wanted)].bit_size;
   gir_for_each_bit (channel, defined_channels(reg))
      wanted |= (unsigned)(reg->channels[channel].bit_size == bit_size) << channel;
   return select_channels(gather(&t->b, reg, wanted), source, channels);
}

static inline struct gir_src read_register(struct tgsi_translator *t,
                                           const struct tgsi_operand *source, unsigned channels)
{
   const struct tgsi_register *reg = register_of(t, source->file, source->index);
   struct gir_src first = reg->channels[tgsi_swizzled(source, gir_first_bit(channels))];
   unsigned swizzle = first.swizzle, count = 1;
   gir_for_each_bit (channel, channels & (channels - 1)) {
      const struct gir_src *lane = &reg->channels[tgsi_swizzled(source, channel)];
      if (lane->def != first.def || lane->bit_size != first.bit_size)
         return read_scattered(t, reg, source, channels);
      swizzle |= lane->swizzle << 4 * count++;
   }
   return (struct gir_src){ first.def, swizzle, count, first.bit_size };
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
      *scalar = gir_build_const(&t->b, lanes, 1, 32).def;
   return (struct gir_src){ *scalar, 0, count, 32 };
}

static struct gir_src load_uniform(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   if (tgsi_is_indirect(source)) {
      struct gir_src offset = tgsi_read_address(t, source, source->index);
      struct gir_indices all = { .range = t->program->file_sizes[TGSI_FILE_CONST] };
      return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_uniform_indirect, 4, 32, &offset, &all);
   }

   gir_def *load = &t->uniforms[source->index];
   if (*load <= t->block_start)
      *load = gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_uniform, 4, 32, NULL,
                                  &(struct gir_indices){ .base = source->index })
                 .def;
   return gir_make_src(*load, 4, 32);
}

static struct gir_src load_input(struct tgsi_translator *t, uint32_t index)
{
   if (t->inputs[index] > t->block_start)
      return gir_make_src(t->inputs[index], 4, 32);

   struct gir_src input = tgsi_load_input(t, TGSI_FILE_IN, index);
   if (input.swizzle == GIR_IDENTITY)
      t->inputs[index] = input.def;
   return input;
}

struct gir_src tgsi_read_value(struct tgsi_translator *t, const struct tgsi_operand *source,
                               unsigned channels)
{
   if (tgsi_is_writable(source->file) && !array_of(t, source))
      return read_register(t, source, channels);

   struct gir_src whole;
   switch (source->file) {
   case TGSI_FILE_IMM: return read_immediate(t, source, channels);
   case TGSI_FILE_CONST: whole = load_uniform(t, source); break;
   case TGSI_FILE_IN: whole = load_input(t, source->index); break;
   case TGSI_FILE_SV: whole = tgsi_load_input(t, TGSI_FILE_SV, source->index); break;
   default: whole = load_element(t, source); break;
   }
   return select_channels(whole, source, channels);
}

struct gir_src tgsi_read_source(struct tgsi_translator *t, const struct tgsi_operand *source,
                                unsigned channels, enum gir_alu_type type)
{
   struct gir_src value = as_bits(&t->b, tgsi_read_value(t, source, channels));
   if (source->modifiers & TGSI_ABSOLUTE)
      value = type == GIR_FLOAT ? GIR_ALU(&t->b, fabs, value) : GIR_ALU(&t->b, iabs, value);
   if (source->modifiers & TGSI_NEGATE)
      value = type == GIR_FLOAT ? GIR_ALU(&t->b, fneg, value) : GIR_ALU(&t->b, ineg, value);
   return value;
}

unsigned tgsi_output_channels(struct tgsi_translator *t, uint32_t index)
{
   return defined_channels(register_of(t, TGSI_FILE_OUT, index));
}

/* ---- Writing ---- */

static inline struct tgsi_register *open_for_writing(struct tgsi_translator *t,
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

void tgsi_write(struct tgsi_translator *t, const struct tgsi_operand *dst, struct gir_src value)
{
   if (array_of(t, dst)) {
      store_element(t, dst, value);
      return;
   }

   if (!t->b.optimize)
      value = as_bits(&t->b, value);
   struct tgsi_register *reg = open_for_writing(t, dst);
   unsigned swizzle = value.swizzle, step = value.num_components == 1 ? 0 : 4;
   gir_for_each_bit (channel, dst->channels) {
      reg->channels[channel] = (struct gir_src){ value.def, swizzle & 15, 1, value.bit_size };
      swizzle >>= step;
   }
}

void tgsi_copy(struct tgsi_translator *t, const struct tgsi_operand *dst,
               const struct tgsi_operand *source)
{
   if (!tgsi_is_writable(source->file) || array_of(t, source) || array_of(t, dst)) {
      tgsi_write(t, dst, tgsi_read_value(t, source, dst->channels));
      return;
   }

   struct gir_src before[4];
   memcpy(before, register_of(t, source->file, source->index)->channels, sizeof(before));
   struct tgsi_register *reg = open_for_writing(t, dst);
   gir_for_each_bit (channel, dst->channels)
      reg->channels[channel] = before[tgsi_swizzled(source, channel)];
}
