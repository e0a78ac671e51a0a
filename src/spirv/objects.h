/* What the reader keeps for the ids of a module. */
#pragma once

#include "ir/builder.h"

#include <spirv/unified1/spirv.h>

/* The name and decorations of an id or a member. */
struct spirv_notes {
   const char *name;
   uint32_t builtin, location, offset, stride, set, binding, spec_id;
   uint8_t component, index, stream;
   uint8_t access;        /* enum gir_access */
   uint8_t interpolation; /* enum gir_interpolation */
   uint8_t sampling;      /* enum gir_sampling */
   uint8_t rounding;      /* SpvFPRoundingMode */
   bool is_builtin : 1, has_location : 1, has_offset : 1, has_binding : 1, has_spec_id : 1,
      has_rounding : 1;
   bool is_block : 1, is_buffer_block : 1, is_row_major : 1, is_packed : 1, is_by_value : 1;
   bool is_relaxed : 1, is_invariant : 1, is_exact : 1, is_patch : 1, saturates : 1;
};

enum spirv_type_kind {
   SPIRV_VOID,
   SPIRV_VECTOR, /* or a scalar, or a kernel's pointer, which is an integer */
   SPIRV_MATRIX,
   SPIRV_ARRAY,
   SPIRV_STRUCT,
   SPIRV_SAMPLED_IMAGE,
   SPIRV_TEXTURE, /* an image that is sampled or fetched */
   SPIRV_SAMPLER,
   SPIRV_IMAGE,   /* one that is loaded and stored */
   SPIRV_POINTER, /* a logical one */
   SPIRV_SIGNATURE,
};

struct spirv_type {
   enum spirv_type_kind kind;
   uint32_t length; /* components, columns, elements, members or parameters; 0 if not yet known */
   enum gir_alu_type scalar; /* of a vector, or of an image's texels */
   unsigned bit_size;
   const struct spirv_type *element;  /* also a logical pointer's pointee, or the result */
   const struct spirv_type **members; /* or the parameters */
   SpvStorageClass storage;           /* of a pointer of either kind */
   uint32_t pointee_id;               /* of a kernel's pointer; it may be defined later */
   enum gir_format format;            /* of an image */
   bool is_subpass;
   const struct spirv_id *id;
   gir_type_id ir;
   gir_type_id slot_ir; /* the same, in lanes of 32 bits, for an input, output or uniform */
   uint32_t num_parts, num_images; /* they saturate */
   uint32_t depth;
   bool has_handles; /* images or samplers */
};

/* How a variable's contents are reached. */
enum spirv_home {
   SPIRV_IN_VARIABLE, /* by derefs */
   SPIRV_IN_SLOTS,    /* an input, output or uniform whose slots do not follow its type: slots.c */
   SPIRV_IN_BYTES,    /* by their addresses: buffers.c */
   SPIRV_IN_SSA,      /* a kernel's vector whose address is not taken: a slot of the builder */
};

/* A variable of the module, or a member of a block that was split. Its IR variables are made at
 * its first use. */
struct spirv_global {
   const struct spirv_type *type;
   SpvStorageClass storage;
   enum gir_mode mode;
   struct spirv_notes notes;
   const struct spirv_value *initializer;
   uint32_t id, at;
   uint32_t member, member_word; /* in its block, and where an access chain has that; or 0 */

   bool per_vertex; /* its outermost array is that of the vertices */
   bool is_compact; /* an array whose elements are consecutive lanes */
   uint32_t first_lane;
   bool awaits_distances; /* its variable has room for those of the other kind */
   uint32_t binding; /* the IR's, of its first buffer or image; the byte offset of shared memory */
   bool has_resources;                    /* they are declared */
   bool is_declared, is_shared, has_unit; /* `variable` is set; is another's too; has its unit */
   uint32_t variable;
};

