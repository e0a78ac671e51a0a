/* The command processor. A stream may rewrite itself, so each packet is read only in its turn. */
#include "model/a2xx/gpu/state.h"

#define DEEPEST_LEVEL 2 /* a submitted buffer is level 1 */
#define GMEM_RUBBISH 0xa5

struct packet {
   uint32_t header;
   const uint32_t *payload;
   uint32_t words;
};

static bool run_stream(struct a2xx_gpu *gpu, struct a2xx_stream stream, unsigned level);

static const uint32_t *read_words(struct a2xx_gpu *gpu, const char *what, uint32_t address,
                                  uint32_t words)
{
   if (address % 4) {
      a2xx_gpu_fault(gpu, "%s: 0x%08x is not a multiple of 4", what, address);
      return NULL;
   }
   return (const uint32_t *)a2xx_readable(gpu, what, address, UINT64_C(4) * words);
}

static bool store_words(struct a2xx_gpu *gpu, uint32_t address, const uint32_t *values,
                        uint32_t words)
{
   if (address % 4)
      return a2xx_gpu_fault(gpu, "a store: 0x%08x is not a multiple of 4", address);
   uint8_t *memory = a2xx_writable(gpu, "a store", address, UINT64_C(4) * words);
   if (memory)
      memmove(memory, values, sizeof(*values) * words);
   return memory;
}

static bool write_registers(struct a2xx_gpu *gpu, uint32_t first, const uint32_t *values,
                            uint32_t count)
{
   for (uint32_t i = 0; i < count; i++) {
      if (!a2xx_write_register(gpu, first + i, values[i]))
         return false;
   }
   return true;
}

static bool set_constants(struct a2xx_gpu *gpu, uint32_t place, const uint32_t *values,
                          uint32_t count)
{
#define AS_SPACE(NAME, number, first, words) [number] = { first, words },
   static const struct {
      uint32_t first, words;
   } spaces[] = { A2XX_SPACES(AS_SPACE) };

   uint32_t space = a2xx_get(place, A2XX_CONSTANT_SPACE);
   uint32_t offset = a2xx_get(place, A2XX_CONSTANT_OFFSET);
   unsigned long long end = (unsigned long long)offset + count;
   if (space >= A2XX_SPACE_COUNT)
      return a2xx_gpu_fault(gpu, "there is no constant space 0x%x", space);
   if (end > spaces[space].words)
      return a2xx_gpu_fault(gpu, "words of constant space %u: needs %llu, the limit is %u", space,
                            end, spaces[space].words);
   return write_registers(gpu, spaces[space].first + offset, values, count);
}

static bool load_constants(struct a2xx_gpu *gpu, struct packet p)
{
   uint32_t address = p.payload[0] + 4 * a2xx_get(p.payload[1], A2XX_CONSTANT_OFFSET);
   if (!a2xx_known(gpu, p.words == 3 && p.payload[0] % A2XX_PAGE_SIZE == 0,
                   "loading constants other than once, from the start of a page"))
      return false;
   const uint32_t *values = read_words(gpu, "constants", address, p.payload[2]);
   return values && a2xx_charge(gpu, p.payload[2]) &&
          set_constants(gpu, p.payload[1], values, p.payload[2]);
}

static bool load_program(struct a2xx_gpu *gpu, struct packet p)
{
   uint32_t stage = p.payload[0], words = p.words - 2;
   if (stage > A2XX_STAGE_PIXEL)
      return a2xx_gpu_fault(gpu, "there is no shader stage %u", stage);
   if (p.payload[1] != words)
      return a2xx_gpu_fault(gpu, "the program has %u words, but its size is given as 0x%x", words,
                            p.payload[1]);
   if (words > A2XX_STORE_SLOTS * A2XX_SLOT_WORDS)
      return a2xx_gpu_fault(gpu, "instruction slots: needs %u, the limit is %u",
                            words / A2XX_SLOT_WORDS, A2XX_STORE_SLOTS);

   struct a2xx_loaded_code *code = &gpu->code[stage];
   memcpy(code->words, p.payload + 2, words * sizeof(*code->words));
   code->word_count = words;
   code->stream = gpu->stream;
   code->packet = gpu->packet;
   return true;
}

static bool write_event(struct a2xx_gpu *gpu, struct packet p)
{
   gpu->precautions[A2XX_FLUSHED]++;
   if (p.payload[0] == A2XX_EVENT_FLUSH_AND_STORE && p.words == 3)
      return store_words(gpu, p.payload[1], &p.payload[2], 1);
   return (p.payload[0] == A2XX_EVENT_FLUSH && p.words == 1) ||
          a2xx_gpu_fault(gpu, "the effect of event 0x%x with %u words is not known", p.payload[0],
                         p.words);
}

/* The GPU is always idle, and nothing else changes a register meanwhile. */
static bool wait_for_register(struct a2xx_gpu *gpu, struct packet p)
{
   gpu->precautions[A2XX_WAITED_FOR_GROUPER] += p.payload[2] == A2XX_GROUPER_BUSY;
   gpu->precautions[A2XX_WAITED_FOR_SHADERS] += p.payload[2] == A2XX_SHADER_UNITS_BUSY;
   return (p.payload[0] == A2XX_RBBM_STATUS && p.payload[1] == 0) ||
          a2xx_gpu_fault(gpu, "this waits for ever, for register 0x%04x to be 0x%x", p.payload[0],
                         p.payload[1]);
}

