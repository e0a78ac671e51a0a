/* Parses what stands before the instructions: properties, declarations and immediates. */
#include "tgsi/parser.h"

#include <inttypes.h>

bool tgsi_parse_property(struct tgsi_parser *p, const char *start)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_position position = tgsi_position_of(s, start);
   uint8_t property, named;
   uint32_t number;
   if (!tgsi_read_name(s, &tgsi_property_names, &property))
      return false;

   const struct tgsi_vocabulary *values = tgsi_property_values(property);
   if (tgsi_is_digit(tgsi_peek(s)) || !values)
      return tgsi_read_uint(s, UINT32_MAX, &number) &&
             tgsi_set_property(&p->rules, position, property, number);
   return tgsi_read_name(s, values, &named) &&
          tgsi_set_property(&p->rules, position, property, named);
}

static bool read_index(struct tgsi_scanner *s, uint32_t limit, char closer, uint16_t *index)
{
   uint32_t value;
   if (!tgsi_read_uint(s, limit, &value))
      return false;
   *index = value;
   return tgsi_expect(s, closer);
}

static bool parse_range(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   uint32_t first;
   if (!tgsi_expect(s, '[') || !tgsi_read_uint(s, TGSI_MAX_INDEX, &first))
      return false;

   decl->first = decl->last = first;
   if (!tgsi_accept(s, '.'))
      return tgsi_expect(s, ']');

   const char *start = s->at + 1;
   return tgsi_expect(s, '.') && read_index(s, TGSI_MAX_INDEX, ']', &decl->last) &&
          (decl->first <= decl->last ||
           tgsi_fail_at(s, start, GALLITE_ERROR_INVALID, "this range ends before it starts"));
}

static bool parse_registers(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   if (!tgsi_read_name(s, &tgsi_file_names, &decl->file))
      return false;

   /* The stage and the semantic say whether there are vertices, and how many. */
   if (TGSI_VERTEX_FILES >> decl->file & 1 && memcmp(s->at, "[]", 2) == 0)
      s->at += 2;
   if (!parse_range(s, decl))
      return false;

   if (*s->at == '[' && TGSI_2D_FILES >> decl->file & 1 && decl->first == decl->last) {
      decl->buffer = TGSI_BUFFERED_FILES >> decl->file & 1 ? decl->first : 0;
      if (!parse_range(s, decl))
         return false;
   }

   unsigned mask;
   bool ok = tgsi_read_mask(s, &mask);
   decl->mask = mask;
   return ok;
}

static bool parse_view(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   if (!tgsi_expect(s, ',') || !tgsi_read_name(s, &tgsi_target_names, &decl->target) ||
       !tgsi_expect(s, ','))
      return false;
   do {
      if (!tgsi_read_name(s, &tgsi_texel_type_names, &decl->texel_type))
         return false;
   } while (tgsi_accept(s, ','));
   return true;
}

static bool find_attribute(const struct tgsi_vocabulary *vocabulary, const struct tgsi_word *word,
                           uint8_t *attribute)
{
   int found = tgsi_find_name(vocabulary, word);
   if (found >= 0)
      *attribute = found;
   return found >= 0;
}

static bool parse_streams(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   bool ok = tgsi_expect(s, '(');
   for (unsigned channel = 0; ok && channel < 4; channel++) {
      uint16_t stream = 0;
      ok = read_index(s, 3, channel < 3 ? ',' : ')', &stream);
      decl->streams |= stream << 2 * channel;
   }
   return ok;
}

/* COLOR is both a semantic and an interpolation mode, and the semantic comes first. */
static bool parse_varying_attribute(struct tgsi_scanner *s, const struct tgsi_word *word,
                                    struct tgsi_declaration *decl)
{
   if (!decl->has_semantic && find_attribute(&tgsi_semantic_names, word, &decl->semantic)) {
      decl->has_semantic = true;
      return *s->at != '[' ||
             (tgsi_expect(s, '[') && read_index(s, TGSI_MAX_INDEX, ']', &decl->semantic_index));
   }
   if (TGSI_WORD_IS(word, "STREAM"))
      return parse_streams(s, decl);

