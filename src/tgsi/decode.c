/* Decodes TGSI's binary tokens. No count is believed beyond the words that are there, and an
 * item's size must be just that of what its flags announce. */
#include "ir/src.h"
#include "tgsi/rules.h"
#include "tgsi/tgsi.h"
#include "tgsi/tokens.h"

#include <inttypes.h>

/* After the first error, every token is 0. */
struct decoder {
   struct tgsi_rules rules;
   const char *bytes;
   uint32_t next, end; /* in words; `end` is that of the present item */
   uint32_t token;     /* the last that was taken */
   bool failed;
   uint8_t rows[UINT8_MAX + 1]; /* by an opcode's number: its enum tgsi_opcode, plus 1 */
};

#define FIELD(token, name) gir_field_get(&(token), TGSI_TOKEN_##name)
#define SIGNED_FIELD(token, name) ((int16_t)gir_lane_as_int(FIELD(token, name), 16))

static struct tgsi_position last_position(const struct decoder *d)
{
   return (struct tgsi_position){ .column = GIR_MAX(d->next, 1) - 1 };
}

GIR_PRINTF(3, 4)
static void fail(struct decoder *d, enum gallite_error error, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   if (!d->failed)
      gir_vfail(d->rules.diag, tgsi_place(d->rules.program, last_position(d)), error, format, args);
   va_end(args);
   d->failed = true;
}

static uint32_t take(struct decoder *d)
{
   if (d->next == d->end)
      fail(d, GALLITE_ERROR_SYNTAX, "more tokens should follow this one");
   d->token = 0;
   if (!d->failed)
      memcpy(&d->token, d->bytes + d->next++ * sizeof(d->token), sizeof(d->token));
   return d->token;
}

static uint8_t named(struct decoder *d, const struct tgsi_vocabulary *vocabulary, uint32_t number)
{
   if (number >= vocabulary->count)
      fail(d, GALLITE_ERROR_SYNTAX, "unknown %s %" PRIu32, vocabulary->what, number);
   return d->failed ? 0 : number;
}

static enum gir_format format_of(struct decoder *d, uint32_t number)
{
   const uint8_t *found =
      number <= UINT8_MAX ? memchr(tgsi_format_numbers, (int)number, GIR_FORMAT_COUNT) : NULL;
   if (!found)
      fail(d, GALLITE_ERROR_SYNTAX, "unknown %s %" PRIu32, tgsi_format_names.what, number);
   return found ? found - tgsi_format_numbers : GIR_FORMAT_NONE;
}

/* ---- Declarations, immediates and properties ---- */

static void decode_attributes(struct decoder *d, uint32_t head, struct tgsi_declaration *decl)
{
   if (decl->has_interpolation) {
      uint32_t token = take(d);
      decl->interpolation = named(d, &tgsi_interpolation_names, FIELD(token, INTERPOLATION));
      decl->location = named(d, &tgsi_location_names, FIELD(token, LOCATION));
   }
   if (decl->has_semantic) {
      uint32_t token = take(d);
      decl->semantic = named(d, &tgsi_semantic_names, FIELD(token, SEMANTIC));
      decl->semantic_index = FIELD(token, SEMANTIC_INDEX);
      decl->streams = FIELD(token, STREAMS);
   }
   if (decl->file == TGSI_FILE_IMAGE) {
      uint32_t token = take(d);
      decl->target = named(d, &tgsi_target_names, FIELD(token, IMAGE_TARGET));
      decl->format = format_of(d, FIELD(token, IMAGE_FORMAT));
      decl->raw = FIELD(token, IMAGE_RAW);
      decl->writable = FIELD(token, IMAGE_WRITABLE);
   }
   if (decl->file == TGSI_FILE_SVIEW) {
      uint32_t token = take(d);
      decl->target = named(d, &tgsi_target_names, FIELD(token, VIEW_TARGET));
      decl->texel_type = named(d, &tgsi_texel_type_names, FIELD(token, VIEW_W));
   }
   if (FIELD(head, DECL_HAS_ARRAY)) {
      uint32_t token = take(d);
      decl->array_id = FIELD(token, ARRAY_ID);
   }
}

