/* Parses one instruction: `[%name =] opcode[.suffix]... operands [key=value]... [at place]`. */
#include "ir/builder.h"
#include "ir/text/parser.h"

struct line {
   struct gir_parser *p;
   struct gir_scanner *s;
   struct gir_instr instr;
   struct gir_src shape; /* if a suffix gave one */
   bool convergent;
   struct gir_tex tex;
   GIR_ARRAY(struct gir_operand_text) operands;
   GIR_ARRAY(struct gir_src) srcs;
   uint32_t words[2 * GIR_MAX_COMPONENTS];
};

static void parse_opcode(struct line *line)
{
   for (unsigned type = 0; type < GIR_INSTR_TYPE_COUNT; type++) {
      for (unsigned op = 0; gir_opcode_name(type, op); op++) {
         if (gir_scan_accept(line->s, gir_opcode_name(type, op))) {
            line->instr.type = type;
            line->instr.op = op;
            return;
         }
      }
   }
   gir_scan_expected(line->s, "an opcode");
}

static bool parse_tex_suffix(struct line *line)
{
   int dim = gir_scan_accept_word(line->s, &gir_dim_words);
   int flag = dim < 0 ? gir_scan_accept_word(line->s, &gir_tex_flag_words) : -1;
   if (dim >= 0)
      line->tex.dim = dim;
   if (flag >= 0)
      line->tex.flags |= 1u << flag;
   return dim >= 0 || flag >= 0;
}

static void parse_suffix(struct line *line)
{
   int flag = gir_scan_accept_word(line->s, &gir_instr_flag_words);
   if (flag >= 0)
      line->instr.flags |= 1u << flag;
   else if (gir_scan_accept(line->s, "convergent"))
      line->convergent = true;
   else if (line->instr.type != GIR_INSTR_TEX || !parse_tex_suffix(line))
      line->shape = gir_scan_shape(line->s, NULL);
}

static void push_src(struct line *line, struct gir_src src)
{
   *GIR_PUSH(line->s->arena, line->srcs) = src;
}

static struct gir_src parse_src(struct line *line, enum gir_alu_type type, struct gir_src usual)
{
   struct gir_operand_text operand = gir_parse_operand(line->p);
   return gir_settle_operand(line->p, &operand, type, usual);
}

/* Reads `count` operands, or as many as there are if that is 0. */
static void parse_operands(struct line *line, unsigned count)
{
   do {
      struct gir_operand_text operand = gir_parse_operand(line->p);
      *GIR_PUSH(line->s->arena, line->operands) = operand;
      if (line->operands.count < count)
         gir_scan_expect(line->s, ",");
   } while (count ? line->operands.count < count : gir_scan_accept(line->s, ","));
}

static bool has_own_size(const struct line *line, unsigned index)
{
   return line->instr.type == GIR_INSTR_ALU &&
          (gir_alu_literal_type(line->instr.op, index) == GIR_BOOL ||
           (index == 1 && gir_op_has(line->instr.op, GIR_SHIFTS)));
}

/* The shape for operands that do not say theirs. */
static struct gir_src common_shape(const struct line *line)
{
   bool converts = line->instr.type == GIR_INSTR_ALU && gir_op_has(line->instr.op, GIR_CONVERTS);
   unsigned width = GIR_MAX(line->shape.num_components, 1);
   unsigned size = converts ? 0 : line->shape.bit_size;
   for (unsigned i = 0; i < line->operands.count; i++) {
      width = GIR_MAX(width, line->operands.items[i].src.num_components);
      if (!has_own_size(line, i))
         size = GIR_MAX(size, line->operands.items[i].src.bit_size);
   }
   return gir_undef(gir_is_alu(&line->instr, GIR_OP_vec) ? 1 : width, size ? size : 32);
}

