/* The types of variables. Defs have none. */
#pragma once

#include "ir/tex.h"

enum gir_type_kind {
   GIR_TYPE_VECTOR, /* or a scalar */
   GIR_TYPE_ARRAY,  /* or a matrix, as its columns */
   GIR_TYPE_STRUCT,
   GIR_TYPE_SAMPLER,
   GIR_TYPE_IMAGE,
};

/* An index into the shader's types. A type refers only to earlier ones. */
typedef uint32_t gir_type_id;

struct gir_member {
   const char *name;
   gir_type_id type;
};

struct gir_type {
   enum gir_type_kind kind;
   uint32_t length; /* components, elements or members */

   enum gir_alu_type scalar; /* of a vector: float, int, uint or bool */
   unsigned bit_size;
   gir_type_id element; /* of an array */
   bool is_matrix;
   const struct gir_member *members; /* of a struct */
   enum gir_tex_dim dim;             /* of a sampler or an image */
   unsigned tex_flags;               /* among GIR_TEX_TYPE_FLAGS */

   /* Set by gir_add_type(), and UINT32_MAX if they overflow. Each vector or matrix column takes one
    * slot and each sampler one texture unit, in the order of declaration. */
   uint32_t num_slots, num_samplers;
};
