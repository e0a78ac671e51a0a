/* Selects the intrinsics on buffers, shared memory, counters and images. They differ only in how
 * they name their resource and address. */
#include "nir_to_tgsi/selector.h"
#include "tgsi/mapping.h"

enum { CHANNEL_W = 3 };

static enum tgsi_opcode opcode_of(const struct ntt_selector *s)
{
   enum gir_intrinsic op = ntt_instr(s)->op;
   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[op];
   if (gir_has_index(op, GIR_INDEX_atomic_op)) {
      enum tgsi_opcode opcode = 0;
      while (tgsi_atomic_op(opcode) != ntt_index(s, GIR_INDEX_atomic_op))
         opcode++;
      return opcode;
   }
   if (op == GIR_INTRINSIC_get_ssbo_size || op == GIR_INTRINSIC_image_size ||
       op == GIR_INTRINSIC_image_samples)
      return TGSI_OP_RESQ;
   if (!(info->properties & GIR_HAS_DEF))
      return TGSI_OP_STORE;
   return info->properties & GIR_CAN_ELIMINATE ? TGSI_OP_LOAD : TGSI_OP_ATOMCAS;
}

static bool find_resource(struct ntt_selector *s, enum tgsi_file file,
                          struct tgsi_operand *resource)
{
   if (file == TGSI_FILE_CONST)
      return ntt_constant_buffer(s, resource);

   uint32_t index = file == TGSI_FILE_MEMORY ? 0 : ntt_index(s, GIR_INDEX_base);
   *resource = ntt_register(file, index);
   if (file == TGSI_FILE_HWATOMIC) {
      uint32_t binding = ntt_index(s, GIR_INDEX_binding);
      if (binding >= TGSI_MAX_BINDINGS || index >= s->counter_sizes[binding])
         return ntt_fail(s, GALLITE_ERROR_INVALID, "no variable declares this counter");
      resource->has_dimension = true;
      resource->dimension = (int16_t)binding;
   } else if (!ntt_binding(s, file, index)) {
      return false;
   }

   if (file != TGSI_FILE_MEMORY)
      resource->address = ntt_address(s, NTT_ADDR_RESOURCE, ntt_src(s, ntt_instr(s)->num_srcs - 1),
                                      &resource->index, 0);
   return true;
}

/* Takes its sources from `*next` on. */
static struct tgsi_operand read_address(struct ntt_selector *s, enum tgsi_file file, unsigned *next)
{
   if (file == TGSI_FILE_HWATOMIC)
      return ntt_constant(s, 0);

   struct ntt_word words[4] = { 0 };
   ntt_read_words(s, ntt_src(s, (*next)++), words);
   if (file == TGSI_FILE_IMAGE && ntt_index(s, GIR_INDEX_image_dim) == GIR_DIM_MS)
      ntt_read_words(s, ntt_src(s, *next), &words[CHANNEL_W]);
   *next += file == TGSI_FILE_IMAGE;
   return ntt_gather(s, words);
}

static void describe_access(const struct ntt_selector *s, struct tgsi_instruction *instr)
{
   enum gir_intrinsic op = ntt_instr(s)->op;
   unsigned access = gir_access_of(s->impl, ntt_instr(s));
   for (unsigned i = 0; i < TGSI_QUALIFIER_COUNT; i++)
      instr->qualifiers |= !!(access & tgsi_qualifier_access[i]) << i;
   if (gir_has_index(op, GIR_INDEX_format)) {
      instr->format = ntt_index(s, GIR_INDEX_format);
      instr->target = ntt_target(ntt_index(s, GIR_INDEX_image_dim),
                                 ntt_index(s, GIR_INDEX_image_array) ? GIR_TEX_ARRAY : 0);
   }
}

static void store(struct ntt_selector *s, struct tgsi_operand resource)
{
   bool masked = gir_has_index(ntt_instr(s)->op, GIR_INDEX_write_mask);
   unsigned mask = masked ? ntt_index(s, GIR_INDEX_write_mask) : TGSI_ALL_CHANNELS, next = 1;
   if (!mask)
      return;

   struct ntt_word value[4], words[4] = { 0 };
   ntt_read_words(s, ntt_src(s, 0), value);
   gir_for_each_bit (lane, mask)
      words[lane] = value[lane];

   struct tgsi_operand operands[3] = { ntt_masked(resource, mask) };
   operands[1] = read_address(s, resource.file, &next);
   operands[2] = ntt_gather(s, words);
   describe_access(s, &ntt_emit(s, TGSI_OP_STORE, NTT_FIXED, operands)->instr);
}

static unsigned result_channels(const struct ntt_selector *s)
{
   switch (ntt_instr(s)->op) {
   case GIR_INTRINSIC_image_samples: return 1 << CHANNEL_W;
   case GIR_INTRINSIC_image_size: {
      enum gir_tex_dim dim = ntt_index(s, GIR_INDEX_image_dim);
      return gir_mask(gir_dim_components(dim) - (dim == GIR_DIM_CUBE) +
                      ntt_index(s, GIR_INDEX_image_array));
   }
   default: return ntt_live_lanes(s);
   }
}

bool ntt_select_memory(struct ntt_selector *s, enum tgsi_file file)
{
   if (s->code->options->only_floats)
      return ntt_fail(s, GALLITE_ERROR_UNSUPPORTED, "%s needs integers",
                      gir_intrinsic_infos[ntt_instr(s)->op].name);

   struct tgsi_operand sources[TGSI_MAX_SRCS];
   if (!find_resource(s, file, sources))
      return false;

   enum tgsi_opcode opcode = opcode_of(s);
   if (opcode == TGSI_OP_STORE) {
      store(s, sources[0]);
      return true;
   }

   for (unsigned i = 1, next = 0; i < tgsi_opcode_infos[opcode].num_srcs; i++)
      sources[i] = i == 1 ? read_address(s, file, &next) : ntt_read(s, ntt_src(s, next++));
   struct tgsi_operand result = ntt_compute(s, opcode, NTT_FIXED, result_channels(s), sources);
   bool is_volatile = gir_access_of(s->impl, ntt_instr(s)) & GIR_ACCESS_VOLATILE;
   ntt_last_op(s)->has_effect = opcode == TGSI_OP_LOAD ? is_volatile : opcode != TGSI_OP_RESQ;
   describe_access(s, &ntt_last_op(s)->instr);
   ntt_define_as(s, result);
   return true;
}