static void decode_declaration(struct decoder *d, uint32_t head)
{
   struct tgsi_declaration *decl = GIR_PUSH(d->rules.arena, d->rules.program->declarations);
   *decl = (struct tgsi_declaration){
      .position = last_position(d),
      .file = named(d, &tgsi_file_names, FIELD(head, DECL_FILE)),
      .semantic = TGSI_SEMANTIC_GENERIC,
      .memory = FIELD(head, DECL_MEMORY),
      .mask = FIELD(head, DECL_MASK) ? FIELD(head, DECL_MASK) : TGSI_ALL_CHANNELS,
      .has_semantic = FIELD(head, DECL_HAS_SEMANTIC),
      .has_interpolation = FIELD(head, DECL_HAS_INTERPOLATION),
      .invariant = FIELD(head, DECL_INVARIANT),
      .local = FIELD(head, DECL_LOCAL),
      .atomic = FIELD(head, DECL_ATOMIC),
   };
   uint32_t range = take(d);
   decl->first = FIELD(range, RANGE_FIRST);
   decl->last = FIELD(range, RANGE_LAST);
   if (decl->last < decl->first)
      fail(d, GALLITE_ERROR_INVALID, "this range ends before it starts");

   uint32_t dimension = FIELD(head, DECL_HAS_DIMENSION) ? take(d) : 0;
   if (TGSI_BUFFERED_FILES >> decl->file & 1)
      decl->buffer = FIELD(dimension, DECL_DIMENSION);
   decode_attributes(d, head, decl);
   d->failed = d->failed || !tgsi_check_declaration(&d->rules, decl);
}

static void decode_immediate(struct decoder *d, uint32_t head)
{
   struct tgsi_program *program = d->rules.program;
   struct tgsi_immediate immediate = { .type = named(d, &tgsi_number_type_names,
                                                     FIELD(head, IMMEDIATE_TYPE)) };
   for (unsigned channel = 0; channel < 4 && d->next < d->end; channel++)
      immediate.bits[channel] = take(d);
   *GIR_PUSH(d->rules.arena, program->immediates) = immediate;
   program->file_sizes[TGSI_FILE_IMM]++;
}

static void decode_property(struct decoder *d, uint32_t head)
{
   struct tgsi_position position = last_position(d);
   enum tgsi_property property = named(d, &tgsi_property_names, FIELD(head, PROPERTY));
   uint32_t value = take(d);
   d->failed = d->failed || !tgsi_set_property(&d->rules, position, property, value);
}

/* ---- Instructions ---- */

static uint16_t swizzle_of(uint32_t pairs)
{
   return GIR_SWIZZLE(pairs & 3, pairs >> 2 & 3, pairs >> 4 & 3, pairs >> 6 & 3);
}

static struct tgsi_address decode_address(struct decoder *d)
{
   uint32_t token = take(d);
   if (FIELD(token, ADDRESS_FILE) == TGSI_FILE_NULL)
      fail(d, GALLITE_ERROR_INVALID, "NULL cannot be an address");
   return (struct tgsi_address){ FIELD(token, ADDRESS_INDEX),
                                 named(d, &tgsi_file_names, FIELD(token, ADDRESS_FILE)),
                                 FIELD(token, ADDRESS_CHANNEL) };
}

