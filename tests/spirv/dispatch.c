/* Runs compute shaders and kernels on the interpreter, for tests/spirv/tools.py.
 *
 * A request is a line:  FORM FILE ENTRY DIMENSIONS GROUPS_X GROUPS_Y GROUPS_Z GROUP_SIZE BYTES...
 * The form is "read", "optimised" or "tgsi". Each BYTES is hexadecimal, after `u` for the uniforms,
 * `c` for the next uniform buffer, or `b` for the next storage buffer.
 *
 * The answer is a line too: "done" and each storage buffer, with ?? for an undefined byte; or
 * "refused" and why; or "failed" and why. */
#include "clc/clc.h"
#include "ir/interp/interp.h"
#include "ir/passes/passes.h"
#include "module_file.h"
#include "nir_to_tgsi/compile.h"
#include "tgsi/tgsi.h"
#include "tgsi/write.h"

enum { SHARED_WORDS = 1 << 14 };

struct dispatch {
   struct gir_arena arena;
   struct gir_diag diag;
   char *line;
   uint32_t dimensions, num_groups[3], group_size[3], group[3];
   struct gir_buffer uniforms;
   GIR_ARRAY(struct gir_buffer) ubos, ssbos;

   struct gir_arena library_arena;
   struct gir_shader *libraries[2]; /* for addresses of 32 and of 64 bits */
};

static const char *next_word(struct dispatch *d)
{
   return strsep(&d->line, " \n");
}

static uint32_t next_number(struct dispatch *d)
{
   return strtoul(next_word(d), NULL, 10);
}

static struct gir_buffer new_buffer(struct dispatch *d, uint32_t count)
{
   return (struct gir_buffer){ GIR_NEW(&d->arena, uint32_t, count), count,
                               GIR_NEW(&d->arena, bool, count) };
}

static void read_buffers(struct dispatch *d)
{
   *GIR_PUSH(&d->arena, d->ubos) = (struct gir_buffer){ 0 };
   for (const char *word; (word = next_word(d)) && *word;) {
      size_t size = strlen(word + 1) / 2;
      struct gir_buffer buffer = new_buffer(d, (size + 3) / 4);
      for (size_t i = 0; i < size; i++) {
         const char digits[] = { word[1 + 2 * i], word[2 + 2 * i], 0 };
         buffer.words[i / 4] |= strtoul(digits, NULL, 16) << i % 4 * 8;
      }
      *(*word == 'u'   ? &d->uniforms
        : *word == 'c' ? GIR_PUSH(&d->arena, d->ubos)
                       : GIR_PUSH(&d->arena, d->ssbos)) = buffer;
   }
}

static bool link_libclc(struct dispatch *d, struct gir_shader *kernel)
{
   unsigned bits = kernel->info[GIR_INFO_address_bits];
   struct gir_shader **library = &d->libraries[bits == 64];
   if (bits && !*library)
      *library = gir_clc_load(&d->library_arena, &d->diag,
                              &(struct gir_clc_options){ .address_bits = bits });
   return !bits || (*library && gir_clc_link(kernel, *library));
}

/* Compiles it, and reads the tokens back. */
static struct gir_shader *through_tgsi(struct gir_shader *shader)
{
   struct gir_arena *arena = shader->arena;
   uint32_t count;
   const struct tgsi_program *code = ntt_compile(shader, &(struct ntt_options){ 0 });
   const uint32_t *tokens = code ? tgsi_write_tokens(code, arena, shader->diag, &count) : NULL;
   return tokens ? tgsi_read(arena, shader->diag, "tokens", tokens, count * sizeof(*tokens), false)
                 : NULL;
}

/* TGSI keeps no initialisers, so they are taken from `source`. */
static struct gir_slots lay_out_uniforms(struct dispatch *d, const struct gir_shader *source)
{
   uint32_t count = GIR_MAX(gir_count_slots(source, GIR_MODE_UNIFORM), (d->uniforms.count + 3) / 4);
   uint32_t *words = new_buffer(d, 4 * count).words;
   for (uint32_t i = 0; i < d->uniforms.count; i++)
      words[i] = d->uniforms.words[i];
   gir_apply_initializers(source, words, count);
   return (struct gir_slots){ words, count };
}

