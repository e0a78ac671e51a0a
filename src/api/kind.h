/* Tells which language a source is in. */
#pragma once

#include "api/request.h"

enum api_language {
   API_GLSL,
   API_SHADER_TEST,
   API_SPIRV,
   API_TGSI,
   API_IR_TEXT,
   API_IR_BINARY,
};

struct api_kind {
   enum api_language language;
   enum gir_stage stage; /* of GLSL; GIR_STAGE_COUNT if nothing tells */
};

/* Each is false if it knows no such kind. "blur.frag.glsl" has that of "blur.frag". */
bool api_find_kind(const char *extension, struct api_kind *kind);
bool api_kind_of_name(const char *file, struct api_kind *kind);

/* What is nothing else is taken for GLSL. */
struct api_kind api_kind_of_bytes(const void *bytes, size_t size);
