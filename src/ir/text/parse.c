/* Parses a shader's header, types, variables and functions. */
#include "ir/text/parser.h"
#include "ir/text/text.h"
#include "ir/validate.h"

#include <inttypes.h>

void gir_define(struct gir_parser *p, struct gir_names *names, struct gir_name name,
                struct gir_place place, uint32_t value)
{
   uint32_t *entry = gir_names_at(names, p->s.arena, name);
   if (*entry)
      gir_scan_fail(&p->s, place, "`%.*s` is already defined", GIR_NAME_ARGS(name));
   *entry = value;
}

/* Returns the index plus 1, or 0 after an error. */
uint32_t gir_parse_label(struct gir_parser *p, const char *sigil, struct gir_names *names)
{
   struct gir_place place = gir_scan_place(&p->s);
   gir_scan_expect(&p->s, sigil);
   struct gir_name name = gir_scan_name(&p->s);
   uint32_t found = *gir_names_at(names, p->s.arena, name);
   if (!found)
      gir_scan_fail(&p->s, place, "%s%.*s is not declared", sigil, GIR_NAME_ARGS(name));
   return found;
}

/* A label that is a number gives no name. */
static const char *name_from_label(const struct gir_parser *p, struct gir_name label)
{
   return label.length && *label.chars > '9' ? gir_strndup(p->s.arena, label.chars, label.length)
                                             : NULL;
}

/* Types that are spelled alike are one type, so that casts between them vanish. */
static gir_type_id intern_type(struct gir_parser *p, struct gir_type type)
{
   uint32_t key[] = { type.kind,    type.length,    type.scalar, type.bit_size,
                      type.element, type.is_matrix, type.dim,    type.tex_flags };
   struct gir_name name = { gir_memdup(p->s.arena, key, 1, sizeof(key)), sizeof(key) };
   uint32_t *entry = gir_names_at(&p->types, p->s.arena, name);
   if (!*entry)
      *entry = gir_add_type(p->shader, type) + 1;
   return *entry - 1;
}

static gir_type_id parse_base_type(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   uint32_t named = gir_scan_peek(s) == '$' ? gir_parse_label(p, "$", &p->structs) : 0;
   if (named)
      return named - 1;

   struct gir_type type = { GIR_TYPE_VECTOR };
   bool is_image = gir_scan_accept(s, "image");
   if (is_image || gir_scan_accept(s, "sampler")) {
      type.kind = is_image ? GIR_TYPE_IMAGE : GIR_TYPE_SAMPLER;
      gir_scan_expect(s, ".");
      type.dim = gir_scan_word(s, &gir_dim_words);
      while (gir_scan_accept(s, "."))
         type.tex_flags |= 1u << gir_scan_word(s, &gir_tex_flag_words);
   } else {
      struct gir_src shape = gir_scan_shape(s, &type.scalar);
      type.length = shape.num_components;
      type.bit_size = shape.bit_size;
   }
   return intern_type(p, type);
}

gir_type_id gir_parse_type(struct gir_parser *p)
{
   gir_type_id id = parse_base_type(p);
   while (gir_scan_accept(&p->s, "[")) {
      struct gir_type array = { GIR_TYPE_ARRAY, gir_scan_uint(&p->s), .element = id };
      array.is_matrix = gir_scan_accept(&p->s, "columns");
      gir_scan_expect(&p->s, "]");
      id = intern_type(p, array);
   }
   return id;
}

struct gir_place gir_parse_place(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = { 0 };
   if (gir_scan_peek(s) == '"')
      place.file = gir_scan_string(s);
   if (gir_scan_peek(s) >= '0' && gir_scan_peek(s) <= '9') {
      place.line = gir_scan_uint(s);
      gir_scan_expect(s, ":");
      place.column = gir_scan_uint(s);
   }
   place.in_binary = gir_scan_accept(s, "word");
   if (place.in_binary)
      place.word = gir_scan_uint(s);
   return place;
}

static void parse_struct(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = gir_scan_place(s);
   gir_scan_expect(s, "$");
   struct gir_name label = gir_scan_name(s);
   gir_scan_expect(s, "{");

   GIR_ARRAY(struct gir_member) members = { 0 };
   while (!s->failed && !gir_scan_accept(s, "}")) {
      if (members.count)
         gir_scan_expect(s, ",");
      const char *name =
         gir_scan_peek(s) == '"' ? gir_scan_string(s) : name_from_label(p, gir_scan_name(s));
      gir_scan_expect(s, ":");
      struct gir_member member = { name, gir_parse_type(p) };
      *GIR_PUSH(s->arena, members) = member;
   }
   struct gir_type type = { GIR_TYPE_STRUCT, members.count, .members = members.items };
   gir_define(p, &p->structs, label, place, gir_add_type(p->shader, type) + 1);
}

