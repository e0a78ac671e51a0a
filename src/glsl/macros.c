/* Refuses a shader that would expand to too many tokens, which glslang would find out only by
 * running out of time or memory.
 *
 * Nothing is expanded. Each macro is weighed once: as so many tokens, and so many copies of each
 * argument. Conditions are not known, so every line counts, and a macro's heaviest definition. */
#include "glsl/front.h"
#include "glsl/token.h"

#include <math.h>

enum { MAX_TOKENS = 1 << 19, MAX_NESTING = 256, MAX_MACROS = 1 << 15, WEIGHED_PARAMETERS = 16 };

struct weight {
   double tokens;
   double copies[WEIGHED_PARAMETERS];
};

struct macro {
   struct glsl_name name;
   GIR_ARRAY(const char *) definitions; /* each from just after the name */
   enum { UNWEIGHED, OPEN, WEIGHED } state;
   bool has_parameters;
   struct weight weight;
};

struct weigher {
   struct glsl_names macros;
   unsigned nesting;
   bool too_deep;
};

/* A definition, or a whole shader. */
struct text {
   struct glsl_scanner scanner;
   bool is_definition;
   struct glsl_token parameters[WEIGHED_PARAMETERS];
   unsigned num_parameters;
   struct weight weight;
};

/* After a `#`, takes "define NAME" and gives the name; or takes nothing, and gives no length. */
static struct glsl_token scan_define(struct glsl_scanner *scanner)
{
   struct glsl_scanner ahead = *scanner;
   if (!glsl_token_is(glsl_scan(&ahead), "define"))
      return (struct glsl_token){ 0 };
   *scanner = ahead;
   return glsl_scan(scanner);
}

/* A definition ends with its line, and is no part of the shader around it. */
static struct glsl_token next_token(struct text *text)
{
   for (bool in_definition = false;;) {
      struct glsl_scanner before = text->scanner;
      struct glsl_token token = glsl_scan(&text->scanner);
      if (*token.text == '\n' && text->is_definition) {
         text->scanner = before;
         return (struct glsl_token){ "" };
      }
      in_definition |= *token.text == '#' && scan_define(&text->scanner).length;
      if (!token.length || (!in_definition && *token.text != '\n'))
         return token;
      in_definition &= *token.text != '\n';
   }
}

static bool take_bracket(struct text *text)
{
   struct glsl_scanner before = text->scanner;
   if (*next_token(text).text == '(')
      return true;
   text->scanner = before;
   return false;
}

static char weigh(struct weigher *w, struct text *text, double copies, bool is_argument);

static void weigh_definition(struct weigher *w, struct macro *macro, const char *definition)
{
   struct text text = { { definition }, .is_definition = true };
   if (*definition == '(') {
      macro->has_parameters = true;
      for (struct glsl_token token; (token = next_token(&text)).length && *token.text != ')';) {
         if (!strchr("(,", *token.text) && text.num_parameters < WEIGHED_PARAMETERS)
            text.parameters[text.num_parameters++] = token;
      }
   }
   weigh(w, &text, 1, false);
   macro->weight.tokens = fmax(macro->weight.tokens, text.weight.tokens);
   for (unsigned i = 0; i < text.num_parameters; i++)
      macro->weight.copies[i] = fmax(macro->weight.copies[i], text.weight.copies[i]);
}

static void weigh_use(struct weigher *w, struct text *text, double copies, struct macro *macro)
{
   if (macro->state == UNWEIGHED) {
      macro->state = OPEN;
      for (uint32_t i = 0; i < macro->definitions.count; i++)
         weigh_definition(w, macro, macro->definitions.items[i]);
      macro->state = WEIGHED;
   }
   text->weight.tokens += copies * macro->weight.tokens;
   if (!macro->has_parameters || !take_bracket(text))
      return;

   /* An argument is expanded even if the body drops it. */
   char end = ',';
   for (unsigned i = 0; end == ','; i++) {
      double each = i < WEIGHED_PARAMETERS ? fmax(macro->weight.copies[i], 1) : 1;
      end = weigh(w, text, copies * each, true);
   }
}

static void weigh_token(struct weigher *w, struct text *text, double copies,
                        struct glsl_token token)
{
   for (unsigned i = 0; i < text->num_parameters; i++) {
      if (glsl_same_token(text->parameters[i], token)) {
         text->weight.copies[i] += copies;
         return;
      }
   }
   text->weight.tokens += copies;
   struct macro *macro = glsl_find_name(&w->macros, token);
   if (macro && macro->state != OPEN)
      weigh_use(w, text, copies, macro);
}

/* Adds up to the end of the text or the argument, or to a limit. Gives an argument's `,` or `)`. */
static char weigh(struct weigher *w, struct text *text, double copies, bool is_argument)
{
   w->too_deep |= w->nesting++ > MAX_NESTING;
   char end = '\0';
   for (int brackets = 0; !end && !w->too_deep && text->weight.tokens <= MAX_TOKENS;) {
      struct glsl_token token = next_token(text);
      if (!token.length)
         break;
      if (is_argument && !brackets && strchr(",)", *token.text))
         end = *token.text;
      else
         weigh_token(w, text, copies, token);
      brackets += (*token.text == '(') - (*token.text == ')');
   }
   w->nesting--;
   return end;
}

static struct gir_place place_at(const struct glsl_stage *stage, struct glsl_scanner scanner)
{
   return stage->places.items[GIR_MIN(scanner.newlines + 1, stage->places.count - 1)];
}

static bool find_macros(struct weigher *w, const struct glsl_front *front,
                        const struct glsl_stage *stage, const char *code)
{
   struct glsl_scanner scanner = { code };
   unsigned count = 0;
   for (struct glsl_token token; (token = glsl_scan(&scanner)).length;) {
      if (*token.text != '#' || !(token = scan_define(&scanner)).length)
         continue;
      if (++count > MAX_MACROS)
         return gir_fail_limit(front->diag, place_at(stage, scanner), "macros", count, MAX_MACROS);
      struct macro *macro = glsl_add_name(&w->macros, token, sizeof(*macro));
      *GIR_PUSH(front->arena, macro->definitions) = scanner.at;
   }
   return true;
}

bool glsl_check_macros(const struct glsl_front *front, const struct glsl_stage *stage,
                       const char *code)
{
   bool has_macros = strstr(code, "define");
   if (!has_macros && strlen(code) <= MAX_TOKENS)
      return true;

   struct weigher w = { { front->arena } };
   if (has_macros && !find_macros(&w, front, stage, code))
      return false;
   struct text text = { { code } };
   weigh(&w, &text, 1, false);

   struct gir_place place = place_at(stage, text.scanner);
   if (w.too_deep)
      return gir_fail_limit(front->diag, place, "nesting of macros", MAX_NESTING + 1, MAX_NESTING);
   return text.weight.tokens <= MAX_TOKENS ||
          gir_fail_limit(front->diag, place, "tokens, with macros expanded",
                         (uint64_t)fmin(text.weight.tokens, UINT32_MAX), MAX_TOKENS);
}
