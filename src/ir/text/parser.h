/* What the parser's files share. It builds just what the text says, and leaves the rules of the IR
 * to the validator, whose errors point into the text. */
#pragma once

#include "ir/instr_set.h"
#include "ir/text/scan.h"

/* A label or a def that is used before its line. */
struct gir_forward {
   struct gir_name name;
   struct gir_place place;
   uint32_t at; /* in the draft's sources for a def, or its words for a callee */
};

/* A function's instructions as they are read. Those that operands imply (literals, and derefs of
 * variables) stand where they are first named, and move to the top when the text has ended. */
struct gir_body {
   struct gir_function *function;
   struct gir_impl *draft;
   struct gir_names defs;
   struct gir_instr_set implied_set;
   GIR_ARRAY(gir_def) implied;
   GIR_ARRAY(struct gir_forward) later_defs, callees;
   GIR_ARRAY(bool) lacks_else; /* for each open `if` */
};

struct gir_parser {
   struct gir_scanner s;
   struct gir_shader *shader;
   struct gir_names structs, types, variables, functions; /* each index plus 1 */
   GIR_ARRAY(struct gir_body *) bodies;
   struct gir_body *body;
   uint32_t next_location[GIR_MODE_COUNT], next_texture_unit;

   /* Each instruction has its own place in the text. Once the shader is valid, that gives way to
    * what `at` said. After a `source` line, an instruction without `at` has no location. */
   uint32_t loc;
   GIR_ARRAY(struct gir_origin {
      uint32_t loc;
      struct gir_place place;
   })
   origins;
   bool has_source;
};

/* Its bit size or width may be open until the instruction's other operands are known. */
struct gir_operand_text {
   enum { GIR_OPERAND_DEF, GIR_OPERAND_LATER, GIR_OPERAND_UNDEF, GIR_OPERAND_LITERAL } kind;
   struct gir_src src; /* 0 where the shape is open */
   struct gir_place place;
   struct gir_name name;
   struct gir_literal literal;
};

/* parse.c */
gir_type_id gir_parse_type(struct gir_parser *p);
struct gir_place gir_parse_place(struct gir_parser *p);
uint32_t gir_parse_label(struct gir_parser *p, const char *sigil, struct gir_names *names);
void gir_define(struct gir_parser *p, struct gir_names *names, struct gir_name name,
                struct gir_place place, uint32_t value);

/* parse_operand.c */
struct gir_operand_text gir_parse_operand(struct gir_parser *p);
struct gir_src gir_settle_operand(struct gir_parser *p, const struct gir_operand_text *operand,
                                  enum gir_alu_type type, struct gir_src usual);
unsigned gir_literal_words(struct gir_parser *p, const struct gir_literal *literal,
                           enum gir_alu_type type, struct gir_src shape, uint32_t *words);
void gir_parse_variable_deref(struct gir_parser *p, uint32_t words[GIR_DEREF_WORD_COUNT]);
void gir_finish_body(struct gir_parser *p, struct gir_body *body);

/* parse_instr.c */
void gir_parse_instr(struct gir_parser *p);