static struct tgsi_operand decode_operand(struct decoder *d, bool is_dst)
{
   uint32_t token = take(d);
   struct tgsi_operand operand = {
      .index = is_dst ? SIGNED_FIELD(token, DST_INDEX) : SIGNED_FIELD(token, SRC_INDEX),
      .channels = is_dst ? FIELD(token, DST_MASK) : swizzle_of(FIELD(token, SRC_SWIZZLE)),
      .file = named(d, &tgsi_file_names, is_dst ? FIELD(token, DST_FILE) : FIELD(token, SRC_FILE)),
      .modifiers = is_dst ? 0 : FIELD(token, SRC_MODIFIERS),
      .has_dimension = is_dst ? FIELD(token, DST_HAS_DIMENSION) : FIELD(token, SRC_HAS_DIMENSION),
   };
   if (is_dst && !operand.channels)
      fail(d, GALLITE_ERROR_INVALID, "the write mask is empty");
   if (is_dst ? FIELD(token, DST_INDIRECT) : FIELD(token, SRC_INDIRECT)) {
      operand.address = decode_address(d);
      operand.array_id = FIELD(d->token, ADDRESS_ARRAY_ID);
   }
   if (operand.has_dimension) {
      uint32_t dimension = take(d);
      operand.dimension = SIGNED_FIELD(dimension, DIMENSION_INDEX);
      if (FIELD(dimension, DIMENSION_HAS_ANOTHER))
         fail(d, GALLITE_ERROR_INVALID, "a register has at most two indices");
      if (FIELD(dimension, DIMENSION_INDIRECT))
         operand.dimension_address = decode_address(d);
   }
   return operand;
}

static void decode_texture(struct decoder *d, struct tgsi_instruction *instr,
                           struct tgsi_operand *offsets)
{
   uint32_t token = take(d);
   instr->target = named(d, &tgsi_target_names, FIELD(token, TEXTURE_TARGET));
   if (FIELD(token, NUM_OFFSETS) > TGSI_MAX_OFFSETS)
      fail(d, GALLITE_ERROR_SYNTAX, "there are at most %d texel offsets", TGSI_MAX_OFFSETS);

   while (instr->num_offsets < FIELD(token, NUM_OFFSETS) && !d->failed) {
      uint32_t word = take(d);
      struct tgsi_operand *offset = &offsets[instr->num_offsets++];
      *offset = (struct tgsi_operand){ SIGNED_FIELD(word, OFFSET_INDEX),
                                       swizzle_of(FIELD(word, OFFSET_SWIZZLE)),
                                       named(d, &tgsi_file_names, FIELD(word, OFFSET_FILE)) };
      d->failed =
         d->failed || !tgsi_check_operand(&d->rules, last_position(d), TGSI_READABLE_FILES, offset);
   }
}

static void decode_memory(struct decoder *d, struct tgsi_instruction *instr)
{
   uint32_t token = take(d);
   instr->qualifiers = FIELD(token, MEMORY_QUALIFIERS);
   instr->target = named(d, &tgsi_target_names, FIELD(token, MEMORY_TARGET));
   instr->format = format_of(d, FIELD(token, MEMORY_FORMAT));
}

static enum tgsi_opcode decode_opcode(struct decoder *d, uint32_t head)
{
   unsigned row = d->rows[FIELD(head, OPCODE)];
   if (!row) {
      fail(d, GALLITE_ERROR_UNSUPPORTED, "the opcode %" PRIu32 " is not supported",
           FIELD(head, OPCODE));
      return TGSI_OP_NOP;
   }

   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[row - 1];
   if (FIELD(head, NUM_DSTS) != info->num_dsts || FIELD(head, NUM_SRCS) != info->num_srcs ||
       FIELD(head, HAS_TEXTURE) != (info->form == TGSI_FORM_TEXTURE) ||
       (FIELD(head, HAS_MEMORY) && info->form != TGSI_FORM_MEMORY))
      fail(d, GALLITE_ERROR_SYNTAX, "these are not the operands of %s",
           tgsi_opcode_names.names[row - 1]);
   return row - 1;
}

