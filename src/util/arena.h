/* Bump allocation. Nothing is freed singly, and a reset keeps the memory for the next use.
 *
 * Allocation does not return on failure: it unwinds to the innermost gir_arena_guard(). So callers
 * check nothing, and must hold no resource but arena memory across an allocation. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GIR_ARENA_ALIGNMENT 8

/* All zeros is an empty arena. */
struct gir_arena {
   char *next;
   size_t room;
   struct gir_arena_chunk *used, *spare;
   jmp_buf *guard;
};

/* Runs `work`, and returns false if memory ran out in it. */
bool gir_arena_guard(struct gir_arena *arena, void (*work)(void *data), void *data);
void gir_arena_reset(struct gir_arena *arena);
void gir_arena_finish(struct gir_arena *arena);

_Noreturn void gir_arena_exhausted(struct gir_arena *arena);
void gir_arena_add_chunk(struct gir_arena *arena, size_t size);

/* Uninitialised and never NULL, even for no items. */
static inline void *gir_alloc(struct gir_arena *arena, size_t count, size_t item_size)
{
   if (count > SIZE_MAX / 2 / item_size)
      gir_arena_exhausted(arena);

   size_t size = (count * item_size + GIR_ARENA_ALIGNMENT - 1) & -(size_t)GIR_ARENA_ALIGNMENT;
   if (size >= arena->room)
      gir_arena_add_chunk(arena, size);

   void *memory = arena->next;
   arena->next += size;
   arena->room -= size;
   return memory;
}

static inline void *gir_zalloc(struct gir_arena *arena, size_t count, size_t item_size)
{
   return memset(gir_alloc(arena, count, item_size), 0, count * item_size);
}

#define GIR_NEW(arena, type, count) ((type *)gir_zalloc(arena, count, sizeof(type)))
#define GIR_NEW_UNSET(arena, type, count) ((type *)gir_alloc(arena, count, sizeof(type)))

void *gir_memdup(struct gir_arena *arena, const void *items, size_t count, size_t item_size);
char *gir_strndup(struct gir_arena *arena, const char *string, size_t length);

/* A growing array; all zeros is empty. Growth copies the items and leaves the old ones readable,
 * so an earlier pointer stays good for reading but not for writing. */
#define GIR_ARRAY(type)         \
   struct {                     \
      type *items;              \
      uint32_t count, capacity; \
   }

/* The address of an item, or of the end. C forbids adding even 0 to an empty array's NULL. */
#define GIR_FROM(array, index) ((index) ? (array).items + (index) : (array).items)
#define GIR_END(array) GIR_FROM(array, (array).count)

void *gir_array_grow(struct gir_arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                     size_t extra, size_t item_size);

/* GIR_RESERVE() for an array that is sure to be empty. */
#define GIR_START(arena, array, room) \
   ((void)((array).items = gir_alloc(arena, (array).capacity = (room), sizeof(*(array).items))))

#define GIR_RESERVE(arena, array, extra)                                                          \
   ((size_t)(extra) > (array).capacity - (array).count                                            \
       ? (void)((array).items = gir_array_grow(arena, (array).items, (array).count,               \
                                               &(array).capacity, extra, sizeof(*(array).items))) \
       : (void)0)

/* Adds one uninitialised item, and gives its address. */
#define GIR_PUSH(arena, array) (GIR_RESERVE(arena, array, 1), &(array).items[(array).count++])
