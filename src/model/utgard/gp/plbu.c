/* The PLBU: assembles primitives and bins them by their bounding boxes. Culling is left to the PP,
 * so that it agrees with the facing that fragments get. */
#include "model/common/assembly.h"
#include "model/utgard/gp/binner.h"
#include "model/utgard/gp/gp.h"

#include <math.h>

#define PRIMITIVE_TIME 16
#define FIRST_REGISTER MALI_PLBU_POSITIONS
#define BIT(reg) (1u << (MALI_PLBU_##reg - FIRST_REGISTER))

/* Other commands that leave a setting, numbered on from the registers. */
enum { MALI_PLBU_HAS_TABLE = MALI_PLBU_DEPTH_MAX + 1, MALI_PLBU_HAS_STRIDE, MALI_PLBU_HAS_STATE };

#define LAYOUT_SETTINGS (BIT(FRAME_SIZE) | BIT(BLOCK_SHAPE) | BIT(HAS_TABLE) | BIT(HAS_STRIDE))
#define VIEWPORT_SETTINGS \
   (BIT(VIEWPORT_MIN_X) | BIT(VIEWPORT_MAX_X) | BIT(VIEWPORT_MIN_Y) | BIT(VIEWPORT_MAX_Y))

struct plbu {
   const struct gp_job *gp;
   uint32_t registers[MALI_PLBU_DEPTH_MAX + 1 - FIRST_REGISTER];
   uint32_t settings; /* those that have been sent */
   uint32_t state, positions;
   struct raster_rect scissor;
   struct binner binner;
   uint32_t handovers_taken;
   bool ended;
};

struct draw {
   struct list_draw record;
   uint32_t address; /* of that */
   enum model_topology topology;
   uint32_t count, base;
   const uint8_t *indices;
   unsigned index_size;
   struct model_region positions, point_sizes;
   struct raster_rect bounds;
};

static uint32_t get(const struct plbu *p, enum mali_plbu_register reg)
{
   return p->registers[reg - FIRST_REGISTER];
}

static float get_float(const struct plbu *p, enum mali_plbu_register reg)
{
   return gir_bits_float(get(p, reg));
}

static bool require_settings(const struct plbu *p, const struct mali_reader *r, uint32_t settings,
                             const char *what)
{
   return mali_require(r, (p->settings & settings) == settings, "%s has not been set", what);
}

static bool open_lists(struct plbu *p, const struct mali_reader *r)
{
   return p->binner.lists || (require_settings(p, r, LAYOUT_SETTINGS, "the layout of the blocks") &&
                              binner_open(&p->binner, r));
}

/* NaN gives the lowest. */
static int to_pixel(float at)
{
   return at > -1 ? (int)GIR_MIN(at, RASTER_GUARD_BAND) : -1;
}

static struct raster_rect pixels_touched(float x0, float y0, float x1, float y1)
{
   return (struct raster_rect){ to_pixel(x0), to_pixel(y0), to_pixel(x1) + 1, to_pixel(y1) + 1 };
}

/* The GPU cuts no finer than tiles at the viewport. */
static struct raster_rect viewport_of(const struct plbu *p)
{
   return pixels_touched(
      get_float(p, MALI_PLBU_VIEWPORT_MIN_X), get_float(p, MALI_PLBU_VIEWPORT_MIN_Y),
      get_float(p, MALI_PLBU_VIEWPORT_MAX_X), get_float(p, MALI_PLBU_VIEWPORT_MAX_Y));
}

static bool bin_primitive(struct plbu *p, const struct mali_reader *r, const struct draw *draw,
                          uint32_t number)
{
   struct list_primitive primitive = { draw->address };
   unsigned corners = model_assemble(draw->topology, draw->count, number, primitive.vertices);
   float4 low = float4_all(INFINITY), high = -low;
   for (unsigned i = 0; i < 3; i++) {
      uint32_t *vertex = &primitive.vertices[i], index = 0;
      if (draw->indices) {
         memcpy(&index, draw->indices + (size_t)*vertex * draw->index_size, draw->index_size);
         *vertex = index - draw->base;
      }
      const float4 *position = (const void *)mali_item(r, "position", draw->positions, *vertex,
                                                       LIST_POSITION_BYTES, LIST_POSITION_BYTES);
      if (!position)
         return false;
      low = float4_min(*position, low);
      high = float4_max(*position, high);
   }

   float size = corners < 3 ? draw->record.fixed_size : 0;
   if (corners == 1 && !gir_field_get(&draw->record.setup, MALI_SETUP_FIXED_SIZE)) {
      const void *own = mali_item(r, "point size", draw->point_sizes, primitive.vertices[0], 4, 4);
      if (!own)
         return false;
      memcpy(&size, own, sizeof(size));
   }
   float margin = corners == 2 ? size / 2 + 2 : size / 2;
   struct raster_rect box =
      pixels_touched(low[0] - margin, low[1] - margin, high[0] + margin, high[1] + margin);
   /* One that reaches behind the eye can cover anything. */
   return high[3] <= 0 ||
          binner_add(&p->binner, r, primitive,
                     low[3] > 0 ? raster_intersect(box, draw->bounds) : draw->bounds);
}

