/* A shader's frame, its control flow, and its statements that read state. */
#include "selftest/writer.h"

#include "util/bits.h"

#include <math.h>

enum {
   FEW_CONSTANTS = 16,
   ARRAY_LENGTH = 4, /* the array is the first temporaries */
   NUM_LITERALS = 3,
   MOST_HASHES = 8,
   MOST_INEXACT = 10,
   DEEPEST = 2,
   STATEMENTS_IN_SCOPE = 12,
};

#define QUARTERS ((struct selftest_range){ 2, 0.25f })
#define INTERPOLATED ((struct selftest_range){ 2, .error = 0x1p-9f })
#define TEXEL_ERROR 0x1p-8f

/* Those that may stand where neighbouring pixels have gone other ways. */
#define DIVERGENT_INGREDIENTS                                                       \
   (~(SELFTEST_BIASED_LOOKUPS | SELFTEST_DERIVATIVES | SELFTEST_GRADIENT_LOOKUPS) & \
    STATEMENT_INGREDIENTS)
#define INEXACT_INGREDIENTS (SELFTEST_DERIVATIVES - 1)
#define BLOCK_INGREDIENTS (SELFTEST_BRANCHES | SELFTEST_UNIFORM_LOOPS | SELFTEST_DIVERGENT_LOOPS)
#define STATEMENT_INGREDIENTS (SELFTEST_PRESSURE - 1)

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

struct generator {
   struct selftest_writer w;
   unsigned ingredients;
   struct selftest_name place; /* whole numbers from 0 to 15, which are linear over the picture */
   unsigned depth;
   bool may_leave; /* inside a loop whose pixels may differ */
};

static void add_statements(struct generator *g, unsigned count, unsigned ingredients);

/* Lookups */

static void look_up(struct selftest_writer *w, const char *opcode, const char *operands,
                    enum selftest_unit unit, float coordinate_error)
{
   struct selftest_name texel = selftest_temp(w);
   selftest_line(w, "%s %s, %s, SAMP[%u], %s", opcode, texel.text, operands, unit,
                 unit == SELFTEST_UNIT_CUBE ? "CUBE" : "2D");
   selftest_define(w, texel, 4, (struct selftest_range){ 1, 0, TEXEL_ERROR + 2 * coordinate_error },
                   false);
}

/* Puts a value from -1 to 1 into a new register, and gives its error. */
static float make_coordinates(struct selftest_writer *w, struct selftest_name *coordinates)
{
   struct selftest_operand operand = selftest_pick(w, false);
   float scale = exp2f(-ceilf(log2f(operand.range.bound)));
   *coordinates = selftest_temp(w);
   selftest_line(w, "MUL %s, %s, %s", coordinates->text, selftest_take(w, &operand),
                 selftest_number(w, scale).text);
   return operand.range.error * scale;
}

static void add_lookup(struct generator *g)
{
   static const char *const varyings[] = { "IN[1]", "IN[1].xyzz", "IN[1].zwww", "IN[1].yxzw" };
   struct selftest_writer *w = &g->w;
   bool in_vertices = g->ingredients & SELFTEST_IN_VERTICES;
   const char *opcode = !in_vertices && check_one_in(w->random, 3) ? "TXP" : "TEX";
   if (!in_vertices && check_one_in(w->random, 2)) {
      look_up(w, opcode, CHECK_PICK(w->random, varyings), SELFTEST_UNIT_PLAIN, 0);
      return;
   }
   struct selftest_name at;
   float error = make_coordinates(w, &at);
   selftest_line(w, "ADD %s.w, |%s|, %s", at.text, at.text, selftest_number(w, 1).text);
   look_up(w, opcode, at.text, SELFTEST_UNIT_PLAIN, 2 * error);
}

/* One axis is by far the longest, so the face is in no doubt. */
static void add_cube_lookup(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   if (check_one_in(w->random, 3)) {
      look_up(w, "TEX", "IN[1]", SELFTEST_UNIT_CUBE, 0);
      return;
   }
   struct selftest_name at;
   float error = make_coordinates(w, &at), major = check_one_in(w->random, 2) ? 2 : -2;
   char axis = "xyz"[check_random_below(w->random, 3)];
   selftest_line(w, "MOV %s.%c, %s", at.text, axis, selftest_number(w, major).text);
   look_up(w, g->ingredients & SELFTEST_BIASED_LOOKUPS ? "TXB" : "TEX", at.text, SELFTEST_UNIT_CUBE,
           error);
}

/* The varying alone would choose the first level, and the cell's row adds a whole number. */
static struct selftest_name coordinates_with_level(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name at = selftest_temp(w);
   selftest_line(w, "MUL %s.w, %s.yyyy, %s", at.text, g->place.text,
                 selftest_number(w, 1.0f / SELFTEST_CELL).text);
   selftest_line(w, "FLR %s.w, %s", at.text, at.text);
   selftest_line(w, "MOV %s.xyz, IN[1]", at.text);
   return at;
}

