/* Bytes, descriptors and whole requests over a vtest socket. Calls block, and raise no SIGPIPE. */
#pragma once

#include "util/diag.h"
#include "vtest/protocol.h"

#define VTEST_CLIENT "<vtest client>"

/* Of a connection. */
enum vtest_ending {
   VTEST_CLIENT_LEFT,
   VTEST_CLIENT_MALFORMED,
   VTEST_FAILED, /* on our side, as when a shader is refused */
};

struct vtest_link {
   int socket;
   const char *peer; /* the place in diagnostics */
   struct gir_diag *diag;
   bool closed; /* by the peer. That alone is not diagnosed, since it is how clients end */
};

struct vtest_request {
   struct vtest_header header;
   const char *name;
   enum vtest_reply reply;
   uint32_t size; /* of the payload, in bytes */
   uint32_t words[VTEST_MAX_SUBMIT_WORDS];
};

/* Returns false. */
bool vtest_fail(struct vtest_link *link, const char *format, ...) GIR_PRINTF(2, 3);

bool vtest_read(struct vtest_link *link, void *bytes, size_t size);
bool vtest_write(struct vtest_link *link, struct vtest_header header, const void *payload,
                 size_t size);

/* The reply to RESOURCE_CREATE2. A descriptor of -1 is a refusal. */
bool vtest_read_descriptor(struct vtest_link *link, int *descriptor);
bool vtest_write_descriptor(struct vtest_link *link, int descriptor);

/* Gives only requests of a known kind, whose payload has a size that the kind allows. */
bool vtest_read_request(struct vtest_link *link, struct vtest_request *request);