static void choose_topology(const struct mali_reader *r, const uint32_t *words, struct draw *draw)
{
   static const struct {
      enum model_topology topology;
      enum list_shape shape;
      uint8_t multiple;
   } modes[] = {
      [MALI_POINTS] = { MODEL_POINTS, LIST_POINT, 1 },
      [MALI_LINES] = { MODEL_LINES, LIST_LINE, 2 },
      [MALI_LINE_LOOP] = { MODEL_LINE_LOOP, LIST_LINE, 1 },
      [MALI_LINE_STRIP] = { MODEL_LINE_STRIP, LIST_LINE, 1 },
      [MALI_TRIANGLES] = { MODEL_TRIANGLES, LIST_TRIANGLE, 3 },
      [MALI_TRIANGLE_STRIP] = { MODEL_TRIANGLE_STRIP, LIST_TRIANGLE, 1 },
      [MALI_TRIANGLE_FAN] = { MODEL_TRIANGLE_FAN, LIST_TRIANGLE, 1 },
      [MALI_QUADS] = { MODEL_QUADS, LIST_TRIANGLE, 4 },
      [MALI_QUAD_STRIP] = { MODEL_QUAD_STRIP, LIST_TRIANGLE, 2 },
      [MALI_POLYGON] = { MODEL_TRIANGLE_FAN, LIST_TRIANGLE, 1 },
      [MALI_RECTANGLE] = { MODEL_RECTANGLES, LIST_RECTANGLE, 3 },
   };
   unsigned mode = mali_get_code(r, words, MALI_DRAW_MODE,
                                 MALI_CODES_UP_TO(MALI_POLYGON) | 1 << MALI_RECTANGLE, "draw mode");
   draw->topology = modes[mode].topology;
   draw->record.shape = modes[mode].shape;
   draw->count = gir_field_get(words, MALI_DRAW_COUNT);
   mali_require(r,
                draw->count % modes[mode].multiple == 0 &&
                   model_primitive_count(draw->topology, draw->count),
                "a count of %u leaves a primitive incomplete, which hangs the GPU", draw->count);
   mali_require(r,
                gir_field_get(&draw->record.setup, MALI_SETUP_ORDINARY) == (mode != MALI_RECTANGLE),
                "the setup 0x%x is unproven for this mode", draw->record.setup);
}

static void find_vertices(const struct plbu *p, const struct mali_reader *r, const uint32_t *words,
                          struct draw *draw)
{
   struct list_draw *record = &draw->record;
   bool has_point_sizes;
   if (gir_field_get(words, MALI_DRAW_INDEXED)) {
      require_settings(p, r, BIT(INDICES) | BIT(POSITIONS), "the address of indices or positions");
      mali_require(r, get(p, MALI_PLBU_POSITIONS) == p->positions,
                   "the two addresses of the positions differ");
      draw->base = gir_field_get(words, MALI_DRAW_BASE);
      draw->index_size = 1u << gir_field_get(&record->setup, MALI_SETUP_INDEX_SIZE_LOG2);
      draw->indices = mali_reach(r, "indices", get(p, MALI_PLBU_INDICES),
                                 (uint64_t)draw->count * draw->index_size);
      has_point_sizes = p->settings & BIT(POINT_SIZES);
      record->point_sizes = get(p, MALI_PLBU_POINT_SIZES);
   } else {
      if (!mali_require(r, p->handovers_taken < p->gp->handovers.count,
                        "a draw without indices is unproven unless the VS shades it"))
         return;
      const struct gp_handover *handover = &p->gp->handovers.items[p->handovers_taken];
      has_point_sizes = handover->has_point_sizes;
      record->point_sizes = handover->point_sizes;
   }

