/* Translates LOAD, STORE, RESQ and the atomics. Their intrinsics all take their sources in one
 * order: a stored value, the address, an atomic's data, and the offset that picks the resource. */
#include "tgsi/translator.h"

enum { CHANNEL_W = 3, BYTES_PER_SLOT = 16 };

enum action { LOAD, STORE, ATOMIC, SWAP, ACTION_COUNT };

/* The rules admit only the pairs that are here. */
static const uint8_t intrinsics[TGSI_FILE_COUNT][ACTION_COUNT] = {
   [TGSI_FILE_CONST] = { GIR_INTRINSIC_load_ubo },
   [TGSI_FILE_BUFFER] = { GIR_INTRINSIC_load_ssbo, GIR_INTRINSIC_store_ssbo,
                          GIR_INTRINSIC_ssbo_atomic, GIR_INTRINSIC_ssbo_atomic_swap },
   [TGSI_FILE_MEMORY] = { GIR_INTRINSIC_load_shared, GIR_INTRINSIC_store_shared,
                          GIR_INTRINSIC_shared_atomic, GIR_INTRINSIC_shared_atomic_swap },
   [TGSI_FILE_IMAGE] = { GIR_INTRINSIC_image_load, GIR_INTRINSIC_image_store,
                         GIR_INTRINSIC_image_atomic, GIR_INTRINSIC_image_atomic_swap },
   [TGSI_FILE_HWATOMIC] = { GIR_INTRINSIC_load_counter, [ATOMIC] = GIR_INTRINSIC_counter_atomic,
                            GIR_INTRINSIC_counter_atomic_swap },
};

/* ---- Resources. Each function sets their indices, and returns the offset. ---- */

static struct gir_src locate_constants(struct tgsi_translator *t, const struct tgsi_operand *source,
                                       struct gir_indices *indices)
{
   bool indexed = source->dimension_address.file != TGSI_FILE_NULL;
   indices->base = source->dimension;
   indices->range = indexed ? t->program->buffer_sizes.count - indices->base : 1;
   return tgsi_read_dimension(t, source, 0);
}

static struct gir_src locate_counter(struct tgsi_translator *t, const struct tgsi_operand *counter,
                                     struct gir_indices *indices)
{
   if (counter->dimension_address.file != TGSI_FILE_NULL)
      return tgsi_fail(t, GALLITE_ERROR_UNSUPPORTED,
                       "indexing the buffers of HWATOMIC is not supported");

   for (uint32_t i = 0; i < t->counters.count; i++) {
      const struct tgsi_declaration *decl = t->counters.items[i];
      if (decl->buffer != counter->dimension || counter->index < decl->first ||
          counter->index > decl->last)
         continue;
      bool indexed = tgsi_is_indirect(counter);
      indices->binding = decl->buffer;
      indices->base = indexed ? decl->first : counter->index;
      indices->range = indexed ? decl->last - decl->first + 1 : 1;
      return tgsi_read_address(t, counter, counter->index - (int32_t)indices->base);
   }
   return tgsi_fail(t, GALLITE_ERROR_INVALID, "HWATOMIC[%d][%d] is not declared",
                    counter->dimension, (int)counter->index);
}

/* Returns GIR_NO_SRC after an error. */
static struct gir_src locate(struct tgsi_translator *t, const struct tgsi_instruction *instr,
                             const struct tgsi_operand *resource, struct gir_indices *indices)
{
   if (resource->file == TGSI_FILE_CONST)
      return locate_constants(t, resource, indices);
   if (resource->file == TGSI_FILE_HWATOMIC)
      return locate_counter(t, resource, indices);

   gir_for_each_bit (qualifier, instr->qualifiers)
      indices->access |= tgsi_qualifier_access[qualifier];
   if (resource->file == TGSI_FILE_IMAGE) {
      const struct tgsi_declaration *decl = t->bindings[TGSI_FILE_IMAGE][resource->index];
      indices->image_dim = tgsi_target_infos[decl->target].dim;
      indices->image_array = tgsi_target_infos[decl->target].flags & GIR_TEX_ARRAY ? 1 : 0;
      indices->format = instr->format ? instr->format : decl->format;
   }
   indices->base = resource->index;
   indices->range =
      tgsi_is_indirect(resource) ? t->program->file_sizes[resource->file] - indices->base : 1;
   return tgsi_read_address(t, resource, 0);
}

struct gir_src tgsi_load_from_buffer(struct tgsi_translator *t, const struct tgsi_operand *source)
{
   struct gir_indices indices = { 0 };
   struct gir_src slot = tgsi_read_address(t, source, source->index);
   struct gir_src srcs[] = { slot, locate_constants(t, source, &indices) };
   return gir_build_intrinsic(&t->b, GIR_INTRINSIC_load_ubo_vec4, 4, 32, srcs, &indices);
}

