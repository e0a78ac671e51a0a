/* Decodes a PP job's registers, and finds the tiles that it draws. */
#include "model/utgard/frame/frame.h"

#include "lima_pp/isa/ops.h"

#define TILE_STREAM_ALIGNMENT 32

static void decode_initial_values(struct frame *frame, const struct mali_reader *r,
                                  const uint32_t *words)
{
   const uint32_t *colour = &words[MALI_FRAME_COLOR.first / 32];
   frame->initial_depth_stencil =
      gir_field_get(words, MALI_FRAME_DEPTH) << 8 | gir_field_get(words, MALI_FRAME_STENCIL);
   if (frame->fp16) {
      struct texel_format given = { TEXEL_UNORM, { 16, 16, 16, 16 } };
      texel_pack(TILE_FP16, texel_unpack(given, colour), frame->initial_colour);
   } else {
      frame->initial_colour[0] = colour[0];
      mali_expect(r, words, MALI_FRAME_COLOR_1, colour[0], "initial colour");
   }
   mali_expect(r, words, MALI_FRAME_COLOR_2, frame->fp16 ? 0 : colour[0], "initial colour");
   mali_expect(r, words, MALI_FRAME_COLOR_3, frame->fp16 ? 0 : colour[0], "initial colour");
}

static void decode_registers(struct frame *frame, const struct mali_reader *r,
                             const uint32_t *words)
{
   /* Mesa does not mask the stencil value, and the GPU minds no bit of that word. */
   MALI_ONLY(r, words, MALI_PP_REGISTER_WORDS,
             MALI_FRAME_FIELDS(MALI_AS_ITEM) MALI_WORD(MALI_FRAME_STENCIL.first / 32));
   mali_expect(r, words, MALI_FRAME_EARLY_DEPTH, 1, "early depth");
   mali_expect(r, words, MALI_FRAME_ORIGIN_X, MALI_FRAME_ORIGIN_X_VALUE, "x origin");
   mali_expect(r, words, MALI_FRAME_SUBPIXEL, MALI_FRAME_SUBPIXEL_VALUE, "subpixel specifier");
   mali_expect(r, words, MALI_FRAME_TIE_BREAK, MALI_FRAME_TIE_BREAK_VALUE, "tie-break rule");
   mali_expect(r, words, MALI_FRAME_SCALE_AND_FLIP, MALI_FRAME_SCALE_AND_FLIP_VALUE,
               "scale and flip");
   mali_reach(MALI_AT(r, MALI_FRAME_DEFAULT_STATE), "the default render state",
              mali_get_address(words, MALI_FRAME_DEFAULT_STATE),
              sizeof(uint32_t[MALI_RENDER_STATE_WORDS]));

   frame->bounds =
      (struct raster_rect){ 0, 0, (int)gir_field_get(words, MALI_FRAME_LAST_COLUMN) + 1,
                            (int)gir_field_get(words, MALI_FRAME_LAST_ROW) + 1 };
   frame->height = ((float)gir_field_get(words, MALI_FRAME_ORIGIN_Y) + 1) / 2;
   frame->fp16 = gir_field_get(words, MALI_FRAME_FP16);
   frame->stack_slots = gir_field_get(words, MALI_FRAME_STACK_SIZE);
   mali_expect(r, words, MALI_FRAME_STACK_POINTER, frame->stack_slots, "stack pointer");
   decode_initial_values(frame, r, words);
}

static void add_tile(struct frame *frame, const struct mali_reader *r, unsigned x, unsigned y,
                     uint32_t block)
{
   if (mali_require(r, frame->tiles.count < MALI_MAX_TILES * MALI_MAX_TILES,
                    "there are more tiles than any frame has"))
      *GIR_PUSH(r->job->arena, frame->tiles) = (struct frame_tile){ *r, x, y, block };
}