   if (gir_field_get(&record->setup, MALI_SETUP_FIXED_SIZE))
      require_settings(p, r, BIT(FIXED_SIZE), "the size");
   else
      mali_require(r, record->shape > LIST_LINE || (record->shape == LIST_POINT && has_point_sizes),
                   "these primitives have no size");
   draw->positions = model_rest_of_buffer(r->job->memory, record->positions);
   draw->point_sizes = model_rest_of_buffer(r->job->memory, record->point_sizes);
}

static void run_draw(struct plbu *p, const struct mali_reader *r, const uint32_t *words)
{
   struct draw draw = {
      .record = { .setup = get(p, MALI_PLBU_SETUP),
                  .state = p->state,
                  .positions = p->positions,
                  .scissor = p->scissor,
                  .depth_range = { get_float(p, MALI_PLBU_DEPTH_MIN),
                                   get_float(p, MALI_PLBU_DEPTH_MAX) },
                  .fixed_size = get_float(p, MALI_PLBU_FIXED_SIZE) },
      .bounds = raster_intersect(p->scissor, viewport_of(p)),
   };
   GP_ONLY(r, words, MALI_DRAW_BASE, MALI_DRAW_COUNT, MALI_DRAW_MODE, MALI_DRAW_INDEXED);
   require_settings(p, r, BIT(SETUP) | BIT(HAS_STATE) | BIT(MAGIC), "the state of the draw");
   require_settings(p, r, VIEWPORT_SETTINGS, "the viewport");
   choose_topology(r, words, &draw);
   if (draw.record.shape != LIST_RECTANGLE)
      require_settings(p, r, BIT(DEPTH_MIN) | BIT(DEPTH_MAX), "the depth range");
   find_vertices(p, r, words, &draw);

   uint32_t count = model_primitive_count(draw.topology, draw.count);
   if (!mali_ok(r->job) || !open_lists(p, r) || !mali_spend(r, (uint64_t)count * PRIMITIVE_TIME) ||
       !binner_store(&p->binner, r, &draw.record, sizeof(draw.record), &draw.address))
      return;
   for (uint32_t i = 0; i < count && bin_primitive(p, r, &draw, i); i++)
      continue;
}

static void note_setting(struct plbu *p, const struct mali_reader *r, uint32_t setting)
{
   mali_require(r, !(setting & LAYOUT_SETTINGS) || !p->binner.lists,
                "changing the layout of the blocks after a draw is unproven");
   p->settings |= setting;
}

static void set_block_shape(struct binner_layout *layout, const struct mali_reader *r,
                            const uint32_t *words)
{
   MALI_ONLY(r, words, 1, MALI_BLOCK_SHIFT_X, MALI_BLOCK_SHIFT_Y, MALI_BLOCK_SHIFT_MIN);
   unsigned x =
      mali_get_code(r, words, MALI_BLOCK_SHIFT_X, MALI_CODES_UP_TO(MALI_MAX_BLOCK_SHIFT), "shift");
   unsigned y =
      mali_get_code(r, words, MALI_BLOCK_SHIFT_Y, MALI_CODES_UP_TO(MALI_MAX_BLOCK_SHIFT), "shift");
   mali_expect(r, words, MALI_BLOCK_SHIFT_MIN, GIR_MIN(GIR_MIN(x, y), 2), "the least shift");
   layout->shifts[0] = x;
   layout->shifts[1] = y;
}

static void set(struct plbu *p, const struct mali_reader *r, const uint32_t *words)
{
   uint32_t reg = gir_field_get(words, MALI_COMMAND_REGISTER);
   if (reg < FIRST_REGISTER || reg > MALI_PLBU_DEPTH_MAX ||
       (reg > MALI_PLBU_POINT_SIZES && reg < MALI_PLBU_VIEWPORT_MIN_Y)) {
      mali_fault(r, "the command 0x%08x is unproven", words[1]);
      return;
   }
   p->registers[reg - FIRST_REGISTER] = words[0];
   note_setting(p, r, 1u << (reg - FIRST_REGISTER));

   switch (reg) {
   case MALI_PLBU_MAGIC: mali_expect(r, words, GP_VALUE, 0, "the value"); break;
   case MALI_PLBU_BLOCK_SHAPE: set_block_shape(&p->binner.layout, r, words); break;
   case MALI_PLBU_FRAME_SIZE:
      MALI_ONLY(r, words, 1, MALI_LAST_TILE_X, MALI_LAST_TILE_Y);
      p->binner.layout.tiles[0] = gir_field_get(words, MALI_LAST_TILE_X) + 1;
      p->binner.layout.tiles[1] = gir_field_get(words, MALI_LAST_TILE_Y) + 1;
      break;
   case MALI_PLBU_SETUP:
      MALI_ONLY(r, words, 1, MALI_SETUP_BLOCK_SIZE, MALI_SETUP_INDEX_SIZE_LOG2,
                MALI_SETUP_FIXED_SIZE, MALI_SETUP_ORDINARY, MALI_SETUP_CULL_POSITIVE,
                MALI_SETUP_CULL_NEGATIVE);
      mali_expect(r, words, MALI_SETUP_BLOCK_SIZE, MALI_BLOCK_SIZE_CODE, "block size");
      mali_get_code(r, words, MALI_SETUP_INDEX_SIZE_LOG2, MALI_CODES_UP_TO(2), "index size");
      break;
   default: break;
   }
}

