/* The operands of ALU and fetch instructions. A source that no operand names is left as zero bits.
 */
#include "freedreno_a2xx/isa/asm_slot.h"

#include "freedreno_a2xx/isa/syntax.h"
#include "util/bits.h"

/* An ALU instruction, with what its text has asked for so far. */
struct alu_parser {
   struct isa_scanner *s;
   struct a2xx_alu *alu;
   unsigned named_sources;
   bool has_dest;
   struct constant_use {
      bool named;
      enum a2xx_addressing addressing;
      struct gir_place place;
   } constants[3];
};

struct letters {
   unsigned count;
   uint8_t codes[4];
   struct gir_place place;
};

int a2xx_accept_op(struct isa_scanner *s, const struct a2xx_op_info *ops, unsigned count)
{
   for (unsigned op = 0; op < count; op++) {
      if (ops[op].name && isa_scan_accept(s, ops[op].name))
         return (int)op;
   }
   return -1;
}

/* A dot and up to four of the first `choices` selectors. Gives none if no dot comes next. */
static struct letters parse_letters(struct isa_scanner *s, unsigned choices)
{
   struct letters letters = { .place = isa_scan_place(s) };
   if (!isa_scan_accept(s, "."))
      return letters;

   struct isa_name name = isa_scan_name(s, "lanes");
   for (; letters.count < name.length; letters.count++) {
      const char *found = memchr(a2xx_select_names, name.chars[letters.count], choices);
      if (!found || letters.count == 4) {
         isa_scan_fail(s, name.place, "expected up to four of '%.*s'", (int)choices,
                       a2xx_select_names);
         break;
      }
      letters.codes[letters.count] = found - a2xx_select_names;
   }
   return letters;
}

/* A short swizzle repeats its last lane. */
static uint8_t swizzle_of(struct letters letters)
{
   unsigned swizzle = 0;
   for (unsigned lane = 0; lane < 4; lane++)
      swizzle |= (letters.count ? letters.codes[GIR_MIN(lane, letters.count - 1)] : lane)
                 << 2 * lane;
   return swizzle;
}

static uint8_t parse_mask(struct isa_scanner *s)
{
   struct letters letters = parse_letters(s, 4);
   unsigned mask = letters.count ? 0 : 0xf;
   for (unsigned i = 0; i < letters.count; i++) {
      if (mask >> letters.codes[i])
         isa_scan_fail(s, letters.place, "a mask has its lanes once each, in order");
      mask |= 1u << letters.codes[i];
   }
   return mask;
}

/* `+ N]` */
static uint8_t parse_displacement(struct isa_scanner *s, unsigned count)
{
   isa_scan_expect(s, "+");
   uint8_t index = isa_scan_integer(s, "an index", 0, count - 1);
   isa_scan_expect(s, "]");
   return index;
}

/* r3 or r[aL + 3] */
static bool accept_reg(struct isa_scanner *s, uint8_t *reg, bool *relative)
{
   if (isa_scan_accept_prefix(s, "r")) {
      *reg = isa_scan_integer(s, "a register", 0, A2XX_REG_COUNT - 1);
      return true;
   }
   if (!isa_scan_accept(s, "r["))
      return false;
   isa_scan_expect(s, "aL");
   *reg = parse_displacement(s, A2XX_REG_COUNT);
   *relative = true;
   return true;
}

static void parse_reg(struct isa_scanner *s, uint8_t *reg, bool *relative)
{
   if (!accept_reg(s, reg, relative))
      isa_scan_expected(s, "a register");
}

static enum a2xx_addressing parse_constant(struct isa_scanner *s, uint8_t *index)
{
   if (isa_scan_accept(s, "c[")) {
      bool by_loop = isa_scan_accept(s, "aL");
      if (!by_loop && !isa_scan_accept(s, "a0"))
         isa_scan_expected(s, "'a0' or 'aL'");
      *index = parse_displacement(s, A2XX_CONSTANT_COUNT);
      return by_loop ? A2XX_BY_LOOP_INDEX : A2XX_BY_ADDRESS_REGISTER;
   }
   bool absolute = isa_scan_accept_prefix(s, "store");
   if (!absolute && !isa_scan_accept_prefix(s, "c"))
      isa_scan_expected(s, "a register or a constant");
   *index = isa_scan_integer(s, "a constant", 0, A2XX_CONSTANT_COUNT - 1);
   return absolute ? A2XX_ABSOLUTE : A2XX_IN_WINDOW;
}

