/* Constant buffers, storage buffers, counters and images. */
#include "dxil_tess/select/selector.h"

enum { WORD_BYTES = 4, ROW_WORDS = 4, ROW_BYTES = 16, ROW_SHIFT = 4, UNKNOWN = -1 };
enum { FENCE_FOR_DEVICE = 2, CUBE_FACES = 6 };

/* ---- Constant buffers ---- */

static bc_value load_row(struct dxil_selector *s, bc_value handle, bc_value row, bool is_float)
{
   return DXIL_CALL(s, CBufferLoadLegacy, dxil_scalar(is_float, 32), handle, row);
}

bc_value dxil_load_driver_value(struct dxil_selector *s, uint32_t word, bool is_float)
{
   bc_value handle = dxil_handle(s, DXIL_DRIVER_VALUES, 0, GIR_NO_SRC, false);
   return bc_extract(s->m, load_row(s, handle, dxil_int(s, word / ROW_WORDS), is_float),
                     word % ROW_WORDS);
}

static struct gir_src last_src(const struct dxil_selector *s)
{
   return dxil_src(s, s->instr->num_srcs - 1);
}

/* The IR does not say which choice of a uniform buffer is the same for all invocations. */
static bc_value named_handle(struct dxil_selector *s, enum dxil_table table,
                             const struct gir_indices *indices)
{
   return dxil_handle(s, table, indices->base, last_src(s),
                      table == DXIL_UNIFORM_BUFFERS || indices->access & GIR_ACCESS_NON_UNIFORM);
}

static void load_uniform(struct dxil_selector *s, const struct gir_indices *indices)
{
   if (indices->convert)
      dxil_refuse(s, "no host converts the uniforms of DXIL");
   bc_value handle = dxil_handle(s, DXIL_UNIFORM_BUFFERS, 0, GIR_NO_SRC, false);
   bc_value row = dxil_read_index(s, indices->base, s->instr->num_srcs ? last_src(s) : GIR_NO_SRC);
   dxil_take_members(s, load_row(s, handle, row, dxil_prefers_float(s, s->def, s->live)));
}

/* An address modulo the size of a row, as far as its arithmetic shows that. */
static int byte_in_row(const struct gir_impl *impl, struct gir_src address, unsigned depth)
{
   struct gir_src x[GIR_MAX_ALU_SRCS];
   address = gir_chase_lane(impl, address, 0);
   if (gir_is_const(impl, address))
      return (int)(gir_const_bits(impl, address, 0) % ROW_BYTES);
   if (gir_match(impl, address, GIR_OP_imul, x))
      return byte_in_row(impl, x[1], 0) == 0 ? 0 : UNKNOWN;
   if (gir_match(impl, address, GIR_OP_ishl, x))
      return gir_is_const(impl, x[1]) && gir_const_bits(impl, x[1], 0) % 32 >= ROW_SHIFT ? 0
                                                                                         : UNKNOWN;
   if (!depth || !gir_match(impl, address, GIR_OP_iadd, x))
      return UNKNOWN;

   int first = byte_in_row(impl, x[0], depth - 1), second = byte_in_row(impl, x[1], depth - 1);
   return first == UNKNOWN || second == UNKNOWN ? UNKNOWN : (first + second) % ROW_BYTES;
}

static bc_value load_any_word(struct dxil_selector *s, bc_value handle, bc_value address)
{
   bc_value row = load_row(s, handle, DXIL_ALU(s, ushr, address, dxil_int(s, ROW_SHIFT)), false);
   bc_value byte = DXIL_ALU(s, iand, address, dxil_int(s, ROW_BYTES - 1));
   bc_value word = bc_extract(s->m, row, 0);
   for (unsigned i = 1; i < ROW_WORDS; i++) {
      bc_value chosen = DXIL_ALU(s, ieq, byte, dxil_int(s, i * WORD_BYTES));
      word = DXIL_ALU(s, bcsel, chosen, bc_extract(s->m, row, i), word);
   }
   return word;
}

static void load_ubo(struct dxil_selector *s, const struct gir_indices *indices)
{
   const unsigned max_depth = 4;
   bc_value handle = named_handle(s, DXIL_UNIFORM_BUFFERS, indices);
   bc_value address = dxil_read_int(s, dxil_src(s, 0), 0), rows[2] = { 0 };
   bool is_float = dxil_prefers_float(s, s->def, s->live);
   if (s->instr->op == GIR_INTRINSIC_load_ubo_vec4) {
      dxil_take_members(s, load_row(s, handle, address, is_float));
      return;
   }

   int byte = byte_in_row(s->impl, dxil_src(s, 0), max_depth);
   gir_for_each_bit (lane, s->live) {
      if (byte == UNKNOWN) {
         bc_value own = DXIL_ALU(s, iadd, address, dxil_int(s, lane * WORD_BYTES));
         s->result[lane] = load_any_word(s, handle, own);
         continue;
      }
      unsigned word = byte / WORD_BYTES + lane, next = word / ROW_WORDS;
      if (!rows[next]) {
         bc_value first = DXIL_ALU(s, ushr, address, dxil_int(s, ROW_SHIFT));
         rows[next] = load_row(s, handle, DXIL_ALU(s, iadd, first, dxil_int(s, next)), is_float);
      }
      s->result[lane] = bc_extract(s->m, rows[next], word % ROW_WORDS);
   }
}

