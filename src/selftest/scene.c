/* The families of scenes, and the state that each varies. */
#include "selftest/scene.h"

#include "util/bits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct selftest_texture texture_of(enum gallite_resource_kind kind, uint32_t width,
                                          uint32_t height, bool mipmaps)
{
   uint32_t last_level = mipmaps ? gir_bit_width(GIR_MAX(width, height)) - 1 : 0;
   return (struct selftest_texture){
      { kind, GALLITE_FORMAT_R8G8B8A8_UNORM, width, height, .last_level = last_level },
      { { GALLITE_WRAP_CLAMP_TO_EDGE, GALLITE_WRAP_CLAMP_TO_EDGE, GALLITE_WRAP_CLAMP_TO_EDGE },
        GALLITE_FILTER_LINEAR,
        GALLITE_FILTER_LINEAR,
        mipmaps,
        .max_lod = last_level },
   };
}

/* Fixed functions */

static struct gallite_blend_equation random_equation(struct check_random *random)
{
   static const enum gallite_blend_factor factors[] = {
      GALLITE_FACTOR_ONE,         GALLITE_FACTOR_ZERO,
      GALLITE_FACTOR_SRC_COLOR,   GALLITE_FACTOR_INV_SRC_COLOR,
      GALLITE_FACTOR_SRC_ALPHA,   GALLITE_FACTOR_INV_SRC_ALPHA,
      GALLITE_FACTOR_DST_COLOR,   GALLITE_FACTOR_INV_DST_COLOR,
      GALLITE_FACTOR_DST_ALPHA,   GALLITE_FACTOR_INV_DST_ALPHA,
      GALLITE_FACTOR_CONST_COLOR, GALLITE_FACTOR_INV_CONST_COLOR,
      GALLITE_FACTOR_CONST_ALPHA, GALLITE_FACTOR_INV_CONST_ALPHA,
   };
   struct gallite_blend_equation equation = { check_random_below(random, GALLITE_BLEND_MAX + 1) };
   equation.src = CHECK_PICK(random, factors);
   equation.dst = CHECK_PICK(random, factors);
   return equation;
}

static void vary_blending(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   scene->format = number % 2 ? GALLITE_FORMAT_B8G8R8A8_UNORM : GALLITE_FORMAT_R8G8B8A8_UNORM;
   scene->blend.blends = true;
   scene->blend.rgb = random_equation(&scene->random);
   scene->blend.alpha = random_equation(&scene->random);
   if (number % 4 == 0)
      scene->blend.channels = 1 + check_random_below(&scene->random, GALLITE_CHANNEL_RGBA);
}

static struct gallite_stencil_face random_stencil(struct check_random *random, unsigned number)
{
   struct gallite_stencil_face face = { true, 1 + number % GALLITE_COMPARE_ALWAYS,
                                        .compare_mask = 7, .write_mask = 7 };
   face.fail = check_random_below(random, GALLITE_STENCIL_INVERT + 1);
   face.depth_fail = check_random_below(random, GALLITE_STENCIL_INVERT + 1);
   face.pass = check_random_below(random, GALLITE_STENCIL_INVERT + 1);
   return face;
}

/* Each pass that gets through adds to the colour, and so shows what the ones before it left. */
static void vary_tests(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   struct gallite_depth_stencil_alpha_state *tests = &scene->depth_stencil;
   tests->depth_test = true;
   tests->depth_write = check_one_in(&scene->random, 2);
   tests->depth_compare = 1 + number % GALLITE_COMPARE_ALWAYS;
   if (number >= GALLITE_COMPARE_ALWAYS) {
      tests->front = random_stencil(&scene->random, number / 2);
      tests->back = random_stencil(&scene->random, number / 3);
   }
   scene->passes = 3;
   scene->blend.blends = true;
   scene->blend.rgb = scene->blend.alpha =
      (struct gallite_blend_equation){ GALLITE_BLEND_ADD, GALLITE_FACTOR_CONST_ALPHA,
                                       GALLITE_FACTOR_INV_CONST_ALPHA };
}

static void test_depth(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   scene->depth_stencil.depth_test = true;
   scene->depth_stencil.depth_compare = number % 2 ? GALLITE_COMPARE_LESS : GALLITE_COMPARE_GREATER;
}

static void vary_geometry(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   static const enum gallite_component types[] = {
      GALLITE_COMPONENT_UINT8, GALLITE_COMPONENT_INT8,    GALLITE_COMPONENT_UINT16,
      GALLITE_COMPONENT_INT16, GALLITE_COMPONENT_FLOAT32,
   };
   scene->cell_type = types[number % GIR_COUNT_OF(types)];
   scene->rasterizer.cull = number % 3;
   scene->rasterizer.front_is_ccw = number % 2;
   scene->rasterizer.scissor = number % 4 == 0;
   scene->rasterizer.clip_planes = number >= GIR_COUNT_OF(types); /* so the host shades vertices */
   scene->depth_stencil.depth_test = true;
   scene->depth_stencil.depth_compare = GALLITE_COMPARE_LESS;
}

