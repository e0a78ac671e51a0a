/* Parses what stands before the instructions: properties, declarations and immediates. */
#include "tgsi/parser.h"

#include <inttypes.h>

bool tgsi_parse_property(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   uint8_t property, named;
   if (!tgsi_read_name(s, &tgsi_property_names, &property))
      return false;

   const struct tgsi_vocabulary *values = tgsi_property_values(property);
   if (tgsi_is_digit(tgsi_peek(s)) || !values)
      return tgsi_read_uint(s, UINT32_MAX, &p->program->properties[property]);
   if (!tgsi_read_name(s, values, &named))
      return false;
   p->program->properties[property] = named;
   return true;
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
   uint32_t limit = TGSI_BOUND_FILES >> decl->file & 1 ? TGSI_MAX_BINDINGS - 1 : TGSI_MAX_INDEX;
   uint32_t first;
   if (!tgsi_expect(s, '[') || !tgsi_read_uint(s, limit, &first))
      return false;

   decl->first = decl->last = first;
   if (!tgsi_accept(s, '.'))
      return tgsi_expect(s, ']');

   const char *start = s->at + 1;
   return tgsi_expect(s, '.') && read_index(s, limit, ']', &decl->last) &&
          (decl->first <= decl->last ||
           tgsi_fail_at(s, start, GALLITE_ERROR_INVALID, "this range ends before it starts"));
}

static bool parse_registers(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   enum { DECLARABLE = (TGSI_READABLE_FILES | TGSI_BOUND_FILES) & ~(1 << TGSI_FILE_IMM) };
   tgsi_peek(s);
   const char *start = s->at;
   if (!tgsi_read_name(s, &tgsi_file_names, &decl->file))
      return false;
   if (!(DECLARABLE >> decl->file & 1))
      return tgsi_fail_at(s, start, GALLITE_ERROR_UNSUPPORTED, "declaring %s is not supported",
                          tgsi_file_names.names[decl->file]);
   if (!parse_range(s, decl))
      return false;

   if (decl->file == TGSI_FILE_CONST && *s->at == '[') {
      if (decl->last)
         return tgsi_fail_at(s, start, GALLITE_ERROR_UNSUPPORTED,
                             "constant buffers other than 0 are not supported");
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

/* COLOR is both a semantic and an interpolation mode, and the semantic comes first. */
static bool parse_attributes(struct tgsi_scanner *s, struct tgsi_declaration *decl)
{
   bool has_semantic = false;
   while (tgsi_accept(s, ',')) {
      s->at += *s->at == ' ';
      struct tgsi_word word = tgsi_scan_word(s);
      if (TGSI_WORD_IS(&word, "ARRAY")) {
         if (!tgsi_expect(s, '(') || !read_index(s, TGSI_MAX_ARRAY_ID, ')', &decl->array_id))
            return false;
      } else if (TGSI_WORD_IS(&word, "INVARIANT")) {
         decl->invariant = true;
      } else if (!has_semantic && find_attribute(&tgsi_semantic_names, &word, &decl->semantic)) {
         has_semantic = true;
         if (*s->at == '[' &&
             !(tgsi_expect(s, '[') && read_index(s, TGSI_MAX_INDEX, ']', &decl->semantic_index)))
            return false;
      } else if (!TGSI_WORD_IS(&word, "LOCAL") &&
                 !find_attribute(&tgsi_interpolation_names, &word, &decl->interpolation) &&
                 !find_attribute(&tgsi_location_names, &word, &decl->location)) {
         return tgsi_fail_unknown(s, "attribute", &word);
      }
   }
   return true;
}

static bool bind_registers(struct tgsi_parser *p, const struct tgsi_declaration *decl)
{
   for (unsigned i = decl->first; i <= decl->last; i++) {
      if (tgsi_is_bound(p, decl->file, i))
         return gir_fail(p->scanner.diag, tgsi_place(p->program, decl->position),
                         GALLITE_ERROR_INVALID, "%s[%u] is declared twice",
                         tgsi_file_names.names[decl->file], i);
      p->bound[decl->file][i / 32] |= 1u << i % 32;
   }
   return true;
}

static bool add_array(struct tgsi_parser *p, const struct tgsi_declaration *decl)
{
   struct tgsi_program *program = p->program;
   while (program->arrays.count <= decl->array_id)
      *GIR_PUSH(p->arena, program->arrays) = (struct tgsi_array){ 0 };

   struct tgsi_array *array = &program->arrays.items[decl->array_id];
   if (array->declared)
      return gir_fail(p->scanner.diag, tgsi_place(program, decl->position), GALLITE_ERROR_INVALID,
                      "ARRAY(%u) is declared twice", decl->array_id);
   *array = (struct tgsi_array){ decl->first, decl->last, .declared = true };
   return true;
}

bool tgsi_parse_declaration(struct tgsi_parser *p, const char *start)
{
   struct tgsi_scanner *s = &p->scanner;
   struct tgsi_declaration *decl = GIR_PUSH(p->arena, p->program->declarations);
   *decl =
      (struct tgsi_declaration){ tgsi_position_of(s, start), .semantic = TGSI_SEMANTIC_GENERIC };
   if (!parse_registers(s, decl) ||
       !(decl->file == TGSI_FILE_SVIEW ? parse_view(s, decl) : parse_attributes(s, decl)))
      return false;

   uint32_t *size = &p->program->file_sizes[decl->file];
   *size = GIR_MAX(*size, decl->last + 1u);
   if (TGSI_BOUND_FILES >> decl->file & 1)
      return bind_registers(p, decl);
   return decl->file != TGSI_FILE_TEMP || !decl->array_id || add_array(p, decl);
}

bool tgsi_parse_immediate(struct tgsi_parser *p)
{
   struct tgsi_scanner *s = &p->scanner;
   uint32_t *count = &p->program->file_sizes[TGSI_FILE_IMM];
   if (tgsi_accept(s, '[')) {
      const char *start = s->at;
      uint16_t index;
      if (!read_index(s, TGSI_MAX_INDEX, ']', &index))
         return false;
      if (index != *count)
         return tgsi_fail_at(s, start, GALLITE_ERROR_INVALID,
                             "immediates count up from 0, so this is IMM[%" PRIu32 "]", *count);
   }

   tgsi_peek(s);
   const char *start = s->at;
   uint8_t type;
   if (!tgsi_read_name(s, &tgsi_number_type_names, &type))
      return false;
   if (type >= TGSI_NUMBER_TYPE_FLT64)
      return tgsi_fail_at(s, start, GALLITE_ERROR_UNSUPPORTED, "%s immediates are not supported",
                          tgsi_number_type_names.names[type]);

   struct tgsi_immediate *immediate = GIR_PUSH(p->arena, p->program->immediates);
   *immediate = (struct tgsi_immediate){ 0 };
   ++*count;
   if (!tgsi_expect(s, '{'))
      return false;

   unsigned channel = 0;
   do {
      s->at += *s->at == ' ';
      if (!tgsi_read_number(s, type, &immediate->bits[channel++]))
         return false;
   } while (channel < 4 && tgsi_accept(s, ','));
   return tgsi_expect(s, '}');
}
