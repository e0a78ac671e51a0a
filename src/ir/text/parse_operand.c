/* Parses operands, and ties up what they leave open: the instructions that they imply, and the
 * names that they use early. */
#include "ir/builder.h"
#include "ir/text/parser.h"

static struct gir_src imply(struct gir_parser *p, struct gir_instr instr, const uint32_t *words)
{
   struct gir_body *body = p->body;
   instr.loc = p->loc;
   gir_def def = gir_impl_append(p->s.arena, body->draft, instr, NULL, words);
   gir_def equal = gir_instr_set_add(&body->implied_set, p->s.arena, body->draft, def);
   if (equal == def)
      *GIR_PUSH(p->s.arena, body->implied) = def;
   else
      body->draft->instrs.count--;
   return gir_whole(body->draft, equal);
}

void gir_parse_variable_deref(struct gir_parser *p, uint32_t words[GIR_DEREF_WORD_COUNT])
{
   uint32_t found = gir_parse_label(p, "@", &p->variables);
   if (!found)
      return;

   const struct gir_variable *variable = &p->shader->variables.items[found - 1];
   words[GIR_DEREF_WORD_TYPE] = variable->type;
   words[GIR_DEREF_WORD_MODE] = variable->mode;
   words[GIR_DEREF_WORD_INDEX] = found - 1;
}

static void parse_swizzle(struct gir_scanner *s, struct gir_src *src)
{
   struct gir_place place = gir_scan_place(s);
   uint8_t lanes[GIR_MAX_COMPONENTS];
   src->num_components = gir_scan_lanes(s, lanes);
   src->swizzle = 0;
   for (unsigned i = 0; i < src->num_components; i++) {
      if (src->num_components > GIR_MAX_SWIZZLE && lanes[i] != i)
         gir_scan_fail(s, place, "more than four lanes must be the first ones, in order");
      if (i < GIR_MAX_SWIZZLE)
         src->swizzle |= lanes[i] << 4 * i;
   }
}

struct gir_operand_text gir_parse_operand(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   struct gir_operand_text operand = { GIR_OPERAND_DEF, .place = gir_scan_place(s) };
   if (gir_scan_peek(s) == '@') {
      uint32_t words[GIR_DEREF_WORD_COUNT] = { 0 };
      gir_parse_variable_deref(p, words);
      struct gir_instr deref = { GIR_INSTR_DEREF, GIR_DEREF_VAR, 1, 32,
                                 .num_words = GIR_DEREF_WORD_COUNT };
      operand.src = s->failed ? gir_undef(1, 32) : imply(p, deref, words);
   } else if (gir_scan_accept(s, "%")) {
      operand.name = gir_scan_name(s);
      gir_def def = *gir_names_at(&p->body->defs, s->arena, operand.name);
      operand.kind = def ? GIR_OPERAND_DEF : GIR_OPERAND_LATER;
      operand.src = def ? gir_whole(p->body->draft, def) : GIR_NO_SRC;
      if (gir_scan_accept(s, "."))
         parse_swizzle(s, &operand.src);
   } else if (gir_scan_accept(s, "undef")) {
      operand.kind = GIR_OPERAND_UNDEF;
      if (gir_scan_accept(s, ":"))
         operand.src = gir_scan_shape(s, NULL);
   } else {
      operand.kind = GIR_OPERAND_LITERAL;
      operand.literal = gir_scan_literal(s);
      uint32_t count = operand.literal.numbers.count;
      if (count > GIR_MAX_COMPONENTS)
         gir_scan_fail(s, operand.place, "a value has at most %d lanes", GIR_MAX_COMPONENTS);
      if (gir_scan_accept(s, ":"))
         operand.src = gir_scan_shape(s, NULL);
      else if (operand.literal.numbers.items[0].kind == GIR_NUMBER_BOOL)
         operand.src.bit_size = 1;
      if (operand.src.num_components <= 1)
         operand.src.num_components = count > 1 && !s->failed ? count : 0;
   }
   return operand;
}

/* One number fills every lane. */
unsigned gir_literal_words(struct gir_parser *p, const struct gir_literal *literal,
                           enum gir_alu_type type, struct gir_src shape, uint32_t *words)
{
   bool repeats = literal->numbers.count == 1;
   if (!repeats && literal->numbers.count != shape.num_components)
      gir_scan_fail(&p->s, literal->place, "expected %u numbers", shape.num_components);