static bool call_stream(struct a2xx_gpu *gpu, struct packet p, unsigned level)
{
   if (level == DEEPEST_LEVEL)
      return a2xx_gpu_fault(gpu, "a called buffer cannot call another");
   return run_stream(gpu, (struct a2xx_stream){ p.payload[0], p.payload[1] }, level + 1);
}

static bool run_command(struct a2xx_gpu *gpu, struct packet p, unsigned level)
{
#define AS_LENGTH(NAME, opcode, words) [opcode] = words,
   static const uint8_t fewest_words[128] = { A2XX_COMMANDS(AS_LENGTH) };
   enum a2xx_command command = a2xx_get(p.header, A2XX_PACKET_OPCODE);
   if (!fewest_words[command] || p.header != a2xx_command_header(command, p.words))
      return a2xx_gpu_fault(gpu, "the effect of packet 0x%08x is not known", p.header);
   if (p.words < fewest_words[command])
      return a2xx_gpu_fault(gpu, "packet 0x%08x is too short", p.header);

   switch (command) {
   case A2XX_CP_NOP: return true;
   case A2XX_CP_INVALIDATE_STATE:
      gpu->precautions[A2XX_INVALIDATED_PROGRAMS] += p.payload[0] == A2XX_INVALIDATE_PROGRAMS;
      return true;
   case A2XX_CP_WAIT_FOR_IDLE: gpu->precautions[A2XX_WAITED_FOR_IDLE]++; return true;
   case A2XX_CP_WAIT_REG_EQ: return wait_for_register(gpu, p);
   case A2XX_CP_EVENT_WRITE: return write_event(gpu, p);
   case A2XX_CP_MEM_WRITE: return store_words(gpu, p.payload[0], p.payload + 1, p.words - 1);
   case A2XX_CP_REG_TO_MEM: return a2xx_gpu_fault(gpu, "the model has no performance counters");
   case A2XX_CP_SET_CONSTANT: return set_constants(gpu, p.payload[0], p.payload + 1, p.words - 1);
   case A2XX_CP_LOAD_CONSTANT_CONTEXT: return load_constants(gpu, p);
   case A2XX_CP_IM_LOAD_IMMEDIATE: return load_program(gpu, p);
   case A2XX_CP_INDIRECT_BUFFER_PFD: return call_stream(gpu, p, level);
   case A2XX_CP_DRAW_INDX:
   case A2XX_CP_DRAW_INDX_BIN: return a2xx_draw_packet(gpu, command, p.payload, p.words);
   case A2XX_CP_SET_SHADER_BASES:
      gpu->shader_bases = p.payload[0];
      gpu->code[A2XX_STAGE_VERTEX].word_count = gpu->code[A2XX_STAGE_PIXEL].word_count = 0;
      return a2xx_check_split_precautions(gpu);
   case A2XX_CP_SET_BIN_BASE_OFFSET:
      gpu->bin_base = p.payload[0];
      return a2xx_known(gpu, gpu->is_a20x || !gpu->bin_base, "a bin base on a22x");
   }
   return true;
}

static bool run_packet(struct a2xx_gpu *gpu, struct packet p, unsigned level)
{
   uint32_t first = a2xx_get(p.header, A2XX_PACKET_REGISTER);
   if (a2xx_get(p.header, A2XX_PACKET_TYPE) == A2XX_PACKET_COMMAND)
      return run_command(gpu, p, level);
   if (p.header != a2xx_registers_header(first, p.words))
      return a2xx_gpu_fault(gpu, "the effect of packet 0x%08x is not known", p.header);
   return a2xx_known(gpu, first < A2XX_FIRST_OF_CONTEXT,
                     "a packet of type 0 on a context's state") &&
          write_registers(gpu, first, p.payload, p.words);
}

static bool run_stream(struct a2xx_gpu *gpu, struct a2xx_stream stream, unsigned level)
{
   const uint32_t *words = read_words(gpu, "commands", stream.address, stream.words);
   if (!words || !a2xx_charge(gpu, stream.words))
      return false;

   for (uint32_t at = 0; at < stream.words; at++) {
      if (words[at] == A2XX_FILLER)
         continue;
      struct packet p = { words[at], &words[at + 1], a2xx_get(words[at], A2XX_PACKET_COUNT) + 1 };
      gpu->stream = stream.address;
      gpu->packet = at;
      if (p.words >= stream.words - at)
         return a2xx_gpu_fault(gpu, "packet 0x%08x runs past the end of its buffer", p.header);
      if (!run_packet(gpu, p, level))
         return false;
      at += p.words;
   }
   return true;
}

bool a2xx_run_submission(struct a2xx_submission *submission, struct gir_arena *arena,
                         struct gir_diag *diag)
{
   struct a2xx_gpu *gpu = GIR_NEW(arena, struct a2xx_gpu, 1);
   gpu->submission = submission;
   gpu->arena = arena;
   gpu->diag = diag;
   gpu->is_a20x = a2xx_is_a20x(submission->gpu_id);
   gpu->gmem.size = a2xx_find_chip(submission->gpu_id).gmem_size;
   gpu->gmem.data = memset(gir_alloc(arena, gpu->gmem.size, 1), GMEM_RUBBISH, gpu->gmem.size);

   for (unsigned i = 0; i < submission->stream_count; i++) {
      gpu->stream = submission->streams[i].address;
      gpu->packet = 0;
      if (!run_stream(gpu, submission->streams[i], 1))
         return false;
   }
   return a2xx_check_last_precautions(gpu);
}
