#include "api/kind.h"

#include "ir/serialize/format.h"
#include "spirv/spirv.h"
#include "tgsi/tgsi.h"

/* GLSL has one more for each stage. */
static const struct {
   const char *extension;
   enum api_language language;
} extensions[] = {
   { "tgsi", API_TGSI },   { "spv", API_SPIRV },      { "shader_test", API_SHADER_TEST },
   { "gir", API_IR_TEXT }, { "girb", API_IR_BINARY },
};

/* How a line can start in one language, and in no other. */
static const struct {
   const char *start;
   enum api_language language;
} signatures[] = {
   { "[require]", API_SHADER_TEST },
   { "[vertex ", API_SHADER_TEST },
   { "[fragment ", API_SHADER_TEST },
   { "gir ", API_IR_TEXT },
   { "FRAG", API_TGSI },
   { "VERT", API_TGSI },
   { "GEOM", API_TGSI },
   { "TESS_", API_TGSI },
   { "COMP", API_TGSI },
};

bool api_find_kind(const char *extension, struct api_kind *kind)
{
   for (size_t i = 0; i < GIR_COUNT_OF(extensions); i++) {
      if (strcmp(extensions[i].extension, extension) == 0) {
         *kind = (struct api_kind){ extensions[i].language, GIR_STAGE_COUNT };
         return true;
      }
   }
   *kind = (struct api_kind){ API_GLSL, api_find_stage(extension) };
   return kind->stage != GIR_STAGE_COUNT || strcmp(extension, "glsl") == 0;
}

bool api_kind_of_name(const char *file, struct api_kind *kind)
{
   const char *dot = strrchr(file, '.');
   if (!dot || !api_find_kind(dot + 1, kind))
      return false;
   if (kind->language != API_GLSL || kind->stage != GIR_STAGE_COUNT)
      return true;

   char inner[sizeof(".frag")] = "";
   if ((size_t)(dot - file) >= sizeof(inner) - 1)
      memcpy(inner, dot - (sizeof(inner) - 1), sizeof(inner) - 1);
   if (inner[0] == '.')
      kind->stage = api_find_stage(inner + 1);
   return true;
}

/* The first line that is neither blank nor a comment of .shader_test or IR text. */
static const char *skip_preface(const char *at, const char *end)
{
   for (bool in_comment = false; at < end; at++) {
      in_comment = *at == '#' || *at == ';' || (in_comment && *at != '\n');
      if (!in_comment && !strchr(" \t\r\n", *at))
         break;
   }
   return at;
}

static enum api_language language_of_bytes(const char *bytes, size_t size)
{
   if (gir_is_spirv(bytes, size))
      return API_SPIRV;
   if (tgsi_are_tokens(bytes, size))
      return API_TGSI;
   if (size >= sizeof(uint32_t) && memcmp(bytes, &(uint32_t){ GIRB_MAGIC }, sizeof(uint32_t)) == 0)
      return API_IR_BINARY;

   const char *line = skip_preface(bytes, bytes + size);
   for (size_t i = 0; i < GIR_COUNT_OF(signatures); i++) {
      size_t length = strlen(signatures[i].start);
      /* TGSI has no preface, so GLSL may start with a macro that it has just defined. */
      if (signatures[i].language == API_TGSI && memchr(bytes, '#', line - bytes))
         continue;
      if ((size_t)(bytes + size - line) >= length && memcmp(line, signatures[i].start, length) == 0)
         return signatures[i].language;
   }
   return API_GLSL;
}

struct api_kind api_kind_of_bytes(const void *bytes, size_t size)
{
   return (struct api_kind){ language_of_bytes(bytes, size), GIR_STAGE_COUNT };
}