static void serve(void *data, const struct gir_request *request, uint32_t result[4])
{
   const struct dispatch *d = data;
   switch (request->op) {
   case GIR_INTRINSIC_load_work_dim: result[0] = d->dimensions; break;
   case GIR_INTRINSIC_load_workgroup_id: memcpy(result, d->group, sizeof(d->group)); break;
   case GIR_INTRINSIC_load_workgroup_size: memcpy(result, d->group_size, sizeof(d->group)); break;
   case GIR_INTRINSIC_load_num_workgroups: memcpy(result, d->num_groups, sizeof(d->group)); break;
   default: abort();
   }
}

/* Returns what went wrong, or NULL. */
static const char *run_groups(struct dispatch *d, struct gir_interp *interp,
                              struct gir_slots uniforms)
{
   struct gir_run run = { uniforms, .num_invocations = d->group_size[0], .external = serve,
                          .data = d };
   run.patch = GIR_NEW(&d->arena, struct gir_invocation, run.num_invocations);
   run.ubos = (struct gir_buffers){ d->ubos.items, d->ubos.count };
   run.ssbos = (struct gir_buffers){ d->ssbos.items, d->ssbos.count };
   run.shared = new_buffer(d, SHARED_WORDS);

   for (uint32_t i = 0; i < d->num_groups[0] * d->num_groups[1] * d->num_groups[2]; i++) {
      d->group[0] = i % d->num_groups[0];
      d->group[1] = i / d->num_groups[0] % d->num_groups[1];
      d->group[2] = i / d->num_groups[0] / d->num_groups[1];
      if (gir_interp_run(interp, &run) != GIR_RUN_DONE)
         return "it never ends";
      for (unsigned j = 0; j < run.num_invocations; j++) {
         if (run.patch[j].undefined_flow)
            return "its flow is undefined";
      }
   }
   return NULL;
}

static void print_buffers(const struct dispatch *d)
{
   for (const struct gir_buffer *at = d->ssbos.items; at != d->ssbos.items + d->ssbos.count; at++) {
      printf(" ");
      for (uint32_t i = 0; i < 4 * at->count; i++)
         printf(at->undefined[i / 4] ? "??" : "%02x", at->words[i / 4] >> i % 4 * 8 & 0xff);
   }
}

static void answer(struct dispatch *d)
{
   const char *form = next_word(d);
   bool is_tgsi = !strcmp(form, "tgsi");
   struct gir_spirv_options options = { next_word(d), .optimize = strcmp(form, "read") != 0 };
   options.entry = next_word(d);
   d->dimensions = next_number(d);
   for (unsigned i = 0; i < 3; i++) {
      d->num_groups[i] = next_number(d);
      d->group_size[i] = 1;
   }
   d->group_size[0] = next_number(d);
   read_buffers(d);

   struct gir_shader *source = read_module_file(&d->arena, &d->diag, &options), *shader = NULL;
   if (source && link_libclc(d, source))
      shader = is_tgsi ? through_tgsi(source) : source;
   if (shader && !is_tgsi && options.optimize &&
       !(gir_inline_functions(shader) && gir_vars_to_ssa(shader) && gir_opt_flatten(shader, 4)))
      shader = NULL;

   if (shader)
      shader->info[GIR_INFO_workgroup_width] = d->group_size[0];
   struct gir_interp *interp = shader ? gir_interp_create(shader) : NULL;
   const char *problem = interp ? run_groups(d, interp, lay_out_uniforms(d, source)) : NULL;
   if (!interp) {
      printf("%s %s", refusal_of(&d->diag), log_as_line(&d->diag));
   } else if (problem) {
      printf("failed %s", problem);
   } else {
      printf("done");
      print_buffers(d);
   }
   printf("\n");
}

int main(void)
{
   struct dispatch d = { 0 };
   char *line = NULL;
   for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; fflush(stdout)) {
      gir_arena_reset(&d.arena);
      d.diag = (struct gir_diag){ .log.arena = &d.arena };
      d.line = line;
      d.uniforms.count = 0;
      memset(&d.ubos, 0, sizeof(d.ubos));
      memset(&d.ssbos, 0, sizeof(d.ssbos));
      answer(&d);
   }
   free(line);
   gir_arena_finish(&d.arena);
   gir_arena_finish(&d.library_arena);
   return 0;
}
