/* Carries out one `run` line on the interpreter. */
#include "runner.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 1e-5f

struct lane {
   enum { LANE_ANY, LANE_UNDEFINED, LANE_FLOAT, LANE_BITS } kind;
   uint32_t bits;
};

/* The right side of an `=`. */
struct quad_value {
   struct gir_place place;
   struct lane lanes[GIR_QUAD][4];
};

struct run_line {
   struct gir_scanner *s;
   struct gir_interp *interp;
   struct gir_run run;
   uint32_t *uniforms, *inputs[GIR_QUAD];
   const char *when;
};

static struct lane parse_lane(struct gir_scanner *s)
{
   if (gir_scan_accept(s, "_"))
      return (struct lane){ LANE_ANY };
   if (gir_scan_accept(s, "undef"))
      return (struct lane){ LANE_UNDEFINED };

   struct gir_literal literal = gir_scan_literal(s);
   return (struct lane){ literal.numbers.items[0].kind <= GIR_NUMBER_FLOAT ? LANE_FLOAT : LANE_BITS,
                         gir_literal_lane(s, &literal, 0, GIR_FLOAT, 32) };
}

static void parse_vector(struct gir_scanner *s, struct lane lanes[4])
{
   bool bracketed = gir_scan_accept(s, "(");
   unsigned count = 0;
   do
      lanes[count++] = parse_lane(s);
   while (bracketed && count < 4 && gir_scan_accept(s, ","));
   if (bracketed)
      gir_scan_expect(s, ")");
}

static struct quad_value parse_value(struct gir_scanner *s)
{
   gir_scan_expect(s, "=");
   struct quad_value value = { gir_scan_place(s) };
   parse_vector(s, value.lanes[0]);
   bool differs = gir_scan_peek(s) == '|';
   for (unsigned i = 1; i < GIR_QUAD; i++) {
      if (differs) {
         gir_scan_expect(s, "|");
         parse_vector(s, value.lanes[i]);
      } else {
         memcpy(value.lanes[i], value.lanes[0], sizeof(value.lanes[0]));
      }
   }
   return value;
}

static bool is_named(struct gir_name name, const char *word)
{
   return name.length == strlen(word) && memcmp(name.chars, word, name.length) == 0;
}

/* Whether the name is `prefix` and the number of a slot that the shader has. */
static bool names_slot(const struct run_line *line, struct gir_name name, const char *prefix,
                       enum gir_mode mode, size_t *slot)
{
   size_t length = strlen(prefix);
   if (name.length <= length || memcmp(name.chars, prefix, length) != 0)
      return false;

   char *end;
   *slot = strtoul(name.chars + length, &end, 10);
   return end == name.chars + name.length &&
          (mode != GIR_MODE_OUTPUT || *slot < gir_interp_num_slots(line->interp, mode));
}

static void set_words(void *words, const struct lane *lanes, size_t count)
{
   for (size_t i = 0; i < count; i++)
      memcpy((char *)words + i * sizeof(uint32_t), &lanes[i].bits, sizeof(uint32_t));
}

/* A slot that passes have made unused may still be set. */
static void set_slot(uint32_t *words, struct gir_slots slots, size_t slot, const struct lane *lanes)
{
   if (slot < slots.count)
      set_words(&words[4 * slot], lanes, 4);
}

static void parse_setting(struct run_line *line)
{
   struct gir_place place = gir_scan_place(line->s);
   struct gir_name name = gir_scan_name(line->s);
   struct quad_value value = parse_value(line->s);
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      struct gir_invocation *invocation = &line->run.invocations[i];
      const struct lane *lanes = value.lanes[i];
      size_t slot;
      if (names_slot(line, name, "in", GIR_MODE_INPUT, &slot))
         set_slot(line->inputs[i], invocation->inputs, slot, lanes);
      else if (names_slot(line, name, "u", GIR_MODE_UNIFORM, &slot))
         set_slot(line->uniforms, line->run.uniforms, slot, lanes);
      else if (is_named(name, "frag_coord"))
         set_words(invocation->frag_coord, lanes, 4);
      else if (is_named(name, "point_coord"))
         set_words(invocation->point_coord, lanes, 2);
      else if (is_named(name, "front_face"))
         invocation->front_face = lanes->bits;
      else if (is_named(name, "vertex_id"))
         invocation->vertex_id = lanes->bits;
      else if (is_named(name, "instance_id"))
         invocation->instance_id = lanes->bits;
      else
         gir_scan_fail(line->s, place, "`%.*s` cannot be set", GIR_NAME_ARGS(name));
   }
}

static void sample(void *data __attribute__((unused)), const struct gir_lookup *lookup,
                   float texels[GIR_QUAD][4])
{
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      const struct gir_lookup_point *at = &lookup->points[i];
      float texel[] = { at->coord[0], at->coord[1], at->coord[2] + at->bias + at->lod,
                        (float)lookup->texture };
      for (unsigned lane = 0; lane < 4; lane++)
         texels[i][lane] =
            lookup->flags & GIR_TEX_SHADOW ? (float)(at->comparator <= texel[0]) : texel[lane];
   }
}

