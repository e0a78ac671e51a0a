/* Writes a program as binary tokens. An item's first token is filled in as its others are added. */
#include "tgsi/tokens.h"
#include "tgsi/write.h"

struct writer {
   const struct tgsi_program *program;
   struct gir_arena *arena;
   GIR_ARRAY(uint32_t) tokens;
   uint32_t item;   /* where the current one starts */
   bool overflowed; /* some value did not fit its field */
};

static void add_token(struct writer *w)
{
   *GIR_PUSH(w->arena, w->tokens) = 0;
}

static void put_at(struct writer *w, uint32_t token, struct gir_field field, uint32_t value)
{
   w->overflowed |= value > gir_field_max(field);
   gir_field_put(&w->tokens.items[token], field, value & gir_field_max(field));
}

#define PUT(w, name, value) put_at(w, (w)->tokens.count - 1, TGSI_TOKEN_##name, value)
#define PUT_IN_ITEM(w, name, value) put_at(w, (w)->item, TGSI_TOKEN_##name, value)

static uint32_t signed_index(struct writer *w, int32_t index)
{
   w->overflowed |= index < INT16_MIN || index > INT16_MAX;
   return (uint16_t)index;
}

static void begin_item(struct writer *w, enum tgsi_item kind)
{
   w->item = w->tokens.count;
   add_token(w);
   PUT(w, ITEM, kind);
}

/* Adds a token if it is present, and says so in the item's first. */
static bool add_optional(struct writer *w, struct gir_field flag, bool present)
{
   put_at(w, w->item, flag, present);
   if (present)
      add_token(w);
   return present;
}

static void write_resource_token(struct writer *w, const struct tgsi_declaration *decl)
{
   if (decl->file == TGSI_FILE_IMAGE) {
      add_token(w);
      PUT(w, IMAGE_TARGET, decl->target);
      PUT(w, IMAGE_RAW, decl->raw);
      PUT(w, IMAGE_WRITABLE, decl->writable);
      PUT(w, IMAGE_FORMAT, tgsi_format_numbers[decl->format]);
   } else if (decl->file == TGSI_FILE_SVIEW) {
      add_token(w);
      PUT(w, VIEW_TARGET, decl->target);
      PUT(w, VIEW_X, decl->texel_type);
      PUT(w, VIEW_Y, decl->texel_type);
      PUT(w, VIEW_Z, decl->texel_type);
      PUT(w, VIEW_W, decl->texel_type);
   }
}

/* In tokens, even constant buffer 0 has its number. */
static bool is_in_buffer(enum tgsi_file file)
{
   return file == TGSI_FILE_CONST || file == TGSI_FILE_HWATOMIC;
}

static void write_declaration(struct writer *w, const struct tgsi_declaration *decl)
{
   begin_item(w, TGSI_ITEM_DECLARATION);
   PUT(w, DECL_FILE, decl->file);
   PUT(w, DECL_MASK, decl->mask);
   PUT(w, DECL_INVARIANT, decl->invariant);
   PUT(w, DECL_LOCAL, decl->local);
   PUT(w, DECL_ATOMIC, decl->atomic);
   PUT(w, DECL_MEMORY, decl->memory);

   add_token(w);
   PUT(w, RANGE_FIRST, decl->first);
   PUT(w, RANGE_LAST, decl->last);
   if (add_optional(w, TGSI_TOKEN_DECL_HAS_DIMENSION, is_in_buffer(decl->file)))
      PUT(w, DECL_DIMENSION, decl->buffer);
   if (add_optional(w, TGSI_TOKEN_DECL_HAS_INTERPOLATION,
                    decl->has_interpolation || decl->location)) {
      PUT(w, INTERPOLATION, decl->interpolation);
      PUT(w, LOCATION, decl->location);
   }
   if (add_optional(w, TGSI_TOKEN_DECL_HAS_SEMANTIC, decl->has_semantic)) {
      PUT(w, SEMANTIC, decl->semantic);
      PUT(w, SEMANTIC_INDEX, decl->semantic_index);
      PUT(w, STREAMS, decl->streams);
   }
   write_resource_token(w, decl);
   if (add_optional(w, TGSI_TOKEN_DECL_HAS_ARRAY, decl->array_id))
      PUT(w, ARRAY_ID, decl->array_id);
   PUT_IN_ITEM(w, SIZE, w->tokens.count - w->item);
}

static void write_immediate(struct writer *w, const struct tgsi_immediate *immediate)
{
   begin_item(w, TGSI_ITEM_IMMEDIATE);
   for (unsigned i = 0; i < 4; i++)
      *GIR_PUSH(w->arena, w->tokens) = immediate->bits[i];
   PUT_IN_ITEM(w, IMMEDIATE_TYPE, immediate->type);
   PUT_IN_ITEM(w, IMMEDIATE_SIZE, w->tokens.count - w->item);
}

static void write_property(struct writer *w, enum tgsi_property property)
{
   begin_item(w, TGSI_ITEM_PROPERTY);
   *GIR_PUSH(w->arena, w->tokens) = w->program->properties[property];
   PUT_IN_ITEM(w, PROPERTY, property);
   PUT_IN_ITEM(w, SIZE, w->tokens.count - w->item);
}

static uint32_t pack_swizzle(const struct tgsi_operand *source, unsigned width)
{
   uint32_t swizzle = 0;
   for (unsigned channel = 0; channel < width; channel++)
      swizzle |= tgsi_swizzled(source, channel) << 2 * channel;
   return swizzle;
}

