#include "util/text.h"

#include <stdio.h>

void gir_text_append(struct gir_text *text, const char *chars, size_t length)
{
   GIR_RESERVE(text->arena, text->chars, length + 1);
   memcpy(text->chars.items + text->chars.count, chars, length);
   text->chars.count += length;
   text->chars.items[text->chars.count] = '\0';
}

void gir_text_vprintf(struct gir_text *text, const char *format, va_list args)
{
   va_list measured;
   va_copy(measured, args);
   size_t length = vsnprintf(NULL, 0, format, measured);
   va_end(measured);

   GIR_RESERVE(text->arena, text->chars, length + 1);
   text->chars.count += vsnprintf(text->chars.items + text->chars.count, length + 1, format, args);
}

void gir_text_printf(struct gir_text *text, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_text_vprintf(text, format, args);
   va_end(args);
}