static const uint32_t *parse_initializer(struct gir_parser *p, uint32_t num_slots)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = gir_scan_place(s);
   GIR_ARRAY(uint32_t) words = { 0 };
   GIR_RESERVE(s->arena, words, 4);
   gir_scan_expect(s, "{");
   while (!s->failed && !gir_scan_accept(s, "}")) {
      if (words.count)
         gir_scan_expect(s, ",");
      struct gir_literal slot = gir_scan_literal(s);
      if (slot.numbers.count > 4)
         gir_scan_fail(s, slot.place, "a slot has four lanes");
      for (unsigned i = 0; i < 4; i++) {
         uint32_t word = i < slot.numbers.count ? gir_literal_lane(s, &slot, i, GIR_ANY, 32) : 0;
         *GIR_PUSH(s->arena, words) = word;
      }
   }
   if (words.count / 4 != num_slots)
      gir_scan_fail(s, place, "expected %" PRIu32 " slots, found %" PRIu32, num_slots,
                    words.count / 4);
   return words.items;
}

static bool parse_attribute(struct gir_parser *p, struct gir_variable *variable)
{
   struct gir_scanner *s = &p->s;
   if (gir_scan_key(s, "name"))
      variable->name = gir_scan_string(s);
   else if (gir_scan_key(s, "location"))
      variable->location = gir_scan_uint(s);
   else if (gir_scan_key(s, "texture_unit"))
      variable->texture_unit = gir_scan_uint(s);
   else if (gir_scan_key(s, "semantic"))
      variable->semantic = gir_scan_word(s, &gir_semantic_words);
   else if (gir_scan_key(s, "semantic_index"))
      variable->semantic_index = gir_scan_uint(s);
   else if (gir_scan_key(s, "interpolation"))
      variable->interpolation = gir_scan_word(s, &gir_interpolation_words);
   else if (gir_scan_key(s, "sampling"))
      variable->sampling = gir_scan_word(s, &gir_sampling_words);
   else if (gir_scan_key(s, "unused_lanes"))
      variable->unused_lanes = gir_scan_uint(s);
   else if (gir_scan_key(s, "streams"))
      variable->streams = gir_scan_uint(s);
   else if (gir_scan_key(s, "binding"))
      variable->binding = gir_scan_uint(s);
   else if (gir_scan_key(s, "format"))
      variable->format = gir_scan_word(s, &gir_format_words);
   else if (gir_scan_accept(s, "per_vertex"))
      variable->per_vertex = true;
   else if (gir_scan_key(s, "precision"))
      variable->precision = gir_scan_word(s, &gir_precision_words);
   else if (gir_scan_key(s, "access"))
      variable->access = gir_scan_mask(s, &gir_access_words);
   else if (gir_scan_key(s, "initializer"))
      variable->initializer = parse_initializer(p, gir_type(p->shader, variable->type)->num_slots);
   else if (gir_scan_accept(s, "invariant"))
      variable->invariant = true;
   else
      return false;
   return true;
}

static void parse_variable(struct gir_parser *p, enum gir_mode mode)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = gir_scan_place(s);
   gir_scan_expect(s, "@");
   struct gir_name label = gir_scan_name(s);
   gir_scan_expect(s, ":");

   struct gir_variable variable = { name_from_label(p, label), gir_parse_type(p), mode };
   struct gir_type type = *gir_type(p->shader, variable.type);
   bool takes_slots = gir_mode_has_slots(mode) && type.num_slots;
   variable.location = takes_slots ? p->next_location[mode] : 0;
   variable.texture_unit = type.num_samplers ? p->next_texture_unit : 0;
   while (parse_attribute(p, &variable)) {
   }

   if (takes_slots)
      p->next_location[mode] = variable.location + type.num_slots;
   if (type.num_samplers)
      p->next_texture_unit = variable.texture_unit + type.num_samplers;
   gir_define(p, &p->variables, label, place, gir_add_variable(p->shader, variable) + 1);
}

static struct gir_body *begin_body(struct gir_parser *p, struct gir_function *function)
{
   struct gir_body *body = GIR_NEW(p->s.arena, struct gir_body, 1);
   body->function = function;
   body->draft = gir_impl_create(p->s.arena, 0);
   return *GIR_PUSH(p->s.arena, p->bodies) = body;
}

/* `root` is the shader's entry or preamble, or NULL. */
static struct gir_function *add_function(struct gir_parser *p, struct gir_name label,
                                         struct gir_place place, struct gir_function **root)
{
   struct gir_function *function =
      gir_add_function(p->shader, gir_strndup(p->s.arena, label.chars, label.length));
   if (root && *root)
      gir_scan_fail(&p->s, place, "the %s is already %s",
                    root == &p->shader->entry ? "entry point" : "preamble", (*root)->name);
   if (root)
      *root = function;
   gir_define(p, &p->functions, label, place, function->index + 1);
   return function;
}

