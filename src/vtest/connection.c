/* Tables of handles, and reports of what the pipe has refused. */
#include "vtest/connection.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void *vtest_need(struct vtest_connection *c, void *memory)
{
   if (!memory)
      gir_arena_exhausted(c->link.diag->log.arena);
   return memory;
}

static int compare_handles(const void *left, const void *right)
{
   uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
   return (a > b) - (a < b);
}

void *vtest_find(const vtest_table *table, uint32_t handle)
{
   void **node = tfind(&handle, table, compare_handles);
   return node ? *node : NULL;
}

void *vtest_add(struct vtest_connection *c, vtest_table *table, const char *what, uint32_t handle,
                size_t size)
{
   if (!handle || vtest_find(table, handle)) {
      vtest_fail(&c->link, "a new %s cannot have the handle %" PRIu32, what, handle);
      return NULL;
   }
   uint32_t *entry = vtest_need(c, calloc(1, size));
   *entry = handle;
   if (tsearch(entry, table, compare_handles))
      return entry;
   free(entry);
   return vtest_need(c, NULL);
}

void vtest_remove(vtest_table *table, uint32_t handle, void (*destroy)(void *entry))
{
   void *entry = vtest_find(table, handle);
   if (entry) {
      tdelete(entry, table, compare_handles);
      destroy(entry);
   }
}

void vtest_report(struct vtest_connection *c, const char *what, bool is_warning)
{
   const char *reason;
   gallite_screen_error(c->screen, &reason);
   c->failed |= !is_warning;

   size_t length = strlen(reason);
   uint32_t hash = XXH32(reason, length, 0) | 1;
   if (vtest_find(&c->reasons, hash))
      return;
   vtest_add(c, &c->reasons, "reason", hash, sizeof(hash));

   char *text;
   if (asprintf(&text, "gallite: %s: %s: %s%s", is_warning ? "warning" : "error", what, reason,
                length && reason[length - 1] == '\n' ? "" : "\n") < 0)
      vtest_need(c, NULL);
   c->server->report(text, c->server->data);
   free(text);
}

bool vtest_check(struct vtest_connection *c, const char *what, bool failed)
{
   if (failed)
      vtest_report(c, what, false);
   return true;
}