/* The picture straddles the corner of four tiles, for some sizes of tile. */
static void enlarge_target(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   scene->margin = 64 * (number / 2 + 1) - SELFTEST_SIZE / 2 + number % 4;
   vary_tests(scene, arena, number);
}

/* The picture's middle is a corner of bins on any a20x, and the cells reach one pixel over it. */
static void overlap_bins(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   scene->margin = 256 - SELFTEST_SIZE / 2;
   scene->shift = number % 2 ? 1 : -1;
}

/* Half the cells are culled, and show the colour. The tests in the others show the rest. */
static void reveal_clear(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   test_depth(scene, arena, number);
   scene->rasterizer.cull = GALLITE_FACE_BACK;
   if (number / 2 % 2) {
      scene->format = GALLITE_FORMAT_R8G8B8A8_UNORM;
      scene->depth_format = GALLITE_FORMAT_Z16_UNORM;
   } else {
      scene->depth_stencil.front =
         (struct gallite_stencil_face){ true, GALLITE_COMPARE_EQUAL, .compare_mask = UINT8_MAX };
   }
}

/* Textures */

static void show(struct selftest_scene *scene, struct gir_arena *arena,
                 struct selftest_texture texture, unsigned face)
{
   static const char *const targets[] = {
      [GALLITE_TEXTURE_2D] = "2D", [GALLITE_TEXTURE_3D] = "3D", [GALLITE_TEXTURE_CUBE] = "CUBE"
   };
   scene->textures[0] = texture;
   scene->shaders = selftest_show_texture(arena, targets[texture.info.kind], face);
}

/* Each pixel gets the very bits of a texel. */
static void show_noise(struct selftest_scene *scene, struct gir_arena *arena,
                       enum gallite_format format)
{
   struct selftest_texture texture =
      texture_of(GALLITE_TEXTURE_2D, SELFTEST_SIZE, SELFTEST_SIZE, false);
   texture.info.format = format;
   texture.sampler.min_filter = texture.sampler.mag_filter = GALLITE_FILTER_NEAREST;
   texture.noisy = true;
   show(scene, arena, texture, 0);
}

static void show_format(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   static const enum gallite_format formats[] = {
      GALLITE_FORMAT_R8G8B8A8_UNORM, GALLITE_FORMAT_R8G8B8X8_UNORM, GALLITE_FORMAT_B8G8R8A8_UNORM,
      GALLITE_FORMAT_B8G8R8X8_UNORM, GALLITE_FORMAT_B5G6R5_UNORM,   GALLITE_FORMAT_B5G5R5A1_UNORM,
      GALLITE_FORMAT_B4G4R4A4_UNORM, GALLITE_FORMAT_L8_UNORM,       GALLITE_FORMAT_A8_UNORM,
      GALLITE_FORMAT_L8A8_UNORM,
   };
   show_noise(scene, arena, formats[number % GIR_COUNT_OF(formats)]);
}

static void show_depth(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   show_noise(scene, arena,
              number % 2 ? GALLITE_FORMAT_Z16_UNORM : GALLITE_FORMAT_Z24_UNORM_S8_UINT);
}

static void vary_logic(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   show_noise(scene, arena, scene->format);
   scene->blend.has_logic_op = true;
   scene->blend.logic_op = number % 16;
}

static void narrow_target(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   scene->format = GALLITE_FORMAT_B5G6R5_UNORM;
   scene->depth_format = GALLITE_FORMAT_Z16_UNORM;
   scene->passes = 2;
   show_noise(scene, arena, scene->format);
   test_depth(scene, arena, number);
}

/* The shift keeps each vertex off the edges and centres of pixels. */
static void outline(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   show(scene, arena, scene->textures[0], 0);
   scene->shift = 0.375f;
   scene->rasterizer.front_mode = number % 2 ? GALLITE_POLYGON_POINT : GALLITE_POLYGON_LINE;
   scene->rasterizer.cull = GALLITE_FACE_BACK;
   scene->rasterizer.point_size = scene->rasterizer.line_width = 1;
}

static void vary_wrapping(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   (void)arena;
   static const enum gallite_wrap modes[] = { GALLITE_WRAP_REPEAT, GALLITE_WRAP_CLAMP_TO_EDGE,
                                              GALLITE_WRAP_MIRRORED_REPEAT };
   scene->textures[SELFTEST_UNIT_PLAIN].sampler.wrap[0] = modes[number % 3];
   scene->textures[SELFTEST_UNIT_PLAIN].sampler.wrap[1] = modes[number / 3 % 3];
}

