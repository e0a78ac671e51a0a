#include "vtest/proxy.h"

#include "util/bits.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_REPLY_BYTES = 1 << 14 };

struct connection {
   const struct vtest_proxy *proxy;
   struct gallite_context *compiler;
   struct gir_diag *diag;
   enum vtest_ending ending;

   struct vtest_link client, server;
   struct vtest_request *request;
   struct vtest_joiner *joiner;
   struct vtest_submitter *submitter;
};

/* Each step returns whether the connection goes on. These two pass that on, and note whose fault
 * it is if not. */

static bool from_client(struct connection *c, bool done)
{
   if (!done)
      c->ending = c->client.closed ? VTEST_CLIENT_LEFT : VTEST_CLIENT_MALFORMED;
   return done;
}

static bool from_server(struct connection *c, bool done)
{
   if (!done && c->server.closed)
      vtest_fail(&c->server, "it has closed the connection, by the time of %s", c->request->name);
   return done;
}

/* Gives NULL if the shader is refused. */
static const char *compile(struct connection *c, const char *name, const char *text)
{
   static const struct gallite_option options[] = {
      { GALLITE_OPTION_NO_PREAMBLE }, /* nothing on this route would run one */
      { GALLITE_OPTION_SETTING, "virgl" },
   };
   struct gallite_source source = { name, "tgsi", text, strlen(text) };
   struct gallite_program *program =
      gallite_compile(c->compiler, "tgsi", &source, 1, options, GIR_COUNT_OF(options));

   enum gallite_error error = gallite_program_error(program);
   if (error) {
      gir_text_printf(&c->diag->log, "%s", gallite_program_diagnostics(program));
      gir_fail(c->diag, (struct gir_place){ name }, error, "the shader is refused");
      return NULL;
   }
   const char *compiled = gallite_program_text(program, GALLITE_TEXT_ASSEMBLY);
   if (!compiled)
      gir_arena_exhausted(c->diag->log.arena);
   return compiled;
}

static bool observe(const struct vtest_proxy *proxy, const char *name, const char *text)
{
   return !proxy->observe || proxy->observe(name, text, proxy->data);
}

static bool forward_shader(struct connection *c, struct vtest_shader shader)
{
   struct vtest_file_name before = vtest_name_shader(shader.stage, shader.text, "in");
   struct vtest_file_name after = vtest_name_shader(shader.stage, shader.text, "out");
   if (!observe(c->proxy, before.text, shader.text))
      return false;
   shader.text = compile(c, before.text, shader.text);
   return shader.text && observe(c->proxy, after.text, shader.text) &&
          from_server(c, vtest_cut_shader(c->submitter, &shader));
}

static bool forward_command(struct connection *c, const struct vtest_command *command)
{
   if (vtest_creates_shader(command)) {
      const struct vtest_shader *shader;
      return from_client(c, vtest_join_shader(c->joiner, command, &shader)) &&
             (!shader || forward_shader(c, *shader));
   }
   uint32_t *words =
      vtest_add_command(c->submitter, command->opcode, command->object, command->num_words);
   if (words)
      memcpy(words, command->words, command->num_words * sizeof(*words));
   return from_server(c, words);
}

static bool forward_request(struct connection *c)
{
   struct vtest_request *request = c->request;
   if (request->header.id == VTEST_PROTOCOL_VERSION)
      request->words[0] = GIR_MIN(request->words[0], VTEST_VERSION);
   if (request->header.id != VTEST_SUBMIT_CMD)
      return from_server(c,
                         vtest_write(&c->server, request->header, request->words, request->size));

   for (uint32_t at = 0; at < request->header.length;) {
      struct vtest_command command;
      if (!from_client(c, vtest_take_command(&c->client, request, &at, &command)) ||
          !forward_command(c, &command))
         return false;
   }
   return from_server(c, vtest_flush(c->submitter));
}

/* A client that is killed while it waits must not leave us waiting for a busy server. */
static bool await_reply(struct connection *c)
{
   struct pollfd sockets[] = { { c->server.socket, POLLIN }, { c->client.socket } };
   if (TEMP_FAILURE_RETRY(poll(sockets, 2, (int)c->proxy->timeout_seconds * 1000)) <= 0)
      return vtest_fail(&c->server, "it has not answered %s in %u s", c->request->name,
                        c->proxy->timeout_seconds);
   c->client.closed = sockets[1].revents;
   return from_client(c, !c->client.closed);
}

