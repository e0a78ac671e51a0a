/* gallite: compiles shaders for small GPUs. docs/c-api.md has an example.
 *
 * Nothing here prints, exits, or depends on the locale. A context serves one thread at a time, and
 * contexts share nothing. Targets, stages and kinds of source have the names that they have on the
 * command line. Enumerations keep their numbers for ever, and later releases may add to them. */
#ifndef GALLITE_H
#define GALLITE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GALLITE_API __attribute__((visibility("default")))

/* In bytes. */
#define GALLITE_MAX_SOURCE_SIZE ((size_t)16 << 20)

enum gallite_error {
   GALLITE_OK = 0,
   GALLITE_ERROR_OUT_OF_MEMORY = 1,
   GALLITE_ERROR_ARGUMENT = 2,    /* the call itself is wrong, whatever the shader */
   GALLITE_ERROR_SYNTAX = 3,      /* the input cannot be parsed */
   GALLITE_ERROR_INVALID = 4,     /* it parses, but breaks a rule of its language */
   GALLITE_ERROR_LINK = 5,        /* the stages do not fit together */
   GALLITE_ERROR_UNSUPPORTED = 6, /* a feature that gallite or the target lacks */
   GALLITE_ERROR_LIMIT = 7,       /* too much of something: "needs N, the limit is M" */
   GALLITE_ERROR_INTERNAL = 8,    /* a fault in gallite */
   GALLITE_ERROR_STAGE = 9,       /* the sources hold no shader of a wanted stage */
   GALLITE_ERROR_WARNING = 10,    /* see GALLITE_OPTION_WARNINGS_AS_ERRORS */
   GALLITE_ERROR_DEVICE = 11,     /* the kernel or the GPU refused */
};

struct gallite_source {
   const char *name; /* for diagnostics, and as the base of relative #includes; may be NULL */
   /* A file extension without its dot, such as "frag" or "spv". If NULL, the name's extension
    * decides, and failing that the first bytes. */
   const char *kind;
   const void *bytes; /* text needs no terminator */
   size_t size;
};

enum gallite_option_key {
   /* These have a value. */
   GALLITE_OPTION_STAGE = 1,        /* the default is the last one that the target compiles */
   GALLITE_OPTION_DEFINE = 2,       /* NAME or NAME=VALUE, for GLSL; may be repeated */
   GALLITE_OPTION_INCLUDE_PATH = 3, /* a folder, for GLSL; may be repeated */
   GALLITE_OPTION_SETTING = 7,      /* NAME or NAME=N, one of the target's own; may be repeated */
   GALLITE_OPTION_ENTRY = 8,        /* the name of a SPIR-V entry point; the default is the first */
   GALLITE_OPTION_CONSTANT = 9, /* ID=VALUE or NAME=VALUE, to specialise SPIR-V; may be repeated */
   GALLITE_OPTION_LIBCLC = 10,  /* link a kernel to libclc: its folder, or "" for /usr/lib/clc */
   GALLITE_OPTION_CACHE = 11, /* a folder in which libclc is kept ready; "" or none for no cache */
   /* "0" to "3". At 3 a GPU's compiler searches for better code; the others are all the default. */
   GALLITE_OPTION_OPTIMIZATION = 12,
   /* NAME turns on a warning about fp16, "no-NAME" turns it off, and "fp16" names them all. They
    * cost time, so they start off. It may be repeated. */
   GALLITE_OPTION_WARNING = 13,

   /* These ignore it. */
   GALLITE_OPTION_NO_PREAMBLE = 4, /* leave arithmetic on uniforms in the shader */
   GALLITE_OPTION_WARNINGS_AS_ERRORS = 5,
   GALLITE_OPTION_BINNING = 6, /* the vertex shader's variant for a tiler's binning pass */
};

struct gallite_option {
   enum gallite_option_key key;
   const char *value;
};

enum gallite_text {
   GALLITE_TEXT_ASSEMBLY = 1, /* with what a driver must know, as comments */
   GALLITE_TEXT_IR = 2,       /* as the target's passes left it */
};

/* Holds memory from one compile to the next. */
struct gallite_context;

/* The outcome of a compile, good or bad. It and all that it gives belong to its context, and last
 * until that compiles again or is destroyed. */
struct gallite_program;

/* Such as "0.1.0". */
GALLITE_API const char *gallite_version(void);

/* Counts from 0, and gives NULL after the last. */
GALLITE_API const char *gallite_target_name(size_t index);

/* Gives NULL if memory has run out. */
GALLITE_API struct gallite_context *gallite_context_create(void);

/* Accepts NULL. */
GALLITE_API void gallite_context_destroy(struct gallite_context *context);

/* Links the sources and compiles one of their stages. It keeps none of its arguments, which must
 * not point into the context's last program. The result is never NULL. */
GALLITE_API struct gallite_program *
gallite_compile(struct gallite_context *context, const char *target,
                const struct gallite_source *sources, size_t num_sources,
                const struct gallite_option *options, size_t num_options);

/* The first error, if there were several. */
GALLITE_API enum gallite_error gallite_program_error(const struct gallite_program *program);

/* Errors and warnings, one `file:line:column: error: text` a line; "" if there are none. */
GALLITE_API const char *gallite_program_diagnostics(const struct gallite_program *program);

/* The rest give NULL for a program that has an error. */

GALLITE_API const char *gallite_program_stage(const struct gallite_program *program);

/* The bare program, as its consumer takes it. It is aligned for 32-bit words. */
GALLITE_API const void *gallite_program_binary(const struct gallite_program *program, size_t *size);

/* Gives the name of a statistic, and sets its value. Counts from 0, and gives NULL after the last.
 * Each target has its own, and their order may change: look them up by name. */
GALLITE_API const char *gallite_program_statistic(const struct gallite_program *program,
                                                  size_t index, uint64_t *value);

/* Makes the text anew. It is also NULL for an unknown form, or if memory has run out. */
GALLITE_API const char *gallite_program_text(struct gallite_program *program,
                                             enum gallite_text form);

#ifdef __cplusplus
}
#endif

#endif
