/* Reads a serialized shader. It checks only what it must to build one, and leaves the rest to the
 * validator. No count is believed beyond the words that are left, so memory is linear in them. */
#include "ir/serialize/format.h"
#include "ir/serialize/serialize.h"
#include "ir/src.h"
#include "ir/text/syntax.h"
#include "ir/validate.h"

#include <endian.h>
#include <inttypes.h>

/* The first error ends the input, and from then on every word is 0. */
struct reader {
   struct gir_shader *shader;
   const char *name;
   const char *bytes;
   size_t next, end; /* in words */
   bool failed;
   const char *file;                                      /* of the last place */
   uint16_t opcodes[GIR_INSTR_TYPE_COUNT][UINT8_MAX + 1]; /* ours plus 1, by the file's number */
   GIR_ARRAY(struct gir_src) srcs;
};

GIR_PRINTF(2, 3) static void fail(struct reader *r, const char *format, ...)
{
   struct gir_place place = { r->name, .word = r->next - (r->next != 0), .in_binary = true };
   va_list args;
   va_start(args, format);
   if (!r->failed)
      gir_vfail(r->shader->diag, place, GALLITE_ERROR_SYNTAX, format, args);
   va_end(args);
   r->failed = true;
   r->next = r->end;
}

static size_t ensure_words(struct reader *r, uint64_t count)
{
   if (count > r->end - r->next)
      fail(r, "the serialized IR ends too early");
   return r->failed ? 0 : count;
}

static uint32_t get(struct reader *r)
{
   uint32_t word = 0;
   if (ensure_words(r, 1))
      memcpy(&word, r->bytes + r->next++ * sizeof(word), sizeof(word));
   return le32toh(word);
}

/* The number of some things that each take a word or more. */
static uint32_t get_count(struct reader *r)
{
   return ensure_words(r, get(r));
}

static uint32_t get_below(struct reader *r, uint64_t limit, const char *what)
{
   uint32_t value = get(r);
   if (value >= limit)
      fail(r, "%s %" PRIu32 " is out of range", what, value);
   return r->failed ? 0 : value;
}

static const uint32_t *get_words(struct reader *r, uint64_t wanted)
{
   size_t count = ensure_words(r, wanted);
   uint32_t *words = GIR_NEW_UNSET(r->shader->arena, uint32_t, count);
   for (size_t i = 0; i < count; i++)
      words[i] = get(r);
   return words;
}

static const char *get_string(struct reader *r)
{
   uint64_t size = get(r);
   size_t first = r->next, num_words = ensure_words(r, (size + 2) / sizeof(uint32_t));
   r->next += num_words;
   if (!size || r->failed)
      return NULL;
   return gir_strndup(r->shader->arena, r->bytes + first * sizeof(uint32_t), size - 1);
}

/* Returns false if the place is unknown. */
static bool get_place(struct reader *r, struct gir_place *place)
{
   uint32_t word = get(r);
   if (!gir_field_get(&word, GIRB_PLACE_KNOWN))
      return false;

   place->column = gir_field_get(&word, GIRB_PLACE_COLUMN);
   place->line = get(r);
   if (gir_field_get(&word, GIRB_PLACE_NEW_FILE))
      r->file = get_string(r);
   place->file = r->file;
   place->in_binary = gir_field_get(&word, GIRB_PLACE_IN_BINARY);
   place->word = place->in_binary ? get(r) : 0;
   return true;
}

static void get_info(struct reader *r)
{
   for (uint32_t value; (value = get(r));) {
      const char *name = get_string(r);
      unsigned field = 0;
      while (name && field < GIR_INFO_COUNT && strcmp(gir_info_names[field], name) != 0)
         field++;
      if (name && field < GIR_INFO_COUNT)
         r->shader->info[field] = value;
      else
         fail(r, "a shader's info has no field `%.32s`", name ? name : "");
   }
}

static void get_opcodes(struct reader *r)
{
   for (uint32_t word; (word = get(r));) {
      unsigned type = gir_field_get(&word, GIRB_TYPE), op = 0;
      const char *name = get_string(r);
      if (!name || !girb_names_opcodes(type)) {
         fail(r, "the table of opcodes is damaged");
         return;
      }

      while (gir_opcode_name(type, op) && strcmp(gir_opcode_name(type, op), name) != 0)
         op++;
      if (!gir_opcode_name(type, op))
         fail(r, "there is no opcode `%.32s`", name);
      r->opcodes[type][gir_field_get(&word, GIRB_OP)] = op + 1;
   }
}

