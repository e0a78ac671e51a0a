/* Reads the module's header and declarations in order, then the functions that can run. */
#include "ir/validate.h"
#include "spirv/memory.h"

enum { WORD_VERSION = 1, WORD_ID_BOUND = 3 };
enum { NEWEST_VERSION = 0x00010600, MAX_ID_BOUND = 4194303, MAX_WORDS = 1 << 22 };

static uint32_t first_word(const void *bytes)
{
   uint32_t word;
   memcpy(&word, bytes, sizeof(word));
   return word;
}

bool gir_is_spirv(const void *bytes, size_t size)
{
   return size >= sizeof(uint32_t) && (first_word(bytes) == SpvMagicNumber ||
                                       first_word(bytes) == __builtin_bswap32(SpvMagicNumber));
}

static void read_header(struct spirv_reader *r, const void *bytes, size_t size)
{
   if (!gir_is_spirv(bytes, size))
      spirv_invalid(r, "this is not SPIR-V: the magic number is missing");
   spirv_limit(r, "words in a module", size / sizeof(uint32_t), MAX_WORDS);

   r->at = r->num_words = size / sizeof(uint32_t);
   if (size % sizeof(uint32_t) || r->num_words < SPIRV_HEADER_WORDS)
      spirv_invalid(r, "the module ends too soon");

   uint32_t *words = gir_memdup(r->arena, bytes, r->num_words, sizeof(uint32_t));
   for (uint32_t i = 0; i < r->num_words && first_word(bytes) != SpvMagicNumber; i++)
      words[i] = __builtin_bswap32(words[i]);
   r->words = words;

   r->at = WORD_VERSION;
   if (words[r->at] > NEWEST_VERSION)
      spirv_unsupported(r, "SPIR-V %u.%u", words[r->at] >> 16, words[r->at] >> 8 & 0xff);

   r->at = WORD_ID_BOUND;
   r->id_bound = words[r->at];
   spirv_limit(r, "ids in a module", r->id_bound, MAX_ID_BOUND);
   r->ids = GIR_NEW(r->arena, struct spirv_id *, r->id_bound);
}

static void read_memory_model(struct spirv_reader *r)
{
   switch (spirv_word(r, 1)) {
   case SpvAddressingModelLogical: break;
   case SpvAddressingModelPhysical32: r->address_bits = 32; break;
   case SpvAddressingModelPhysical64: r->address_bits = 64; break;
   default: spirv_unsupported(r, "addressing model %u", spirv_word(r, 1));
   }
   r->shader->info[GIR_INFO_address_bits] = r->address_bits;
   if (spirv_is_kernel(r) && r->options->only_floats)
      spirv_unsupported(r, "without integers, a kernel");
}

/* What comes before everything that depends on the stage. */
static bool read_preface(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpNop:
   case SpvOpExtension: break; /* each brings capabilities, or else changes nothing */
   case SpvOpCapability: spirv_read_capability(r); break;
   case SpvOpMemoryModel: read_memory_model(r); break;
   case SpvOpEntryPoint: *GIR_PUSH(r->arena, r->entry_points) = r->at; break;
   case SpvOpExtInstImport:
      spirv_define(r, spirv_word(r, 1), SPIRV_ID_INSTRUCTION_SET)->string = spirv_string(r, 2);
      break;
   default: return false;
   }
   return true;
}

static void read_declaration(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpNop:
   case SpvOpSourceContinued:
   case SpvOpSourceExtension:
   case SpvOpModuleProcessed: break;
   case SpvOpSource:
      r->is_old_desktop_glsl = spirv_word(r, 1) == SpvSourceLanguageGLSL && spirv_word(r, 2) < 130;
      break;
   case SpvOpString:
      spirv_define(r, spirv_word(r, 1), SPIRV_ID_STRING)->string = spirv_string(r, 2);
      break;
   case SpvOpLine:
   case SpvOpNoLine: spirv_read_line(r); break;
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId: *GIR_PUSH(r->arena, r->modes) = r->at; break;
   case SpvOpVariable: spirv_read_global(r); break;
   case SpvOpExtInst: spirv_read_extended(r); break;
   case SpvOpFunction: spirv_scan_function(r); break;
   default:
      if (!spirv_read_note(r) && !spirv_read_type(r) && !spirv_read_constant(r))
         spirv_unsupported_op(r);
   }
}

static void read_module(struct spirv_reader *r, const void *bytes, size_t size)
{
   read_header(r, bytes, size);
   spirv_seek(r, SPIRV_HEADER_WORDS);
   while (read_preface(r))
      spirv_next(r);

   uint32_t at = r->at;
   spirv_choose_entry_point(r);
   for (; at < r->num_words; at = r->at + r->length) {
      spirv_seek(r, at);
      read_declaration(r);
   }
   r->line = (struct gir_place){ 0 };
   spirv_read_execution_modes(r);
   spirv_bind_resources(r);
   spirv_read_functions(r);
   spirv_place_globals(r);
}

struct gir_shader *gir_read_spirv(struct gir_arena *arena, struct gir_diag *diag, const void *bytes,
                                  size_t size, const struct gir_spirv_options *options)
{
   struct spirv_reader *r = GIR_NEW(arena, struct spirv_reader, 1);
   r->arena = arena;
   r->diag = diag;
   r->options = options;
   r->shader = gir_shader_create(arena, diag, GIR_STAGE_VERTEX, options->file);
   if (setjmp(r->escape))
      return NULL;

   read_module(r, bytes, size);
   return !diag->error && gir_check_pass(r->shader) ? r->shader : NULL;
}
