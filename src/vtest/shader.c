#include "vtest/shader.h"

#include "util/bits.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The words of a piece. Stream outputs follow them in the first piece, and then comes the text. */
enum {
   HANDLE,
   STAGE,
   EXTENT, /* the size of the whole text, or LATER_PIECE and this piece's offset */
   NUM_TOKENS,
   SHARED_BYTES_OR_OUTPUTS,
   NUM_FIXED_WORDS,
};
#define LATER_PIECE 0x80000000u

struct vtest_file_name vtest_name_shader(enum vtest_stage stage, const char *text,
                                         const char *suffix)
{
   static const char *const stages[VTEST_STAGE_COUNT] = { "vert", "frag", "geom",
                                                          "tesc", "tese", "comp" };
   uint64_t hash = XXH64(text, strlen(text), 0);
   struct vtest_file_name name;
   snprintf(name.text, sizeof(name.text), "%016" PRIx64 ".%s.%s.tgsi", hash, stages[stage], suffix);
   return name;
}

static uint32_t count_stream_words(uint32_t num_outputs)
{
   return num_outputs ? 4 + 2 * num_outputs : 0;
}

static struct vtest_open_shader *find_open(struct vtest_joiner *joiner, uint32_t handle)
{
   for (unsigned i = 0; i < VTEST_MAX_OPEN_SHADERS; i++) {
      if (joiner->open[i].size && joiner->open[i].shader.handle == handle)
         return &joiner->open[i];
   }
   return NULL;
}

static struct vtest_open_shader *find_free(struct vtest_joiner *joiner)
{
   for (unsigned i = 0; i < VTEST_MAX_OPEN_SHADERS; i++) {
      if (!joiner->open[i].size)
         return &joiner->open[i];
   }
   return NULL;
}

/* These two give what is wrong with the piece, or NULL. */

static const char *begin(struct vtest_joiner *joiner, const uint32_t *words, uint32_t num_outputs,
                         struct vtest_open_shader **open)
{
   if (find_open(joiner, words[HANDLE]))
      return "begins again before it is whole";
   if (!words[EXTENT] || words[EXTENT] > GALLITE_MAX_SOURCE_SIZE)
      return "has an empty or too long text";
   *open = find_free(joiner);
   if (!*open)
      return "begins while too many others are unfinished";

   struct vtest_shader *shader = &(*open)->shader;
   *shader =
      (struct vtest_shader){ words[HANDLE], words[STAGE], .num_stream_outputs = num_outputs };
   if (shader->stage == VTEST_COMPUTE)
      shader->shared_bytes = words[SHARED_BYTES_OR_OUTPUTS];
   memcpy(shader->stream_words, &words[NUM_FIXED_WORDS],
          count_stream_words(num_outputs) * sizeof(uint32_t));
   (*open)->size = words[EXTENT];
   (*open)->chars.count = 0;
   return NULL;
}

static const char *resume(struct vtest_joiner *joiner, const uint32_t *words,
                          struct vtest_open_shader **open)
{
   *open = find_open(joiner, words[HANDLE]);
   if (!*open)
      return "goes on, but has not begun";
   if ((words[EXTENT] & ~LATER_PIECE) != (*open)->chars.count)
      return "does not go on where it stopped";
   return NULL;
}

static const char *join(struct vtest_joiner *joiner, const struct vtest_command *piece,
                        const struct vtest_shader **whole)
{
   const uint32_t *words = piece->words;
   if (words[STAGE] >= VTEST_STAGE_COUNT)
      return "is of no known stage";
   uint32_t num_outputs = words[STAGE] == VTEST_COMPUTE ? 0 : words[SHARED_BYTES_OR_OUTPUTS];
   uint32_t text_at = NUM_FIXED_WORDS + count_stream_words(num_outputs);
   if (num_outputs > VTEST_MAX_STREAM_OUTPUTS || text_at > piece->num_words)
      return "counts too many stream outputs";

   struct vtest_open_shader *open;
   const char *fault = words[EXTENT] & LATER_PIECE ? resume(joiner, words, &open)
                                                   : begin(joiner, words, num_outputs, &open);
   if (fault)
      return fault;

   uint32_t padded = (piece->num_words - text_at) * sizeof(uint32_t);
   uint32_t size = GIR_MIN(padded, open->size - open->chars.count);
   if (!size || padded - size >= sizeof(uint32_t))
      return "has a piece with no text, or with more than it announced";
   GIR_RESERVE(joiner->arena, open->chars, size);
   memcpy(open->chars.items + open->chars.count, &words[text_at], size);
   open->chars.count += size;
   if (open->chars.count < open->size)
      return NULL;

   if (open->chars.items[open->size - 1] != '\0')
      return "has a text that does not end in NUL";
   open->size = 0;
   open->shader.text = open->chars.items;
   *whole = &open->shader;
   return NULL;
}

bool vtest_join_shader(struct vtest_joiner *joiner, const struct vtest_command *piece,
                       const struct vtest_shader **whole)
{
   *whole = NULL;
   if (piece->num_words < NUM_FIXED_WORDS)
      return vtest_fail(joiner->link, "a shader command has %u words, and needs at least %d",
                        piece->num_words, NUM_FIXED_WORDS);
   const char *fault = join(joiner, piece, whole);
   return !fault || vtest_fail(joiner->link, "shader %" PRIu32 " %s", piece->words[HANDLE], fault);
}

bool vtest_cut_shader(struct vtest_submitter *submitter, const struct vtest_shader *shader)
{
   uint32_t total = strlen(shader->text) + 1;
   for (uint32_t offset = 0, size; offset < total; offset += size) {
      uint32_t num_outputs = offset ? 0 : shader->num_stream_outputs;
      uint32_t text_at = NUM_FIXED_WORDS + count_stream_words(num_outputs);
      size = GIR_MIN(total - offset, (VTEST_MAX_COMMAND_WORDS - text_at) * sizeof(uint32_t));
      uint32_t num_words = text_at + (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
      uint32_t *words =
         vtest_add_command(submitter, VTEST_CREATE_OBJECT, VTEST_OBJECT_SHADER, num_words);
      if (!words)
         return false;

      words[HANDLE] = shader->handle;
      words[STAGE] = shader->stage;
      words[EXTENT] = offset ? LATER_PIECE | offset : total;
      words[NUM_TOKENS] = total; /* only sizes an allocation, and no token is shorter than a byte */
      words[SHARED_BYTES_OR_OUTPUTS] =
         shader->stage == VTEST_COMPUTE ? shader->shared_bytes : num_outputs;
      memcpy(&words[NUM_FIXED_WORDS], shader->stream_words,
             count_stream_words(num_outputs) * sizeof(uint32_t));
      words[num_words - 1] = 0;
      memcpy(&words[text_at], shader->text + offset, size);
   }
   return true;
}
