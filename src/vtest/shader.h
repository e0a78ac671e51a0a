/* Joins shaders from the commands that create them, and cuts them into such commands.
 *
 * A client cuts the text wherever its buffer fills, so even a short shader can come in pieces, with
 * commands of any of its contexts between them. */
#pragma once

#include "vtest/stream.h"

enum {
   VTEST_MAX_STREAM_OUTPUTS = 128,
   VTEST_MAX_OPEN_SHADERS = 32, /* a context has at most one */
};

struct vtest_shader {
   uint32_t handle;
   enum vtest_stage stage;
   uint32_t shared_bytes;       /* of a compute shader */
   uint32_t num_stream_outputs; /* of any other. They name OUT registers */
   uint32_t stream_words[4 + 2 * VTEST_MAX_STREAM_OUTPUTS]; /* strides, then descriptors */
   const char *text;                                        /* TGSI */
};

/* A name for a shader in errors and on disk, which follows from the text that the client sent. */
struct vtest_file_name {
   char text[64];
};
struct vtest_file_name vtest_name_shader(enum vtest_stage stage, const char *text,
                                         const char *suffix);

/* Returning false fails the connection. */
typedef bool vtest_observer(const char *name, const char *text, void *data);

/* Start with `{ link, arena }`. The memory of a finished shader serves the next. */
struct vtest_joiner {
   struct vtest_link *link;
   struct gir_arena *arena;
   struct vtest_open_shader {
      struct vtest_shader shader;
      uint32_t size; /* of the whole text with its NUL, or 0 in a free slot */
      GIR_ARRAY(char) chars;
   } open[VTEST_MAX_OPEN_SHADERS];
};

static inline bool vtest_creates_shader(const struct vtest_command *command)
{
   return command->opcode == VTEST_CREATE_OBJECT && command->object == VTEST_OBJECT_SHADER;
}

/* Sets `*whole` to the shader that this piece completes, or to NULL. It lasts until the next call.
 */
bool vtest_join_shader(struct vtest_joiner *joiner, const struct vtest_command *piece,
                       const struct vtest_shader **whole);

bool vtest_cut_shader(struct vtest_submitter *submitter, const struct vtest_shader *shader);
