#include "cli/suggest.h"

#include "cli/cli.h"
#include "util/bits.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_LENGTH = 32 };

static bool alike(char a, char b)
{
   return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped. Case is ignored. */
static size_t count_edits(const char *a, const char *b)
{
   size_t rows = strnlen(a, MAX_LENGTH), columns = strnlen(b, MAX_LENGTH);
   size_t edits[MAX_LENGTH + 1][MAX_LENGTH + 1];
   for (size_t i = 0; i <= rows; i++) {
      for (size_t j = 0; j <= columns; j++) {
         size_t least = GIR_MAX(i, j);
         if (i && j) {
            least = GIR_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = GIR_MIN(least, edits[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
         }
         if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
            least = GIR_MIN(least, edits[i - 2][j - 2] + 1);
         edits[i][j] = least;
      }
   }
   return edits[rows][columns];
}

/* A name that is cut short or spelt out, such as "disassemble", is as near as a slip. */
static const char *find_nearest(const char *typed, cli_names *names)
{
   enum { TELLING_LENGTH = 4 };
   const char *nearest = NULL, *name;
   size_t fewest = SIZE_MAX;
   for (size_t i = 0; (name = names(i)); i++) {
      size_t edits = count_edits(typed, name);
      bool is_near = 2 * edits <= GIR_MIN(strlen(typed), strlen(name)) ||
                     strncasecmp(typed, name, strnlen(name, TELLING_LENGTH)) == 0;
      if (is_near && edits < fewest) {
         nearest = name;
         fewest = edits;
      }
   }
   return nearest;
}

char *cli_list_names(const char *lead, cli_names *names)
{
   char *list;
   size_t size;
   FILE *stream = cli_need(open_memstream(&list, &size));
   fputs(lead, stream);
   for (size_t i = 0; names(i); i++)
      fprintf(stream, "%s %s", i ? "," : "", names(i));
   fclose(stream);
   return cli_need(list);
}

void cli_refuse_name(struct argp_state *state, const char *complaint, const char *name,
                     cli_names *names)
{
   const char *nearest = find_nearest(name, names);
   char *all = cli_list_names("choose one of", names);
   if (nearest)
      argp_error(state, "%s '%s'; did you mean '%s'?", complaint, name, nearest);
   else
      argp_error(state, "%s '%s'; %s", complaint, name, all);
   free(all);
}

size_t cli_choose_name(struct argp_state *state, const char *complaint, const char *name,
                       cli_names *names)
{
   for (size_t i = 0; names(i); i++) {
      if (strcmp(names(i), name) == 0)
         return i;
   }
   cli_refuse_name(state, complaint, name, names);
   return 0;
}