static bool lane_agrees(struct lane expected, uint32_t bits, bool defined, bool after_passes)
{
   float want = gir_bits_float(expected.bits), got = gir_bits_float(bits);
   switch (expected.kind) {
   case LANE_UNDEFINED: return after_passes || !defined;
   case LANE_BITS: return defined && bits == expected.bits;
   case LANE_FLOAT:
      return defined &&
             (got == want || (isnan(got) && isnan(want)) ||
              (isfinite(want) && fabsf(got - want) <= TOLERANCE * fmaxf(fabsf(want), 1)));
   default: return true;
   }
}

static void check_output(struct run_line *line, size_t slot, bool after_passes)
{
   struct quad_value value = parse_value(line->s);
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      const struct gir_result_slot *got = &line->run.invocations[i].outputs[slot];
      for (unsigned lane = 0; lane < 4 && !line->run.invocations[i].discarded; lane++) {
         bool defined = got->defined >> lane & 1;
         if (!lane_agrees(value.lanes[i][lane], got->words[lane], defined, after_passes))
            gir_scan_fail(line->s, value.place, "%s, out%zu.%c of invocation %u is %.9g (%#x, %s)",
                          line->when, slot, GIR_LANE_LETTERS[lane], i,
                          gir_bits_float(got->words[lane]), (unsigned)got->words[lane],
                          defined ? "defined" : "undefined");
      }
   }
}

/* After a flag's name: the invocations that it holds for. */
static unsigned parse_invocations(struct gir_scanner *s)
{
   if (gir_scan_peek(s) != '=')
      return gir_mask(GIR_QUAD);

   struct quad_value value = parse_value(s);
   unsigned mask = 0;
   for (unsigned i = 0; i < GIR_QUAD; i++)
      mask |= (unsigned)(value.lanes[i][0].bits != 0) << i;
   return mask;
}

static void check_results(struct run_line *line, bool ended, bool after_passes)
{
   struct gir_scanner *s = line->s;
   struct gir_place start = gir_scan_place(s);
   unsigned discarded = 0, undefined_flow = 0;
   bool endless = false;
   do {
      struct gir_place place = gir_scan_place(s);
      struct gir_name name = gir_scan_name(s);
      size_t slot;
      if (names_slot(line, name, "out", GIR_MODE_OUTPUT, &slot))
         check_output(line, slot, after_passes);
      else if (is_named(name, "discard"))
         discarded = parse_invocations(s);
      else if (is_named(name, "undefined_flow"))
         undefined_flow = parse_invocations(s);
      else if (is_named(name, "endless"))
         endless = true;
      else
         gir_scan_fail(s, place, "%s, there is no `%.*s`", line->when, GIR_NAME_ARGS(name));
      gir_scan_accept(s, ",");
   } while (gir_scan_peek(s) != '\n');

   if (ended == endless)
      gir_scan_fail(s, start, "%s, the run %s", line->when, ended ? "ends" : "does not end");
   for (unsigned i = 0; i < GIR_QUAD; i++) {
      const struct gir_invocation *got = &line->run.invocations[i];
      if (got->discarded != (discarded >> i & 1))
         gir_scan_fail(s, start, "%s, discard is %d in invocation %u", line->when, got->discarded,
                       i);
      if (got->undefined_flow != (undefined_flow >> i & 1) &&
          (got->undefined_flow || !after_passes))
         gir_scan_fail(s, start, "%s, undefined_flow is %d in invocation %u", line->when,
                       got->undefined_flow, i);
   }
}

static struct gir_slots new_slots(const struct run_line *line, enum gir_mode mode, uint32_t **words)
{
   uint32_t count = gir_interp_num_slots(line->interp, mode);
   *words = GIR_NEW(line->s->arena, uint32_t, 4 * (size_t)count);
   return (struct gir_slots){ *words, count };
}

void check_run(struct gir_scanner *s, const struct gir_shader *shader, bool after_passes)
{
   struct run_line line = {
      s,
      gir_interp_create(shader),
      { .num_invocations = GIR_QUAD, .max_steps = 100000, .texture = sample },
      .when = after_passes ? "after the passes" : "as written",
   };
   if (!line.interp)
      return;

   line.run.uniforms = new_slots(&line, GIR_MODE_UNIFORM, &line.uniforms);
   gir_apply_initializers(shader, line.uniforms, line.run.uniforms.count);
   for (unsigned i = 0; i < GIR_QUAD; i++)
      line.run.invocations[i].inputs = new_slots(&line, GIR_MODE_INPUT, &line.inputs[i]);
   for (; !s->failed && !gir_scan_accept(s, "gives"); gir_scan_accept(s, ","))
      parse_setting(&line);

   check_results(&line, gir_interp_run(line.interp, &line.run) == GIR_RUN_DONE, after_passes);
}
