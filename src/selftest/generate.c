/* A shader's frame: its declarations, its inputs and its colour. */
#include "selftest/writer.h"

#include "util/bits.h"

enum { NUM_LITERALS = 3, MOST_HASHES = 8, MOST_INEXACT = 10, STATEMENTS_IN_SCOPE = 12 };

/* Gives IN[0], which counts pixels from both sides; IN[1], a texture coordinate with divisors in z
 * and w; and IN[2], which has both signs. Depth follows the cell's row. */
static const char plain_vertex_shader[] = "VERT\n"
                                          "DCL IN[0..1]\n"
                                          "DCL OUT[0], POSITION\n"
                                          "DCL OUT[1], GENERIC[0]\n"
                                          "DCL OUT[2], GENERIC[1]\n"
                                          "DCL OUT[3], GENERIC[2]\n"
                                          "IMM[0] FLT32 {8, -8, 0.5, -0.75}\n"
                                          "IMM[1] FLT32 {0.5, 0.5, 0.25, -0.25}\n"
                                          "IMM[2] FLT32 {0.5, 0.5, 1.5, 1.5}\n"
                                          "MOV OUT[0], IN[0]\n"
                                          "MAD OUT[0].z, IN[1].yyyy, IMM[0].zzzz, IMM[0].wwww\n"
                                          "MAD OUT[1], IN[0].xyxy, IMM[0].xxyy, IMM[0].xxxx\n"
                                          "MAD OUT[2], IN[0].xyxy, IMM[1], IMM[2]\n"
                                          "MAD OUT[3], IN[0].yxxy, IMM[0].zwzw, IMM[1].wzzw\n"
                                          "END\n";

#define FRAGMENT_HEAD                     \
   "FRAG\n"                               \
   "DCL IN[0], GENERIC[0], PERSPECTIVE\n" \
   "DCL IN[1], GENERIC[1], PERSPECTIVE\n" \
   "DCL IN[2], GENERIC[2], PERSPECTIVE\n" \
   "DCL OUT[0], COLOR\n"

static void define_inputs(struct selftest_writer *w)
{
   bool in_vertices = w->ingredients & SELFTEST_IN_VERTICES;
   w->place = selftest_temp(w);
   if (in_vertices)
      selftest_line(w, "MUL %s, IN[1].xyyx, %s", w->place.text,
                    selftest_vector(w, SELFTEST_CELL, SELFTEST_CELL, 3, 5).text);
   else
      selftest_line(w, "FLR %s, IN[0]", w->place.text);

   for (unsigned i = 0; i < w->num_hashes; i++) {
      struct selftest_name hash = selftest_temp(w);
      selftest_line(w, "MAD %s, %s.yxwz, %s, %s", hash.text, w->place.text,
                    selftest_number(w, 2 * i + 2).text, w->place.text);
      selftest_line(w, "MUL %s, %s, %s", hash.text, hash.text,
                    selftest_number(w, SELFTEST_HASH.step).text);
      selftest_line(w, "FRC %s, %s", hash.text, hash.text);
      selftest_define(w, hash, 4, SELFTEST_HASH, true);
   }
   w->inexact_sum = selftest_temp(w);
   selftest_line(w, "MOV %s, %s", w->inexact_sum.text, selftest_number(w, 0).text);
   for (unsigned i = 0; i < SELFTEST_ARRAY_LENGTH && w->ingredients & SELFTEST_LOCAL_ARRAYS; i++)
      selftest_line(w, "MOV TEMP[%u], %s", i, selftest_pick_hash(w).text);

   struct selftest_name centred = selftest_temp(w),
                        quarter = selftest_number(w, SELFTEST_QUARTERS.step);
   selftest_line(w, "MAD %s, %s, %s, %s", centred.text, w->place.text, quarter.text,
                 selftest_number(w, -SELFTEST_QUARTERS.bound).text);
   selftest_define(w, centred, 4, SELFTEST_QUARTERS, true);
   for (unsigned i = 0; i < NUM_LITERALS; i++) {
      float lanes[4];
      for (unsigned lane = 0; lane < 4; lane++)
         lanes[lane] = selftest_random_constant(w->random);
      selftest_define(w, selftest_vector(w, lanes[0], lanes[1], lanes[2], lanes[3]), 4,
                      SELFTEST_QUARTERS, true);
   }
   for (unsigned i = 0; i < 2; i++)
      selftest_define(w, selftest_name("CONST[%u]", 3 + i), 4, SELFTEST_QUARTERS, true);
   for (unsigned i = 1; i <= 2 && !in_vertices; i++)
      selftest_define(w, selftest_name("IN[%u]", i), 4, SELFTEST_INTERPOLATED, true);
}