static void get_type(struct reader *r)
{
   struct gir_shader *shader = r->shader;
   struct gir_type type = { get_below(r, GIR_TYPE_IMAGE + 1, "kind of type") };
   type.length = type.kind == GIR_TYPE_STRUCT ? get_count(r) : get(r);
   if (type.kind == GIR_TYPE_VECTOR) {
      type.scalar = get(r);
      type.bit_size = get(r);
   } else if (type.kind == GIR_TYPE_ARRAY) {
      type.element = get_below(r, shader->types.count, "type");
      type.is_matrix = get(r);
   } else if (type.kind != GIR_TYPE_STRUCT) {
      type.dim = get(r);
      type.tex_flags = get(r);
   } else {
      struct gir_member *members = GIR_NEW(shader->arena, struct gir_member, type.length);
      for (uint32_t i = 0; i < type.length; i++) {
         members[i].name = get_string(r);
         members[i].type = get_below(r, shader->types.count, "type");
      }
      type.members = members;
   }
   if (!r->failed)
      gir_add_type(shader, type);
}

static void get_variable(struct reader *r)
{
   struct gir_variable variable = { get_string(r) };
#define GET(field) variable.field = get(r);
   GIRB_VARIABLE_FIELDS(GET)
   if (variable.type >= r->shader->types.count)
      fail(r, "the variable has no type");
   if (get(r))
      variable.initializer =
         get_words(r, 4 * (uint64_t)gir_type(r->shader, variable.type)->num_slots);
   gir_add_variable(r->shader, variable);
}

static struct gir_src get_src(struct reader *r, const struct gir_impl *impl)
{
   uint32_t word = get(r);
   bool is_long = gir_field_get(&word, GIRB_SRC_IS_LONG);
   gir_def def = is_long ? get(r) : gir_field_get(&word, GIRB_SHORT_DEF);
   if (def >= impl->instrs.count) {
      fail(r, "the source names a later instruction");
      return GIR_NO_SRC;
   }

   struct gir_src src = is_long ? girb_shape(word) : gir_whole(impl, def);
   src.def = def;
   src.swizzle = is_long ? gir_field_get(&word, GIRB_LONG_SWIZZLE) : 0;
   if (!is_long) {
      src.num_components = gir_field_get(&word, GIRB_SHORT_LAST_LANE) + 1;
      for (unsigned lane = 0; lane < src.num_components; lane++)
         src.swizzle |= (gir_field_get(&word, GIRB_SHORT_SWIZZLE) >> 2 * lane & 3) << 4 * lane;
   }
   return src;
}

static struct gir_instr instr_of(struct reader *r, uint32_t header)
{
   struct gir_src shape = girb_shape(header);
   struct gir_instr instr = { gir_field_get(&header, GIRB_TYPE), gir_field_get(&header, GIRB_OP),
                              shape.num_components, shape.bit_size,
                              gir_field_get(&header, GIRB_ALU_FLAGS) * GIR_EXACT |
                                 gir_field_get(&header, GIRB_DIVERGENT) };
   bool named = girb_names_opcodes(instr.type);
   if (instr.type >= GIR_INSTR_TYPE_COUNT || (named && !r->opcodes[instr.type][instr.op])) {
      fail(r, "there is no such instruction");
      return (struct gir_instr){ 0 };
   }

   if (named)
      instr.op = r->opcodes[instr.type][instr.op] - 1;
   if (instr.type == GIR_INSTR_ALU) {
      instr.num_srcs = instr.op == GIR_OP_vec ? GIR_MAX(instr.num_components, 1)
                                              : gir_op_infos[instr.op].num_srcs;
      return instr;
   }
   instr.num_words = gir_field_get(&header, GIRB_NUM_WORDS);
   instr.num_srcs = gir_field_get(&header, GIRB_NUM_SRCS);
   if (instr.num_srcs == gir_field_max(GIRB_NUM_SRCS))
      instr.num_srcs = get_below(r, UINT16_MAX + 1, "source count");
   return instr;
}

/* One instruction, or a run of like ALU instructions. */
static void get_instrs(struct reader *r, struct gir_impl *impl, uint64_t *num_fix_ups)
{
   uint32_t header = get(r);
   struct gir_instr instr = instr_of(r, header);
   bool is_phi = instr.type == GIR_INSTR_PHI;
   *num_fix_ups += is_phi ? instr.num_srcs : 0;
   ensure_words(r, *num_fix_ups);
   GIR_RESERVE(r->shader->arena, r->srcs, instr.num_srcs);

   uint32_t count = 1 + (instr.type == GIR_INSTR_ALU ? gir_field_get(&header, GIRB_FOLLOWERS) : 0);
   for (; count && !r->failed; count--) {
      for (unsigned i = 0; i < instr.num_srcs; i++)
         r->srcs.items[i] = is_phi ? GIR_NO_SRC : get_src(r, impl);
      uint32_t words[UINT8_MAX + 1];
      for (unsigned i = 0; i < instr.num_words; i++)
         words[i] = get(r);
      if (!r->failed)
         gir_impl_append(r->shader->arena, impl, instr, r->srcs.items, words);
   }
}

