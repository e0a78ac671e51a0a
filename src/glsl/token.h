/* A rough scanner of GLSL, and a table of names, for the checks that run ahead of glslang. */
#pragma once

#include "util/arena.h"

/* A name, a number, or one other character, which may be a newline. The end has no length. */
struct glsl_token {
   const char *text;
   size_t length;
};

/* Over clean text. */
struct glsl_scanner {
   const char *at;
   uint32_t newlines; /* so far */
};

/* Passes over blanks, comments and escaped newlines. */
struct glsl_token glsl_scan(struct glsl_scanner *scanner);

static inline bool glsl_same_token(struct glsl_token a, struct glsl_token b)
{
   return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool glsl_token_is(struct glsl_token token, const char *text)
{
   return glsl_same_token(token, (struct glsl_token){ text, strlen(text) });
}

/* The first member of an entry. */
struct glsl_name {
   struct glsl_token token;
   struct glsl_name *next;
};

/* Start with `{ arena }`. */
struct glsl_names {
   struct gir_arena *arena;
   struct glsl_name **buckets;
};

/* NULL if there is none. */
void *glsl_find_name(const struct glsl_names *names, struct glsl_token token);

/* Gives the name's entry, which is all zeros if it is new. */
void *glsl_add_name(struct glsl_names *names, struct glsl_token token, size_t entry_size);