/* ---- Memory that can change ---- */

struct place {
   bc_value handle, coords[3];
};

static void fence(struct dxil_selector *s)
{
   DXIL_CALL(s, Barrier, BC_VOID, dxil_int(s, FENCE_FOR_DEVICE));
}

/* The data are the sources before the last. A swap has two. */
static void exchange(struct dxil_selector *s, struct place at, const struct gir_indices *indices)
{
   static const uint8_t codes[GIR_ATOMIC_COUNT] = {
      [GIR_ATOMIC_IADD] = 0, [GIR_ATOMIC_IAND] = 1, [GIR_ATOMIC_IOR] = 2,
      [GIR_ATOMIC_IXOR] = 3, [GIR_ATOMIC_IMIN] = 4, [GIR_ATOMIC_IMAX] = 5,
      [GIR_ATOMIC_UMIN] = 6, [GIR_ATOMIC_UMAX] = 7, [GIR_ATOMIC_XCHG] = 8,
   };
   if (indices->atomic_op == GIR_ATOMIC_FADD)
      dxil_refuse(s, "DXIL has no atomic addition of floats");

   bc_value data = dxil_read_int(s, dxil_src(s, s->instr->num_srcs - 2), 0);
   if (gir_has_index(s->instr->op, GIR_INDEX_atomic_op)) {
      s->result[0] =
         DXIL_CALL(s, AtomicBinOp, BC_I32, at.handle, dxil_int(s, codes[indices->atomic_op]),
                   at.coords[0], at.coords[1], at.coords[2], data);
   } else {
      s->result[0] =
         DXIL_CALL(s, AtomicCompareExchange, BC_I32, at.handle, at.coords[0], at.coords[1],
                   at.coords[2], dxil_read_int(s, dxil_src(s, s->instr->num_srcs - 3), 0), data);
   }
}

/* A store takes consecutive words. */
static void store_words(struct dxil_selector *s, struct place at, unsigned mask)
{
   enum { FIRST_WORD = 3, MASK = FIRST_WORD + 4 };
   while (mask) {
      unsigned first = gir_first_bit(mask), count = gir_first_bit(~(mask >> first));
      bc_value args[MASK + 1] = { at.handle,
                                  DXIL_ALU(s, iadd, at.coords[0], dxil_int(s, first * WORD_BYTES)),
                                  [MASK] = dxil_byte(s, gir_mask(count)) };
      for (unsigned i = 0; i < count; i++)
         args[FIRST_WORD + i] = dxil_read_int(s, dxil_src(s, 0), first + i);
      dxil_call(s, DXIL_OP_BufferStore, BC_I32, args, GIR_COUNT_OF(args));
      mask &= ~gir_mask(first + count);
   }
}

static void access_words(struct dxil_selector *s, struct place at,
                         const struct gir_indices *indices)
{
   if (!s->instr->num_components)
      store_words(s, at, indices->write_mask);
   else if (s->instr->op == GIR_INTRINSIC_load_ssbo || s->instr->op == GIR_INTRINSIC_load_counter)
      dxil_take_members(s, DXIL_CALL(s, BufferLoad, BC_I32, at.handle, at.coords[0]));
   else
      exchange(s, at, indices);
}

static void access_storage_buffer(struct dxil_selector *s, const struct gir_indices *indices)
{
   struct place at = { named_handle(s, DXIL_STORAGE_BUFFERS, indices) };
   if (s->instr->op == GIR_INTRINSIC_get_ssbo_size) {
      dxil_take_members(s, DXIL_CALL(s, GetDimensions, BC_VOID, at.handle));
      return;
   }
   at.coords[0] = dxil_read_int(s, dxil_src(s, !s->instr->num_components), 0);
   access_words(s, at, indices);
}

static void access_counter(struct dxil_selector *s, const struct gir_indices *indices)
{
   struct place at = { dxil_handle(s, DXIL_COUNTERS, indices->binding, GIR_NO_SRC, false) };
   at.coords[0] =
      DXIL_ALU(s, imul, dxil_read_index(s, indices->base, last_src(s)), dxil_int(s, WORD_BYTES));
   access_words(s, at, indices);
}

