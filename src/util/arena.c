#include "util/arena.h"

#include <assert.h>
#include <stdlib.h>

/* Tests make it 0, so that each allocation is a malloc() that can fail, and has a red zone. */
#ifndef CHUNK_SIZE
#define CHUNK_SIZE (256 * 1024)
#endif

enum { FIRST_CAPACITY = 8 };

struct gir_arena_chunk {
   struct gir_arena_chunk *next;
   size_t size;
   _Alignas(GIR_ARENA_ALIGNMENT) char memory[];
};

bool gir_arena_guard(struct gir_arena *arena, void (*work)(void *data), void *data)
{
   jmp_buf here;
   jmp_buf *outer = arena->guard;
   arena->guard = &here;
   if (setjmp(here)) {
      arena->guard = outer;
      return false;
   }
   work(data);
   arena->guard = outer;
   return true;
}

void gir_arena_exhausted(struct gir_arena *arena)
{
   assert(arena->guard && "allocate inside gir_arena_guard()");
   longjmp(*arena->guard, 1);
}

static struct gir_arena_chunk *take_spare(struct gir_arena *arena, size_t size)
{
   for (struct gir_arena_chunk **link = &arena->spare; *link; link = &(*link)->next) {
      struct gir_arena_chunk *chunk = *link;
      if (chunk->size >= size) {
         *link = chunk->next;
         return chunk;
      }
   }
   return NULL;
}

void gir_arena_add_chunk(struct gir_arena *arena, size_t size)
{
   struct gir_arena_chunk *chunk = take_spare(arena, size);
   if (!chunk) {
      size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
      chunk = malloc(sizeof(*chunk) + size);
      if (!chunk)
         gir_arena_exhausted(arena);
      chunk->size = size;
   }
   chunk->next = arena->used;
   arena->used = chunk;
   arena->next = chunk->memory;
   arena->room = chunk->size;
}

void gir_arena_reset(struct gir_arena *arena)
{
   while (arena->used) {
      struct gir_arena_chunk *chunk = arena->used;
      arena->used = chunk->next;
      chunk->next = arena->spare;
      arena->spare = chunk;
   }
   arena->next = NULL;
   arena->room = 0;
}

void gir_arena_finish(struct gir_arena *arena)
{
   gir_arena_reset(arena);
   while (arena->spare) {
      struct gir_arena_chunk *chunk = arena->spare;
      arena->spare = chunk->next;
      free(chunk);
   }
}

void *gir_memdup(struct gir_arena *arena, const void *items, size_t count, size_t item_size)
{
   void *copy = gir_alloc(arena, count, item_size);
   return count ? memcpy(copy, items, count * item_size) : copy;
}

char *gir_strndup(struct gir_arena *arena, const char *string, size_t length)
{
   char *copy = gir_alloc(arena, length + 1, 1);
   copy[length] = '\0';
   return memcpy(copy, string, length);
}

void *gir_array_grow(struct gir_arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                     size_t extra, size_t item_size)
{
   if (count > UINT32_MAX / 4 || extra > UINT32_MAX / 4)
      gir_arena_exhausted(arena);

   uint32_t wanted = 2 * count + (uint32_t)extra + FIRST_CAPACITY;
   void *grown = gir_alloc(arena, wanted, item_size);
   *capacity = wanted;
   return count ? memcpy(grown, items, count * item_size) : grown;
}
