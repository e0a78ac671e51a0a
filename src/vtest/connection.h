/* What the parts of the server share.
 *
 * A function that returns a bool or a pointer gives false or NULL if the client has broken the
 * protocol, which ends the connection. A call that the pipe refuses is only reported. Running out
 * of memory unwinds, so whatever is allocated goes into a table before anything else can fail. */
#pragma once

#include "util/bits.h"
#include "vtest/server.h"

enum { VTEST_DRAWING_STAGES = VTEST_FRAGMENT + 1 };

/* A tree for <search.h>, of entries that start with their uint32_t handle. NULL is empty. */
typedef void *vtest_table;

struct vtest_resource {
   uint32_t handle;
   struct gallite_resource_info info;
   struct gallite_resource *storage; /* NULL for a fence, or for a query's result */
   uint64_t fence;                   /* 0 unless it is one */
   void *shared;                     /* the client's staging copy, or NULL */
   uint32_t shared_size;
};

/* The pipe's part is NULL if the pipe has refused it. */
struct vtest_object {
   uint32_t handle;
   enum vtest_object_type type;
   union {
      struct gallite_state *state;
      struct gallite_view view;
      struct gallite_surface surface;
      struct {
         struct gallite_shader *shader;
         char *text; /* until it is first bound: many never are */
         enum vtest_stage stage;
      };
      struct {
         struct gallite_query *query;
         uint32_t result_handle, result_offset;
      };
   };
};

/* A GL context. */
struct vtest_context {
   uint32_t handle;
   struct gallite_pipe *pipe;
   vtest_table objects;
   struct gallite_resource *indices;
   uint32_t index_size, index_offset;
   bool shader_refused[VTEST_DRAWING_STAGES];
};

struct vtest_connection {
   const struct vtest_server *server;
   struct gallite_screen *screen;
   struct vtest_link link;
   struct vtest_joiner *joiner;
   vtest_table resources, contexts;
   struct vtest_context *context; /* the selected one, or NULL */
   vtest_table reasons;           /* that were reported, by their hashes */
   struct vtest_object no_object;
   bool failed;
};

static inline uint32_t vtest_bits(uint32_t word, unsigned first, unsigned count)
{
   return word >> first & gir_mask(count);
}

static inline bool vtest_bit(uint32_t word, unsigned bit)
{
   return word >> bit & 1;
}

/* connection.c */

/* Gives back what an allocator gave, unless that is NULL. */
void *vtest_need(struct vtest_connection *c, void *memory);

void *vtest_find(const vtest_table *table, uint32_t handle);
/* Gives a new entry of zeros. `what` names its kind, in case the handle is 0 or taken. */
void *vtest_add(struct vtest_connection *c, vtest_table *table, const char *what, uint32_t handle,
                size_t size);
/* Does nothing if there is no such entry. */
void vtest_remove(vtest_table *table, uint32_t handle, void (*destroy)(void *entry));

/* Reports the screen's latest failure. After a warning, the connection has not failed. */
void vtest_report(struct vtest_connection *c, const char *what, bool is_warning);
/* Reports it if there was one. Returns true. */
bool vtest_check(struct vtest_connection *c, const char *what, bool failed);

/* caps.c */

bool vtest_send_caps(struct vtest_connection *c, enum vtest_request_id request);

/* resources.c: requests, with their payloads */

bool vtest_create_resource(struct vtest_connection *c, const uint32_t *words);
bool vtest_transfer(struct vtest_connection *c, const uint32_t *words, bool to_client);
bool vtest_is_busy(struct vtest_connection *c, uint32_t handle, bool wait);
void vtest_destroy_resource(void *resource);

struct vtest_resource *vtest_resource(struct vtest_connection *c, uint32_t handle);
struct gallite_resource *vtest_storage(struct vtest_connection *c, uint32_t handle);
struct gallite_box vtest_box(const uint32_t *words);

/* states.c: from the words after the handle. NULL means that the pipe has refused it. */

typedef struct gallite_state *vtest_state_reader(struct gallite_screen *screen,
                                                 const uint32_t *words, unsigned count);
vtest_state_reader vtest_read_blend, vtest_read_rasterizer, vtest_read_depth_stencil_alpha,
   vtest_read_sampler, vtest_read_vertex_elements;

/* objects.c, and commands.c, which has checked the number of words and that there is a context */

typedef bool vtest_handler(struct vtest_connection *c, const struct vtest_command *command);
vtest_handler vtest_create_object, vtest_bind_object, vtest_bind_shader, vtest_run_command;
void vtest_destroy_object(void *object);
void vtest_destroy_context(void *context);

/* Of the selected context. The handle 0 gives an object of zeros. */
struct vtest_object *vtest_object(struct vtest_connection *c, enum vtest_object_type type,
                                  uint32_t handle);
