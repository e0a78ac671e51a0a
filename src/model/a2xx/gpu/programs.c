/* The instruction store, and the programs in it as the registers describe them. */
#include "model/a2xx/gpu/state.h"

static const char *const stage_names[] = { "vertex", "pixel" };

static bool fits_the_store(struct a2xx_gpu *gpu, enum a2xx_stage stage)
{
   uint32_t split = a2xx_register(gpu, A2XX_SQ_INST_STORE_MANAGMENT);
   uint32_t bases = split | a2xx_put(A2XX_BASES_STORE_SIZE, gir_first_bit(A2XX_STORE_SLOTS / 32));
   if (split > A2XX_STORE_SLOTS || gpu->shader_bases != bases)
      return a2xx_gpu_fault(gpu, "the store is split at 0x%x, but SET_SHADER_BASES gave 0x%x",
                            split, gpu->shader_bases);

   uint32_t share = stage == A2XX_STAGE_PIXEL ? A2XX_STORE_SLOTS - split : split;
   uint32_t slots = gpu->code[stage].word_count / A2XX_SLOT_WORDS;
   if (!slots)
      return a2xx_gpu_fault(gpu, "there is no %s program", stage_names[stage]);
   return slots <= share ||
          a2xx_gpu_fault(gpu, "slots for the %s program: needs %u, the limit is %u",
                         stage_names[stage], slots, share);
}

static struct a2xx_shader describe(struct a2xx_gpu *gpu, enum a2xx_stage stage)
{
   uint32_t control = a2xx_register(gpu, A2XX_SQ_PROGRAM_CNTL);
   struct a2xx_shader shader = { { gpu->code[stage].words, gpu->code[stage].word_count },
                                 stage,
                                 .features = A2XX_ALL_FEATURES };
   if (stage == A2XX_STAGE_VERTEX) {
      shader.register_count = a2xx_get(control, A2XX_SQ_LAST_VERTEX_REG) + 1;
      shader.counts_vertices = a2xx_get(control, A2XX_SQ_COUNT_VERTICES);
      return shader;
   }
   shader.register_count = a2xx_get(control, A2XX_SQ_LAST_PIXEL_REG) + 1;
   shader.input_count = a2xx_get(control, A2XX_SQ_LAST_PARAMETER) + 1;
   shader.defect = gpu->submission->defect;
   if (a2xx_get(control, A2XX_SQ_PARAM_GEN)) {
      unsigned generated = a2xx_field(gpu, A2XX_SQ_CONTEXT_MISC, A2XX_SQ_PARAM_GEN_POS);
      shader.input_count = GIR_MAX(shader.input_count, generated + 1);
   }
   return shader;
}

static bool same_shader(const struct a2xx_shader *a, const struct a2xx_shader *b)
{
   return a->stage == b->stage && a->register_count == b->register_count &&
          a->input_count == b->input_count && a->counts_vertices == b->counts_vertices &&
          a->code.word_count == b->code.word_count &&
          !memcmp(a->code.words, b->code.words, a->code.word_count * sizeof(*a->code.words));
}

static bool overrides_the_sampler(const struct a2xx_texture_fields *texture)
{
   struct a2xx_texture_fields plain = a2xx_texture_fetch(A2XX_FETCH_TEXTURE).texture;
   return texture->mag != plain.mag || texture->min != plain.min || texture->mip != plain.mip ||
          texture->offset[0] || texture->offset[1] || texture->offset[2];
}

static bool find_textures(struct a2xx_gpu *gpu, struct a2xx_gpu_program *program)
{
   const struct a2xx_program *decoded = a2xx_model_program(program->model);
   for (const struct a2xx_cf *cf = decoded->cfs; cf < decoded->cfs + decoded->cf_count; cf++) {
      for (unsigned i = 0; i < cf->count; i++) {
         struct a2xx_fetch fetch = a2xx_decode_fetch(a2xx_slot_words(decoded, cf->address + i));
         if (!(a2xx_sequence_of(cf, i) & A2XX_SEQUENCE_FETCH) || fetch.op != A2XX_FETCH_TEXTURE)
            continue;
         if (!a2xx_known(gpu, !overrides_the_sampler(&fetch.texture),
                         "a lookup with filters or offsets of its own"))
            return false;
         program->textures[fetch.texture.unnormalized] |= 1u << fetch.slot;
      }
   }
   return true;
}

const struct a2xx_gpu_program *a2xx_current_program(struct a2xx_gpu *gpu, enum a2xx_stage stage)
{
   struct a2xx_shader shader = describe(gpu, stage);
   if (!fits_the_store(gpu, stage) || !a2xx_gpu_runs(gpu))
      return NULL;
   for (unsigned i = 0; i < GIR_MIN(gpu->program_count[stage], A2XX_KEPT_PROGRAMS); i++) {
      if (same_shader(&gpu->programs[stage][i].shader, &shader))
         return &gpu->programs[stage][i];
   }

   struct gir_text name = { .arena = gpu->arena };
   gir_text_printf(&name, "%s:word %u: %s program", a2xx_stream_name(gpu, gpu->code[stage].stream),
                   gpu->code[stage].packet, stage_names[stage]);
   shader.code.file = gir_text_string(&name);
   shader.code.words =
      gir_memdup(gpu->arena, shader.code.words, shader.code.word_count, sizeof(uint32_t));

   struct a2xx_gpu_program *program =
      &gpu->programs[stage][gpu->program_count[stage]++ % A2XX_KEPT_PROGRAMS];
   *program =
      (struct a2xx_gpu_program){ shader, a2xx_model_create(&shader, gpu->arena, gpu->diag) };
   /* Checked code takes memory until the submission ends, so this bounds that too. */
   bool ready = program->model && find_textures(gpu, program) &&
                a2xx_charge(gpu, UINT64_C(64) * shader.code.word_count);
   return ready ? program : NULL;
}