static void write_address(struct writer *w, struct tgsi_address address, unsigned array_id)
{
   if (address.file == TGSI_FILE_NULL)
      return;
   add_token(w);
   PUT(w, ADDRESS_FILE, address.file);
   PUT(w, ADDRESS_INDEX, signed_index(w, address.index));
   PUT(w, ADDRESS_CHANNEL, address.channel);
   PUT(w, ADDRESS_ARRAY_ID, array_id);
}

static void write_operand(struct writer *w, const struct tgsi_operand *operand, bool is_destination)
{
   bool has_dimension = operand->has_dimension || is_in_buffer(operand->file);
   uint32_t index = signed_index(w, operand->index);
   add_token(w);
   if (is_destination) {
      PUT(w, DST_FILE, operand->file);
      PUT(w, DST_MASK, operand->channels);
      PUT(w, DST_INDIRECT, tgsi_is_indirect(operand));
      PUT(w, DST_HAS_DIMENSION, has_dimension);
      PUT(w, DST_INDEX, index);
   } else {
      PUT(w, SRC_FILE, operand->file);
      PUT(w, SRC_INDIRECT, tgsi_is_indirect(operand));
      PUT(w, SRC_HAS_DIMENSION, has_dimension);
      PUT(w, SRC_INDEX, index);
      PUT(w, SRC_SWIZZLE, pack_swizzle(operand, 4));
      PUT(w, SRC_MODIFIERS, operand->modifiers);
   }

   write_address(w, operand->address, operand->array_id);
   if (has_dimension) {
      add_token(w);
      PUT(w, DIMENSION_INDIRECT, operand->dimension_address.file != TGSI_FILE_NULL);
      PUT(w, DIMENSION_INDEX, signed_index(w, operand->dimension));
      write_address(w, operand->dimension_address, 0);
   }
}

static void write_instruction(struct writer *w, const struct tgsi_instruction *instr,
                              uint32_t label)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct tgsi_operand *operands = tgsi_operands(w->program, instr);
   unsigned num_operands = info->num_dsts + info->num_srcs;
   begin_item(w, TGSI_ITEM_INSTRUCTION);
   PUT(w, OPCODE, info->number);
   PUT(w, SATURATE, instr->saturate);
   PUT(w, PRECISE, instr->precise);
   PUT(w, NUM_DSTS, info->num_dsts);
   PUT(w, NUM_SRCS, info->num_srcs);

   if (add_optional(w, TGSI_TOKEN_HAS_LABEL, tgsi_has_label(instr->opcode)))
      PUT(w, LABEL, label);
   if (add_optional(w, TGSI_TOKEN_HAS_TEXTURE, info->form == TGSI_FORM_TEXTURE)) {
      PUT(w, TEXTURE_TARGET, instr->target);
      PUT(w, NUM_OFFSETS, instr->num_offsets);
   }
   for (unsigned i = num_operands; i < num_operands + instr->num_offsets; i++) {
      add_token(w);
      PUT(w, OFFSET_INDEX, signed_index(w, operands[i].index));
      PUT(w, OFFSET_FILE, operands[i].file);
      PUT(w, OFFSET_SWIZZLE, pack_swizzle(&operands[i], 3));
   }
   if (add_optional(w, TGSI_TOKEN_HAS_MEMORY, info->form == TGSI_FORM_MEMORY)) {
      PUT(w, MEMORY_QUALIFIERS, instr->qualifiers);
      PUT(w, MEMORY_TARGET, instr->target);
      PUT(w, MEMORY_FORMAT, tgsi_format_numbers[instr->format]);
   }

   for (unsigned i = 0; i < num_operands; i++)
      write_operand(w, &operands[i], i < info->num_dsts);
   PUT_IN_ITEM(w, SIZE, w->tokens.count - w->item - 1);
}

const uint32_t *tgsi_write_tokens(const struct tgsi_program *program, struct gir_arena *arena,
                                  struct gir_diag *diag, uint32_t *count)
{
   struct writer w = { program, arena };
   GIR_RESERVE(arena, w.tokens, (size_t)program->instructions.count + program->operands.count);
   add_token(&w);
   PUT(&w, HEADER_SIZE, TGSI_HEADER_TOKENS);
   add_token(&w);
   PUT(&w, STAGE, program->stage);

   gir_for_each_bit (property, program->properties_given)
      write_property(&w, property);
   for (uint32_t i = 0; i < program->declarations.count; i++)
      write_declaration(&w, &program->declarations.items[i]);
   for (uint32_t i = 0; i < program->immediates.count; i++)
      write_immediate(&w, &program->immediates.items[i]);

   const uint32_t *labels = tgsi_find_labels(program, arena);
   for (uint32_t i = 0; i < program->instructions.count; i++) {
      const struct tgsi_instruction *instr = &program->instructions.items[i];
      write_instruction(&w, instr, labels[i]);
      if (w.overflowed) {
         gir_fail(diag, tgsi_place(program, instr->position), GALLITE_ERROR_LIMIT,
                  "an index in a token has only 16 bits and a sign");
         return NULL;
      }
   }

   uint32_t body = w.tokens.count - TGSI_HEADER_TOKENS, limit = gir_field_max(TGSI_TOKEN_BODY_SIZE);
   if (body > limit) {
      gir_fail_limit(diag, (struct gir_place){ program->file }, "tokens", body, limit);
      return NULL;
   }
   put_at(&w, 0, TGSI_TOKEN_BODY_SIZE, body);
   *count = w.tokens.count;
   return w.tokens.items;
}
