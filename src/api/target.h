/* The table of targets: all that the API and the command know of a back end. */
#pragma once

#include "glsl/glsl.h"
#include "vec4/origin.h"

enum { API_MAX_STATISTICS = 32, API_MAX_PORTS = 4, API_MAX_SETTINGS = 4 };

struct api_bytes {
   const void *data;
   size_t size;
};

struct api_statistic {
   const char *name;
   uint64_t value;
};

/* A built-in value, and the register or export that it is in. */
struct api_port {
   const char *name;
   const char *prefix; /* of its number, in text */
   unsigned number;
};

struct api_ports {
   struct api_port items[API_MAX_PORTS];
   unsigned count;
};

/* An instruction that a driver patches for the format of one of the shader's input slots. */
struct api_attribute_fetch {
   uint32_t instr, input;
};

/* Where Direct3D 12 binds a block, buffer, image, texture or sampler. */
struct api_binding {
   const char *name; /* or NULL */
   char letter;      /* of its register */
   uint32_t number, space;
};

/* What a driver must know, besides the binary and the shader's preamble. */
struct api_interface {
   struct api_ports inputs, outputs;
   bool discards;
   const struct v4_slot
      *varyings; /* those that a vertex shader gives, or a fragment shader takes */
   const struct v4_slot *uniforms;
   const struct api_attribute_fetch *attribute_fetches;
   const struct api_binding *bindings;
   uint32_t num_varyings, num_uniforms, num_attribute_fetches, num_bindings;
};

static inline void api_add_port(struct api_ports *ports, bool exists, struct api_port port)
{
   if (exists)
      ports->items[ports->count++] = port;
}

struct api_request;

/* A word that tells a target about its consumer. Its value is 0 unless it is given. */
struct api_setting {
   const char *name;
   bool has_number; /* it is given as NAME=N, from 1; otherwise as NAME, which makes it 1 */
};

/* An assembler or a disassembler. */
typedef bool api_translator(const struct gallite_source *source, struct gir_arena *arena,
                            struct gir_diag *diag, struct api_bytes *result);

struct api_target {
   const char *name;
   unsigned stages;                           /* a bit for each enum gir_stage that it compiles */
   const struct gir_glsl_limits *glsl_limits; /* or NULL */
   bool has_binning;
   const struct api_setting *settings; /* API_MAX_SETTINGS of them, named or not; or NULL */

   /* Adds the stages that the target needs and the linked sources lack; or NULL. */
   bool (*complete)(struct gir_program *stages);

   /* Lowers the program's shader, and sets its binary and code. */
   bool (*compile)(struct gallite_program *program, const struct api_request *request);

   /* These run only on demand. The statistics end at the first that has no name. */
   void (*list_statistics)(const struct gallite_program *program,
                           struct api_statistic statistics[API_MAX_STATISTICS]);
   struct api_interface (*describe)(const struct gallite_program *program); /* or NULL */
   api_translator *assemble, *disassemble;
};

extern const struct api_target api_target_a2xx, api_target_dxil, api_target_ir, api_target_mali400;

/* NULL if there is none. */
const struct api_target *api_find_target(const char *name);

/* For statistics. `function` may be NULL. */
static inline uint64_t api_count_instrs(const struct gir_function *function)
{
   return function ? function->impl->instrs.count - 1 : 0;
}
