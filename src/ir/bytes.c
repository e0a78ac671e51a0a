#include "ir/bytes.h"

enum { WORD_BITS = 32, BYTE_BITS = 8, SLOT_WORDS = GIR_SLOT_BYTES / GIR_WORD_BYTES };

/* ---- Lanes ---- */

static struct gir_src piece_of(struct gir_builder *b, struct gir_src lane, unsigned first_bit,
                               unsigned bit_size)
{
   if (lane.bit_size == 64) {
      lane = first_bit < WORD_BITS ? GIR_ALU(b, unpack_64_2x32_split_x, lane)
                                   : GIR_ALU(b, unpack_64_2x32_split_y, lane);
      first_bit %= WORD_BITS;
   }
   if (first_bit)
      lane = GIR_ALU(b, ushr, lane, gir_imm_int(b, (int32_t)first_bit));
   return lane.bit_size == bit_size ? lane : gir_convert(b, GIR_OP_u2u, bit_size, lane);
}

/* One lane of `bit_size`, from the narrower ones that begin at `first`. */
static struct gir_src join(struct gir_builder *b, struct gir_src value, unsigned first,
                           unsigned bit_size)
{
   if (bit_size == value.bit_size)
      return gir_channel(value, first);

   unsigned half = bit_size / 2;
   struct gir_src halves[] = { join(b, value, first, half), GIR_NO_SRC };
   halves[1] = join(b, value, first + half / value.bit_size, half);
   if (bit_size == 64)
      return gir_build_alu(b, GIR_OP_pack_64_2x32_split, 64, halves);

   struct gir_src low = gir_convert(b, GIR_OP_u2u, bit_size, halves[0]);
   struct gir_src high = gir_convert(b, GIR_OP_u2u, bit_size, halves[1]);
   return GIR_ALU(b, ior, low, GIR_ALU(b, ishl, high, gir_imm_int(b, (int32_t)half)));
}

struct gir_src gir_bitcast(struct gir_builder *b, struct gir_src value, unsigned bit_size)
{
   if (value.bit_size == bit_size)
      return value;

   struct gir_src lanes[GIR_MAX_COMPONENTS];
   unsigned count = value.num_components * value.bit_size / bit_size;
   for (unsigned i = 0; i < count; i++) {
      unsigned lane = i * bit_size / value.bit_size, bit = i * bit_size % value.bit_size;
      lanes[i] = bit_size < value.bit_size ? piece_of(b, gir_channel(value, lane), bit, bit_size)
                                           : join(b, value, lane, bit_size);
   }
   return gir_vec(b, lanes, count);
}

/* ---- Addresses ---- */

static struct gir_src add_scaled(struct gir_builder *b, struct gir_src sum, struct gir_src term,
                                 uint32_t factor)
{
   if (factor != 1)
      term = GIR_ALU(b, imul, term, gir_imm_int(b, (int32_t)factor));
   return sum.num_components ? GIR_ALU(b, iadd, sum, term) : term;
}

void gir_advance_bytes(struct gir_builder *b, struct gir_bytes *at, struct gir_src index,
                       uint32_t stride)
{
   if (gir_is_const(b->impl, index))
      at->offset += (uint32_t)gir_const_bits(b->impl, index, 0) * stride;
   else if (stride % GIR_SLOT_BYTES == 0 && at->mode == GIR_MODE_UBO)
      at->slots = add_scaled(b, at->slots, index, stride / GIR_SLOT_BYTES);
   else
      at->bytes = add_scaled(b, at->bytes, index, stride);
}

static struct gir_src plus(struct gir_builder *b, struct gir_src sum, uint32_t constant)
{
   return constant || !sum.num_components ? add_scaled(b, sum, gir_imm_int(b, (int32_t)constant), 1)
                                          : sum;
}

static struct gir_src address_of(struct gir_builder *b, struct gir_bytes at)
{
   if (at.slots.num_components)
      at.bytes = add_scaled(b, at.bytes, at.slots, GIR_SLOT_BYTES);
   return plus(b, at.bytes, at.offset);
}

