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
enum vtest_opcode { VTEST_CREATE_OBJECT = 1 };
enum vtest_object { VTEST_OBJECT_SHADER = 4 };

enum vtest_stage {
   VTEST_VERTEX,
   VTEST_FRAGMENT,
   VTEST_GEOMETRY,
   VTEST_TESS_CTRL,
   VTEST_TESS_EVAL,
   VTEST_COMPUTE,
   VTEST_STAGE_COUNT,
};