/* ---- Images ---- */

static void measure_image(struct dxil_selector *s, bc_value handle,
                          const struct gir_indices *indices)
{
   dxil_measure(s, handle, indices->image_dim, indices->image_array,
                s->instr->op == GIR_INTRINSIC_image_size ? GIR_TEX_txs : GIR_TEX_texture_samples,
                dxil_int(s, 0));
   if (indices->image_dim == GIR_DIM_CUBE && s->live >> 2)
      s->result[2] = DXIL_ALU(s, udiv, s->result[2], dxil_int(s, CUBE_FACES));
}

static void load_texel(struct dxil_selector *s, const struct dxil_resource *image, struct place at)
{
   bc_type type = dxil_scalar(image->scalar == GIR_FLOAT, 32);
   if (image->class == DXIL_UAV && image->components > 1)
      s->program->needs |= DXIL_NEEDS_TYPED_LOADS;
   if (image->shape == DXIL_TYPED_BUFFER) {
      dxil_take_members(s, DXIL_CALL(s, BufferLoad, type, at.handle, at.coords[0]));
      return;
   }

   bool has_samples = image->shape == DXIL_2D_MS || image->shape == DXIL_2D_MS_ARRAY;
   bc_value level = has_samples                ? dxil_read_int(s, dxil_src(s, 1), 0)
                    : image->class == DXIL_SRV ? dxil_int(s, 0)
                                               : BC_NO_VALUE;
   dxil_take_members(s, DXIL_CALL(s, TextureLoad, type, at.handle, level, at.coords[0],
                                  at.coords[1], at.coords[2]));
}

static void store_texel(struct dxil_selector *s, const struct dxil_resource *image, struct place at)
{
   bool is_float = image->scalar == GIR_FLOAT, is_buffer = image->shape == DXIL_TYPED_BUFFER;
   bc_value args[BC_MAX_ARGS] = { at.handle, at.coords[0], at.coords[1], at.coords[2] };
   unsigned count = is_buffer ? 3 : 4;
   for (unsigned lane = 0; lane < 4; lane++)
      args[count++] = dxil_as(s, is_float, dxil_read(s, dxil_src(s, 0), lane));
   args[count++] = dxil_byte(s, 0xf);
   dxil_call(s, is_buffer ? DXIL_OP_BufferStore : DXIL_OP_TextureStore, dxil_scalar(is_float, 32),
             args, count);
}

static void access_image(struct dxil_selector *s, const struct gir_indices *indices)
{
   struct place at = { named_handle(s, DXIL_IMAGES, indices) };
   if (s->instr->op == GIR_INTRINSIC_image_size || s->instr->op == GIR_INTRINSIC_image_samples) {
      measure_image(s, at.handle, indices);
      return;
   }

   const struct dxil_resource *image =
      dxil_resource_at(&s->program->resources, DXIL_IMAGES, indices->base);
   struct gir_src coord = dxil_src(s, !s->instr->num_components);
   for (unsigned lane = 0; lane < coord.num_components; lane++)
      at.coords[lane] = dxil_read_int(s, coord, lane);

   if (s->instr->op == GIR_INTRINSIC_image_load)
      load_texel(s, image, at);
   else if (s->instr->op == GIR_INTRINSIC_image_store)
      store_texel(s, image, at);
   else if (image->scalar == GIR_FLOAT || image->components > 1)
      dxil_refuse(s, "DXIL has atomics only on images of one 32-bit integer");
   else
      exchange(s, at, indices);
}

bool dxil_select_memory(struct dxil_selector *s)
{
   if (s->instr->op == GIR_INTRINSIC_memory_barrier) {
      fence(s);
      return true;
   }

   struct dxil_resource uses[2];
   if (!dxil_resources_of(s->shader, s->impl, s->instr, uses) || uses->table == DXIL_DRIVER_VALUES)
      return false;

   /* DXIL has no volatile access, but a driver moves none across a fence. */
   struct gir_indices indices = gir_unpack_indices(s->impl, s->instr);
   if (indices.access & GIR_ACCESS_VOLATILE && uses->table != DXIL_UNIFORM_BUFFERS)
      fence(s);

   switch (uses->table) {
   case DXIL_STORAGE_BUFFERS: access_storage_buffer(s, &indices); break;
   case DXIL_COUNTERS: access_counter(s, &indices); break;
   case DXIL_IMAGES: access_image(s, &indices); break;
   default:
      if (gir_has_index(s->instr->op, GIR_INDEX_convert))
         load_uniform(s, &indices);
      else
         load_ubo(s, &indices);
   }
   return true;
}