static void decode_instruction(struct decoder *d, uint32_t head)
{
   struct tgsi_program *program = d->rules.program;
   struct tgsi_instruction *instr = GIR_PUSH(d->rules.arena, program->instructions);
   *instr = (struct tgsi_instruction){ last_position(d), program->operands.count,
                                       decode_opcode(d, head), .saturate = FIELD(head, SATURATE),
                                       .precise = FIELD(head, PRECISE) };
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   unsigned count = info->num_dsts + info->num_srcs;
   GIR_RESERVE(d->rules.arena, program->operands, count + TGSI_MAX_OFFSETS);
   struct tgsi_operand *operands = &program->operands.items[program->operands.count];

   if (FIELD(head, HAS_LABEL))
      take(d);
   if (FIELD(head, HAS_TEXTURE))
      decode_texture(d, instr, &operands[count]);
   if (FIELD(head, HAS_MEMORY))
      decode_memory(d, instr);
   for (unsigned i = 0; i < count; i++) {
      struct tgsi_position position = { .column = d->next };
      operands[i] = decode_operand(d, i < info->num_dsts);
      d->failed =
         d->failed || !tgsi_check_operand(&d->rules, position, tgsi_operand_files(instr->opcode, i),
                                          &operands[i]);
   }
   program->operands.count += count + instr->num_offsets;
   d->failed =
      d->failed || (info->form == TGSI_FORM_CONTROL && !tgsi_check_nesting(&d->rules, instr));
}

/* ---- The whole ---- */

static void decode_item(struct decoder *d, uint32_t num_tokens)
{
   if (d->next == num_tokens)
      fail(d, GALLITE_ERROR_SYNTAX, "expected END, but the tokens end");
   d->end = num_tokens;

   uint32_t first = d->next, head = take(d), item = FIELD(head, ITEM);
   uint32_t size = item == TGSI_ITEM_IMMEDIATE
                      ? FIELD(head, IMMEDIATE_SIZE)
                      : FIELD(head, SIZE) + (item == TGSI_ITEM_INSTRUCTION);
   if (!size || size > num_tokens - first)
      fail(d, GALLITE_ERROR_SYNTAX, "this item cannot have %" PRIu32 " tokens", size);
   d->end = first + size;

   switch (item) {
   case TGSI_ITEM_DECLARATION: decode_declaration(d, head); break;
   case TGSI_ITEM_IMMEDIATE: decode_immediate(d, head); break;
   case TGSI_ITEM_INSTRUCTION: decode_instruction(d, head); break;
   case TGSI_ITEM_PROPERTY: decode_property(d, head); break;
   default: fail(d, GALLITE_ERROR_SYNTAX, "unknown kind of item %" PRIu32, item); break;
   }
   if (d->next != d->end)
      fail(d, GALLITE_ERROR_SYNTAX, "the item ends here, before its size says");
}

bool tgsi_are_tokens(const void *bytes, size_t size)
{
   uint32_t header = 0;
   if (size >= sizeof(header))
      memcpy(&header, bytes, sizeof(header));
   return FIELD(header, HEADER_SIZE) == TGSI_HEADER_TOKENS;
}

struct tgsi_program *tgsi_decode(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                 const void *bytes, size_t size)
{
   struct tgsi_program *program = GIR_NEW(arena, struct tgsi_program, 1);
   struct decoder d = { { arena, diag, program }, bytes, .end = TGSI_HEADER_TOKENS };
   program->file = file;
   for (unsigned row = 0; row < TGSI_OP_COUNT; row++)
      d.rows[tgsi_opcode_infos[row].number] = row + 1;

   if (!tgsi_are_tokens(bytes, size))
      fail(&d, GALLITE_ERROR_SYNTAX, "these are not TGSI tokens");
   uint32_t header = take(&d), num_tokens = TGSI_HEADER_TOKENS + FIELD(header, BODY_SIZE);
   if (size != num_tokens * sizeof(header))
      fail(&d, GALLITE_ERROR_SYNTAX, "the tokens should have %zu bytes, but have %zu",
           num_tokens * sizeof(header), size);
   uint32_t stage = take(&d);
   program->stage = named(&d, &tgsi_stage_names, FIELD(stage, STAGE));

   while (!d.rules.ended && !d.failed)
      decode_item(&d, num_tokens);
   if (d.next != num_tokens)
      fail(&d, GALLITE_ERROR_SYNTAX, "expected nothing after END");
   return d.failed ? NULL : program;
}
