/* Creates, binds and destroys the objects of a context. */
#include "vtest/connection.h"

#include <inttypes.h>
#include <stdlib.h>

/* Each gets the words after the handle. */
typedef bool object_reader(struct vtest_connection *c, struct vtest_object *object,
                           const uint32_t *words);

static bool read_view(struct vtest_connection *c, struct vtest_object *object,
                      const uint32_t *words)
{
   struct gallite_resource *texture = vtest_storage(c, words[0]);
   if (!texture)
      return false;
   object->view = (struct gallite_view){
      .texture = gallite_resource_ref(texture),
      .format = words[1],
      .first_level = vtest_bits(words[3], 0, 8),
      .last_level = vtest_bits(words[3], 8, 8),
      .swizzles = true,
   };
   for (unsigned i = 0; i < 4; i++)
      object->view.swizzle[i] = vtest_bits(words[4], 3 * i, 3);
   return true;
}

static bool read_surface(struct vtest_connection *c, struct vtest_object *object,
                         const uint32_t *words)
{
   struct gallite_resource *texture = vtest_storage(c, words[0]);
   if (texture)
      object->surface =
         (struct gallite_surface){ gallite_resource_ref(texture), .format = words[1],
                                   .level = words[2], .layer = vtest_bits(words[3], 0, 16) };
   return texture;
}

static bool read_query(struct vtest_connection *c, struct vtest_object *object,
                       const uint32_t *words)
{
   enum { ANY_SAMPLE_PASSED_CONSERVATIVE = 11 };
   uint32_t kind = vtest_bits(words[0], 0, 16);
   object->result_offset = words[1];
   object->result_handle = words[2];
   object->query = gallite_query_create(c->context->pipe, kind == ANY_SAMPLE_PASSED_CONSERVATIVE
                                                             ? GALLITE_QUERY_ANY_SAMPLE_PASSED
                                                             : kind);
   return vtest_check(c, "a query is refused", !object->query);
}

static const struct object_kind {
   const char *name;
   uint16_t least, most; /* words after the handle */
   vtest_state_reader *read_state;
   object_reader *read_other;
} object_kinds[] = {
   [VTEST_OBJECT_BLEND] = { "blend state", 10, 10, vtest_read_blend },
   [VTEST_OBJECT_RASTERIZER] = { "rasterizer state", 8, 8, vtest_read_rasterizer },
   [VTEST_OBJECT_DEPTH_STENCIL_ALPHA] = { "depth state", 4, 4, vtest_read_depth_stencil_alpha },
   [VTEST_OBJECT_SHADER] = { "shader" },
   [VTEST_OBJECT_VERTEX_ELEMENTS] = { "vertex state", 0, (VTEST_MAX_SLOTS * VTEST_ELEMENT_WORDS),
                                      vtest_read_vertex_elements },
   [VTEST_OBJECT_VIEW] = { "sampler view", 5, 5, .read_other = read_view },
   [VTEST_OBJECT_SAMPLER] = { "sampler", 8, 8, vtest_read_sampler },
   [VTEST_OBJECT_SURFACE] = { "surface", 4, 4, .read_other = read_surface },
   [VTEST_OBJECT_QUERY] = { "query", 3, 3, .read_other = read_query },
};

static const struct object_kind *kind_of(struct vtest_connection *c, unsigned type)
{
   if (type && type < GIR_COUNT_OF(object_kinds))
      return &object_kinds[type];
   vtest_fail(&c->link, "there is no type of object %u", type);
   return NULL;
}

static struct vtest_object *add_object(struct vtest_connection *c, enum vtest_object_type type,
                                       uint32_t handle)
{
   struct vtest_object *object =
      vtest_add(c, &c->context->objects, object_kinds[type].name, handle, sizeof(*object));
   if (object)
      object->type = type;
   return object;
}

static bool create_shader(struct vtest_connection *c, const struct vtest_command *piece)
{
   const struct vtest_shader *whole;
   if (!vtest_join_shader(c->joiner, piece, &whole))
      return false;
   if (!whole)
      return true;
   struct vtest_object *object = add_object(c, VTEST_OBJECT_SHADER, whole->handle);
   if (object) {
      object->stage = whole->stage;
      object->text = vtest_need(c, strdup(whole->text));
   }
   return object;
}