/* One or two lanes of a scalar operand are its `a` and `b`. */
static struct a2xx_src parse_src(struct alu_parser *p, unsigned index, bool scalar)
{
   struct isa_scanner *s = p->s;
   struct a2xx_src src = { .neg = isa_scan_accept(s, "-") };
   src.abs = isa_scan_accept(s, "abs(");

   struct gir_place place = isa_scan_place(s);
   src.is_reg = accept_reg(s, &src.index, &src.relative);
   if (!src.is_reg)
      p->constants[index] = (struct constant_use){ true, parse_constant(s, &src.index), place };
   if (!src.is_reg && src.abs)
      isa_scan_fail(s, place, "a constant has no absolute value");

   struct letters letters = parse_letters(s, 4);
   src.swizzle = scalar && letters.count == 2
                    ? a2xx_scalar_swizzle(letters.codes[0], letters.codes[1])
                    : swizzle_of(letters);
   if (src.abs)
      isa_scan_expect(s, ")");
   return s->failed ? (struct a2xx_src){ 0 } : src;
}

static void set_src(struct alu_parser *p, unsigned index, struct a2xx_src src,
                    struct gir_place place)
{
   if (p->named_sources >> index & 1 && memcmp(&src, &p->alu->src[index], sizeof(src)) != 0)
      isa_scan_fail(p->s, place, "both halves read source 3, so they must name the same operand");
   p->named_sources |= 1u << index;
   p->alu->src[index] = src;
}

static void parse_const_form(struct alu_parser *p)
{
   struct gir_place place = isa_scan_place(p->s);
   struct a2xx_const_form form = { .constant = parse_src(p, 2, true) };
   isa_scan_expect(p->s, ",");
   form.reg = parse_src(p, 2, true);
   if (form.constant.is_reg || !form.reg.is_reg || form.reg.abs || form.reg.relative ||
       form.reg.neg != form.constant.neg)
      isa_scan_fail(p->s, place,
                    "expected a constant and a plain register, both negated or neither");

   struct a2xx_alu packed = *p->alu;
   a2xx_set_const_form(&packed, form);
   p->alu->scalar.op = packed.scalar.op;
   set_src(p, 2, packed.src[2], place);
}

static void parse_dest(struct alu_parser *p, struct a2xx_half *half)
{
   struct isa_scanner *s = p->s;
   if (isa_scan_accept(s, "_"))
      return;

   struct gir_place place = isa_scan_place(s);
   bool export = !accept_reg(s, &half->dest, &half->relative);
   if (export) {
      int named = isa_scan_accept_any(s, a2xx_export_names, GIR_COUNT_OF(a2xx_export_names));
      if (named < 0 && !isa_scan_accept_prefix(s, "out"))
         isa_scan_expected(s, "a register, an export or '_'");
      half->dest = named < 0 ? isa_scan_integer(s, "an export", 0, A2XX_REG_COUNT - 1) : named;
   }
   if (p->has_dest && export != p->alu->export)
      isa_scan_fail(s, place, "one half cannot export while the other writes a register");
   p->has_dest = true;
   p->alu->export = export;
   half->mask = parse_mask(s);
}

static void parse_half(struct alu_parser *p, bool scalar)
{
   struct isa_scanner *s = p->s;
   struct a2xx_half *half = scalar ? &p->alu->scalar : &p->alu->vector;
   const struct a2xx_op_info *ops = scalar ? a2xx_scalar_ops : a2xx_vector_ops;
   unsigned codes = scalar ? A2XX_SOP_CODES : A2XX_VOP_CODES;

   parse_dest(p, half);
   isa_scan_expect(s, "=");
   int op = a2xx_accept_op(s, ops, codes);
   if (op < 0 && !isa_scan_accept_prefix(s, "op"))
      isa_scan_expected(s, scalar ? "a scalar operation" : "a vector operation");
   half->op = op < 0 ? isa_scan_integer(s, "an opcode", 0, codes - 1) : op;
   half->clamp = isa_scan_accept(s, ".sat");

   if (scalar && a2xx_is_const_form(half->op)) {
      parse_const_form(p);
      return;
   }
   unsigned first = scalar ? 2 : 0, end = GIR_MIN(first + ops[half->op].sources, 3);
   for (unsigned i = first; i < end; i++) {
      if (i > first)
         isa_scan_expect(s, ",");
      struct gir_place place = isa_scan_place(s);
      set_src(p, i, parse_src(p, i, scalar), place);
   }
}

