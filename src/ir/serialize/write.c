/* Writes a shader. Each function here has a twin in read.c. */
#include "ir/serialize/format.h"
#include "ir/serialize/serialize.h"
#include "ir/src.h"
#include "ir/text/syntax.h"

#include <endian.h>

struct writer {
   const struct gir_shader *shader;
   GIR_ARRAY(uint32_t) words;
   const char *file; /* of the last place */
};

static void put(struct writer *w, uint32_t word)
{
   *GIR_PUSH(w->shader->arena, w->words) = htole32(word);
}

static void put_words(struct writer *w, const uint32_t *words, size_t count)
{
   for (size_t i = 0; i < count; i++)
      put(w, words[i]);
}

/* Its length plus 1, or 0 for NULL; then its bytes, padded with zeros. */
static void put_string(struct writer *w, const char *string)
{
   size_t length = string ? strlen(string) : 0;
   put(w, string ? length + 1 : 0);
   for (size_t i = 0; i < length; i += sizeof(uint32_t)) {
      uint32_t word = 0;
      memcpy(&word, string + i, GIR_MIN(length - i, sizeof(word)));
      put(w, le32toh(word));
   }
}

static void put_place(struct writer *w, struct gir_place place)
{
   bool new_file = place.file && w->file ? strcmp(place.file, w->file) != 0 : place.file != w->file;
   put(w, girb_bits(GIRB_PLACE_KNOWN, 1) | girb_bits(GIRB_PLACE_NEW_FILE, new_file) |
             girb_bits(GIRB_PLACE_IN_BINARY, place.in_binary) |
             girb_bits(GIRB_PLACE_COLUMN, GIR_MIN(place.column, gir_field_max(GIRB_PLACE_COLUMN))));
   put(w, place.line);
   if (new_file)
      put_string(w, w->file = place.file);
   if (place.in_binary)
      put(w, place.word);
}

/* By name, like opcodes. */
static void put_info(struct writer *w)
{
   for (unsigned i = 0; i < GIR_INFO_COUNT; i++) {
      if (w->shader->info[i]) {
         put(w, w->shader->info[i]);
         put_string(w, gir_info_names[i]);
      }
   }
   put(w, 0);
}

static void put_opcodes(struct writer *w)
{
   bool named[GIR_INSTR_TYPE_COUNT][UINT8_MAX + 1] = { 0 };
   for (uint32_t i = 0; i < w->shader->functions.count; i++) {
      const struct gir_impl *impl = w->shader->functions.items[i]->impl;
      for (gir_def def = 1; impl && def < impl->instrs.count; def++) {
         const struct gir_instr *instr = gir_instr(impl, def);
         if (girb_names_opcodes(instr->type) && !named[instr->type][instr->op]) {
            named[instr->type][instr->op] = true;
            put(w, girb_bits(GIRB_TYPE, instr->type) | girb_bits(GIRB_OP, instr->op));
            put_string(w, gir_opcode_name(instr->type, instr->op));
         }
      }
   }
   put(w, 0);
}

static void put_type(struct writer *w, const struct gir_type *type)
{
   put(w, type->kind);
   put(w, type->length);
   switch (type->kind) {
   case GIR_TYPE_VECTOR: put_words(w, (uint32_t[]){ type->scalar, type->bit_size }, 2); break;
   case GIR_TYPE_ARRAY: put_words(w, (uint32_t[]){ type->element, type->is_matrix }, 2); break;
   case GIR_TYPE_IMAGE:
   case GIR_TYPE_SAMPLER: put_words(w, (uint32_t[]){ type->dim, type->tex_flags }, 2); break;
   case GIR_TYPE_STRUCT:
      for (uint32_t i = 0; i < type->length; i++) {
         put_string(w, type->members[i].name);
         put(w, type->members[i].type);
      }
      break;
   }
}

static void put_variable(struct writer *w, const struct gir_variable *variable)
{
   put_string(w, variable->name);
#define PUT(field) put(w, variable->field);
   GIRB_VARIABLE_FIELDS(PUT)
   put(w, variable->initializer != NULL);
   if (variable->initializer)
      put_words(w, variable->initializer, 4 * gir_type(w->shader, variable->type)->num_slots);
}

static void put_src(struct writer *w, const struct gir_impl *impl, struct gir_src src)
{
   if (src.def > gir_field_max(GIRB_SHORT_DEF) || src.num_components > GIR_MAX_SWIZZLE ||
       gir_components_read(src, gir_mask(src.num_components)) >> GIR_MAX_SWIZZLE ||
       src.bit_size != gir_instr(impl, src.def)->bit_size) {
      put(w, girb_bits(GIRB_SRC_IS_LONG, 1) | girb_bits(GIRB_LONG_SWIZZLE, src.swizzle) |
                girb_shape_bits(src.num_components, src.bit_size));
      put(w, src.def);
      return;
   }

   unsigned swizzle = 0;
   for (unsigned lane = 0; lane < src.num_components; lane++)
      swizzle |= gir_src_component(src, lane) << 2 * lane;
   put(w, girb_bits(GIRB_SHORT_LAST_LANE, src.num_components - 1) |
             girb_bits(GIRB_SHORT_SWIZZLE, swizzle) | girb_bits(GIRB_SHORT_DEF, src.def));
}