/* The colour is a triangle wave of the total, which has no step for an error to fall over. */
static void write_outputs(struct selftest_writer *w)
{
   const char *total = w->inexact_sum.text, *first_hash = w->values.items[0].name.text;
   for (unsigned i = 1; i < w->num_hashes; i++)
      selftest_line(w, "ADD %s, %s, %s\nFRC %s, %s", first_hash, first_hash,
                    w->values.items[i].name.text, first_hash, first_hash);
   selftest_line(w, "ADD %s, %s, %s\nFRC %s, %s", total, total, first_hash, total, total);
   struct selftest_name line = selftest_vector(w, 2, -1, 0, 0);
   selftest_line(w, "MAD %s, %s, %s.xxxx, %s.yyyy", total, total, line.text, line.text);
   selftest_line(w, "MOV OUT[0], |%s|", total);
   unsigned from_scalar_unit =
      check_one_in(w->random, 3) ? 1 + check_random_below(w->random, 2) : 0;
   for (unsigned i = 0; i < from_scalar_unit; i++)
      selftest_line(w, "EX2 OUT[0].%c, -|%s.%s|", "wz"[i],
                    check_one_in(w->random, 2) ? total : first_hash, i ? "zzzz" : "wwww");

   if (w->ingredients & SELFTEST_IN_VERTICES)
      selftest_line(w, "MOV OUT[1], IN[0]");
   if (w->ingredients & SELFTEST_DEPTH_OUTPUT)
      selftest_line(w, "MOV OUT[1].z, %s", first_hash);
}

static const char *whole_text(const struct selftest_writer *w, unsigned ingredients)
{
   struct gir_text text = { w->code.arena };
   if (ingredients & SELFTEST_IN_VERTICES)
      gir_text_printf(&text, "VERT\nDCL IN[0..1]\nDCL OUT[0], GENERIC[0]\nDCL OUT[1], POSITION\n");
   else
      gir_text_printf(&text, FRAGMENT_HEAD);
   if (ingredients & SELFTEST_BUILT_INS)
      gir_text_printf(&text, "DCL IN[3], POSITION, LINEAR\nDCL IN[4], FACE, CONSTANT\n");
   if (ingredients & SELFTEST_DEPTH_OUTPUT)
      gir_text_printf(&text, "DCL OUT[1], POSITION\n");
   for (unsigned unit = 0; unit < SELFTEST_UNITS; unit++)
      gir_text_printf(&text, "DCL SAMP[%u]\nDCL SVIEW[%u], %s, FLOAT\n", unit, unit,
                      unit == SELFTEST_UNIT_CUBE ? "CUBE" : "2D");
   gir_text_printf(
      &text,
      "DCL CONST[0..%u]\nDCL TEMP[0..%u], ARRAY(1)\nDCL TEMP[%u..%u]\nDCL ADDR[0]\n"
      "%s%sEND\n",
      (ingredients & SELFTEST_MANY_CONSTANTS ? SELFTEST_CONSTANTS : SELFTEST_FEW_CONSTANTS) - 1,
      SELFTEST_ARRAY_LENGTH - 1, SELFTEST_ARRAY_LENGTH, w->num_temps - 1,
      gir_text_string(&w->immediates), gir_text_string(&w->code));
   return gir_text_string(&text);
}

struct selftest_shaders selftest_generate(struct gir_arena *arena, struct check_random *random,
                                          unsigned ingredients, unsigned num_statements)
{
   struct selftest_writer *w = &(struct selftest_writer){
      random,
      ingredients,
      { arena },
      { arena },
      .num_temps = SELFTEST_ARRAY_LENGTH,
      .inexact_left = MOST_INEXACT,
      .num_hashes = ingredients & SELFTEST_PRESSURE ? MOST_HASHES : 1,
   };
   define_inputs(w);
   uint32_t num_inputs = w->values.count;
   selftest_add_each_ingredient(w);
   do {
      unsigned count = GIR_MIN(num_statements, STATEMENTS_IN_SCOPE);
      selftest_add_statements(w, count, ingredients);
      selftest_fold(w, num_inputs);
      num_statements -= count;
   } while (num_statements);
   write_outputs(w);

   const char *text = whole_text(w, ingredients);
   if (!(ingredients & SELFTEST_IN_VERTICES))
      return (struct selftest_shaders){ plain_vertex_shader, text };
   return (struct selftest_shaders){
      text, "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND\n"
   };
}

struct selftest_shaders selftest_show_texture(struct gir_arena *arena, const char *target,
                                              unsigned face)
{
   /* The register holds s, t, and the longest axis or the slice. */
   static const char *const axes[] = { "zxyw", "xzyw", "xyzw" };
   bool cube = strcmp(target, "CUBE") == 0;
   struct gir_text text = { arena };
   gir_text_printf(&text,
                   FRAGMENT_HEAD "DCL SAMP[0]\nDCL SVIEW[0], %s, FLOAT\nDCL TEMP[0]\n"
                                 "IMM[0] FLT32 {%d, %d, 0, 0}\nIMM[1] FLT32 {%d, %d, %g, 0}\n"
                                 "MAD TEMP[0], IN[1], IMM[0], IMM[1]\n"
                                 "TEX OUT[0], TEMP[0].%s, SAMP[0], %s\nEND\n",
                   target, 1 + cube, 1 + cube, -cube, -cube,
                   cube ? face % 2 ? -1.0 : 1.0 : face / 8.0, axes[cube ? face / 2 % 3 : 2],
                   target);
   return (struct selftest_shaders){ plain_vertex_shader, gir_text_string(&text) };
}
