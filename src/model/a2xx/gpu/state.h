/* The GPU in the course of one submission, shared by the files that model it. */
#pragma once

#include "freedreno_a2xx/regs/chips.h"
#include "freedreno_a2xx/regs/packets.h"
#include "freedreno_a2xx/regs/registers.h"
#include "freedreno_a2xx/regs/resources.h"
#include "model/a2xx/a2xx.h"
#include "model/a2xx/gpu/gpu.h"

#define A2XX_REGISTER_END 0x2400
#define A2XX_KEPT_PROGRAMS 64
#define A2XX_WORK_LIMIT (UINT64_C(1) << 30) /* about a minute of the host's time */

/* What the model gives for a value that a program left undefined: one that shows in a picture. */
#define A2XX_UNDEFINED 0.7f

struct a2xx_loaded_code {
   uint32_t words[A2XX_STORE_SLOTS * A2XX_SLOT_WORDS];
   uint32_t word_count; /* 0 if there is none */
   uint32_t stream, packet;
};

/* Checked code. A tiled frame loads each program again for every tile. */
struct a2xx_gpu_program {
   struct a2xx_shader shader;
   const struct a2xx_model *model;
   uint32_t textures[2]; /* the slots that it samples, with coordinates normalized and in texels */
};

/* The steps that surround a draw on a board, which no model can show to be needless. */
enum a2xx_precaution {
   A2XX_INVALIDATED_CACHE,
   A2XX_WAITED_FOR_GROUPER,
   A2XX_DREW_DUMMY,
   A2XX_WAITED_FOR_IDLE,
   A2XX_WROTE_2010,
   A2XX_FLUSHED,
   A2XX_WAITED_FOR_SHADERS,
   A2XX_INVALIDATED_PROGRAMS,
   A2XX_PRECAUTION_COUNT
};

struct a2xx_gpu {
   struct a2xx_submission *submission;
   struct gir_arena *arena;
   struct gir_diag *diag;
   bool is_a20x;
   uint32_t stream, packet; /* the running packet: its buffer's address, and its word in that */
   uint64_t work;           /* in packet words, primitives, quads, and instructions of a wave */

   uint32_t registers[A2XX_REGISTER_END];
   bool is_set[A2XX_REGISTER_END];
   float floats[A2XX_CONSTANT_STORE][4];
   uint32_t fetch[A2XX_FETCH_SLOTS][A2XX_FETCH_WORDS];
   uint32_t bools[A2XX_BOOL_CONSTANTS / 32], loops[56];
   uint32_t shader_bases, bin_base;
   struct model_region gmem;

   struct a2xx_loaded_code code[2]; /* by stage */
   struct a2xx_gpu_program programs[2][A2XX_KEPT_PROGRAMS];
   unsigned program_count[2];

   unsigned precautions[A2XX_PRECAUTION_COUNT]; /* how often each was taken since the last draw */
   bool owes_precautions;
   struct a2xx_scratch *scratch; /* for draws; NULL until the first */
};

/* Reports the submission's first fault, at the running packet. Gives false. */
bool a2xx_gpu_fault(struct a2xx_gpu *gpu, const char *format, ...) GIR_PRINTF(2, 3);
/* A name for the place of a word in the buffer at `stream`. */
const char *a2xx_stream_name(struct a2xx_gpu *gpu, uint32_t stream);

static inline bool a2xx_gpu_runs(const struct a2xx_gpu *gpu)
{
   return !gpu->diag->error;
}

/* Takes the place of the kernel's timeout. */
bool a2xx_charge(struct a2xx_gpu *gpu, uint64_t work);

/* These fault and give NULL unless all of the bytes lie in one buffer that allows the access. */
const uint8_t *a2xx_readable(struct a2xx_gpu *gpu, const char *what, uint32_t address,
                             uint64_t size);
uint8_t *a2xx_writable(struct a2xx_gpu *gpu, const char *what, uint32_t address, uint64_t size);

/* Constants too, at the registers where they appear. */
bool a2xx_write_register(struct a2xx_gpu *gpu, uint32_t number, uint32_t value);
/* Faults and gives 0 if this submission has not set it. */
uint32_t a2xx_register(struct a2xx_gpu *gpu, enum a2xx_register number);
/* Refuses the state unless it is `known`, in the words "the effect of `what` is not known". */
bool a2xx_known(struct a2xx_gpu *gpu, bool known, const char *what);
/* Faults on any field that holds other than the one value that is known to work. */
bool a2xx_check_fixed_state(struct a2xx_gpu *gpu);

static inline uint32_t a2xx_field(struct a2xx_gpu *gpu, enum a2xx_register number,
                                  struct gir_field field)
{
   return a2xx_get(a2xx_register(gpu, number), field);
}

static inline float a2xx_float_register(struct a2xx_gpu *gpu, enum a2xx_register number)
{
   return gir_bits_float(a2xx_register(gpu, number));
}

/* NULL after a fault. It lasts until the stage's next program is asked for. */
const struct a2xx_gpu_program *a2xx_current_program(struct a2xx_gpu *gpu, enum a2xx_stage stage);

/* Call these before each draw, before the store is split, and at the end. */
bool a2xx_check_precautions(struct a2xx_gpu *gpu, bool is_rectangle);
bool a2xx_check_split_precautions(struct a2xx_gpu *gpu);
bool a2xx_check_last_precautions(struct a2xx_gpu *gpu);

/* These do nothing unless the submission excuses Mesa. The first gives pixels to add. */
int a2xx_scissor_excuse(struct a2xx_gpu *gpu);
void a2xx_excuse_formats(struct a2xx_gpu *gpu);

bool a2xx_draw_packet(struct a2xx_gpu *gpu, enum a2xx_command command, const uint32_t *payload,
                      uint32_t words);