static void put_srcs(struct writer *w, const struct gir_impl *impl, const struct gir_instr *instr)
{
   for (unsigned i = 0; i < instr->num_srcs; i++)
      put_src(w, impl, gir_srcs(impl, instr)[i]);
}

static uint32_t header_of(const struct gir_instr *instr)
{
   return girb_bits(GIRB_TYPE, instr->type) | girb_bits(GIRB_OP, instr->op) |
          girb_bits(GIRB_ALU_FLAGS, instr->flags / GIR_EXACT) |
          girb_shape_bits(instr->num_components, instr->bit_size) |
          girb_bits(GIRB_DIVERGENT, instr->flags & GIR_DIVERGENT);
}

/* Returns how many instructions it wrote. */
static uint32_t put_alu_run(struct writer *w, const struct gir_impl *impl, gir_def first)
{
   uint32_t header = header_of(gir_instr(impl, first)), count = 1;
   while (count <= gir_field_max(GIRB_FOLLOWERS) && first + count < impl->instrs.count &&
          header_of(gir_instr(impl, first + count)) == header)
      count++;

   put(w, header | girb_bits(GIRB_FOLLOWERS, count - 1));
   for (uint32_t i = 0; i < count; i++)
      put_srcs(w, impl, gir_instr(impl, first + i));
   return count;
}

static void put_instr(struct writer *w, const struct gir_impl *impl, const struct gir_instr *instr)
{
   uint32_t many = gir_field_max(GIRB_NUM_SRCS);
   put(w, header_of(instr) | girb_bits(GIRB_NUM_WORDS, instr->num_words) |
             girb_bits(GIRB_NUM_SRCS, GIR_MIN(instr->num_srcs, many)));
   if (instr->num_srcs >= many)
      put(w, instr->num_srcs);
   if (instr->type != GIR_INSTR_PHI)
      put_srcs(w, impl, instr);
   put_words(w, gir_words(impl, instr), instr->num_words);
}

static void put_locations(struct writer *w, const struct gir_impl *impl)
{
   for (gir_def first = 1, end = 1; first < impl->instrs.count; first = end) {
      uint32_t loc = gir_instr(impl, first)->loc;
      while (end < impl->instrs.count && gir_instr(impl, end)->loc == loc)
         end++;
      put(w, end - first);
      if (loc)
         put_place(w, gir_place_of(w->shader, loc));
      else
         put(w, 0);
   }
}

static void put_impl(struct writer *w, const struct gir_impl *impl)
{
   for (gir_def def = 1; def < impl->instrs.count;) {
      if (gir_instr(impl, def)->type == GIR_INSTR_ALU)
         def += put_alu_run(w, impl, def);
      else
         put_instr(w, impl, gir_instr(impl, def++));
   }

   /* The phi fix-ups come last, so that every source names a def that has been read. */
   gir_for_each_def (def, impl) {
      if (gir_instr(impl, def)->type == GIR_INSTR_PHI)
         put_srcs(w, impl, gir_instr(impl, def));
   }
   put_locations(w, impl);
}

static void put_function(struct writer *w, const struct gir_function *function)
{
   put_string(w, function->name);
   put(w, function->num_params);
   for (uint32_t i = 0; i < function->num_params; i++)
      put(w, girb_shape_bits(function->params[i].num_components, function->params[i].bit_size));
   put(w, function->impl ? function->impl->instrs.count : 0);
   if (function->impl)
      put_impl(w, function->impl);
}

const void *gir_serialize(const struct gir_shader *shader, size_t *size)
{
   struct writer w = { shader };
   put_words(&w, (uint32_t[GIRB_HEADER_WORDS]){ GIRB_MAGIC, GIRB_VERSION }, GIRB_HEADER_WORDS);
   put(&w, shader->stage);
   put_place(&w, gir_place_of(shader, 0));
   put_info(&w);
   put_opcodes(&w);

   put(&w, shader->types.count);
   for (gir_type_id id = 0; id < shader->types.count; id++)
      put_type(&w, gir_type(shader, id));
   put(&w, shader->variables.count);
   for (uint32_t i = 0; i < shader->variables.count; i++)
      put_variable(&w, &shader->variables.items[i]);
   put(&w, shader->functions.count);
   for (uint32_t i = 0; i < shader->functions.count; i++)
      put_function(&w, shader->functions.items[i]);
   put(&w, shader->entry ? shader->entry->index + 1 : 0);
   put(&w, shader->preamble ? shader->preamble->index + 1 : 0);

   w.words.items[GIRB_WORD_LENGTH] = htole32(w.words.count);
   w.words.items[GIRB_WORD_CHECKSUM] = htole32(girb_checksum(w.words.items, w.words.count));
   *size = w.words.count * sizeof(uint32_t);
   return w.words.items;
}