static void parse_alu(struct line *line)
{
   enum gir_op op = line->instr.op;
   struct gir_place place = gir_scan_place(line->s);
   parse_operands(line, op == GIR_OP_vec ? 0 : gir_op_infos[op].num_srcs);
   if (line->operands.count > GIR_MAX_COMPONENTS)
      gir_scan_fail(line->s, place, "a value has at most %d lanes", GIR_MAX_COMPONENTS);

   struct gir_src shape = common_shape(line);
   for (unsigned i = 0; i < line->operands.count; i++) {
      enum gir_alu_type type = gir_alu_literal_type(op, i);
      unsigned size = !has_own_size(line, i) ? shape.bit_size : type == GIR_BOOL ? 1 : 32;
      struct gir_src src = gir_settle_operand(line->p, &line->operands.items[i], type,
                                              gir_undef(shape.num_components, size));
      bool repeats = src.num_components == 1 && shape.num_components <= GIR_MAX_SWIZZLE;
      push_src(line, repeats ? gir_splat(src, shape.num_components) : src);
   }
}

static void parse_phi(struct line *line)
{
   struct gir_body *body = line->p->body;
   parse_operands(line, 0);
   struct gir_src shape = common_shape(line);
   for (unsigned i = 0; i < line->operands.count; i++) {
      const struct gir_operand_text *operand = &line->operands.items[i];
      if (operand->kind != GIR_OPERAND_LATER || i == 0) {
         push_src(line, gir_settle_operand(line->p, operand, GIR_ANY, shape));
         continue;
      }
      *GIR_PUSH(line->s->arena, body->later_defs) =
         (struct gir_forward){ operand->name, operand->place, body->draft->srcs.count + i };
      push_src(line, operand->src);
   }
}

static void parse_const(struct line *line)
{
   struct gir_operand_text operand = gir_parse_operand(line->p);
   if (operand.kind != GIR_OPERAND_LITERAL) {
      gir_scan_fail(line->s, operand.place, "expected a number");
      return;
   }

   *GIR_PUSH(line->s->arena, line->operands) = operand;
   line->shape = common_shape(line);
   line->instr.num_words =
      gir_literal_words(line->p, &operand.literal, GIR_ANY, line->shape, line->words);
}

/* Gives the type and mode of an element or a member. */
static void parse_part(struct line *line, struct gir_src parent, struct gir_place place)
{
   struct gir_shader *shader = line->p->shader;
   const struct gir_impl *draft = line->p->body->draft;
   if (gir_instr(draft, parent.def)->type != GIR_INSTR_DEREF) {
      gir_scan_fail(line->s, place, "expected a deref");
      return;
   }

   const uint32_t *parent_words = gir_words(draft, gir_instr(draft, parent.def));
   const struct gir_type *whole = gir_type(shader, parent_words[GIR_DEREF_WORD_TYPE]);
   uint32_t *type = &line->words[GIR_DEREF_WORD_TYPE], *member = &line->words[GIR_DEREF_WORD_INDEX];
   line->words[GIR_DEREF_WORD_MODE] = parent_words[GIR_DEREF_WORD_MODE];
   if (line->instr.op == GIR_DEREF_ARRAY) {
      push_src(line, parse_src(line, GIR_INT, gir_undef(1, 32)));
      *type = whole->kind == GIR_TYPE_VECTOR
                 ? gir_vector_type(shader, whole->scalar, whole->bit_size, 1)
                 : whole->element;
   } else {
      *member = gir_scan_uint(line->s);
      if (whole->kind == GIR_TYPE_STRUCT && *member < whole->length)
         *type = whole->members[*member].type;
   }
}

static void parse_deref(struct line *line)
{
   line->instr.num_words = GIR_DEREF_WORD_COUNT;
   if (line->instr.op == GIR_DEREF_VAR) {
      gir_parse_variable_deref(line->p, line->words);
      return;
   }

   struct gir_place place = gir_scan_place(line->s);
   struct gir_src parent = parse_src(line, GIR_ANY, gir_undef(1, 32));
   push_src(line, parent);
   gir_scan_expect(line->s, ",");
   if (line->instr.op == GIR_DEREF_CAST) {
      line->words[GIR_DEREF_WORD_MODE] = gir_scan_word(line->s, &gir_mode_words);
      line->words[GIR_DEREF_WORD_TYPE] = gir_parse_type(line->p);
   } else {
      parse_part(line, parent, place);
   }
}

