/* The numbers of vtest, version 2: what Mesa's virpipe driver says over a Unix socket.
 *
 * Words are 32 bits in the host's byte order. Each request and reply starts with a header. */
#pragma once

#include <stdint.h>

/* Where Mesa connects: to the path in the variable from 23.1, and before that to the default. */
#define VTEST_SOCKET_VARIABLE "VTEST_SOCKET_NAME"
#define VTEST_DEFAULT_SOCKET "/tmp/.virgl_test"

enum {
   VTEST_VERSION = 2,
   VTEST_MAX_SUBMIT_WORDS = 66560,
   VTEST_MAX_NAME_BYTES = 64,
};

struct vtest_header {
   uint32_t length, id;
};

enum vtest_payload {
   VTEST_WORDS,       /* exactly so many */
   VTEST_UP_TO_WORDS, /* the header tells how many */
   VTEST_UP_TO_BYTES, /* the same, without padding */
   VTEST_UNCOUNTED,   /* exactly so many words, though the header adds data that is not sent */
};

enum vtest_reply {
   VTEST_NO_REPLY,
   VTEST_REPLY_WORDS,
   VTEST_REPLY_CAPS,   /* its length is one more than its bytes */
   VTEST_REPLY_MEMORY, /* no header: one byte that carries a descriptor, unless the size is 0 */
};

/* clang-format off */
/*   name                   id  payload            size                    reply */
#define VTEST_REQUESTS(R) \
   R(GET_CAPS,              1,  VTEST_WORDS,       0,                      VTEST_REPLY_CAPS) \
   R(RESOURCE_UNREF,        3,  VTEST_WORDS,       1,                      VTEST_NO_REPLY) \
   R(SUBMIT_CMD,            6,  VTEST_UP_TO_WORDS, VTEST_MAX_SUBMIT_WORDS, VTEST_NO_REPLY) \
   R(RESOURCE_BUSY_WAIT,    7,  VTEST_WORDS,       2,                      VTEST_REPLY_WORDS) \
   R(CREATE_RENDERER,       8,  VTEST_UP_TO_BYTES, VTEST_MAX_NAME_BYTES,   VTEST_NO_REPLY) \
   R(GET_CAPS2,             9,  VTEST_WORDS,       0,                      VTEST_REPLY_CAPS) \
   R(PING_PROTOCOL_VERSION, 10, VTEST_WORDS,       0,                      VTEST_REPLY_WORDS) \
   R(PROTOCOL_VERSION,      11, VTEST_WORDS,       1,                      VTEST_REPLY_WORDS) \
   R(RESOURCE_CREATE2,      12, VTEST_WORDS,       11,                     VTEST_REPLY_MEMORY) \
   R(TRANSFER_GET2,         13, VTEST_WORDS,       10,                     VTEST_NO_REPLY) \
   R(TRANSFER_PUT2,         14, VTEST_UNCOUNTED,   10,                     VTEST_NO_REPLY)
/* clang-format on */

#define VTEST_AS_ID(name, id, payload, size, reply) VTEST_##name = id,
enum vtest_request_id { VTEST_REQUESTS(VTEST_AS_ID) };

/* The word of RESOURCE_CREATE2 that asks for bytes of shared memory. */
enum { VTEST_RESOURCE_SIZE_WORD = 10 };

/* In bytes, in the reply to GET_CAPS2. GL_RENDERER becomes "virgl (NAME)". */
enum { VTEST_CAPS_NAME_OFFSET = 696, VTEST_CAPS_NAME_SIZE = 64 };

/* SUBMIT_CMD holds a stream of commands. Each starts with a word of opcode, object and length. */
enum { VTEST_MAX_COMMAND_WORDS = 0xffff };

/* Those that a client of OpenGL 2.1 sends. */
enum vtest_opcode {
   VTEST_NOP = 0,
   VTEST_CREATE_OBJECT = 1,
   VTEST_BIND_OBJECT = 2,
   VTEST_DESTROY_OBJECT = 3,
   VTEST_SET_VIEWPORT_STATE = 4,
   VTEST_SET_FRAMEBUFFER_STATE = 5,
   VTEST_SET_VERTEX_BUFFERS = 6,
   VTEST_CLEAR = 7,
   VTEST_DRAW_VBO = 8,
   VTEST_SET_SAMPLER_VIEWS = 10,
   VTEST_SET_INDEX_BUFFER = 11,
   VTEST_SET_CONSTANT_BUFFER = 12,
   VTEST_SET_STENCIL_REF = 13,
   VTEST_SET_BLEND_COLOR = 14,
   VTEST_SET_SCISSOR_STATE = 15,
   VTEST_BLIT = 16,
   VTEST_RESOURCE_COPY_REGION = 17,
   VTEST_BIND_SAMPLER_STATES = 18,
   VTEST_BEGIN_QUERY = 19,
   VTEST_END_QUERY = 20,
   VTEST_GET_QUERY_RESULT = 21,
   VTEST_SET_POLYGON_STIPPLE = 22,
   VTEST_SET_CLIP_STATE = 23,
   VTEST_SET_SAMPLE_MASK = 24,
   VTEST_SET_SUB_CTX = 28,
   VTEST_CREATE_SUB_CTX = 29,
   VTEST_DESTROY_SUB_CTX = 30,
   VTEST_BIND_SHADER = 31,
   VTEST_LINK_SHADER = 52,
};

enum vtest_object_type {
   VTEST_OBJECT_BLEND = 1,
   VTEST_OBJECT_RASTERIZER = 2,
   VTEST_OBJECT_DEPTH_STENCIL_ALPHA = 3,
   VTEST_OBJECT_SHADER = 4,
   VTEST_OBJECT_VERTEX_ELEMENTS = 5,
   VTEST_OBJECT_VIEW = 6,
   VTEST_OBJECT_SAMPLER = 7,
   VTEST_OBJECT_SURFACE = 8,
   VTEST_OBJECT_QUERY = 9,
};

enum {
   VTEST_MAX_COLORS = 8,
   VTEST_MAX_SLOTS = 32, /* for vertex buffers, and for vertex elements */
   VTEST_ELEMENT_WORDS = 4,
};

enum vtest_stage {
   VTEST_VERTEX,
   VTEST_FRAGMENT,
   VTEST_GEOMETRY,
   VTEST_TESS_CTRL,
   VTEST_TESS_EVAL,
   VTEST_COMPUTE,
   VTEST_STAGE_COUNT,
};
