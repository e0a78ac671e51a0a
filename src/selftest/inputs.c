/* Statements that read textures, neighbours, built-in values and arrays. */
#include "selftest/writer.h"

#include <math.h>

#define TEXEL_ERROR 0x1p-8f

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

void selftest_add_lookup(struct selftest_writer *w)
{
   static const char *const varyings[] = { "IN[1]", "IN[1].xyzz", "IN[1].zwww", "IN[1].yxzw" };
   bool in_vertices = w->ingredients & SELFTEST_IN_VERTICES;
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
void selftest_add_cube_lookup(struct selftest_writer *w)
{
   if (check_one_in(w->random, 3)) {
      look_up(w, "TEX", "IN[1]", SELFTEST_UNIT_CUBE, 0);
      return;
   }
   struct selftest_name at;
   float error = make_coordinates(w, &at), major = check_one_in(w->random, 2) ? 2 : -2;
   char axis = "xyz"[check_random_below(w->random, 3)];
   selftest_line(w, "MOV %s.%c, %s", at.text, axis, selftest_number(w, major).text);
   look_up(w, w->ingredients & SELFTEST_BIASED_LOOKUPS ? "TXB" : "TEX", at.text, SELFTEST_UNIT_CUBE,
           error);
}

/* The varying alone would choose the first level, and the cell's row adds a whole number. */
static struct selftest_name coordinates_with_level(struct selftest_writer *w)
{
   struct selftest_name at = selftest_temp(w);
   selftest_line(w, "MUL %s.w, %s.yyyy, %s", at.text, w->place.text,
                 selftest_number(w, 1.0f / SELFTEST_CELL).text);
   selftest_line(w, "FLR %s.w, %s", at.text, at.text);
   selftest_line(w, "MOV %s.xyz, IN[1]", at.text);
   return at;
}

void selftest_add_biased_lookup(struct selftest_writer *w)
{
   look_up(w, "TXB", coordinates_with_level(w).text, SELFTEST_UNIT_MIPMAPPED, 0);
}

void selftest_add_level_lookup(struct selftest_writer *w)
{
   look_up(w, "TXL", coordinates_with_level(w).text, SELFTEST_UNIT_MIPMAPPED, 0);
}

void selftest_add_gradient_lookup(struct selftest_writer *w)
{
   struct selftest_name at = coordinates_with_level(w), step = selftest_temp(w);
   selftest_line(w, "EX2 %s, %s.wwww", step.text, at.text);
   selftest_line(w, "MUL %s, %s, %s", step.text, step.text,
                 selftest_vector(w, 1.0f / SELFTEST_SIZE, 0, 0, 0).text);
   look_up(w, "TXD", selftest_name("IN[1], %s, %s.yxzw", step.text, step.text).text,
           SELFTEST_UNIT_MIPMAPPED, 0);
}

/* Other inputs */

/* Of a linear function, for which it does not matter which neighbours a GPU takes. */
void selftest_add_derivative(struct selftest_writer *w)
{
   bool vector = check_one_in(w->random, 2);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MUL %s, %s, CONST[1]", result.text, w->place.text);
   selftest_line(w, "MAD %s, %s.yxwz, CONST[2], %s", result.text, w->place.text, result.text);
   selftest_line(w, "%s %s.%s, %s", check_one_in(w->random, 2) ? "DDX" : "DDY", result.text,
                 vector ? "xyzw" : "x", result.text);
   selftest_define(w, result, vector ? 4 : 1, (struct selftest_range){ 4, SELFTEST_QUARTERS.step },
                   false);
}

void selftest_add_built_in(struct selftest_writer *w)
{
   struct selftest_name result = selftest_temp(w);
   if (check_one_in(w->random, 3)) {
      selftest_line(w, "SSG %s.x, IN[4].xxxx", result.text);
      selftest_define(w, result, 1, (struct selftest_range){ 1, 1 }, false);
   } else if (check_one_in(w->random, 2)) {
      selftest_line(w, "MOV %s.xy, IN[3].zwzw", result.text);
      selftest_define(w, result, 2, SELFTEST_INTERPOLATED, false);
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

void selftest_add_indexed_constant(struct selftest_writer *w)
{
   set_address(w, SELFTEST_FEW_CONSTANTS / 2);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MOV %s, CONST[ADDR[0].x+%u]", result.text,
                 check_random_below(w->random, SELFTEST_FEW_CONSTANTS / 2));
   selftest_define(w, result, 1 + check_random_below(w->random, 4), SELFTEST_QUARTERS, false);
}

void selftest_add_array_access(struct selftest_writer *w)
{
   static const char *const masks[] = { "xyzw", "x", "y", "xy", "zw" };
   set_address(w, SELFTEST_ARRAY_LENGTH);
   const char *mask = CHECK_PICK(w->random, masks);
   selftest_line(w, "MOV TEMP[ADDR[0].x](1).%s, %s", mask, selftest_pick_hash(w).text);
   set_address(w, SELFTEST_ARRAY_LENGTH);
   struct selftest_name result = selftest_temp(w);
   selftest_line(w, "MOV %s, TEMP[ADDR[0].x](1)", result.text);
   selftest_define(w, result, 1 + check_random_below(w->random, 4), SELFTEST_HASH, false);
}

void selftest_add_many_constants(struct selftest_writer *w)
{
   struct selftest_name sum = selftest_temp(w);
   selftest_line(w, "MOV %s, %s", sum.text, w->place.text);
   for (unsigned i = 0; i < SELFTEST_CONSTANTS; i++)
      selftest_line(w, "ADD %s, %s, CONST[%u]", sum.text, sum.text, i);
   selftest_line(w, "MUL %s, %s, %s", sum.text, sum.text,
                 selftest_number(w, SELFTEST_QUARTERS.step).text);
   selftest_line(w, "FRC %s, %s", sum.text, sum.text);
   selftest_define(w, sum, 4, SELFTEST_HASH, false);
   w->ingredients &= ~SELFTEST_MANY_CONSTANTS; /* twice would make a long program */
}