bool vtest_create_object(struct vtest_connection *c, const struct vtest_command *command)
{
   if (vtest_creates_shader(command))
      return create_shader(c, command);

   const struct object_kind *kind = kind_of(c, command->object);
   if (!kind)
      return false;
   unsigned count = command->num_words - 1;
   if (count < kind->least || count > kind->most)
      return vtest_fail(&c->link, "a %s cannot have %u words", kind->name, command->num_words);
   struct vtest_object *object = add_object(c, command->object, command->words[0]);
   if (!object)
      return false;
   if (kind->read_other)
      return kind->read_other(c, object, command->words + 1);
   object->state = kind->read_state(c->screen, command->words + 1, count);
   return vtest_check(c, "a state is refused", !object->state);
}

void vtest_destroy_object(void *object)
{
   struct vtest_object *o = object;
   switch (o->type) {
   case VTEST_OBJECT_VIEW: gallite_resource_destroy(o->view.texture); break;
   case VTEST_OBJECT_SURFACE: gallite_resource_destroy(o->surface.texture); break;
   case VTEST_OBJECT_QUERY: gallite_query_destroy(o->query); break;
   case VTEST_OBJECT_SHADER:
      gallite_shader_destroy(o->shader);
      free(o->text);
      break;
   default: gallite_state_destroy(o->state);
   }
   free(o);
}

struct vtest_object *vtest_object(struct vtest_connection *c, enum vtest_object_type type,
                                  uint32_t handle)
{
   if (!handle)
      return &c->no_object;
   struct vtest_object *object = vtest_find(&c->context->objects, handle);
   if (object && object->type == type)
      return object;
   vtest_fail(&c->link, "there is no %s %" PRIu32, object_kinds[type].name, handle);
   return NULL;
}

/* Mesa unbinds a state only to destroy it, and binds another before it draws. */
bool vtest_bind_object(struct vtest_connection *c, const struct vtest_command *command)
{
   const struct object_kind *kind = kind_of(c, command->object);
   if (!kind)
      return false;
   if (!kind->read_state || command->object == VTEST_OBJECT_SAMPLER)
      return vtest_fail(&c->link, "a %s cannot be bound as an object", kind->name);
   const struct vtest_object *object = vtest_object(c, command->object, command->words[0]);
   return object &&
          vtest_check(c, "cannot bind a state",
                      object->state && gallite_bind_state(c->context->pipe, object->state));
}

static void read_shader_text(struct vtest_connection *c, struct vtest_object *object)
{
   const struct vtest_server *server = c->server;
   struct vtest_file_name name = vtest_name_shader(object->stage, object->text, "in");
   c->failed |= server->observe && !server->observe(name.text, object->text, server->data);

   struct gallite_source source = { name.text, "tgsi", object->text, strlen(object->text) };
   object->shader =
      gallite_shader_create(c->screen, (enum gallite_stage)object->stage, &source, 1, NULL, 0);
   free(object->text);
   object->text = NULL;
   vtest_check(c, "a shader is refused", !object->shader);
}

bool vtest_bind_shader(struct vtest_connection *c, const struct vtest_command *command)
{
   uint32_t handle = command->words[0], stage = command->words[1];
   struct vtest_object *object = vtest_object(c, VTEST_OBJECT_SHADER, handle);
   if (!object)
      return false;
   if (handle && (stage != object->stage || stage >= VTEST_DRAWING_STAGES))
      return vtest_fail(&c->link, "shader %" PRIu32 " cannot be bound to stage %" PRIu32, handle,
                        stage);
   if (stage >= VTEST_DRAWING_STAGES)
      return true;

   if (object->text)
      read_shader_text(c, object);
   c->context->shader_refused[stage] = handle && !object->shader;
   return vtest_check(c, "cannot bind a shader",
                      gallite_bind_shader(c->context->pipe, stage, object->shader));
}