static void pass_semaphore(struct plbu *p, const struct mali_reader *r, const uint32_t *words)
{
   GP_ONLY(r, words, GP_VALUE);
   if (words[0] == MALI_PLBU_TAKE_VERTICES)
      mali_require(r, p->handovers_taken++ < p->gp->handovers.count,
                   "this semaphore waits for vertices that the VS never shades");
   else
      mali_expect(r, words, GP_VALUE, MALI_PLBU_BEFORE_ARRAYS, "the semaphore");
}

static void end(struct plbu *p, const struct mali_reader *r, const uint32_t *words)
{
   GP_ONLY(r, words, MALI_COMMAND_KIND);
   mali_require(r, p->handovers_taken == p->gp->handovers.count,
                "the VS signals %u draws, but the PLBU waits for %u", p->gp->handovers.count,
                p->handovers_taken);
   p->ended = open_lists(p, r);
   if (p->ended)
      binner_close(&p->binner);
}

static void run_command(void *state, const struct mali_reader *r, const uint32_t *words)
{
   struct plbu *p = state;
   if (!mali_require(r, !p->ended, "a command after the end is unproven"))
      return;
   switch (gir_field_get(words, MALI_COMMAND_KIND)) {
   case MALI_PLBU_DRAW: run_draw(p, r, words); break;
   case MALI_PLBU_SET: set(p, r, words); break;
   case MALI_PLBU_SEMAPHORE: pass_semaphore(p, r, words); break;
   case MALI_PLBU_END: end(p, r, words); break;
   case MALI_PLBU_BLOCK_TABLE:
      mali_require(r, gir_field_get(words, MALI_BLOCK_TABLE_MARK) && words[1] % 2,
                   "the command 0x%08x is unproven", words[1]);
      p->binner.layout.table = words[0];
      p->binner.layout.table_length = gir_field_get(words, MALI_BLOCK_TABLE_LAST) + 1;
      note_setting(p, r, BIT(HAS_TABLE));
      break;
   case MALI_PLBU_BLOCK_STRIDE:
      GP_ONLY(r, words, MALI_BLOCKS_PER_ROW);
      p->binner.layout.blocks_per_row = gir_field_get(words, MALI_BLOCKS_PER_ROW);
      note_setting(p, r, BIT(HAS_STRIDE));
      break;
   case MALI_PLBU_SCISSOR:
      p->scissor = (struct raster_rect){ (int)gir_field_get(words, MALI_SCISSOR_FIRST_COLUMN),
                                         (int)gir_field_get(words, MALI_SCISSOR_FIRST_ROW),
                                         (int)gir_field_get(words, MALI_SCISSOR_LAST_COLUMN) + 1,
                                         (int)gir_field_get(words, MALI_SCISSOR_LAST_ROW) + 1 };
      break;
   case MALI_PLBU_STATE:
      p->state = mali_get_address(words, MALI_STATE_ADDRESS);
      p->positions = mali_get_address(words, MALI_STATE_POSITIONS);
      note_setting(p, r, BIT(HAS_STATE));
      break;
   default: mali_fault(r, "the command 0x%08x is unproven", words[1]);
   }
}

bool gp_run_plbu(const struct gp_job *gp)
{
   const uint32_t *frame = gp->frame;
   struct plbu p = {
      gp,
      .scissor = { 0, 0, RASTER_GUARD_BAND, RASTER_GUARD_BAND },
      .binner = { .heap = frame[MALI_GP_HEAP_START], .heap_end = frame[MALI_GP_HEAP_END] },
   };
   struct mali_reader r = { gp->job, "frame", 0, MALI_GP_PLBU_END, true };
   return gp_run_stream(gp, MALI_GP_PLBU_START, "PLBU stream", run_command, &p) &&
          mali_require(&r, p.ended || frame[MALI_GP_PLBU_START] == frame[MALI_GP_PLBU_END],
                       "the PLBU stream has no end command");
}