/* The texture is so small that the border has a large share in the outer pixels. */
static void show_border(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   struct selftest_texture texture = texture_of(GALLITE_TEXTURE_2D, 2, 2, false);
   texture.sampler.wrap[number % 2] = GALLITE_WRAP_CLAMP;
   texture.sampler.wrap[1 - number % 2] = GALLITE_WRAP_CLAMP_TO_BORDER;
   for (unsigned i = 0; i < 4; i++)
      texture.sampler.border[i] = number / 2 % 2;
   show(scene, arena, texture, 0);
}

static struct selftest_texture at_level(struct selftest_texture texture, unsigned level)
{
   texture.sampler.min_lod = texture.sampler.max_lod = GIR_MIN(level, texture.info.last_level);
   return texture;
}

static void show_level(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   static const uint16_t sizes[][2] = {
      { 64, 64 }, { 256, 16 }, { 8, 128 }, { 100, 40 }, { 65, 65 }
   };
   const uint16_t *size = sizes[number % GIR_COUNT_OF(sizes)];
   struct selftest_texture texture = texture_of(GALLITE_TEXTURE_2D, size[0], size[1], true);
   unsigned level = number / GIR_COUNT_OF(sizes);
   texture.first_level = number % 3 ? 0 : level / 2;
   show(scene, arena, at_level(texture, level - texture.first_level), 0);
}

static void show_minified(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   uint32_t size = SELFTEST_SIZE << number;
   show(scene, arena, texture_of(GALLITE_TEXTURE_2D, size, size, true), 0);
}

static void show_face(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   enum { FACES = 6 };
   struct selftest_texture texture = texture_of(GALLITE_TEXTURE_CUBE, 64, 64, number >= FACES);
   show(scene, arena, at_level(texture, 1 + number % 4), number % FACES);
}

/* The quads along two edges of the picture reach into other faces. */
static void straddle_faces(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   show(scene, arena, texture_of(GALLITE_TEXTURE_CUBE, SELFTEST_SIZE, SELFTEST_SIZE, true),
        2 * number);
   scene->shift = 1;
}

static void show_slice(struct selftest_scene *scene, struct gir_arena *arena, unsigned number)
{
   struct selftest_texture texture = texture_of(GALLITE_TEXTURE_3D, 16, 16, number >= 3);
   texture.info.depth = 8;
   show(scene, arena, at_level(texture, number % 3), 1 + number);
}

#define ANYWHERE (SELFTEST_FUNCTIONS | SELFTEST_LOOKUPS | SELFTEST_BRANCHES)

