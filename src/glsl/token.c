#include "glsl/token.h"

#include <ctype.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BUCKETS = 1024 };

static const char *skip_space(struct glsl_scanner *scanner)
{
   const char *at = scanner->at;
   for (;;) {
      if (*at == ' ' || *at == '\t') {
         at++;
      } else if (at[0] == '\\' && at[1] == '\n') {
         scanner->newlines++;
         at += 2;
      } else if (at[0] == '/' && at[1] == '/') {
         at = strchrnul(at, '\n');
      } else if (at[0] == '/' && at[1] == '*') {
         for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++)
            scanner->newlines += *at == '\n';
         at += *at ? 2 : 0;
      } else {
         return at;
      }
   }
}

struct glsl_token glsl_scan(struct glsl_scanner *scanner)
{
   const char *start = skip_space(scanner), *end = start;
   bool is_number = isdigit((unsigned char)*start);
   while (isalnum((unsigned char)*end) || *end == '_' || (is_number && *end == '.'))
      end++;
   scanner->at = end + (end == start && *end);
   scanner->newlines += *start == '\n';
   return (struct glsl_token){ start, scanner->at - start };
}

static struct glsl_name **bucket_of(const struct glsl_names *names, struct glsl_token token)
{
   return &names->buckets[XXH32(token.text, token.length, 0) % BUCKETS];
}

void *glsl_find_name(const struct glsl_names *names, struct glsl_token token)
{
   struct glsl_name *name = names->buckets ? *bucket_of(names, token) : NULL;
   while (name && !glsl_same_token(name->token, token))
      name = name->next;
   return name;
}

void *glsl_add_name(struct glsl_names *names, struct glsl_token token, size_t entry_size)
{
   struct glsl_name *name = glsl_find_name(names, token);
   if (name)
      return name;
   if (!names->buckets)
      names->buckets = GIR_NEW(names->arena, struct glsl_name *, BUCKETS);

   struct glsl_name **bucket = bucket_of(names, token);
   name = gir_zalloc(names->arena, 1, entry_size);
   *name = (struct glsl_name){ token, *bucket };
   return *bucket = name;
}
