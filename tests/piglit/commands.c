/* The commands of piglit's shader_runner that the harness has, and GL's initial state. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

static void copy_floats(float *floats, const double *numbers, unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      floats[i] = (float)numbers[i];
}

/* ---- State ---- */

static void clear(struct gl *gl, const struct command *c __attribute__((unused)))
{
   gl->background = gl->clear_value;
   gl->draws.count = 0;
}

enum setting { CLEAR_COLOR, CLEAR_DEPTH, COLOR, TOLERANCE };

static void set_floats(struct gl *gl, const struct command *c)
{
   float *settings[] = { gl->clear_value.color, &gl->clear_value.depth, gl->color, gl->tolerance };
   copy_floats(settings[c->form->variant], c->numbers, c->num_numbers);
}

static void test_depth(struct gl *gl, const struct command *c)
{
   gl->state.tests_depth = c->form->variant;
}

static void light_two_sides(struct gl *gl, const struct command *c)
{
   gl->state.two_sided = c->form->variant;
}

static void shade_flat(struct gl *gl, const struct command *c)
{
   gl->state.flat = c->form->variant;
}

static void enable_clip_plane(struct gl *gl, const struct command *c)
{
   unsigned plane = strtoul(c->rest, NULL, 10) % NUM_CLIP_PLANES;
   gl->state.clip_enables &= ~(1u << plane);
   gl->state.clip_enables |= c->form->variant << plane;
}

static void set_clip_plane(struct gl *gl, const struct command *c)
{
   memcpy(gl->state.clip_planes[(unsigned)c->numbers[0] % NUM_CLIP_PLANES], &c->numbers[1],
          sizeof(double[4]));
}

/* As in GL, setting a uniform that the program never uses does nothing. */
static void uniform(struct gl *gl, const struct command *c)
{
   const char *after_type = strchrnul(c->rest, ' ');
   set_uniform(gl, after_type + strspn(after_type, " "), c->numbers, c->num_numbers);
}

static void set_light(struct gl *gl, unsigned light, const char *member, const double *values)
{
   struct gir_text path = { gl->arena };
   gir_text_printf(&path, "gl_LightSource[%u].%s", light, member);
   set_uniform(gl, gir_text_string(&path), values, 4);
}

static void light(struct gl *gl, const struct command *c)
{
   set_light(gl, (unsigned)c->numbers[0], c->form->variant ? "diffuse" : "position",
             &c->numbers[1]);
}

/* The model-view matrix is always the identity. */
static void set_projection(struct gl *gl, const double *matrix)
{
   set_uniform(gl, "gl_ProjectionMatrix", matrix, 16);
   set_uniform(gl, "gl_ModelViewProjectionMatrix", matrix, 16);
}

static void ortho(struct gl *gl, const struct command *c)
{
   const double window[] = { 0, gl->script->width, 0, gl->script->height };
   const double *edges = c->num_numbers ? c->numbers : window;
   double left = edges[0], right = edges[1], bottom = edges[2], top = edges[3];
   const double matrix[4][4] = {
      { 2 / (right - left) },
      { 0, 2 / (top - bottom) },
      { 0, 0, -1 },
      { (left + right) / (left - right), (bottom + top) / (bottom - top), 0, 1 },
   };
   set_projection(gl, (const double *)matrix);
}

static void frustum(struct gl *gl, const struct command *c)
{
   const double *n = c->numbers;
   double left = n[0], right = n[1], bottom = n[2], top = n[3], near = n[4], far = n[5];
   const double matrix[4][4] = {
      { 2 * near / (right - left) },
      { 0, 2 * near / (top - bottom) },
      { (right + left) / (right - left), (top + bottom) / (top - bottom),
        (near + far) / (near - far), -1 },
      { 0, 0, 2 * near * far / (near - far) },
   };
   set_projection(gl, (const double *)matrix);
}

static void set_builtin_state(struct gl *gl)
{
   static const double identity[16] = { [0] = 1, [5] = 1, [10] = 1, [15] = 1 };
   static const double identity3[9] = { [0] = 1, [4] = 1, [8] = 1 };
   static const double black[4] = { 0, 0, 0, 1 }, white[4] = { 1, 1, 1, 1 };
   set_projection(gl, identity);
   set_uniform(gl, "gl_ModelViewMatrix", identity, 16);
   set_uniform(gl, "gl_NormalMatrix", identity3, 9);
   set_light(gl, 0, "ambient", black);
   set_light(gl, 0, "diffuse", white);
   set_light(gl, 0, "constantAttenuation", white);
}

/* ---- Textures ---- */

static struct texture *new_texture(struct gl *gl, double unit, double width, double height)
{
   gl->bound_texture = &gl->state.textures[(unsigned)unit % NUM_TEXTURE_UNITS];
   *gl->bound_texture = (struct texture){ width, height, floor(width / 2), floor(height / 2) };
   return gl->bound_texture;
}