static void resolve_addressing(struct alu_parser *p)
{
   struct a2xx_alu *alu = p->alu;
   enum a2xx_addressing special = A2XX_IN_WINDOW;
   for (unsigned i = 0; i < 3; i++)
      special = GIR_MAX(special, p->constants[i].addressing);
   a2xx_set_addressing(alu, special);

   for (unsigned i = 0; i < 3; i++) {
      if (p->constants[i].named && p->constants[i].addressing == A2XX_IN_WINDOW)
         alu->const_rel[a2xx_const_rel_of(alu, i)] = false;
   }
   for (unsigned i = 0; i < 3; i++) {
      enum a2xx_addressing got = a2xx_addressing_of(alu, i);
      if (p->constants[i].named &&
          p->constants[i].addressing != (got == A2XX_UNKNOWN_ADDRESSING ? A2XX_IN_WINDOW : got))
         isa_scan_fail(p->s, p->constants[i].place,
                       "this constant cannot be addressed unlike the others");
   }
}

bool a2xx_accept_alu(struct isa_scanner *s, struct a2xx_alu *alu)
{
   *alu = a2xx_decode_alu((const uint32_t[A2XX_SLOT_WORDS]){ 0 });
   struct alu_parser p = { s, alu };
   if (isa_scan_accept(s, "vector")) {
      parse_half(&p, false);
      struct isa_scanner ahead = *s;
      isa_scan_line_ends(&ahead);
      if (isa_scan_accept(&ahead, "|")) {
         *s = ahead;
         isa_scan_expect(s, "scalar");
         parse_half(&p, true);
      }
   } else if (isa_scan_accept(s, "scalar")) {
      parse_half(&p, true);
   } else {
      return false;
   }

   if (alu->export && !alu->vector.mask)
      alu->vector.dest = alu->scalar.dest;
   if (alu->export && !alu->scalar.mask)
      alu->scalar.dest = alu->vector.dest;
   resolve_addressing(&p);
   return true;
}

static void parse_fetch_dest(struct isa_scanner *s, struct a2xx_fetch *fetch)
{
   if (isa_scan_accept(s, "_"))
      return;
   parse_reg(s, &fetch->dest, &fetch->dest_relative);
   struct letters letters = parse_letters(s, A2XX_SELECT_KEEP + 1);
   for (unsigned lane = 0; lane < (letters.count ? letters.count : 4); lane++)
      fetch->select[lane] = letters.count ? letters.codes[lane] : lane;
}

static uint8_t parse_format(struct isa_scanner *s)
{
   for (unsigned format = 0; format < A2XX_FORMAT_CODES; format++) {
      if (a2xx_formats[format].name && isa_scan_accept(s, a2xx_formats[format].name))
         return format;
   }
   if (!isa_scan_accept_prefix(s, "format"))
      isa_scan_expected(s, "a vertex format");
   return isa_scan_integer(s, "a format", 0, A2XX_FORMAT_CODES - 1);
}

/* `texture[3],` or `f32x4 buffer[20, 1],` */
static void parse_resource(struct isa_scanner *s, struct a2xx_fetch *fetch)
{
   bool vertex = fetch->op == A2XX_FETCH_VERTEX;
   if (vertex)
      fetch->vertex.format = parse_format(s);
   isa_scan_expect(s, vertex ? "buffer[" : "texture[");
   fetch->slot = isa_scan_integer(s, "a fetch constant", 0, A2XX_FETCH_SLOTS - 1);
   if (vertex) {
      isa_scan_expect(s, ",");
      fetch->vertex.buffer = isa_scan_integer(s, "a buffer", 0, A2XX_BUFFERS_PER_SLOT);
   }
   isa_scan_expect(s, "]");
   isa_scan_expect(s, ",");
}

bool a2xx_accept_fetch(struct isa_scanner *s, struct a2xx_fetch *fetch)
{
   int op = a2xx_accept_op(s, a2xx_fetch_ops, A2XX_FETCH_CODES);
   if (op < 0 && !isa_scan_accept_prefix(s, "fetch"))
      return false;
   if (op < 0)
      op = (int)isa_scan_integer(s, "an opcode", 0, A2XX_FETCH_CODES - 1);

   *fetch = op == A2XX_FETCH_VERTEX ? a2xx_vertex_fetch() : a2xx_texture_fetch(op);
   if (a2xx_fetch_has_result(op)) {
      parse_fetch_dest(s, fetch);
      isa_scan_expect(s, "=");
      parse_resource(s, fetch);
   }

   parse_reg(s, &fetch->src, &fetch->src_relative);
   struct letters letters = parse_letters(s, 4);
   unsigned lanes = op == A2XX_FETCH_VERTEX ? 1 : 3;
   if (letters.count > lanes)
      isa_scan_fail(s, letters.place, "this fetch takes at most %u of the lanes", lanes);
   fetch->swizzle = swizzle_of(letters) & gir_mask(2 * lanes);
   return true;
}