static void parse_function(struct gir_parser *p, struct gir_function **root)
{
   struct gir_scanner *s = &p->s;
   struct gir_place place = gir_scan_place(s);
   gir_scan_expect(s, "@");
   struct gir_function *function = add_function(p, gir_scan_name(s), place, root);

   GIR_ARRAY(struct gir_param) params = { 0 };
   for (bool open = gir_scan_accept(s, "("); open && !s->failed && !gir_scan_accept(s, ")");) {
      if (params.count)
         gir_scan_expect(s, ",");
      struct gir_src shape = gir_scan_shape(s, NULL);
      *GIR_PUSH(s->arena, params) = (struct gir_param){ shape.num_components, shape.bit_size };
   }
   function->params = params.items;
   function->num_params = params.count;
   if (gir_scan_key(s, "name"))
      function->name = gir_scan_string(s);
   if (!gir_scan_accept(s, "{"))
      return;

   p->body = begin_body(p, function);
   for (gir_scan_end_line(s); gir_scan_next_line(s); gir_scan_end_line(s)) {
      if (gir_scan_accept(s, "}"))
         return;
      gir_parse_instr(p);
   }
   gir_scan_fail(s, place, "the function is never closed");
}

static void parse_version(struct gir_scanner *s)
{
   struct gir_place place = gir_scan_place(s);
   uint32_t version = gir_scan_uint(s);
   if (version != GIR_TEXT_VERSION)
      gir_scan_fail(s, place, "this is text IR of version %" PRIu32 "; gallite reads version %d",
                    version, GIR_TEXT_VERSION);
}

static bool parse_declaration(struct gir_parser *p)
{
   struct gir_scanner *s = &p->s;
   int mode = gir_scan_accept_word(s, &gir_mode_words);
   if (mode >= 0) {
      parse_variable(p, mode);
   } else if (gir_scan_accept(s, "gir")) {
      parse_version(s);
   } else if (gir_scan_accept(s, "stage")) {
      p->shader->stage = gir_scan_word(s, &gir_stage_words);
   } else if (gir_scan_accept(s, "info")) {
      unsigned field = gir_scan_word(s, &gir_info_words);
      gir_scan_expect(s, "=");
      p->shader->info[field] = gir_scan_uint(s);
   } else if (gir_scan_accept(s, "source")) {
      struct gir_origin whole = { 0, gir_parse_place(p) };
      *GIR_PUSH(s->arena, p->origins) = whole;
      p->has_source = true;
   } else if (gir_scan_accept(s, "struct")) {
      parse_struct(p);
   } else if (gir_scan_accept(s, "function")) {
      parse_function(p, NULL);
   } else if (gir_scan_accept(s, "entry")) {
      parse_function(p, &p->shader->entry);
   } else if (gir_scan_accept(s, "preamble")) {
      parse_function(p, &p->shader->preamble);
   } else {
      return false;
   }
   return true;
}

static void apply_origins(const struct gir_parser *p)
{
   struct gir_shader *shader = p->shader;
   bool *has_origin = GIR_NEW(shader->arena, bool, shader->places.count);
   for (uint32_t i = 0; i < p->origins.count; i++) {
      struct gir_origin origin = p->origins.items[i];
      if (!origin.place.file && origin.loc)
         origin.place.file = gir_place_of(shader, 0).file;
      shader->places.items[origin.loc] = origin.place;
      has_origin[origin.loc] = true;
   }
   for (uint32_t i = 0; p->has_source && i < p->bodies.count; i++) {
      const struct gir_impl *impl = p->bodies.items[i]->function->impl;
      gir_for_each_def (def, impl)
         gir_instr(impl, def)->loc *= has_origin[gir_instr(impl, def)->loc];
   }
}

struct gir_shader *gir_parse(struct gir_arena *arena, struct gir_diag *diag, const char *file,
                             const char *text, size_t length)
{
   struct gir_parser p = { gir_scan_begin(arena, diag, file, text, length),
                           gir_shader_create(arena, diag, GIR_STAGE_FRAGMENT, file) };

   /* Instructions outside any function make up the entry point. */
   struct gir_body *loose = NULL;
   for (; gir_scan_next_line(&p.s); gir_scan_end_line(&p.s)) {
      if (parse_declaration(&p))
         continue;
      if (!loose) {
         struct gir_name label = { "main", strlen("main") };
         loose = begin_body(&p, add_function(&p, label, gir_scan_place(&p.s), &p.shader->entry));
      }
      p.body = loose;
      gir_parse_instr(&p);
   }

   for (uint32_t i = 0; i < p.bodies.count && !p.s.failed; i++)
      gir_finish_body(&p, p.bodies.items[i]);
   if (p.s.failed || !gir_validate(p.shader, GALLITE_ERROR_INVALID))
      return NULL;

   apply_origins(&p);
   return p.shader;
}