static void rgbw_texture(struct gl *gl, const struct command *c)
{
   static const float rgbw[4][4] = {
      { 1, 0, 0, 1 }, { 0, 1, 0, 1 }, { 0, 0, 1, 1 }, { 1, 1, 1, 1 }
   };
   memcpy(new_texture(gl, c->numbers[0], c->numbers[1], c->numbers[2])->quarters, rgbw,
          sizeof(rgbw));
}

static void checkerboard_texture(struct gl *gl, const struct command *c)
{
   struct texture *texture = new_texture(gl, c->numbers[0], c->numbers[2], c->numbers[3]);
   for (unsigned i = 0; i < 4; i++)
      copy_floats(texture->quarters[i], &c->numbers[i == 1 || i == 2 ? 8 : 4], 4);
}

static void quads_texture(struct gl *gl, const struct command *c)
{
   struct texture *texture = new_texture(gl, c->numbers[0], c->numbers[2], c->numbers[3]);
   texture->split_x = c->numbers[4];
   texture->split_y = c->numbers[5];
   for (unsigned i = 0; i < 4; i++)
      copy_floats(texture->quarters[i], &c->numbers[6 + 4 * i], 4);
}

static void shadow_texture(struct gl *gl, const struct command *c)
{
   new_texture(gl, c->numbers[0], c->numbers[1], 1)->passes = COMPARE_GREATER;
}

static void compare_func(struct gl *gl, const struct command *c)
{
   gl->bound_texture->passes = c->form->variant;
}

/* ---- Drawing and probing ---- */

enum { IN_PIXELS = 1 };

static void draw_rect(struct gl *gl, const struct command *c)
{
   const double *n = c->numbers;
   struct attribute attributes[] = { { "gl_Vertex", 2 }, { "gl_MultiTexCoord0", 2 } };
   float values[4][4];
   for (unsigned corner = 0; corner < 4; corner++) {
      for (unsigned axis = 0; axis < 2; axis++) {
         unsigned far = corner >> axis & 1, size = axis ? gl->script->height : gl->script->width;
         double at = n[axis] + far * n[2 + axis];
         values[corner][axis] = (float)(c->form->variant == IN_PIXELS ? 2 * at / size - 1 : at);
         values[corner][2 + axis] = (float)(n[4 + axis] + far * n[6 + axis]);
      }
   }
   struct vertex_data data = { { attributes, 2 }, { (float *)values, 16 }, 4 };
   draw_arrays(gl, &data, TRIANGLE_STRIP, 0, 4);
}

static void draw(struct gl *gl, const struct command *c)
{
   draw_arrays(gl, &gl->script->vertex_data, c->form->variant, (uint32_t)c->numbers[0],
               (uint32_t)c->numbers[1]);
}

/* The variant is the number of channels, and the colour's numbers begin at `first`. */
enum { RGB = 3, RGBA = 4 };

static void probe_pixel(struct gl *gl, const struct command *c, unsigned first, double x, double y)
{
   unsigned column = (unsigned)fmin(x, gl->script->width - 1);
   unsigned row = (unsigned)fmin(y, gl->script->height - 1);
   struct pixel pixel = read_pixel(gl, column, row);
   for (unsigned i = 0; i < c->form->variant && !gl->diag->error; i++) {
      if (fabs(pixel.color[i] - c->numbers[first + i]) > gl->tolerance[i])
         FAIL(gl, "pixel (%u, %u) is (%.3f, %.3f, %.3f, %.3f)", column, row, pixel.color[0],
              pixel.color[1], pixel.color[2], pixel.color[3]);
   }
}

static void probe(struct gl *gl, const struct command *c)
{
   probe_pixel(gl, c, 2, c->numbers[0], c->numbers[1]);
}

static void probe_relative(struct gl *gl, const struct command *c)
{
   probe_pixel(gl, c, 2, (float)c->numbers[0] * (float)gl->script->width,
               (float)c->numbers[1] * (float)gl->script->height);
}

/* Takes an even grid of `steps` + 1 pixels a side, which includes the corners. */
static void probe_area(struct gl *gl, const struct command *c, unsigned first, const double rect[4],
                       unsigned steps)
{
   for (unsigned i = 0; i <= steps; i++) {
      for (unsigned j = 0; j <= steps; j++) {
         probe_pixel(gl, c, first, rect[0] + (rect[2] - 1) * i / steps,
                     rect[1] + (rect[3] - 1) * j / steps);
      }
   }
}

static void probe_rect(struct gl *gl, const struct command *c)
{
   probe_area(gl, c, 4, c->numbers, 1);
}

static void probe_all(struct gl *gl, const struct command *c)
{
   probe_area(gl, c, 0, (double[]){ 0, 0, gl->script->width, gl->script->height }, 4);
}

static void probe_depth(struct gl *gl, const struct command *c)
{
   float depth = read_pixel(gl, (unsigned)c->numbers[0], (unsigned)c->numbers[1]).depth;
   if (fabs(depth - c->numbers[2]) > 0.01)
      FAIL(gl, "the depth is %.3f", depth);
}