static void read_tile_stream(struct frame *frame, const struct mali_reader *pointer,
                             uint32_t address)
{
   struct mali_reader r = { pointer->job, "tile stream", address };
   uint32_t words[MALI_TILE_WORDS];
   mali_require(pointer, address % TILE_STREAM_ALIGNMENT == 0, "the tile stream is misaligned");
   while (mali_ok(r.job) &&
          mali_fetch(r.word ? &r : pointer, "a tile", address + 4 * r.word, words, sizeof(words))) {
      if (gir_field_get(words, MALI_TILE_KIND) == MALI_TILE_STREAM_END) {
         MALI_ONLY(&r, words, MALI_TILE_WORDS, MALI_TILE_KIND);
         return;
      }
      MALI_ONLY(&r, words, MALI_TILE_WORDS, MALI_TILE_FIELDS(MALI_AS_ITEM));
      mali_expect(&r, words, MALI_TILE_KIND, MALI_TILE_BEGIN, "command");
      mali_expect(&r, words, MALI_TILE_CALL_LOW, MALI_TILE_CALL_LOW_VALUE, "command");
      mali_expect(&r, words, MALI_TILE_CALL_HIGH, MALI_TILE_CALL_HIGH_VALUE, "command");
      mali_expect(&r, words, MALI_TILE_FINISH, MALI_TILE_FINISH_VALUE, "command");
      add_tile(frame, &r, gir_field_get(words, MALI_TILE_X), gir_field_get(words, MALI_TILE_Y),
               mali_get_address(words, MALI_TILE_BLOCK));
      r.word += MALI_TILE_WORDS;
   }
}

static void run_dlbu(struct frame *frame, const struct mali_reader *r, const uint32_t *words)
{
   unsigned last_x = gir_field_get(words, MALI_DLBU_FRAME_LAST_X);
   unsigned last_y = gir_field_get(words, MALI_DLBU_FRAME_LAST_Y);
   unsigned shift_x =
      mali_get_code(r, words, MALI_DLBU_SHIFT_X, MALI_CODES_UP_TO(MALI_MAX_BLOCK_SHIFT), "shift");
   unsigned shift_y =
      mali_get_code(r, words, MALI_DLBU_SHIFT_Y, MALI_CODES_UP_TO(MALI_MAX_BLOCK_SHIFT), "shift");
   MALI_ONLY(r, words, MALI_DLBU_WORDS, MALI_DLBU_FIELDS(MALI_AS_ITEM));
   mali_expect(r, words, MALI_DLBU_BLOCK_SIZE, MALI_BLOCK_SIZE_CODE, "block size");
   mali_expect(r, words, MALI_DLBU_LAST_X, last_x, "last tile");
   mali_expect(r, words, MALI_DLBU_LAST_Y, last_y, "last tile");

   for (unsigned y = 0; y <= last_y; y++) {
      for (unsigned x = 0; x <= last_x; x++) {
         unsigned block = (y >> shift_y) * ((last_x >> shift_x) + 1) + (x >> shift_x);
         add_tile(frame, r, x, y,
                  gir_field_get(words, MALI_DLBU_BLOCKS) + block * MALI_BLOCK_BYTES);
      }
   }
}

static void choose_defect(struct frame *frame, const struct mali_reader *r)
{
   for (enum pp_op op = 0; op < PP_OP_COUNT; op++)
      frame->defects |= (uint64_t)!strcmp(pp_op_infos[op].name, r->job->defect) << op;
   mali_require(r, frame->defects, "there is no operation '%s' to give a defect", r->job->defect);
}

bool frame_decode(struct frame *frame, struct mali_job *job, const uint32_t *words)
{
   struct mali_reader r = { job, "frame", .from_kernel = true };
   *frame = (struct frame){ 0 };
   decode_registers(frame, &r, words);
   if (job->defect)
      choose_defect(frame, &r);
   for (unsigned i = 0; i < MALI_WRITE_BACK_UNITS; i++) {
      unsigned first = MALI_PP_WRITE_BACK + i * MALI_WRITE_BACK_WORDS;
      write_back_decode(&frame->write_backs[i], MALI_AT(&r, MALI_WORD(first)), words + first);
   }

   unsigned streams = job->is_mali450 ? MALI_450_TILE_STREAMS : MALI_400_TILE_STREAMS;
   unsigned stacks = job->is_mali450 ? MALI_450_STACKS : MALI_400_STACKS;
   bool uses_dlbu = job->is_mali450 && words[MALI_450_USE_DLBU];
   if (uses_dlbu)
      run_dlbu(frame, MALI_AT(&r, MALI_WORD(streams)), words + streams);
   for (unsigned core = 0; core < words[MALI_PP_CORES]; core++) {
      if (!uses_dlbu)
         read_tile_stream(frame, MALI_AT(&r, MALI_WORD(streams + core)), words[streams + core]);
      if (frame->stack_slots)
         mali_reach(MALI_AT(&r, MALI_WORD(stacks + core)), "stack", words[stacks + core],
                    (uint64_t)frame->stack_slots * MALI_STACK_SLOT_BYTES);
   }
   return mali_ok(job);
}
