/* What the driver sends to the kernel, against what Mesa 26.2 sends for the same frames on a
 * Mali-450. The words here were not derived from our register tables. It runs on the model. */
#include "lima_pp/regs/kernel.h"
#include "scene.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <xf86drm.h>

/* Stands for a word that holds an address, or a choice of the compiler's. */
#define ANY 0xfeedfaceu

enum { SIZE = 250, MAX_BUFFERS = 64 };

/* The common layer says so for an axis that a texture lacks, where Mesa has "repeat". */
enum { R_CLAMPS_TO_EDGE = 1 << 19 };

static struct {
   struct {
      uint32_t address, size;
      const uint8_t *map;
   } buffers[MAX_BUFFERS];
   unsigned num_buffers;
   struct lima_gem_create created;
   uint32_t frames[2][78]; /* the latest, by pipe */
} seen;

/* Replaces libdrm's, to listen in. */
int drmIoctl(int fd, unsigned long request, void *argument)
{
   int result = ioctl(fd, request, argument);
   if (request == LIMA_IOCTL_GEM_CREATE) {
      seen.created = *(struct lima_gem_create *)argument;
   } else if (request == LIMA_IOCTL_GEM_INFO && !seen.created.flags) {
      const struct lima_gem_info *info = argument;
      assert_true(seen.num_buffers < MAX_BUFFERS);
      seen.buffers[seen.num_buffers].address = info->address;
      seen.buffers[seen.num_buffers].size = seen.created.size;
      seen.buffers[seen.num_buffers++].map =
         mmap(NULL, seen.created.size, PROT_READ, MAP_SHARED, fd, (off_t)info->mmap_offset);
   } else if (request == LIMA_IOCTL_GEM_SUBMIT) {
      const struct lima_gem_submit *submit = argument;
      assert_int_equal(submit->frame_size, submit->pipe ? 312 : 24);
      /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
      memcpy(seen.frames[submit->pipe], (void *)(uintptr_t)submit->frame, submit->frame_size);
   }
   return result;
}

static const uint32_t *at(uint32_t address)
{
   for (unsigned i = seen.num_buffers; i--;) {
      if (address - seen.buffers[i].address < seen.buffers[i].size)
         return (const uint32_t *)(seen.buffers[i].map + (address - seen.buffers[i].address));
   }
   fail_msg("nothing is at %#x", address);
   return NULL;
}

/* Gives the words that follow. */
static const uint32_t *expect(const char *what, const uint32_t *words, const uint32_t *expected,
                              size_t size)
{
   for (size_t i = 0; i < size / sizeof(*words); i++) {
      if (expected[i] != ANY && words[i] != expected[i])
         fail_msg("%s: word %zu is %08x, not %08x", what, i, words[i], expected[i]);
   }
   return words + size / sizeof(*words);
}

#define EXPECT(words, ...)                                  \
   expect(#words, words, (const uint32_t[]){ __VA_ARGS__ }, \
          sizeof((const uint32_t[]){ __VA_ARGS__ }))

static int set_up(void **state)
{
   open_scene(state);
   bind_shader(GALLITE_STAGE_FRAGMENT,
               "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL SAMP[0]\n"
               "DCL CONST[0]\nDCL TEMP[0]\nTEX TEMP[0], IN[0], SAMP[0], 2D\n"
               "MUL OUT[0], TEMP[0], CONST[0]\nEND\n");
   bind_state(gallite_rasterizer_create(
      scene.screen, &(struct gallite_rasterizer_state){ .front_is_ccw = true }));
   bind_state(gallite_blend_create(
      scene.screen, &(struct gallite_blend_state){ .dither = true, .channels = 15 }));

   struct gallite_view view = { create(GALLITE_TEXTURE_2D, GALLITE_FORMAT_R8G8B8A8_UNORM, 8, 8) };
   gallite_set_view(scene.pipe, GALLITE_STAGE_FRAGMENT, 0, &view);
   gallite_resource_destroy(view.texture);
   struct gallite_state *sampler = gallite_sampler_create(
      scene.screen, &(struct gallite_sampler_state){
                       .wrap = { GALLITE_WRAP_CLAMP_TO_EDGE, GALLITE_WRAP_CLAMP_TO_EDGE } });
   gallite_bind_sampler(scene.pipe, GALLITE_STAGE_FRAGMENT, 0, sampler);
   gallite_state_destroy(sampler);
   return 0;
}

/* Gives the PLBU's commands after those that start every frame. */
static const uint32_t *draw_frame(void)
{
   draw(SMALL_TRIANGLE);
   uint64_t fence;
   assert_false(gallite_flush(scene.screen, &fence));
   assert_true(gallite_fence_wait(scene.screen, fence, UINT64_MAX));
   return EXPECT(at(seen.frames[0][2]), 0x200, 0x1000010b, 0, 0x1000010c, 0x0f000f00, 0x10000109,
                 0x10, 0x30000000, ANY, 0x280000ff);
}

#define VIEWPORT 0, 0x10000107, 0x437a0000, 0x10000108, 0, 0x10000105, 0x437a0000, 0x10000106
#define NOP 0xad4ad6b5, 0x038002b5, 0x0007ff80, 0x000ad500