   if (find_attribute(&tgsi_interpolation_names, word, &decl->interpolation))
      decl->has_interpolation = true;
   else if (TGSI_WORD_IS(word, "INVARIANT"))
      decl->invariant = true;
   else if (!find_attribute(&tgsi_location_names, word, &decl->location))
      return tgsi_fail_unknown(s, "attribute", word);
   return true;
}

static bool parse_resource_attribute(struct tgsi_scanner *s, const struct tgsi_word *word,
                                     struct tgsi_declaration *decl)
{
   bool is_image = decl->file == TGSI_FILE_IMAGE;
   if (is_image && TGSI_WORD_IS(word, "WR"))
      decl->writable = true;
   else if (is_image && TGSI_WORD_IS(word, "RAW"))
      decl->raw = true;
   else if (decl->file == TGSI_FILE_BUFFER && TGSI_WORD_IS(word, "ATOMIC"))
      decl->atomic = true;
   else if (decl->file != TGSI_FILE_MEMORY ||
            !find_attribute(&tgsi_memory_names, word, &decl->memory))
      return tgsi_fail_unknown(s, "attribute", word);
   return true;
}

static bool parse_attribute(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   struct tgsi_word word = tgsi_scan_word(s);
   if (TGSI_WORD_IS(&word, "ARRAY"))
      return tgsi_expect(s, '(') && read_index(s, TGSI_MAX_ARRAY_ID, ')', &decl->array_id);
   if (TGSI_WORD_IS(&word, "LOCAL")) {
      decl->local = true;
      return true;
   }
   return TGSI_MEMORY_FILES >> decl->file & 1 ? parse_resource_attribute(s, &word, decl)
                                              : parse_varying_attribute(s, &word, decl);
}

static bool parse_image(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   return tgsi_expect(s, ',') && tgsi_read_name(s, &tgsi_target_names, &decl->target) &&
          tgsi_expect(s, ',') && tgsi_read_name(s, &tgsi_format_names, &decl->format);
}

bool tgsi_parse_declaration(struct tgsi_parser *p, const char *start)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_declaration *decl = GIR_PUSH(p->rules.arena, p->rules.program->declarations);
   *decl = tgsi_bare_declaration(tgsi_position_of(s, start));
   bool ok = parse_registers(s, decl) && (decl->file != TGSI_FILE_SVIEW || parse_view(s, decl)) &&
             (decl->file != TGSI_FILE_IMAGE || parse_image(s, decl));
   while (ok && tgsi_accept(s, ','))
      ok = parse_attribute(s, decl);
   return ok && tgsi_check_declaration(&p->rules, decl);
}

bool tgsi_parse_immediate(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   uint32_t *count = &p->rules.program->file_sizes[TGSI_FILE_IMM];
   if (tgsi_accept(s, '[')) {
      const char *start = s->at;
      uint16_t index;
      if (!read_index(s, TGSI_MAX_INDEX, ']', &index))
         return false;
      if (index != *count)
         return tgsi_fail_at(s, start, GALLITE_ERROR_INVALID,
                             "immediates count up from 0, so this is IMM[%" PRIu32 "]", *count);
   }

   struct tgsi_immediate *immediate = GIR_PUSH(p->rules.arena, p->rules.program->immediates);
   *immediate = (struct tgsi_immediate){ 0 };
   ++*count;
   if (!tgsi_read_name(s, &tgsi_number_type_names, &immediate->type) || !tgsi_expect(s, '{'))
      return false;

   unsigned channel = 0;
   do {
      if (!tgsi_read_number(s, immediate->type, &immediate->bits[channel]))
         return false;
      channel += tgsi_number_words(immediate->type);
   } while (channel < 4 && tgsi_accept(s, ','));
   return tgsi_expect(s, '}');
}