   unsigned count = 0;
   for (unsigned lane = 0; lane < shape.num_components && !p->s.failed; lane++) {
      uint64_t bits = gir_literal_lane(&p->s, literal, repeats ? 0 : lane, type, shape.bit_size);
      words[count++] = bits;
      if (shape.bit_size == 64)
         words[count++] = bits >> 32;
   }
   return count;
}

/* What the operand leaves open comes from `usual`. */
struct gir_src gir_settle_operand(struct gir_parser *p, const struct gir_operand_text *operand,
                                  enum gir_alu_type type, struct gir_src usual)
{
   struct gir_src said = operand->src;
   struct gir_src shape =
      gir_undef(said.num_components ? said.num_components : usual.num_components,
                said.bit_size ? said.bit_size : usual.bit_size);
   if (operand->kind == GIR_OPERAND_LATER)
      gir_scan_fail(&p->s, operand->place, "%%%.*s is not defined", GIR_NAME_ARGS(operand->name));
   if (p->s.failed)
      return gir_undef(1, 32);
   if (operand->kind != GIR_OPERAND_LITERAL)
      return operand->kind == GIR_OPERAND_DEF ? said : shape;

   /* Like the builder's, a constant that repeats one number is a swizzled scalar. */
   bool splat = operand->literal.numbers.count == 1 && shape.num_components <= GIR_MAX_SWIZZLE;
   struct gir_src stored = splat ? gir_trim(shape, 1) : shape;
   uint32_t words[2 * GIR_MAX_COMPONENTS];
   struct gir_instr instr = { GIR_INSTR_CONST, 0, stored.num_components, stored.bit_size,
                              .num_words =
                                 gir_literal_words(p, &operand->literal, type, stored, words) };
   struct gir_src constant = imply(p, instr, words);
   return splat ? gir_splat(constant, shape.num_components) : constant;
}

static uint32_t find_forward(struct gir_parser *p, struct gir_names *names, char sigil,
                             const struct gir_forward *use)
{
   uint32_t found = *gir_names_at(names, p->s.arena, use->name);
   if (!found)
      gir_scan_fail(&p->s, use->place, "%c%.*s is not defined", sigil, GIR_NAME_ARGS(use->name));
   return found;
}

static void resolve_forwards(struct gir_parser *p, struct gir_body *body)
{
   for (uint32_t i = 0; i < body->later_defs.count; i++) {
      const struct gir_forward *use = &body->later_defs.items[i];
      struct gir_src *src = &body->draft->srcs.items[use->at];
      struct gir_src whole = gir_whole(body->draft, find_forward(p, &body->defs, '%', use));
      *src = src->num_components
                ? (struct gir_src){ whole.def, src->swizzle, src->num_components, whole.bit_size }
                : whole;
   }
   for (uint32_t i = 0; i < body->callees.count; i++) {
      const struct gir_forward *use = &body->callees.items[i];
      body->draft->words.items[use->at] = find_forward(p, &p->functions, '@', use) - 1;
   }
}

void gir_finish_body(struct gir_parser *p, struct gir_body *body)
{
   resolve_forwards(p, body);

   const struct gir_impl *draft = body->draft;
   gir_def *final = GIR_NEW(p->s.arena, gir_def, draft->instrs.count);
   gir_def *order = GIR_NEW(p->s.arena, gir_def, draft->instrs.count), count = 0;
   for (uint32_t i = 0; i < body->implied.count; i++)
      final[body->implied.items[i]] = ++count;
   gir_for_each_def (def, draft) {
      if (!final[def])
         final[def] = ++count;
      order[final[def]] = def;
   }
   for (uint32_t i = 0; i < draft->srcs.count; i++)
      draft->srcs.items[i].def = final[draft->srcs.items[i].def];

   struct gir_impl *impl = gir_impl_create(p->s.arena, count);
   gir_for_each_def (def, draft) {
      const struct gir_instr *instr = gir_instr(draft, order[def]);
      gir_impl_append(p->s.arena, impl, *instr, gir_srcs(draft, instr), gir_words(draft, instr));
   }
   gir_function_set_impl(body->function, impl);
}
