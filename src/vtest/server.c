/* Answers requests, one at a time and in order. */
#include "vtest/connection.h"

#include <search.h>
#include <stdlib.h>

static bool reply(struct vtest_connection *c, enum vtest_request_id id, uint32_t word)
{
   return vtest_write(&c->link, (struct vtest_header){ 1, id }, &word, sizeof(word));
}

static bool run_commands(struct vtest_connection *c, const struct vtest_request *submit)
{
   for (uint32_t at = 0; at < submit->header.length;) {
      struct vtest_command command;
      if (!vtest_take_command(&c->link, submit, &at, &command) || !vtest_run_command(c, &command))
         return false;
   }
   return true;
}

static bool answer(struct vtest_connection *c, const struct vtest_request *request)
{
   const uint32_t *words = request->words;
   enum vtest_request_id id = request->header.id;
   switch (id) {
   case VTEST_CREATE_RENDERER: return true;
   case VTEST_PING_PROTOCOL_VERSION: return vtest_write(&c->link, request->header, NULL, 0);
   case VTEST_PROTOCOL_VERSION:
      return words[0] >= VTEST_VERSION
                ? reply(c, id, VTEST_VERSION)
                : vtest_fail(&c->link, "it is too old for version %d", VTEST_VERSION);
   case VTEST_GET_CAPS:
   case VTEST_GET_CAPS2: return vtest_send_caps(c, id);
   case VTEST_RESOURCE_CREATE2: return vtest_create_resource(c, words);
   case VTEST_RESOURCE_UNREF:
      vtest_remove(&c->resources, words[0], vtest_destroy_resource);
      return true;
   case VTEST_RESOURCE_BUSY_WAIT:
      return reply(c, id, vtest_is_busy(c, words[0], vtest_bit(words[1], 0)));
   case VTEST_TRANSFER_GET2:
   case VTEST_TRANSFER_PUT2: return vtest_transfer(c, words, id == VTEST_TRANSFER_GET2);
   case VTEST_SUBMIT_CMD: return run_commands(c, request);
   }
   return false;
}

static void serve(void *data)
{
   struct vtest_connection *c = data;
   struct gir_arena *arena = c->link.diag->log.arena;
   c->joiner = GIR_NEW(arena, struct vtest_joiner, 1);
   c->joiner->link = &c->link;
   c->joiner->arena = arena;

   struct vtest_request *request = GIR_NEW_UNSET(arena, struct vtest_request, 1);
   while (vtest_read_request(&c->link, request) && answer(c, request))
      continue;
}

enum vtest_ending vtest_run_server(const struct vtest_server *server, struct gir_diag *diag)
{
   struct vtest_connection c = { server, server->screen, { server->client, VTEST_CLIENT, diag } };
   if (!gir_arena_guard(diag->log.arena, serve, &c)) {
      diag->error = GALLITE_ERROR_OUT_OF_MEMORY;
      c.failed = true;
   }
   tdestroy(c.contexts, vtest_destroy_context);
   tdestroy(c.resources, vtest_destroy_resource);
   tdestroy(c.reasons, free);
   return c.failed ? VTEST_FAILED : c.link.closed ? VTEST_CLIENT_LEFT : VTEST_CLIENT_MALFORMED;
}