/* virglrenderer sends nothing if it cannot create a resource, and Mesa would wait for ever. So a
 * ping follows: if its reply comes first, Mesa gets a refusal, and raises GL_OUT_OF_MEMORY. */
static bool relay_memory(struct connection *c)
{
   struct vtest_header ping = { 0, VTEST_PING_PROTOCOL_VERSION };
   int memory;
   if (!from_server(c, vtest_write(&c->server, ping, NULL, 0)) || !await_reply(c) ||
       !from_server(c, vtest_read_descriptor(&c->server, &memory)))
      return false;

   bool sent = vtest_write_descriptor(&c->client, memory);
   size_t rest_of_ping = memory < 0 ? sizeof(ping) - 1 : sizeof(ping);
   if (memory >= 0)
      close(memory);
   return from_client(c, sent) && from_server(c, vtest_read(&c->server, &ping, rest_of_ping));
}

static bool rename_renderer(struct connection *c, char *caps, size_t size)
{
   if (size < VTEST_CAPS_NAME_OFFSET + VTEST_CAPS_NAME_SIZE)
      return vtest_fail(&c->server, "it is too old to name its renderer");

   static const char prefix[] = "gallite tgsi on ";
   char *name = caps + VTEST_CAPS_NAME_OFFSET;
   memmove(name + strlen(prefix), name, VTEST_CAPS_NAME_SIZE - sizeof(prefix));
   memcpy(name, prefix, sizeof(prefix) - 1);
   name[VTEST_CAPS_NAME_SIZE - 1] = '\0';
   return true;
}

static bool relay_reply(struct connection *c)
{
   if (c->request->reply == VTEST_NO_REPLY)
      return true;
   if (c->request->reply == VTEST_REPLY_MEMORY)
      return relay_memory(c);

   struct vtest_header header;
   if (!await_reply(c) || !from_server(c, vtest_read(&c->server, &header, sizeof(header))))
      return false;
   char payload[MAX_REPLY_BYTES];
   uint64_t size = c->request->reply == VTEST_REPLY_CAPS ? header.length - (uint64_t)1
                                                         : header.length * (uint64_t)4;
   if (size > sizeof(payload))
      return vtest_fail(&c->server, "its reply to %s has the length %" PRIu32, c->request->name,
                        header.length);

   return from_server(c, vtest_read(&c->server, payload, size)) &&
          (c->request->header.id != VTEST_GET_CAPS2 || rename_renderer(c, payload, size)) &&
          from_client(c, vtest_write(&c->client, header, payload, size));
}

static void serve(void *data)
{
   struct connection *c = data;
   struct gir_arena *arena = c->diag->log.arena;
   c->request = GIR_NEW_UNSET(arena, struct vtest_request, 1);
   c->joiner = GIR_NEW(arena, struct vtest_joiner, 1);
   c->joiner->link = &c->client;
   c->joiner->arena = arena;
   c->submitter = GIR_NEW(arena, struct vtest_submitter, 1);
   c->submitter->link = &c->server;

   struct timeval timeout = { .tv_sec = c->proxy->timeout_seconds };
   setsockopt(c->server.socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
   setsockopt(c->server.socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));

   while (from_client(c, vtest_read_request(&c->client, c->request)) && forward_request(c) &&
          relay_reply(c))
      continue;
}

enum vtest_ending vtest_run_proxy(const struct vtest_proxy *proxy, struct gir_diag *diag)
{
   struct connection c = {
      proxy,
      gallite_context_create(),
      diag,
      VTEST_FAILED,
      .client = { proxy->client, VTEST_CLIENT, diag },
      .server = { proxy->server, "<vtest server>", diag },
   };
   if (!c.compiler || !gir_arena_guard(diag->log.arena, serve, &c))
      diag->error = GALLITE_ERROR_OUT_OF_MEMORY;
   gallite_context_destroy(c.compiler);
   return c.ending;
}
