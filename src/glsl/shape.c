/* Refuses the shapes of code on which glslang's parser would overflow its stack, or take time out
 * of all proportion. Macros can make them, so this reads the preprocessor's output. */
#include "glsl/front.h"
#include "glsl/token.h"

enum {
   MAX_EXPRESSION_DEPTH = 4096,
   MAX_BRACES = 2 * GIR_MAX_NESTING,
   MAX_FUNCTIONS = 2048,  /* its search of the call graph is cubic */
   MAX_MEMBERS = 1 << 16, /* it walks all of a type at each use */
};

struct expression {
   unsigned depth, brackets;
   uint16_t before_bracket[MAX_EXPRESSION_DEPTH + 1];
};

static void follow_expression(struct expression *e, char token)
{
   if (token == '(')
      e->before_bracket[e->brackets++] = e->depth++;
   else if (token == ')' && e->brackets)
      e->depth = e->before_bracket[--e->brackets];
   else if (token == ',' || token == ';')
      e->depth = e->brackets ? e->before_bracket[e->brackets - 1] + 1 : 0;
   else if (strchr("+-*/%<>=&|^?[.", token))
      e->depth++;
}

struct structure {
   struct glsl_name name;
   uint64_t members;
};

/* From just after the keyword. The members of its members count too. */
static uint64_t count_members(struct glsl_names *structures, struct glsl_scanner scanner)
{
   struct glsl_token name;
   while (*(name = glsl_scan(&scanner)).text == '\n')
      continue;

   uint64_t members = 0, each = 1;
   for (struct glsl_token token; (token = glsl_scan(&scanner)).length && *token.text != '}' &&
                                 !glsl_token_is(token, "struct");) {
      const struct structure *type = glsl_find_name(structures, token);
      if (type)
         each = 1 + type->members;
      if (*token.text == ',' || *token.text == ';')
         members += each;
      if (*token.text == ';')
         each = 1;
   }
   if (*name.text != '{')
      ((struct structure *)glsl_add_name(structures, name, sizeof(struct structure)))->members =
         members;
   return members;
}

struct glsl_excess glsl_check_shape(struct gir_arena *arena, const char *preprocessed)
{
   struct glsl_scanner scanner = { preprocessed };
   struct glsl_names structures = { arena };
   struct expression expression;
   expression.depth = expression.brackets = 0;
   unsigned braces = 0, functions = 0;
   char previous = '\0';

   for (struct glsl_token token; (token = glsl_scan(&scanner)).length;) {
      char first = *token.text;
      uint32_t line = scanner.newlines + 1;
      follow_expression(&expression, first);
      if (expression.depth > MAX_EXPRESSION_DEPTH)
         return (struct glsl_excess){ "depth of an expression", line, expression.depth,
                                      MAX_EXPRESSION_DEPTH };
      if (first == '{' && !braces && previous == ')' && ++functions > MAX_FUNCTIONS)
         return (struct glsl_excess){ "functions", line, functions, MAX_FUNCTIONS };
      if (first == '{' && ++braces > MAX_BRACES)
         return (struct glsl_excess){ "nesting of braces", line, braces, MAX_BRACES };

      uint64_t members = glsl_token_is(token, "struct") ? count_members(&structures, scanner) : 0;
      if (members > MAX_MEMBERS)
         return (struct glsl_excess){ "members of a struct", line, members, MAX_MEMBERS };
      braces -= first == '}' && braces;
      previous = first == '\n' ? previous : first;
   }
   return (struct glsl_excess){ 0 };
}