static void get_locations(struct reader *r, const struct gir_impl *impl)
{
   for (gir_def def = 1; def < impl->instrs.count && !r->failed;) {
      uint32_t count = get_below(r, impl->instrs.count - def + 1, "run of locations");
      struct gir_place place;
      uint32_t loc = get_place(r, &place) ? gir_add_place(r->shader, place) : 0;
      while (count--)
         gir_instr(impl, def++)->loc = loc;
   }
}

static struct gir_impl *get_impl(struct reader *r, uint32_t num_instrs)
{
   struct gir_impl *impl = gir_impl_create(r->shader->arena, num_instrs);
   uint64_t num_fix_ups = 0;
   while (impl->instrs.count < num_instrs && !r->failed)
      get_instrs(r, impl, &num_fix_ups);

   gir_for_each_def (def, impl) {
      const struct gir_instr *instr = gir_instr(impl, def);
      for (unsigned i = 0; instr->type == GIR_INSTR_PHI && i < instr->num_srcs; i++)
         gir_srcs(impl, instr)[i] = get_src(r, impl);
   }
   get_locations(r, impl);
   return impl;
}

static void get_function(struct reader *r)
{
   struct gir_function *function = gir_add_function(r->shader, get_string(r));
   function->num_params = get_count(r);
   struct gir_param *params = GIR_NEW(r->shader->arena, struct gir_param, function->num_params);
   for (uint32_t i = 0; i < function->num_params; i++) {
      struct gir_src shape = girb_shape(get(r));
      params[i] = (struct gir_param){ shape.num_components, shape.bit_size };
   }
   function->params = params;

   uint32_t num_instrs = get_count(r);
   if (num_instrs)
      gir_function_set_impl(function, get_impl(r, num_instrs));
}

static struct gir_function *get_root(struct reader *r)
{
   uint32_t number = get_below(r, r->shader->functions.count + 1, "function");
   return number ? r->shader->functions.items[number - 1] : NULL;
}

static void get_each(struct reader *r, void (*get_one)(struct reader *r))
{
   for (uint32_t count = get_count(r); count && !r->failed; count--)
      get_one(r);
}

static void get_header(struct reader *r, size_t size)
{
   if (size < sizeof(uint32_t) || get(r) != GIRB_MAGIC)
      fail(r, "this is not serialized IR");

   uint32_t version = get(r);
   if (version != GIRB_VERSION)
      fail(r, "this is serialized IR of version %" PRIu32 "; gallite reads version %d", version,
           GIRB_VERSION);

   uint64_t expected = (uint64_t)get(r) * sizeof(uint32_t);
   if (expected != size)
      fail(r, "the file should have %" PRIu64 " bytes, but has %zu", expected, size);

   uint32_t checksum = get(r);
   if (!r->failed && checksum != girb_checksum(r->bytes, r->end))
      fail(r, "the checksum is wrong: the file is damaged");
}

static struct gir_shader *get_shader(struct gir_arena *arena, struct gir_diag *diag,
                                     const char *file, const void *bytes, size_t size)
{
   struct gir_shader *shader = gir_shader_create(arena, diag, GIR_STAGE_FRAGMENT, file);
   struct reader r = { shader, file, bytes, .end = size / sizeof(uint32_t) };
   get_header(&r, size);
   shader->stage = get(&r);
   get_place(&r, &shader->places.items[0]);
   get_info(&r);
   get_opcodes(&r);
   get_each(&r, get_type);
   get_each(&r, get_variable);
   get_each(&r, get_function);
   shader->entry = get_root(&r);
   shader->preamble = get_root(&r);
   if (r.next != r.end)
      fail(&r, "the shader ends before the file does");
   return r.failed ? NULL : shader;
}

struct gir_shader *gir_deserialize(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                                   const void *bytes, size_t size)
{
   struct gir_shader *shader = get_shader(arena, diag, file, bytes, size);
   if (!shader)
      return NULL;

   /* A broken rule is this file's fault, and not that of the source that its places name. */
   struct gir_shader view = *shader;
   view.places.items = GIR_NEW_UNSET(arena, struct gir_place, view.places.count);
   for (uint32_t i = 0; i < view.places.count; i++)
      view.places.items[i] = (struct gir_place){ file };
   return gir_validate(&view, GALLITE_ERROR_INVALID) ? shader : NULL;
}

struct gir_shader *gir_deserialize_library(struct gir_arena *arena, struct gir_diag *diag,
                                           const char *file, const void *bytes, size_t size)
{
   struct gir_shader *shader = get_shader(arena, diag, file, bytes, size);
   return shader && gir_validate_declarations(shader, GALLITE_ERROR_INVALID) ? shader : NULL;
}