static uint32_t parse_index(struct gir_scanner *s, enum gir_index index)
{
   bool is_mask;
   const struct gir_words *values = gir_index_values(index, &is_mask);
   if (values)
      return is_mask ? gir_scan_mask(s, values) : gir_scan_word(s, values);
   if (index != GIR_INDEX_write_mask || gir_scan_peek(s) <= '9')
      return gir_scan_uint(s);

   uint8_t lanes[GIR_MAX_COMPONENTS];
   uint32_t mask = 0;
   for (unsigned count = gir_scan_lanes(s, lanes); count; count--)
      mask |= 1u << lanes[count - 1];
   return mask;
}

static void parse_intrinsic(struct line *line)
{
   struct gir_scanner *s = line->s;
   enum gir_intrinsic op = line->instr.op;
   const struct gir_intrinsic_info *info = &gir_intrinsic_infos[op];
   uint32_t base = gir_base_leads(op) ? gir_scan_uint(s) : 0;

   for (unsigned i = 0; i < info->num_srcs; i++) {
      if (i || gir_base_leads(op))
         gir_scan_expect(s, ",");
      struct gir_src usual = gir_undef(1, info->srcs[i] == GIR_SHAPE_BOOL ? 1 : 32);
      if (i == 1 && info->srcs[i] == GIR_SHAPE_OWN)
         usual.bit_size =
            gir_pointee_shape(line->p->shader, line->p->body->draft, line->srcs.items[0]).bit_size;
      push_src(line, parse_src(line, GIR_ANY, usual));
   }

   struct gir_indices defaults = gir_default_indices(op, line->srcs.items);
   defaults.base = base;
   line->instr.num_words = gir_pack_indices(op, &defaults, line->words);
   for (;;) {
      struct gir_place place = gir_scan_place(s);
      int index = gir_scan_accept_word(s, &gir_index_words);
      if (index < 0)
         return;
      if (!(info->indices >> index & 1))
         gir_scan_fail(s, place, "%s has no %s", info->name, gir_index_names[index]);
      gir_scan_expect(s, "=");
      line->words[gir_count_bits(info->indices & gir_mask(index))] = parse_index(s, index);
   }
}

static void parse_tex(struct line *line)
{
   struct gir_scanner *s = line->s;
   struct gir_tex *tex = &line->tex;
   bool has_sampler = false;
   tex->op = line->instr.op;
   if (!gir_tex_is_query(tex->op))
      tex->srcs[GIR_TEX_SRC_coord] =
         parse_src(line, gir_tex_literal_type(tex->op, GIR_TEX_SRC_coord), gir_undef(1, 32));
   for (;;) {
      int kind = gir_scan_accept_word(s, &gir_tex_src_words);
      if (kind >= 0) {
         gir_scan_expect(s, "=");
         tex->srcs[kind] = parse_src(line, gir_tex_literal_type(tex->op, kind), gir_undef(1, 32));
      } else if (gir_scan_key(s, "texture")) {
         tex->texture = gir_scan_uint(s);
      } else if (gir_scan_key(s, "sampler")) {
         tex->sampler = gir_scan_uint(s);
         has_sampler = true;
      } else if (gir_scan_key(s, "range")) {
         tex->range = gir_scan_uint(s);
      } else if (gir_scan_key(s, "component")) {
         tex->component = gir_scan_uint(s);
      } else {
         break;
      }
   }
   if (!has_sampler)
      tex->sampler = tex->texture;

   GIR_RESERVE(s->arena, line->srcs, GIR_TEX_SRC_COUNT);
   line->srcs.count = gir_tex_pack(tex, line->srcs.items, line->words);
   line->instr.num_words = GIR_TEX_WORD_COUNT;
}