static const struct command_form forms[] = {
   { "link success" },
   { "hint *" },
   { "clear", 0, clear },
   { "clear color", 4, set_floats, CLEAR_COLOR },
   { "clear depth", 1, set_floats, CLEAR_DEPTH },
   { "color", 4, set_floats, COLOR },
   { "tolerance", 4, set_floats, TOLERANCE },
   { "enable GL_DEPTH_TEST", 0, test_depth, true },
   { "enable GL_VERTEX_PROGRAM_TWO_SIDE", 0, light_two_sides, true },
   { "enable GL_CLIP_PLANE*", 0, enable_clip_plane, true },
   { "disable GL_CLIP_PLANE*", 0, enable_clip_plane, false },
   { "clip plane", 5, set_clip_plane },
   { "shade model flat", 0, shade_flat, true },
   { "shade model smooth", 0, shade_flat, false },
   { "uniform *", 1, uniform },
   { "light GL_POSITION float", 5, light, false },
   { "light GL_DIFFUSE float", 5, light, true },
   { "ortho", 0, ortho },
   { "frustum", 6, frustum },
   { "texture rgbw", 3, rgbw_texture },
   { "texture checkerboard", 12, checkerboard_texture },
   { "texture quads", 22, quads_texture },
   { "texture shadow1D", 2, shadow_texture },
   { "texture shadow2D", 3, shadow_texture },
   { "texparameter 2D min nearest" },
   { "texparameter 2D mag nearest" },
   { "texparameter 1D depth_mode luminance" },
   { "texparameter 2D depth_mode luminance" },
   { "texparameter 1D compare_func never", 0, compare_func, 0 },
   { "texparameter 2D compare_func never", 0, compare_func, 0 },
   { "texparameter 1D compare_func equal", 0, compare_func, COMPARE_EQUAL },
   { "texparameter 2D compare_func equal", 0, compare_func, COMPARE_EQUAL },
   { "texparameter 1D compare_func greater", 0, compare_func, COMPARE_GREATER },
   { "texparameter 2D compare_func greater", 0, compare_func, COMPARE_GREATER },
   { "texparameter 1D compare_func always", 0, compare_func,
     COMPARE_LESS | COMPARE_EQUAL | COMPARE_GREATER },
   { "texparameter 2D compare_func always", 0, compare_func,
     COMPARE_LESS | COMPARE_EQUAL | COMPARE_GREATER },
   { "draw rect", 4, draw_rect },
   { "draw rect tex", 8, draw_rect },
   { "draw rect ortho", 4, draw_rect, IN_PIXELS },
   { "draw arrays GL_TRIANGLES", 2, draw, TRIANGLES },
   { "draw arrays GL_TRIANGLE_STRIP", 2, draw, TRIANGLE_STRIP },
   { "draw arrays GL_TRIANGLE_FAN", 2, draw, TRIANGLE_FAN },
   { "probe rgb", 5, probe, RGB },
   { "probe rgba", 6, probe, RGBA },
   { "relative probe rgb", 5, probe_relative, RGB },
   { "relative probe rgba", 6, probe_relative, RGBA },
   { "probe rect rgba", 8, probe_rect, RGBA },
   { "probe all rgb", 3, probe_all, RGB },
   { "probe all rgba", 4, probe_all, RGBA },
   { "probe warn all rgba", 4, probe_all, RGBA },
   { "probe depth", 3, probe_depth },
};

const struct command_form *find_command_form(const char *words, unsigned num_numbers)
{
   for (const struct command_form *form = forms; form < forms + GIR_COUNT_OF(forms); form++) {
      size_t fixed = strcspn(form->words, "*");
      if (strncmp(words, form->words, fixed) == 0 && (form->words[fixed] || !words[fixed]) &&
          form->num_numbers <= num_numbers)
         return form;
   }
   return NULL;
}

bool run_script(const struct script *script, const struct gir_program *program, const char *file)
{
   const struct gir_shader *vertex = program->stages[GIR_STAGE_VERTEX];
   struct gl gl = {
      .arena = vertex->arena,
      .diag = vertex->diag,
      .script = script,
      .color = { 1, 1, 1, 1 },
      .tolerance = { 0.01f, 0.01f, 0.01f, 0.01f },
      .clear_value.depth = 1,
      .background.depth = 1,
   };
   gl.bound_texture = gl.state.textures;
   if (!start_stage(&gl.vertex, vertex) ||
       !start_stage(&gl.fragment, program->stages[GIR_STAGE_FRAGMENT]))
      return false;

   set_builtin_state(&gl);
   for (uint32_t i = 0; i < script->commands.count && !gl.diag->error; i++) {
      const struct command *command = &script->commands.items[i];
      gl.place = (struct gir_place){ file, command->line };
      if (command->form->run)
         command->form->run(&gl, command);
   }
   return !gl.diag->error;
}
