#include "vtest/wire.h"

#include "util/bits.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>

static const struct request_kind {
   const char *name;
   enum vtest_payload payload;
   uint32_t size;
   enum vtest_reply reply;
} request_kinds[] = {
#define AS_KIND(name, id, payload, size, reply) [id] = { #name, payload, size, reply },
   VTEST_REQUESTS(AS_KIND)
};

union descriptor_room {
   struct cmsghdr header;
   char bytes[CMSG_SPACE(sizeof(int))];
};

bool vtest_fail(struct vtest_link *link, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(link->diag, (struct gir_place){ link->peer }, GALLITE_ERROR_INVALID, format, args);
   va_end(args);
   return false;
}

/* Moves all the bytes of the message's one buffer. Its control data goes with the first of them. */
static bool transfer(struct vtest_link *link, struct msghdr *message, bool sending)
{
   struct iovec *left = message->msg_iov;
   struct msghdr rest = { .msg_iov = left, .msg_iovlen = 1 };
   while (left->iov_len) {
      ssize_t moved = sending ? sendmsg(link->socket, message, MSG_NOSIGNAL)
                              : recvmsg(link->socket, message, MSG_CMSG_CLOEXEC);
      if (moved > 0) {
         *left = (struct iovec){ (char *)left->iov_base + moved, left->iov_len - moved };
         message = &rest;
      } else if (moved == 0 || errno == EPIPE || errno == ECONNRESET) {
         link->closed = true;
         return false;
      } else if (errno == EAGAIN) {
         return vtest_fail(link, "it has stopped answering");
      } else if (errno != EINTR) {
         return vtest_fail(link, "the socket failed: %m");
      }
   }
   return true;
}

static bool transfer_bytes(struct vtest_link *link, const void *bytes, size_t size, bool sending)
{
   struct iovec buffer = { (void *)bytes, size };
   return transfer(link, &(struct msghdr){ .msg_iov = &buffer, .msg_iovlen = 1 }, sending);
}

bool vtest_read(struct vtest_link *link, void *bytes, size_t size)
{
   return transfer_bytes(link, bytes, size, false);
}

bool vtest_write(struct vtest_link *link, struct vtest_header header, const void *payload,
                 size_t size)
{
   return transfer_bytes(link, &header, sizeof(header), true) &&
          transfer_bytes(link, payload, size, true);
}

bool vtest_read_descriptor(struct vtest_link *link, int *descriptor)
{
   union descriptor_room room;
   struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 },
                             .msg_iovlen = 1,
                             .msg_control = &room,
                             .msg_controllen = CMSG_LEN(sizeof(int)) };
   *descriptor = -1;
   if (!transfer(link, &message, false))
      return false;
   if (CMSG_FIRSTHDR(&message) && room.header.cmsg_type == SCM_RIGHTS)
      memcpy(descriptor, CMSG_DATA(&room.header), sizeof(int));
   return true;
}

bool vtest_write_descriptor(struct vtest_link *link, int descriptor)
{
   union descriptor_room room = { .bytes = { 0 } };
   room.header.cmsg_len = CMSG_LEN(sizeof(int));
   room.header.cmsg_level = SOL_SOCKET;
   room.header.cmsg_type = SCM_RIGHTS;
   memcpy(CMSG_DATA(&room.header), &descriptor, sizeof(int));
   struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 },
                             .msg_iovlen = 1,
                             .msg_control = &room,
                             .msg_controllen = descriptor < 0 ? 0 : sizeof(room) };
   return transfer(link, &message, true);
}

static bool read_payload(struct vtest_link *link, struct vtest_request *request)
{
   uint32_t id = request->header.id;
   if (id >= GIR_COUNT_OF(request_kinds) || !request_kinds[id].name)
      return vtest_fail(link, "there is no request %" PRIu32 " in version %d", id, VTEST_VERSION);

   const struct request_kind *kind = &request_kinds[id];
   uint32_t length = kind->payload == VTEST_UNCOUNTED ? kind->size : request->header.length;
   bool exact = kind->payload == VTEST_WORDS;
   if (exact ? length != kind->size : length > kind->size)
      return vtest_fail(link, "%s has the length %" PRIu32 ", which must be %s%" PRIu32, kind->name,
                        length, exact ? "" : "at most ", kind->size);

   request->name = kind->name;
   request->reply = kind->reply;
   request->size = kind->payload == VTEST_UP_TO_BYTES ? length : length * sizeof(uint32_t);
   if (!vtest_read(link, request->words, request->size))
      return false;
   if (id == VTEST_RESOURCE_CREATE2 && !request->words[VTEST_RESOURCE_SIZE_WORD])
      request->reply = VTEST_NO_REPLY;
   return true;
}

bool vtest_read_request(struct vtest_link *link, struct vtest_request *request)
{
   /* A client that ends inside a request was killed there, which is no fault of the protocol. */
   return vtest_read(link, &request->header, sizeof(request->header)) &&
          read_payload(link, request);
}