static void add_biased_lookup(struct generator *g)
{
   look_up(&g->w, "TXB", coordinates_with_level(g).text, SELFTEST_UNIT_MIPMAPPED, 0);
}

static void add_level_lookup(struct generator *g)
{
   look_up(&g->w, "TXL", coordinates_with_level(g).text, SELFTEST_UNIT_MIPMAPPED, 0);
}

static void add_gradient_lookup(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name at = coordinates_with_level(g), step = selftest_temp(w);
   selftest_line(w, "EX2 %s, %s.wwww", step.text, at.text);
   selftest_line(w, "MUL %s, %s, %s", step.text, step.text,
                 selftest_vector(w, 1.0f / SELFTEST_SIZE, 0, 0, 0).text);
   look_up(w, "TXD", selftest_name("IN[1], %s, %s.yxzw", step.text, step.text).text,
           SELFTEST_UNIT_MIPMAPPED, 0);
}

/* Other inputs */

/* Of a linear function, for which it does not matter which neighbours a GPU takes. */
static void add_derivative(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   bool vector = check_one_in(w->random, 2);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MUL %s, %s, CONST[1]", result.text, g->place.text);
   selftest_line(w, "MAD %s, %s.yxwz, CONST[2], %s", result.text, g->place.text, result.text);
   selftest_line(w, "%s %s.%s, %s", check_one_in(w->random, 2) ? "DDX" : "DDY", result.text,
                 vector ? "xyzw" : "x", result.text);
   selftest_define(w, result, vector ? 4 : 1, (struct selftest_range){ 4, QUARTERS.step }, false);
}

static void add_built_in(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name result = selftest_temp(w);
   if (check_one_in(w->random, 3)) {
      selftest_line(w, "SSG %s.x, IN[4].xxxx", result.text);
      selftest_define(w, result, 1, (struct selftest_range){ 1, 1 }, false);
   } else if (check_one_in(w->random, 2)) {
      selftest_line(w, "MOV %s.xy, IN[3].zwzw", result.text);
      selftest_define(w, result, 2, INTERPOLATED, false);
   } else {
      selftest_line(w, "FLR %s.xy, IN[3]", result.text);
      selftest_line(w, "MUL %s.xy, %s, %s\nFRC %s.xy, %s", result.text, result.text,
                    selftest_number(w, SELFTEST_HASH.step).text, result.text, result.text);
      selftest_define(w, result, 2, SELFTEST_HASH, false);
   }
}

static void set_address(struct selftest_writer *w, unsigned length)
{
   struct selftest_name index = selftest_temp(w), hash = selftest_pick_hash(w);
   selftest_line(w, "MUL %s.x, %s, %s", index.text, hash.text, selftest_number(w, length).text);
   selftest_line(w, "ARL ADDR[0].x, %s.xxxx", index.text);
}

static void add_indexed_constant(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   set_address(w, FEW_CONSTANTS / 2);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MOV %s, CONST[ADDR[0].x+%u]", result.text,
                 check_random_below(w->random, FEW_CONSTANTS / 2));
   selftest_define(w, result, 1 + check_random_below(w->random, 4), QUARTERS, false);
}

static void add_array_access(struct generator *g)
{
   static const char *const masks[] = { "xyzw", "x", "y", "xy", "zw" };
   struct selftest_writer *w = &g->w;
   set_address(w, ARRAY_LENGTH);
   const char *mask = CHECK_PICK(w->random, masks);
   selftest_line(w, "MOV TEMP[ADDR[0].x](1).%s, %s", mask, selftest_pick_hash(w).text);
   set_address(w, ARRAY_LENGTH);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MOV %s, TEMP[ADDR[0].x](1)", result.text);
   selftest_define(w, result, 1 + check_random_below(w->random, 4), SELFTEST_HASH, false);
}

static void add_many_constants(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name sum = selftest_temp(w);
   selftest_line(w, "MOV %s, %s", sum.text, g->place.text);
   for (unsigned i = 0; i < SELFTEST_CONSTANTS; i++)
      selftest_line(w, "ADD %s, %s, CONST[%u]", sum.text, sum.text, i);
   selftest_line(w, "MUL %s, %s, %s", sum.text, sum.text, selftest_number(w, QUARTERS.step).text);
   selftest_line(w, "FRC %s, %s", sum.text, sum.text);
   selftest_define(w, sum, 4, SELFTEST_HASH, false);
   g->ingredients &= ~SELFTEST_MANY_CONSTANTS; /* twice would make a long program */
}

/* Control flow */

static void add_function(struct generator *g)
{
   selftest_add_function(&g->w);
}