enum spirv_pointer_kind {
   SPIRV_TO_LOCAL,
   SPIRV_TO_GLOBAL,
   SPIRV_TO_SPLIT_BLOCK, /* or an array of such, whose members are globals of their own */
   SPIRV_TO_PARAMETER,
   SPIRV_TO_ADDRESS,
   SPIRV_TO_SAMPLER_COPY, /* a local that old glslang stores a sampler in */
   SPIRV_TO_PART,
   SPIRV_TO_TEXEL, /* of the image `parent`: `index_id` is the coordinate, `index` the sample's id
                    */
};

/* Where the instructions that can see a def are. */
struct spirv_scope {
   uint32_t depth, serial;
};

struct spirv_sampler_copy {
   const struct spirv_value *value; /* or NULL */
   struct spirv_scope scope;
};

/* A path, which becomes derefs or an address wherever it is used. Never changed once made, so a
 * decoration makes a copy. */
struct spirv_pointer {
   enum spirv_pointer_kind kind;
   const struct spirv_type *pointee;
   SpvStorageClass storage;
   enum spirv_home home;
   unsigned access; /* enum gir_access: all that was met on the way */

   uint32_t index;     /* of the IR variable, the builder's slot, the parameter or the part */
   uint32_t index_id;  /* stands for a part's `index` if that is no constant */
   struct gir_src src; /* stands for both if it is a source: an index from the caller; an address */
   const struct spirv_pointer *parent;
   union {
      struct spirv_global *globals; /* the root's, in every part */
      struct spirv_sampler_copy *copy;
   };
};

/* Never changed once made, so composites share their parts. */
struct spirv_value {
   const struct spirv_type *type;
   bool is_constant;
   union {
      struct gir_src src;                  /* of a vector */
      const uint64_t *lanes;               /* of a constant vector, which belongs to no impl */
      const struct spirv_value **parts;    /* of a composite */
      const struct spirv_pointer *pointer; /* of a logical pointer */
      struct {
         const struct spirv_pointer *image, *sampler; /* where each half came from, or NULL */
      };
   };
};

struct spirv_function {
   const struct spirv_type *type;
   const char *name;
   uint32_t at, num_blocks;
   bool has_switch;
   struct spirv_instance *instance; /* for all calls that pass only values and variables */
};

/* A function as it is read. What the IR cannot pass, such as a sampler or a pointer into a buffer,
 * is bound instead, so each such call has an instance of its own. */
struct spirv_instance {
   struct spirv_function *function;
   struct gir_function *ir;
   const struct spirv_value **bound; /* by parameter; NULL if it has none */
   const struct spirv_instance *caller;
   GIR_ARRAY(struct spirv_instance *) callees;
   uint32_t num_calls;
};

struct spirv_block {
   uint32_t label, number;
   uint32_t first;    /* the instruction after the label */
   uint32_t line_at;  /* the OpLine in force there, or 0 */
   uint32_t merge_at; /* its merge instruction, or 0 */
   uint32_t last_at;  /* its terminator, or 0 */
   uint32_t last_visit;
};

enum spirv_id_kind {
   SPIRV_ID_NONE,
   SPIRV_ID_TYPE,
   SPIRV_ID_VALUE,
   SPIRV_ID_FUNCTION,
   SPIRV_ID_BLOCK,
   SPIRV_ID_STRING,
   SPIRV_ID_INSTRUCTION_SET,
};

struct spirv_id {
   enum spirv_id_kind kind;
   uint32_t at;
   const struct spirv_function *owner; /* NULL outside functions */
   union {
      struct spirv_type *type;
      const struct spirv_value *value;
      struct spirv_function *function;
      struct spirv_block *block;
      const char *string; /* or the name of an instruction set */
   };
   const struct spirv_notes *notes;         /* never NULL */
   struct spirv_member_notes *member_notes; /* or NULL */
   bool in_interface;                       /* of the entry point */
   bool escapes;                            /* it is more than loaded from and stored to */

   /* A value may dominate a use that lies outside its arm or loop, where the IR cannot see its def.
    * So one that several blocks mention is also kept in a temporary. */
   bool crosses_blocks;
   const struct spirv_block *first_block;
   struct spirv_scope scope;
   const struct spirv_pointer *kept;
   const struct spirv_pointer *incoming; /* of a phi: what each edge writes */
};