/* Moves to the start of the word, and gives the number of bits passed. */
static struct gir_src align_to_word(struct gir_builder *b, struct gir_bytes *at)
{
   if (!at->bytes.num_components) {
      uint32_t passed = at->offset % GIR_WORD_BYTES;
      at->offset -= passed;
      return gir_imm_int(b, (int32_t)passed * BYTE_BITS);
   }
   struct gir_src address = plus(b, at->bytes, at->offset);
   at->bytes = GIR_ALU(b, iand, address, gir_imm_int(b, -GIR_WORD_BYTES));
   at->offset = 0;
   struct gir_src passed = GIR_ALU(b, iand, address, gir_imm_int(b, GIR_WORD_BYTES - 1));
   return add_scaled(b, GIR_NO_SRC, passed, BYTE_BITS);
}

static struct gir_src deref_word(struct gir_builder *b, struct gir_bytes at)
{
   struct gir_src address = address_of(b, at);
   struct gir_src word = GIR_ALU(b, ushr, address, gir_imm_int(b, 2));
   if (at.mode != GIR_MODE_UNIFORM)
      return gir_deref_array(b, at.which, word);

   struct gir_src slot = gir_deref_array(b, at.which, GIR_ALU(b, ushr, word, gir_imm_int(b, 2)));
   return gir_deref_array(b, slot, GIR_ALU(b, iand, word, gir_imm_int(b, SLOT_WORDS - 1)));
}

/* ---- Up to four words ---- */

static struct gir_src load_word(struct gir_builder *b, struct gir_bytes at)
{
   if (at.mode != GIR_MODE_UBO) {
      struct gir_src deref = deref_word(b, at);
      return gir_build_intrinsic(b, GIR_INTRINSIC_load_deref, 1, WORD_BITS, &deref,
                                 &(struct gir_indices){ 0 });
   }
   struct gir_src srcs[] = { plus(b, at.slots, at.offset / GIR_SLOT_BYTES), at.which };
   struct gir_src slot =
      gir_build_intrinsic(b, GIR_INTRINSIC_load_ubo_vec4, SLOT_WORDS, WORD_BITS, srcs, &at.indices);
   return gir_channel(slot, at.offset / GIR_WORD_BYTES % SLOT_WORDS);
}

static struct gir_src load_words(struct gir_builder *b, struct gir_bytes at, unsigned count)
{
   if (gir_mode_is_resource(at.mode) && (at.mode != GIR_MODE_UBO || at.bytes.num_components)) {
      enum gir_intrinsic op = at.mode == GIR_MODE_UBO    ? GIR_INTRINSIC_load_ubo
                              : at.mode == GIR_MODE_SSBO ? GIR_INTRINSIC_load_ssbo
                                                         : GIR_INTRINSIC_load_shared;
      struct gir_src srcs[] = { address_of(b, at), at.which };
      return gir_build_intrinsic(b, op, count, WORD_BITS, srcs, &at.indices);
   }
   struct gir_src words[SLOT_WORDS];
   for (unsigned i = 0; i < count; i++, at.offset += GIR_WORD_BYTES)
      words[i] = load_word(b, at);
   return gir_vec(b, words, count);
}

static void store_words(struct gir_builder *b, struct gir_bytes at, struct gir_src words)
{
   if (gir_mode_is_resource(at.mode)) {
      struct gir_src srcs[] = { words, address_of(b, at), at.which };
      at.indices.write_mask = gir_mask(words.num_components);
      gir_build_intrinsic(
         b, at.mode == GIR_MODE_SSBO ? GIR_INTRINSIC_store_ssbo : GIR_INTRINSIC_store_shared, 0, 0,
         srcs, &at.indices);
      return;
   }
   for (unsigned i = 0; i < words.num_components; i++, at.offset += GIR_WORD_BYTES) {
      struct gir_src srcs[] = { deref_word(b, at), gir_channel(words, i) };
      gir_build_intrinsic(b, GIR_INTRINSIC_store_deref, 0, 0, srcs,
                          &(struct gir_indices){ .write_mask = 1 });
   }
}

enum gir_op gir_atomic_alu_op(enum gir_atomic_op op)
{
   static const uint8_t ops[GIR_ATOMIC_COUNT] = {
      [GIR_ATOMIC_IADD] = GIR_OP_iadd, [GIR_ATOMIC_FADD] = GIR_OP_fadd,
      [GIR_ATOMIC_XCHG] = GIR_OP_mov,  [GIR_ATOMIC_IAND] = GIR_OP_iand,
      [GIR_ATOMIC_IOR] = GIR_OP_ior,   [GIR_ATOMIC_IXOR] = GIR_OP_ixor,
      [GIR_ATOMIC_UMIN] = GIR_OP_umin, [GIR_ATOMIC_UMAX] = GIR_OP_umax,
      [GIR_ATOMIC_IMIN] = GIR_OP_imin, [GIR_ATOMIC_IMAX] = GIR_OP_imax,
   };
   return ops[op];
}

