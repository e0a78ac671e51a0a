/* Other writers abbreviate their records, so this reads abbreviations too. */
#include "dxil_tess/listing/records.h"

#include "util/bits.h"

enum encoding { LITERAL, FIXED, CHUNKED, ARRAY, CHARACTER };
enum { MAX_DEPTH = 8, MAX_BLOCK_ID = 32, MAX_OPERANDS_PER_BIT = 2 };

struct field {
   enum encoding encoding;
   uint64_t value; /* a literal's own, or a width */
};

typedef GIR_ARRAY(struct field) abbreviation;
typedef GIR_ARRAY(abbreviation) abbreviations;

struct reader {
   struct gir_arena *arena;
   struct gir_diag *diag;
   struct gir_place start;
   const uint8_t *bytes;
   uint64_t bit, num_bits;
   uint64_t budget; /* of operands, since a literal takes no bits */
   bc_items *items;
   abbreviations shared[MAX_BLOCK_ID], *being_shared;
   GIR_ARRAY(uint64_t) operands;
};

static uint32_t word_of(const struct reader *r)
{
   return r->start.word + r->bit / 32;
}

static bool require(const struct reader *r, bool holds, const char *fault)
{
   struct gir_place place = r->start;
   place.word = word_of(r);
   if (!holds && !r->diag->error)
      gir_fail(r->diag, place, GALLITE_ERROR_SYNTAX, "the bitcode %s", fault);
   return !r->diag->error;
}

/* After an error, everything reads as 0. */
static uint64_t get_bits(struct reader *r, uint64_t count)
{
   uint64_t bits = 0;
   if (!require(r, count <= r->num_bits - r->bit, "ends early"))
      return 0;
   for (unsigned i = 0; i < count; i++, r->bit++)
      bits |= (uint64_t)(r->bytes[r->bit / 8] >> r->bit % 8 & 1) << i;
   return bits;
}

static uint64_t get_chunks(struct reader *r, unsigned width)
{
   uint64_t number = 0, more = 1ull << (width - 1), chunk = more;
   for (unsigned shift = 0; chunk & more && require(r, shift < 64, "has too long a number");
        shift += width - 1) {
      chunk = get_bits(r, width);
      number |= (chunk & ~more) << shift;
   }
   return number;
}

static void align(struct reader *r)
{
   get_bits(r, -r->bit % 32);
}

static void define(struct reader *r, abbreviations *known)
{
   abbreviation fields = { 0 };
   for (uint64_t left = get_chunks(r, 5); left && !r->diag->error; left--) {
      struct field field = { get_bits(r, 1) ? LITERAL : get_bits(r, 3) };
      if (field.encoding <= CHUNKED)
         field.value = get_chunks(r, field.encoding == LITERAL ? 8 : 5);
      if (!field.value && field.encoding <= CHUNKED)
         field.encoding = LITERAL;

      bool has_width = field.encoding == FIXED || field.encoding == CHUNKED;
      require(r,
              field.encoding <= CHARACTER && (field.encoding != ARRAY || left == 2) &&
                 (!has_width || (field.value <= 32 && field.value >= field.encoding)),
              "has an abbreviation that DXIL does not use");
      *GIR_PUSH(r->arena, fields) = field;
   }
   if (require(r, known && fields.count, "has an abbreviation of nothing"))
      *GIR_PUSH(r->arena, *known) = fields;
}

static void get_fields(struct reader *r, struct field field, uint64_t count)
{
   static const char characters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
   for (; count && require(r, r->budget-- > 0, "has too many operands"); count--) {
      uint64_t operand = field.encoding == LITERAL   ? field.value
                         : field.encoding == FIXED   ? get_bits(r, field.value)
                         : field.encoding == CHUNKED ? get_chunks(r, field.value)
                                                     : (uint64_t)characters[get_bits(r, 6)];
      *GIR_PUSH(r->arena, r->operands) = operand;
   }
}

/* `fields` is NULL if it is not abbreviated. The first of `operands` is then its code. */
static void get_record(struct reader *r, const abbreviation *fields)
{
   const struct field plain = { CHUNKED, BC_OPERAND_BITS };
   r->operands.count = 0;
   if (!fields) {
      get_fields(r, plain, 1);
      get_fields(r, plain, get_chunks(r, BC_OPERAND_BITS));
   }
   for (uint32_t i = 0; fields && i < fields->count && !r->diag->error; i++) {
      bool is_array = fields->items[i].encoding == ARRAY;
      uint64_t count = is_array ? get_chunks(r, BC_OPERAND_BITS) : 1;
      i += is_array;
      get_fields(r, fields->items[i], count);
   }
}

static void add_record(struct reader *r, uint32_t block, const abbreviation *fields)
{
   struct bc_item item = { block, .word = word_of(r) };
   get_record(r, fields);
   if (!require(r, r->operands.count && r->operands.items[0] < BC_BLOCK_ENDS,
                "has a record without a code"))
      return;

   item.code = r->operands.items[0];
   item.count = r->operands.count - 1;
   item.operands = gir_memdup(r->arena, r->operands.items + 1, item.count, sizeof(uint64_t));
   *GIR_PUSH(r->arena, *r->items) = item;
   if (block == BC_BLOCK_INFO && item.code == BC_INFO_BLOCK_ID)
      r->being_shared =
         item.count && *item.operands < MAX_BLOCK_ID ? &r->shared[*item.operands] : NULL;
}

static void read_block(struct reader *r, unsigned depth)
{
   uint64_t block = get_chunks(r, BC_BLOCK_ID_BITS), width = get_chunks(r, BC_ENTRY_WIDTH_BITS);
   align(r);
   get_bits(r, 32);
   if (!require(r,
                depth < MAX_DEPTH && block < MAX_BLOCK_ID && width >= BC_ENTRY_BITS && width < 32,
                "has a block that DXIL does not use"))
      return;

   const abbreviations shared = r->shared[block];
   abbreviations own = { 0 };
   for (uint64_t entry; (entry = get_bits(r, width)) != BC_END_BLOCK;) {
      uint64_t index = entry - BC_ABBREVIATED;
      if (entry == BC_OPEN_BLOCK)
         read_block(r, depth + 1);
      else if (entry == BC_DEFINE_ABBREVIATION)
         define(r, block == BC_BLOCK_INFO ? r->being_shared : &own);
      else if (entry == BC_RECORD)
         add_record(r, block, NULL);
      else if (require(r, index < shared.count + own.count, "uses an undefined abbreviation"))
         add_record(r, block,
                    index < shared.count ? &shared.items[index] : &own.items[index - shared.count]);
   }
   *GIR_PUSH(r->arena, *r->items) = (struct bc_item){ block, BC_BLOCK_ENDS, .word = word_of(r) };
   align(r);
}

bool bc_read(struct gir_arena *arena, struct gir_diag *diag, struct gir_place place,
             const uint8_t *bytes, size_t size, bc_items *items)
{
   struct reader r = { arena, diag, place, bytes, .num_bits = 8ull * size, .items = items };
   r.budget = MAX_OPERANDS_PER_BIT * r.num_bits;
   if (require(&r, get_bits(&r, 32) == BC_MAGIC, "lacks LLVM's magic number") &&
       require(&r, get_bits(&r, BC_ENTRY_BITS) == BC_OPEN_BLOCK, "has no module"))
      read_block(&r, 0);
   return !diag->error;
}