static void add_discard(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name margin = selftest_temp(w), hash = selftest_pick_hash(w);
   selftest_line(w, "ADD %s.x, %s, %s", margin.text, hash.text, selftest_number(w, -0.125f).text);
   if (check_one_in(w->random, 2)) {
      selftest_line(w, "KILL_IF %s.xxxx", margin.text);
      return;
   }
   selftest_line(w, "%s %s.x, %s, %s", check_one_in(w->random, 2) ? "SEQ" : "SLT", margin.text,
                 margin.text, selftest_number(w, 0).text);
   selftest_line(w, "IF %s.xxxx\nKILL\nENDIF", margin.text);
}

static void begin_if(struct selftest_writer *w)
{
   static const char *const tests[] = { "SLT", "SGE", "SEQ", "SNE" };
   struct selftest_name condition = selftest_temp(w), hash = selftest_pick_hash(w);
   struct selftest_operand other = selftest_pick(w, true);
   selftest_line(w, "%s %s.x, %s, %s", CHECK_PICK(w->random, tests), condition.text, hash.text,
                 selftest_take(w, &other));
   selftest_line(w, "IF %s.xxxx", condition.text);
}

static void add_block(struct generator *g)
{
   unsigned ingredients = g->ingredients & DIVERGENT_INGREDIENTS;
   if (++g->depth == DEEPEST)
      ingredients &= ~BLOCK_INGREDIENTS;
   uint32_t outer = g->w.values.count;
   add_statements(g, 1 + check_random_below(g->w.random, 6), ingredients);
   selftest_fold(&g->w, outer);
   g->depth--;
}

static void add_branch(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   begin_if(w);
   add_block(g);
   if (g->may_leave && check_one_in(w->random, 2)) {
      selftest_line(w, "%s", check_one_in(w->random, 2) ? "BRK" : "CONT");
   } else if (check_one_in(w->random, 2)) {
      selftest_line(w, "ELSE");
      add_block(g);
   }
   selftest_line(w, "ENDIF");
}

/* It runs at most four times, and has hardly any inexact value, since errors add up. */
static void add_loop(struct generator *g, bool divergent)
{
   struct selftest_writer *w = &g->w;
   struct selftest_name left = selftest_temp(w);
   if (divergent) {
      struct selftest_name hash = selftest_pick_hash(w);
      selftest_line(w, "MUL %s.x, %s, %s", left.text, hash.text, selftest_number(w, 4).text);
   } else {
      selftest_line(w, "ADD %s.x, |CONST[0]|, %s", left.text, selftest_number(w, 2).text);
   }
   selftest_line(w, "BGNLOOP");
   selftest_line(w, "SGE %s.y, %s, %s.xxxx", left.text, selftest_number(w, 0).text, left.text);
   selftest_line(w, "IF %s.yyyy\nBRK\nENDIF", left.text);
   selftest_line(w, "ADD %s.x, %s, %s", left.text, left.text, selftest_number(w, -1).text);

   struct generator outside = *g;
   w->inexact_left = !g->depth && w->inexact_left;
   g->may_leave = divergent;
   add_block(g);
   for (unsigned i = 1; i < w->num_hashes; i++) {
      const char *hash = w->values.items[i].name.text, *other = w->values.items[i - 1].name.text;
      selftest_line(w, "ADD %s, %s, %s.yzwx\nFRC %s, %s", hash, hash, other, hash, hash);
   }
   w->inexact_left = outside.w.inexact_left;
   g->may_leave = outside.may_leave;
   selftest_line(w, "ENDLOOP");
}

static void add_uniform_loop(struct generator *g)
{
   add_loop(g, false);
}

static void add_divergent_loop(struct generator *g)
{
   add_loop(g, true);
}

/* In the order of enum selftest_ingredient. */
static void (*const adders[])(struct generator *g) = {
   add_function,         add_lookup,          add_cube_lookup,    add_biased_lookup,
   add_level_lookup,     add_gradient_lookup, add_derivative,     add_built_in,
   add_discard,          add_branch,          add_uniform_loop,   add_divergent_loop,
   add_indexed_constant, add_array_access,    add_many_constants,
};

static void add_statements(struct generator *g, unsigned count, unsigned ingredients)
{
   struct selftest_writer *w = &g->w;
   for (unsigned i = 0; i < count; i++) {
      unsigned usable = ingredients & g->ingredients;
      if (!w->inexact_left)
         usable &= ~(INEXACT_INGREDIENTS | SELFTEST_BUILT_INS);
      if (!usable || !check_one_in(w->random, 4)) {
         selftest_add_arithmetic(w);
         continue;
      }
      for (unsigned skip = check_random_below(w->random, gir_count_bits(usable)); skip; skip--)
         usable &= usable - 1;
      adders[gir_first_bit(usable)](g);
   }
}