static void parse_call(struct line *line)
{
   struct gir_forward callee = { .place = gir_scan_place(line->s) };
   gir_scan_expect(line->s, "@");
   callee.name = gir_scan_name(line->s);
   while (gir_scan_accept(line->s, ","))
      push_src(line, parse_src(line, GIR_ANY, gir_undef(1, 32)));

   callee.at = line->p->body->draft->words.count;
   *GIR_PUSH(line->s->arena, line->p->body->callees) = callee;
   line->instr.num_words = 1;
}

/* Supplies an `else` that was left out. */
static void parse_marker(struct line *line)
{
   struct gir_body *body = line->p->body;
   enum gir_cf_op op = line->instr.op;
   if (op == GIR_CF_IF) {
      push_src(line, parse_src(line, GIR_BOOL, gir_undef(1, 1)));
      *GIR_PUSH(line->s->arena, body->lacks_else) = true;
   } else if (op == GIR_CF_ELSE && body->lacks_else.count) {
      body->lacks_else.items[body->lacks_else.count - 1] = false;
   } else if (op == GIR_CF_ENDIF && body->lacks_else.count &&
              body->lacks_else.items[--body->lacks_else.count]) {
      struct gir_instr otherwise = { GIR_INSTR_CF, GIR_CF_ELSE, .loc = line->instr.loc };
      gir_impl_append(line->s->arena, body->draft, otherwise, NULL, NULL);
   }
}

static void parse_rest(struct line *line)
{
   switch (line->instr.type) {
   case GIR_INSTR_CONST: parse_const(line); break;
   case GIR_INSTR_ALU: parse_alu(line); break;
   case GIR_INSTR_PHI: parse_phi(line); break;
   case GIR_INSTR_DEREF: parse_deref(line); break;
   case GIR_INSTR_INTRINSIC: parse_intrinsic(line); break;
   case GIR_INSTR_TEX: parse_tex(line); break;
   case GIR_INSTR_CALL: parse_call(line); break;
   case GIR_INSTR_CF: parse_marker(line); break;
   default: break;
   }
}

static gir_def append(struct line *line)
{
   const struct gir_body *body = line->p->body;
   struct gir_instr *instr = &line->instr;
   const struct gir_src *srcs = line->srcs.items;
   instr->num_srcs = line->srcs.count;
   instr->num_components = line->shape.num_components;
   gir_infer_shape(line->p->shader, body->function, body->draft, instr, srcs, line->words);
   if (line->shape.bit_size)
      instr->bit_size = line->shape.bit_size;
   if (line->shape.num_components > 1)
      instr->num_components = line->shape.num_components;
   if (!line->convergent)
      instr->flags |=
         instr->type == GIR_INSTR_PHI ? GIR_DIVERGENT : gir_divergence(body->draft, instr, srcs);
   return gir_impl_append(line->s->arena, body->draft, *instr, srcs, line->words);
}

void gir_parse_instr(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = gir_scan_place(s);
   p->loc = gir_add_place(p->shader, place);
   struct line line = { p, s, .instr.loc = p->loc, .tex.dim = GIR_DIM_2D };

   struct gir_name name = { 0 };
   if (gir_scan_accept(s, "%")) {
      name = gir_scan_name(s);
      gir_scan_expect(s, "=");
   }
   parse_opcode(&line);
   while (s->at < s->end && *s->at == '.' && gir_scan_accept(s, "."))
      parse_suffix(&line);
   parse_rest(&line);
   if (gir_scan_accept(s, "at")) {
      struct gir_origin origin = { p->loc, gir_parse_place(p) };
      *GIR_PUSH(s->arena, p->origins) = origin;
   }

   if (line.srcs.count > UINT16_MAX)
      gir_scan_fail(s, place, "an instruction has at most %d operands", UINT16_MAX);
   if (s->failed)
      return;

   gir_def def = append(&line);
   if (name.length && !line.instr.num_components)
      gir_scan_fail(s, place, "%s has no result", gir_opcode_name(line.instr.type, line.instr.op));
   if (name.length)
      gir_define(p, &p->body->defs, name, place, def);
}
