/* Compiles a vertex or fragment shader for the Adreno 2xx. */
#pragma once

#include "freedreno_a2xx/isa/isa.h"
#include "ir/shader.h"
#include "vec4/origin.h"
#include "vec4/source_map.h"

enum { A2XX_BINNING_BUFFERS = 8 };

/* What the binning variant exports for one bin's width, and for the middle of the eight bins. */
#define A2XX_BIN_STEP (32 / 255.0f)
#define A2XX_BIN_MIDDLE (4 * A2XX_BIN_STEP)

/* The fetch constants. Pixel textures start at 0. */
enum { A2XX_FIRST_VERTEX_TEXTURE = 16, A2XX_FIRST_BUFFER_SLOT = 20 };

/* What a stage may use, with the least program of the other stage beside it in the stores. */
static inline unsigned a2xx_max_slots(enum gir_stage stage)
{
   enum { LEAST_VERTEX_PROGRAM = 3, LEAST_PIXEL_PROGRAM = 2 };
   return A2XX_STORE_SLOTS -
          (stage == GIR_STAGE_VERTEX ? LEAST_PIXEL_PROGRAM : LEAST_VERTEX_PROGRAM);
}

static inline unsigned a2xx_max_constants(enum gir_stage stage)
{
   enum { FIXED_ENTRIES = 32 };
   return stage == GIR_STAGE_VERTEX ? A2XX_CONSTANT_COUNT
                                    : A2XX_CONSTANT_STORE - A2XX_CONSTANT_COUNT - FIXED_ENTRIES;
}

static inline unsigned a2xx_max_textures(enum gir_stage stage)
{
   return stage == GIR_STAGE_VERTEX ? 4 : A2XX_FIRST_VERTEX_TEXTURE;
}

/* The units of a source map. */
enum a2xx_part { A2XX_PART_VECTOR, A2XX_PART_SCALAR, A2XX_PART_FETCH };

/* The slots that V4_DRIVER origins name. */
enum a2xx_driver_slot {
   /* Fragment stage. gl_FragCoord is (x + column, y - row, z * clip z / clip w + w), with the
    * column and row that the GPU generates. With `y_follows_rows` it has y + row. */
   A2XX_DRIVER_WINDOW,

   /* Binning variant. A position in the window is clip position / w * scale + offset; the byte of
    * buffer i is that times its own scale, plus its own offset. A vertex behind the eye is on the
    * other side of an edge than its image, so its byte is mirrored about the middle, and is true of
    * that edge alone. The address exports also read the absolute constants 1 and 3 to 10. */
   A2XX_DRIVER_VIEWPORT_SCALE,
   A2XX_DRIVER_VIEWPORT_OFFSET,
   A2XX_DRIVER_VERTEX_COUNT, /* x: the vertices in earlier draws of the batch */
   A2XX_DRIVER_BINS,         /* for each buffer, its offset and then its scale */
   A2XX_DRIVER_SLOTS = A2XX_DRIVER_BINS + 2 * A2XX_BINNING_BUFFERS,
};

/* A vertex fetch. It reads four floats of a tight array, from buffer `attribute` % 3 of fetch
 * constant 20 + `attribute` / 3, until the driver patches its format, stride and selectors. */
struct a2xx_attribute_fetch {
   uint32_t slot;      /* of the program */
   uint32_t attribute; /* the shader's input slot */
};

/* That instruction, but for its destination. */
struct a2xx_fetch a2xx_fetch_attribute(uint32_t attribute);

/* The machine code, and what a driver must know to run it. */
struct a2xx_binary {
   const uint32_t *words;
   uint32_t num_slots;  /* of three words, control flow included */
   uint32_t num_instrs; /* ALU and fetch */
   uint32_t num_fetches, num_serialized, num_loops;
   unsigned num_registers;
   unsigned features; /* those that are documented but unproven, as the ISA names them */
   struct v4_source_map source_map; /* by ALU and fetch instruction; empty unless asked for */

   const struct v4_slot *constants;
   uint32_t num_constants;

   /* Fragment stage: the V4_INPUT lanes that it expects. An input whose semantic is POSITION is the
    * clip position; the compiler may add one. Vertex stage: the output lanes that it exports, also
    * as V4_INPUT origins. */
   const struct v4_slot *parameters;
   uint32_t num_parameters;

   const struct a2xx_attribute_fetch *attribute_fetches;
   uint32_t num_attribute_fetches;

   unsigned color_lanes;
   bool discards;
   bool reads_generated_parameter; /* in the register after the last parameter */
   bool writes_point_size;

   const struct v4_block *blocks; /* private: what was scheduled */
   uint32_t num_blocks;
};

struct a2xx_options {
   bool preamble;
   bool search; /* takes hundreds of times as long, for code that is never worse */
   bool source_map;

   /* Fragment position and derivatives count y from the first row in memory. Without this they
    * count it from the last, as GL does in a window. */
   bool y_follows_rows;

   /* Vertex stage: the fragment shader after its own a2xx_compile(), whose parameters it then
    * exports. Without one it exports each varying slot that it writes, in order. */
   const struct gir_shader *fragment_shader;
   const struct a2xx_binary *fragment_binary;

   bool binning; /* vertex stage: the a20x variant that writes the position and bins, only */
};

/* Takes a shader as any reader gives it, and lowers it in place; its preamble, if it gets one, is
 * the host's to run. Texture unit n is fetch constant n in the fragment stage, and 16 + n in the
 * vertex stage. The binary lives in the shader's arena. */
bool a2xx_compile(struct gir_shader *shader, const struct a2xx_options *options,
                  struct a2xx_binary *binary);

/* No schedule of the same operations has fewer instructions. It is worked out on request. */
uint32_t a2xx_lower_bound(const struct a2xx_binary *binary);