/* The frame */

static void define_inputs(struct generator *g)
{
   struct selftest_writer *w = &g->w;
   bool in_vertices = g->ingredients & SELFTEST_IN_VERTICES;
   g->place = selftest_temp(w);
   if (in_vertices)
      selftest_line(w, "MUL %s, IN[1].xyyx, %s", g->place.text,
                    selftest_vector(w, SELFTEST_CELL, SELFTEST_CELL, 3, 5).text);
   else
      selftest_line(w, "FLR %s, IN[0]", g->place.text);

   for (unsigned i = 0; i < w->num_hashes; i++) {
      struct selftest_name hash = selftest_temp(w);
      selftest_line(w, "MAD %s, %s.yxwz, %s, %s", hash.text, g->place.text,
                    selftest_number(w, 2 * i + 2).text, g->place.text);
      selftest_line(w, "MUL %s, %s, %s", hash.text, hash.text,
                    selftest_number(w, SELFTEST_HASH.step).text);
      selftest_line(w, "FRC %s, %s", hash.text, hash.text);
      selftest_define(w, hash, 4, SELFTEST_HASH, true);
   }
   w->inexact_sum = selftest_temp(w);
   selftest_line(w, "MOV %s, %s", w->inexact_sum.text, selftest_number(w, 0).text);
   for (unsigned i = 0; i < ARRAY_LENGTH && g->ingredients & SELFTEST_LOCAL_ARRAYS; i++)
      selftest_line(w, "MOV TEMP[%u], %s", i, selftest_pick_hash(w).text);

   struct selftest_name centred = selftest_temp(w), quarter = selftest_number(w, QUARTERS.step);
   selftest_line(w, "MAD %s, %s, %s, %s", centred.text, g->place.text, quarter.text,
                 selftest_number(w, -QUARTERS.bound).text);
   selftest_define(w, centred, 4, QUARTERS, true);
   for (unsigned i = 0; i < NUM_LITERALS; i++) {
      float lanes[4];
      for (unsigned lane = 0; lane < 4; lane++)
         lanes[lane] = selftest_random_constant(w->random);
      selftest_define(w, selftest_vector(w, lanes[0], lanes[1], lanes[2], lanes[3]), 4, QUARTERS,
                      true);
   }
   for (unsigned i = 0; i < 2; i++)
      selftest_define(w, selftest_name("CONST[%u]", 3 + i), 4, QUARTERS, true);
   for (unsigned i = 1; i <= 2 && !in_vertices; i++)
      selftest_define(w, selftest_name("IN[%u]", i), 4, INTERPOLATED, true);
}

/* The colour is a triangle wave of the total, which has no step for an error to fall over. */
static void write_outputs(struct generator *g)
{
   struct selftest_writer *w = &g->w;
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

   if (g->ingredients & SELFTEST_IN_VERTICES)
      selftest_line(w, "MOV OUT[1], IN[0]");
   if (g->ingredients & SELFTEST_DEPTH_OUTPUT)
      selftest_line(w, "MOV OUT[1].z, %s", first_hash);
}

static const char *whole_text(const struct generator *g, unsigned ingredients)
{
   struct gir_text text = { g->w.code.arena };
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
   gir_text_printf(&text,
                   "DCL CONST[0..%u]\nDCL TEMP[0..%u], ARRAY(1)\nDCL TEMP[%u..%u]\nDCL ADDR[0]\n"
                   "%s%sEND\n",
                   (ingredients & SELFTEST_MANY_CONSTANTS ? SELFTEST_CONSTANTS : FEW_CONSTANTS) - 1,
                   ARRAY_LENGTH - 1, ARRAY_LENGTH, g->w.num_temps - 1,
                   gir_text_string(&g->w.immediates), gir_text_string(&g->w.code));
   return gir_text_string(&text);
}

struct selftest_shaders selftest_generate(struct gir_arena *arena, struct check_random *random,
                                          unsigned ingredients, unsigned num_statements)
{
   struct generator g = {
      { random,
        { arena },
        { arena },
        .num_temps = ARRAY_LENGTH,
        .inexact_left = MOST_INEXACT,
        .num_hashes = ingredients & SELFTEST_PRESSURE ? MOST_HASHES : 1 },
      ingredients,
   };
   define_inputs(&g);
   uint32_t num_inputs = g.w.values.count;
   gir_for_each_bit (bit, ingredients & STATEMENT_INGREDIENTS)
      adders[bit](&g);
   do {
      unsigned count = GIR_MIN(num_statements, STATEMENTS_IN_SCOPE);
      add_statements(&g, count, STATEMENT_INGREDIENTS);
      selftest_fold(&g.w, num_inputs);
      num_statements -= count;
   } while (num_statements);
   write_outputs(&g);

   const char *text = whole_text(&g, ingredients);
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