static const struct selftest_family families[] = {
   { "arithmetic", .num_scenes = 60, .num_statements = 10 },
   { "functions", .num_scenes = 40, SELFTEST_FUNCTIONS, 10 },
   { "lookups", .num_scenes = 40, SELFTEST_LOOKUPS | SELFTEST_FUNCTIONS, 10, vary_wrapping },
   { "built-ins", .num_scenes = 12, SELFTEST_BUILT_INS, 6 },
   { "discards", .num_scenes = 12, SELFTEST_DISCARDS | SELFTEST_FUNCTIONS, 8 },
   { "branches", .num_scenes = 24, ANYWHERE | SELFTEST_DISCARDS, 2 },
   { "vertices", "a2xx", .num_scenes = 24, SELFTEST_IN_VERTICES | ANYWHERE, 10 },
   { "geometry", .num_scenes = 10, .vary = vary_geometry },
   { "blending", .num_scenes = 24, .vary = vary_blending },
   { "depth-and-stencil", .num_scenes = 21, .vary = vary_tests },
   { "logic", .num_scenes = 16, .vary = vary_logic },
   { "16-bit-target", .num_scenes = 2, .vary = narrow_target },
   { "tiles", .num_scenes = 12, SELFTEST_BUILT_INS, .vary = enlarge_target },
   { "texture-formats", .num_scenes = 10, .vary = show_format },

   { "clears", "a2xx", "Does a clear leave the colour, depth and stencil that it is given?", 4,
     .vary = reveal_clear },
   { "bin-edges", "a2xx", "Is a triangle drawn in a bin that it reaches by one pixel?", 2,
     .vary = overlap_bins },
   { "borders", "a2xx", "Are the black and the white border blended in as GL defines?", 4,
     .vary = show_border },
   { "lines-and-points", NULL, "Do lines and points cover the pixels that GL defines?", 2,
     .vary = outline },
   { "depth-textures", NULL, "Can a depth buffer be sampled?", 2, .vary = show_depth },
   { "depth-output", NULL, "Can the driver write a depth buffer as if it were colour?", 7,
     SELFTEST_DEPTH_OUTPUT, 4, vary_tests },
   { "mip-layout", NULL, "Are mipmap levels where the driver puts them?", 30, .vary = show_level },
   { "mip-selection", NULL, "Does minification choose the level that GL defines?", 4,
     .vary = show_minified },
   { "cube-layout", NULL, "Are a cube's faces and their levels where the driver puts them?", 12,
     .vary = show_face },
   { "cube-edges", "a2xx", "Does a quad that spans two faces get the level that GL defines?", 3,
     .vary = straddle_faces },
   { "slices", NULL, "Are a 3D texture's slices where the driver puts them?", 6,
     .vary = show_slice },
   { "cube-lookups", NULL, "Does a computed direction find its place on a cube?", 8,
     SELFTEST_CUBE_LOOKUPS, 4 },
   { "biased-lookups", NULL, "Does a pixel program's bias move the level?", 6,
     SELFTEST_BIASED_LOOKUPS | SELFTEST_CUBE_LOOKUPS, 4 },
   { "level-lookups", NULL, "Can a pixel program choose the level?", 6, SELFTEST_LEVEL_LOOKUPS, 4 },
   { "gradients", NULL, "Does get_gradients give the derivatives, in our order and signs?", 12,
     SELFTEST_DERIVATIVES, 4 },
   { "gradient-lookups", NULL, "Does a level that is computed from gradients come out right?", 4,
     SELFTEST_GRADIENT_LOOKUPS, 2 },
   { "high-constants", NULL, "Can a pixel program read c64 and up?", 3, SELFTEST_MANY_CONSTANTS },
   { "vertex-high-constants", "a2xx", "Can a vertex program read c64 and up?", 2,
     SELFTEST_IN_VERTICES | SELFTEST_MANY_CONSTANTS },
   { "address-register", NULL, "Can a pixel program index constants by a0?", 12,
     SELFTEST_INDEXED_CONSTANTS, 6 },
   { "vertex-address-register", "a2xx", "Can a vertex program index constants by a0?", 8,
     SELFTEST_IN_VERTICES | SELFTEST_INDEXED_CONSTANTS, 6 },
   { "local-arrays", .num_scenes = 12, SELFTEST_LOCAL_ARRAYS, 2 },
   { "spills", "mali400", .num_scenes = 16, SELFTEST_PRESSURE | SELFTEST_UNIFORM_LOOPS | ANYWHERE,
     12 },
   { "long-programs", NULL, "May a pixel program have more than 128 slots?", 6,
     .num_statements = 180 },
   { "long-vertex-programs", "a2xx", "May a vertex program have more than 384 slots?", 3,
     SELFTEST_IN_VERTICES, 380 },
   { "uniform-loops", NULL, "Does a loop work where all pixels agree?", 8, SELFTEST_UNIFORM_LOOPS },
   { "divergent-loops", NULL, "Does a loop work where pixels leave it at different times?", 16,
     SELFTEST_DIVERGENT_LOOPS | SELFTEST_BRANCHES | SELFTEST_LOOKUPS },
   { "vertex-loops", "a2xx", "Does a loop work where vertices leave it at different times?", 8,
     SELFTEST_IN_VERTICES | SELFTEST_DIVERGENT_LOOPS },
};

const struct selftest_family *selftest_family(const char *target, unsigned index)
{
   for (size_t i = 0; i < GIR_COUNT_OF(families); i++) {
      if ((!families[i].target || strcmp(families[i].target, target) == 0) && index-- == 0)
         return &families[i];
   }
   return NULL;
}

struct selftest_scene selftest_scene(struct gir_arena *arena, const struct selftest_family *family,
                                     unsigned number)
{
   struct selftest_scene scene = {
      .random = { XXH64(family->name, strlen(family->name), number) },
      .textures = {
         [SELFTEST_UNIT_PLAIN] = texture_of(GALLITE_TEXTURE_2D, 8, 8, false),
         [SELFTEST_UNIT_CUBE] = texture_of(GALLITE_TEXTURE_CUBE, 8, 8, false),
         [SELFTEST_UNIT_MIPMAPPED] = texture_of(GALLITE_TEXTURE_2D, SELFTEST_SIZE, SELFTEST_SIZE, true),
      },
      .cell_type = GALLITE_COMPONENT_FLOAT32,
      .format = GALLITE_FORMAT_B8G8R8A8_UNORM,
      .depth_format = GALLITE_FORMAT_Z24_UNORM_S8_UINT,
      .blend = { .channels = GALLITE_CHANNEL_RGBA },
      .passes = 1,
   };
   scene.shaders =
      selftest_generate(arena, &scene.random, family->ingredients, family->num_statements);
   if (family->vary)
      family->vary(&scene, arena, number);
   return scene;
}
