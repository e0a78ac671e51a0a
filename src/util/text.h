/* Builds a string in an arena. */
#pragma once

#include "util/arena.h"

#include <stdarg.h>

#define GIR_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Start with `{ .arena = arena }`. */
struct gir_text {
   struct gir_arena *arena;
   GIR_ARRAY(char) chars;
};

void gir_text_append(struct gir_text *text, const char *chars, size_t length);
void gir_text_printf(struct gir_text *text, const char *format, ...) GIR_PRINTF(2, 3);
void gir_text_vprintf(struct gir_text *text, const char *format, va_list args) GIR_PRINTF(2, 0);

static inline const char *gir_text_string(const struct gir_text *text)
{
   return text->chars.items ? text->chars.items : "";
}