TEST(a_cleared_frame_with_one_draw)
{
   set_framebuffer(SIZE, SIZE, false);
   assert_false(
      gallite_clear(scene.pipe, GALLITE_CLEAR_COLOR, (const float[]){ 0, 0, 0, 1 }, 1, 0));
   const uint32_t *plbu = draw_frame(), *vs = at(seen.frames[0][0]), *pp = seen.frames[1];

   /* clang-format off */
   const uint32_t *end = EXPECT(vs,
      ANY, 0x30020000,  ANY, 0x40030000,  0x00100800, 0x10000040,  0, 0x10000042,  3, 0x10000041,
      ANY, 0x20020000,  ANY, 0x20020008,  0x03000001, 0,  0, 0x60000000,  0x18000, 0x50000000);
   assert_ptr_equal(end, at(seen.frames[0][1]));
   EXPECT(at(vs[2]), NOP, 0xb00b0ec2, 0x43802ac1, 0x40034400, 0x000ad508, NOP);
   EXPECT(at(vs[10]), ANY, 0x8003);
   uint32_t positions = EXPECT(at(vs[12]), ANY, 0x8020)[-2];

   end = EXPECT(plbu, VIEWPORT,
      0x2600, 0x1000010b,  ANY, 0x80000000 + (positions >> 4),  0x007c8000, 0x701f2000,
      0, 0x1000010a,  0, 0x1000010e,  0x3f800000, 0x1000010f,  positions, 0x10000100,
      ANY, 0x10000101,  0x10001, 0x60000000,  0x03000000, 0x00240000,  0, 0x50000000);
   assert_ptr_equal(end, at(seen.frames[0][3]));

   /* Word 10 has four lanes for Mesa's two, and word 13 the bit 8 of older releases. */
   const uint32_t *render_state = at(plbu[10]);
   EXPECT(render_state,
      0, 0, 0xfc3b1ad2, 0x3e, 0xffff0000, 0xff000007, 0xff000007, 0xffff,
      0xf807, ANY, 0, ANY, ANY, 0x53a2, 0x13000);
   assert_int_equal(render_state[11] & 15, 3);
   const uint32_t *descriptor = at(*at(render_state[12]));
   EXPECT(descriptor,
      0x96, 0x80000400, 0x02013800 | R_CLAMPS_TO_EDGE, 0x00010040, 0, 0, ANY, ANY,
      0, 0, 0, 0, 0, 0, 0, 0);
   assert_int_equal(descriptor[6] & 0x3fffffff, 0x6000);

   EXPECT(pp,
      0, ANY, 0, 2, 0xffffff, 0, 0xff000000, 0xff000000, 0xff000000, 0xff000000, 0xf9, 0xf9,
      0, 0, 0, 0, 1, 0x1f3, 0x77, 1, 0, 0xe0c, 0x8888,
      ANY, 2, ANY, 3, 0, 2, 0x10, 0, 0, 0, 0, 0, 0, 0);
   EXPECT(at(pp[1]), 0, 0, 0, 0, 0, 0, 0, 0, 0xf008, ANY, 0, 0, 0, 0x100, 0, 0);
   EXPECT(at(pp[62]), 0, 0xb8000000, 0xe0000002 + (*at(plbu[-2]) >> 3), 0xb0000000);
   /* clang-format on */
}

static const uint32_t *expect_reload(const uint32_t *plbu, const uint32_t words_2_to_7[6],
                                     uint32_t texel_format)
{
   const uint32_t *render_state = at(plbu[8]);
   expect("reload", render_state + 2, words_2_to_7, sizeof(uint32_t[6]));
   EXPECT(render_state + 8, 0xf007, ANY, 1, 0, ANY, 0x4021, 0);
   assert_int_equal(render_state[9] & 31, 6);
   assert_int_equal(*at(*at(render_state[12])), texel_format);
   return EXPECT(plbu, VIEWPORT, ANY, ANY, 0x200, 0x1000010b, 0, 0x1000010a, ANY, 0x10000101, ANY,
                 0x10000100, 0x03000000, 0x002f0000);
}

TEST(a_second_frame_reloads_every_buffer)
{
   set_framebuffer(SIZE, SIZE, true);
   bind_state(gallite_depth_stencil_alpha_create(
      scene.screen, &(struct gallite_depth_stencil_alpha_state){
                       true, true, GALLITE_COMPARE_LESS,
                       .front = { true, GALLITE_COMPARE_ALWAYS, .pass = GALLITE_STENCIL_INVERT,
                                  .write_mask = 0xff } }));
   assert_false(gallite_clear(scene.pipe, 7, (const float[]){ 0, 0, 0, 1 }, 1, 0));
   draw_frame();

   const uint32_t *plbu = draw_frame();
   plbu = expect_reload(plbu, (const uint32_t[]){ 0xf03b1ad2, 0xe, 0xffff0000, 7, 7, 0 }, 0x16);
   expect_reload(plbu, (const uint32_t[]){ 0x003b1ad2, 0x1c0f, 0xffff0000, 0x24f, 0x24f, 0xffff },
                 0x32);
   EXPECT(seen.frames[1] + 36, 1, ANY, 0xf, 0, 2, 0x10, 0, 0, 0);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cleared_frame_with_one_draw),
      cmocka_unit_test(a_second_frame_reloads_every_buffer),
   };
   return cmocka_run_group_tests(tests, set_up, close_scene);
}