/* ---- Instructions ---- */

static struct gir_src query(struct gir_builder *b, enum tgsi_file file, struct gir_src offset,
                            const struct gir_indices *indices, unsigned channels)
{
   if (file == TGSI_FILE_BUFFER)
      return gir_build_intrinsic(b, GIR_INTRINSIC_get_ssbo_size, 1, 32, &offset, indices);

   struct gir_src lanes[4];
   unsigned count = 0;
   gir_for_each_bit (channel, channels) {
      lanes[count++] =
         channel == CHANNEL_W
            ? gir_build_intrinsic(b, GIR_INTRINSIC_image_samples, 1, 32, &offset, indices)
            : gir_channel(gir_build_intrinsic(b, GIR_INTRINSIC_image_size, 3, 32, &offset, indices),
                          channel);
   }
   return gir_vec(b, lanes, count);
}

/* Returns the number of sources that it takes. */
static unsigned read_address(struct tgsi_translator *t, const struct tgsi_operand *resource,
                             const struct tgsi_operand *address, const struct gir_indices *indices,
                             struct gir_src *srcs)
{
   struct gir_builder *b = &t->b;
   if (resource->file == TGSI_FILE_HWATOMIC)
      return 0;
   if (resource->file == TGSI_FILE_IMAGE) {
      srcs[0] = tgsi_read_source(
         t, address, gir_mask(gir_image_coord_components(indices->image_dim, indices->image_array)),
         GIR_INT);
      srcs[1] = indices->image_dim == GIR_DIM_MS
                   ? tgsi_read_source(t, address, 1 << CHANNEL_W, GIR_INT)
                   : gir_undef(1, 32);
      return 2;
   }

   srcs[0] = tgsi_read_source(t, address, 0x1, GIR_INT);
   if (resource->file == TGSI_FILE_CONST) {
      struct gir_src slot = tgsi_read_address(t, resource, resource->index);
      srcs[0] = GIR_ALU(b, iadd, srcs[0], GIR_ALU(b, imul, slot, gir_imm_int(b, BYTES_PER_SLOT)));
   }
   return 1;
}

static enum action action_of(enum tgsi_opcode opcode)
{
   switch (opcode) {
   case TGSI_OP_LOAD: return LOAD;
   case TGSI_OP_STORE: return STORE;
   case TGSI_OP_ATOMCAS: return SWAP;
   default: return ATOMIC;
   }
}

struct gir_src tgsi_translate_memory(struct tgsi_translator *t,
                                     const struct tgsi_instruction *instr)
{
   enum action action = action_of(instr->opcode);
   const struct tgsi_operand *dst = tgsi_operands(t->program, instr),
                             *resource = action == STORE ? dst : dst + 1;
   unsigned channels =
      action == STORE && resource->file == TGSI_FILE_IMAGE ? TGSI_ALL_CHANNELS : dst->channels;
   struct gir_indices indices = { .write_mask = channels,
                                  .atomic_op = tgsi_atomic_op(instr->opcode) };
   struct gir_src offset = locate(t, instr, resource, &indices), srcs[GIR_MAX_INTRINSIC_SRCS];
   if (!offset.num_components)
      return GIR_NO_SRC;
   if (instr->opcode == TGSI_OP_RESQ)
      return query(&t->b, resource->file, offset, &indices, channels);

   unsigned count = 0, width = gir_bit_width(channels);
   if (action == STORE)
      srcs[count++] =
         gir_spread(tgsi_read_source(t, &resource[2], channels, GIR_FLOAT), channels, width);
   count += read_address(t, resource, &resource[1], &indices, &srcs[count]);
   for (unsigned i = 2; action >= ATOMIC && i < tgsi_opcode_infos[instr->opcode].num_srcs; i++)
      srcs[count++] = tgsi_read_source(t, &resource[i], 0x1,
                                       instr->opcode == TGSI_OP_ATOMFADD ? GIR_FLOAT : GIR_INT);
   srcs[count] = offset;

   enum gir_intrinsic op = intrinsics[resource->file][action];
   if (action == STORE)
      return gir_build_intrinsic(&t->b, op, 0, 0, srcs, &indices);

   char shape = gir_intrinsic_infos[op].result;
   struct gir_src value = gir_build_intrinsic(
      &t->b, op, shape == GIR_SHAPE_WORDS ? width : gir_shape_words(shape), 32, srcs, &indices);
   return value.num_components == 1 ? value : gir_pick(value, channels);
}
