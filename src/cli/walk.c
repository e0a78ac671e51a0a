/* Not by fts: on a 32-bit host it takes a folder with 64-bit offsets or inodes to be empty. */
#include "cli/walk.h"

#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct place {
   const char *path;
   const struct place *parent;
   struct stat status;
};

static bool is_inside_itself(const struct place *folder)
{
   for (const struct place *outer = folder->parent; outer; outer = outer->parent) {
      if (outer->status.st_dev == folder->status.st_dev &&
          outer->status.st_ino == folder->status.st_ino)
         return true;
   }
   return false;
}

static int is_child(const struct dirent *entry)
{
   return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
   return strcmp((*a)->d_name, (*b)->d_name);
}

static void search(const struct place *folder, cli_visitor *visit, void *data)
{
   struct dirent **entries;
   int count = scandir(folder->path, &entries, is_child, compare_names);
   if (count < 0) {
      visit(folder->path, errno, data);
      return;
   }

   const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
   for (int i = 0; i < count; i++) {
      char *path;
      if (asprintf(&path, "%s%s%s", folder->path, slash, entries[i]->d_name) < 0)
         cli_out_of_memory();

      /* Opening a broken link will say what is wrong. Opening a pipe could wait for ever. */
      struct place child = { path, folder };
      if (stat(path, &child.status) != 0 || S_ISREG(child.status.st_mode))
         visit(path, 0, data);
      else if (S_ISDIR(child.status.st_mode) && !is_inside_itself(&child))
         search(&child, visit, data);
      free(path);
      free(entries[i]);
   }
   free(entries);
}

bool cli_walk(const char *path, cli_visitor *visit, void *data)
{
   struct place root = { path };
   if (stat(path, &root.status) != 0 || !S_ISDIR(root.status.st_mode))
      return false;
   search(&root, visit, data);
   return true;
}
