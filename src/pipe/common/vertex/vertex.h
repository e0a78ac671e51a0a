/* Vertex shaders on the CPU. A shader is compiled once, to steps that each work on one lane of a
 * batch of vertices, and gives what the IR's interpreter gives, computed in fp32.
 *
 * Nothing that a shader or a draw asks for reads outside the memory that the draw describes. */
#pragma once

#include "ir/interp/interp.h"
#include "pipe/common/vertex/fetch.h"

struct vertex_program;

struct vertex_draw {
   const struct vertex_stream *streams; /* by input slot; any other slot reads (0, 0, 0, 1) */
   uint32_t num_streams;
   const uint32_t *uniforms; /* four words a slot; any other slot reads 0 */
   uint32_t num_uniform_slots;

   /* As the interpreter's, with up to four vertices for a quad. Without it, texels are 0. */
   void (*texture)(void *data, const struct gir_lookup *lookup, float texels[GIR_QUAD][4]);
   void *data;

   const uint32_t *ids; /* of the vertices to shade, bias included; NULL counts up from `first` */
   uint32_t first, count;
   uint32_t instance, base_instance; /* `instance` counts from 0 */
   int32_t base_vertex;
};

/* Takes a shader as any reader gives it, and lowers it in place. Its output variables keep their
 * slots. The program lives in the shader's arena; NULL after an error. */
struct vertex_program *vertex_compile(struct gir_shader *shader);

/* The slots of one shaded vertex: gir_count_slots() of the shader's outputs. */
uint32_t vertex_num_outputs(const struct vertex_program *program);

/* Writes `draw->count` vertices of vertex_num_outputs() slots each. A lane that the shader does not
 * write is that of (0, 0, 0, 1). Returns false if a loop had to be stopped for not ending. It
 * allocates nothing, and so a program serves one thread at a time. */
bool vertex_run(struct vertex_program *program, const struct vertex_draw *draw,
                float (*outputs)[4]);
