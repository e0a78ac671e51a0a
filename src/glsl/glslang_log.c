/* Rewrites glslang's messages, such as
 *
 *    ERROR: 0:12: 'tint' : undeclared identifier
 *
 * with the true file and line. glslang gives no column, so the quoted token is looked up. */
#include "glsl/front.h"

#include <ctype.h>
#include <stdlib.h>

static const char error_prefix[] = "ERROR: ", warning_prefix[] = "WARNING: ";

/* Takes "0:12: " off the message and returns 12. The preamble is string -1, and gives 0. */
static unsigned long take_line(const char **message)
{
   char *end;
   long string = strtol(*message, &end, 10);
   if (end == *message || *end != ':')
      return 0;

   unsigned long line = strtoul(end + 1, &end, 10);
   *message = end + strspn(end, ": ");
   return string < 0 ? 0 : line;
}

unsigned long glsl_first_error_line(const char *log)
{
   const char *message = strstr(log, error_prefix);
   if (!message)
      return 0;
   message += strlen(error_prefix);
   return take_line(&message);
}

static bool is_word_character(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

static uint32_t column_of(const char *line, const char *token, size_t length)
{
   for (const char *at = line; length && *at != '\n'; at++) {
      bool inside_word = is_word_character(*token) && at > line && is_word_character(at[-1]);
      if (!inside_word && strncmp(at, token, length) == 0 &&
          !(is_word_character(*token) && is_word_character(at[length])))
         return at - line + 1;
   }
   return glsl_skip_blanks(line) - line + 1;
}

/* What only repeats that there were errors. */
static bool is_summary(const char *message)
{
   return strstr(message, "compilation terminated") || strstr(message, "compilation errors.");
}

static void report(struct gir_diag *diag, const struct glsl_stage *stage, const char *message,
                   enum gallite_error error)
{
   unsigned long line = take_line(&message);
   line = GIR_MIN(line, stage->places.count - 1);
   struct gir_place place = stage->places.items[line];

   const char *token_end = message[0] == '\'' ? strstr(message, "' : ") : NULL;
   size_t token_length = token_end && token_end > message ? token_end - message - 1 : 0;
   const char *token = message + 1;
   if (line)
      place.column = column_of(stage->lines.items[line], token, token_length);
   if (token_end)
      message = glsl_skip_blanks(token_end + strlen("' : "));

   struct gir_text text = { diag->log.arena };
   if (token_length && !glsl_starts_with(token, "#error"))
      gir_text_printf(&text, "'%.*s': ", (int)token_length, token);
   size_t length = strlen(message);
   while (length && strchr(" :", message[length - 1]))
      length--;
   gir_text_append(&text, message, length);

   if (error == GALLITE_ERROR_INVALID && strstr(message, "syntax error"))
      error = GALLITE_ERROR_SYNTAX;
   if (glsl_starts_with(message, "memory exhausted")) /* that is, bison's stack */
      gir_fail(diag, place, GALLITE_ERROR_LIMIT, "this is nested too deeply for glslang's parser");
   else if (error)
      gir_fail(diag, place, error, "%s", gir_text_string(&text));
   else
      gir_warn(diag, place, "%s", gir_text_string(&text));
}

/* A message goes on in the indented lines after it. */
static const char *join_message(struct gir_text *message, const char *line)
{
   do {
      line = glsl_skip_blanks(line);
      gir_text_printf(message, "%.*s ", (int)strcspn(line, "\n"), line);
      line = glsl_next_line(line);
   } while (*line == ' ');
   return line;
}

void glsl_report_log(struct gir_diag *diag, const struct glsl_stage *stage, const char *log,
                     enum gallite_error error)
{
   while (*log) {
      struct gir_text joined = { diag->log.arena };
      log = join_message(&joined, log);

      const char *message = gir_text_string(&joined);
      if (glsl_starts_with(message, error_prefix) && !is_summary(message))
         report(diag, stage, message + strlen(error_prefix), error);
      else if (glsl_starts_with(message, warning_prefix))
         report(diag, stage, message + strlen(warning_prefix), GALLITE_OK);
   }
}