/* No other invocation can see a variable. */
static struct gir_src update_word(struct gir_builder *b, struct gir_bytes at, enum gir_atomic_op op,
                                  struct gir_src compared, struct gir_src data)
{
   struct gir_src old = load_word(b, at);
   if (compared.num_components)
      data = GIR_ALU(b, bcsel, GIR_ALU(b, ieq, old, compared), data, old);
   else if (op != GIR_ATOMIC_XCHG)
      data = gir_build_alu(b, gir_atomic_alu_op(op), WORD_BITS, (struct gir_src[]){ data, old });
   store_words(b, at, data);
   return old;
}

struct gir_src gir_atomic_bytes(struct gir_builder *b, struct gir_bytes at, enum gir_atomic_op op,
                                struct gir_src compared, struct gir_src data)
{
   static const uint8_t intrinsics[2][2] = {
      { GIR_INTRINSIC_shared_atomic, GIR_INTRINSIC_shared_atomic_swap },
      { GIR_INTRINSIC_ssbo_atomic, GIR_INTRINSIC_ssbo_atomic_swap },
   };
   if (!gir_mode_is_resource(at.mode))
      return update_word(b, at, op, compared, data);

   bool swaps = compared.num_components;
   struct gir_src srcs[4] = { address_of(b, at), compared };
   srcs[1 + swaps] = data;
   srcs[2 + swaps] = at.which;
   at.indices.atomic_op = op;
   return gir_build_intrinsic(b, intrinsics[at.mode == GIR_MODE_SSBO][swaps], 1, WORD_BITS, srcs,
                              &at.indices);
}

/* ---- Any shape ---- */

static struct gir_src load_narrow(struct gir_builder *b, struct gir_bytes at, unsigned bit_size)
{
   struct gir_src shift = align_to_word(b, &at);
   return gir_convert(b, GIR_OP_u2u, bit_size, GIR_ALU(b, ushr, load_words(b, at, 1), shift));
}

static void store_narrow(struct gir_builder *b, struct gir_bytes at, struct gir_src lane)
{
   struct gir_src shift = align_to_word(b, &at);
   struct gir_src field = GIR_ALU(b, ishl, gir_imm_int(b, (int32_t)gir_mask(lane.bit_size)), shift);
   gir_atomic_bytes(b, at, GIR_ATOMIC_IAND, GIR_NO_SRC, GIR_ALU(b, inot, field));
   gir_atomic_bytes(b, at, GIR_ATOMIC_IOR, GIR_NO_SRC,
                    GIR_ALU(b, ishl, GIR_ALU(b, u2u, lane), shift));
}

/* The lanes that one access takes. */
static unsigned lanes_at_once(unsigned bit_size, unsigned left)
{
   return bit_size < WORD_BITS ? 1 : GIR_MIN(left, SLOT_WORDS * WORD_BITS / bit_size);
}

struct gir_src gir_load_bytes(struct gir_builder *b, struct gir_bytes at, unsigned num_components,
                              unsigned bit_size)
{
   struct gir_src lanes[GIR_MAX_COMPONENTS];
   for (unsigned done = 0; done < num_components;) {
      unsigned count = lanes_at_once(bit_size, num_components - done);
      struct gir_src part =
         bit_size < WORD_BITS
            ? load_narrow(b, at, bit_size)
            : gir_bitcast(b, load_words(b, at, count * bit_size / WORD_BITS), bit_size);
      for (unsigned i = 0; i < count; i++)
         lanes[done++] = gir_channel(part, i);
      at.offset += count * bit_size / BYTE_BITS;
   }
   return gir_vec(b, lanes, num_components);
}

void gir_store_bytes(struct gir_builder *b, struct gir_bytes at, struct gir_src value)
{
   for (unsigned done = 0; done < value.num_components;) {
      unsigned count = lanes_at_once(value.bit_size, value.num_components - done);
      struct gir_src part = gir_pick(value, gir_mask(count) << done);
      if (value.bit_size < WORD_BITS)
         store_narrow(b, at, part);
      else
         store_words(b, at, gir_bitcast(b, part, WORD_BITS));
      done += count;
      at.offset += count * value.bit_size / BYTE_BITS;
   }
}
