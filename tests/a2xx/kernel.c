/* The msm driver's requests, with the numbers and layouts of Linux's own header. */
#include "fixture.h"

#include "model/drm/file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define GET_PARAM 0xc0186440
#define GEM_NEW 0xc0106442
#define GEM_INFO 0xc0186443
#define GEM_CPU_PREP 0x40186444
#define GEM_SUBMIT 0xc0486446
#define WAIT_FENCE 0x40206447
#define QUEUE_NEW 0xc00c644a
#define QUEUE_CLOSE 0x4004644b

struct device {
   struct drm_file *file;
   int fd;
   uint32_t words[18]; /* the latest request, with its answers */
};

static struct device open_device(const char *chip)
{
   int fd = memfd_create("gpu", 0);
   return (struct device){ drm_file_create(drm_find_kernel(chip), fd), fd };
}

static void close_device(struct device *device)
{
   drm_file_destroy(device->file);
   close(device->fd);
}

static int call(struct device *device, uint32_t request, struct isa_code words)
{
   memset(device->words, 0, sizeof(device->words));
   memcpy(device->words, words.words, words.word_count * sizeof(uint32_t));
   return drm_file_ioctl(device->file, device->fd, request, device->words);
}

#define CALL(device, request, ...) call(device, request, CODE(__VA_ARGS__))
#define POINTER(pointer) \
   (uint32_t)(uintptr_t)(pointer), (uint32_t)((uint64_t)(uintptr_t)(pointer) >> 32)

static uint32_t param(struct device *device, uint32_t number)
{
   assert_int_equal(CALL(device, GET_PARAM, 0x10, number), 0);
   return device->words[2];
}

TEST(each_chip_describes_itself)
{
   static const struct {
      const char *name;
      uint32_t id, gmem, chip_id;
   } chips[] = { { "a200", 200, 0x40000, 0x02000000 },
                 { "a201", 201, 0x20000, 0x02000001 },
                 { "a220", 220, 0x80000, 0x02020000 } };
   for (unsigned i = 0; i < GIR_COUNT_OF(chips); i++) {
      struct device device = open_device(chips[i].name);
      assert_int_equal(param(&device, 1), chips[i].id);
      assert_int_equal(param(&device, 2), chips[i].gmem);
      assert_int_equal(param(&device, 3), chips[i].chip_id);
      assert_int_equal(CALL(&device, GET_PARAM, 0x10, 0xf), EINVAL);
      assert_int_equal(CALL(&device, GET_PARAM, 0, 1), EINVAL);
      close_device(&device);
   }
}

/* Handles count from 1. */
static uint32_t *new_page(struct device *device, uint32_t flags)
{
   assert_int_equal(CALL(device, GEM_NEW, 100, 0, 0x20000 | flags), 0);
   return (uint32_t *)drm_buffer_find(device->file, device->words[3])->region.data;
}

TEST(buffers_and_queues)
{
   struct device device = open_device("a200");
   new_page(&device, 0);
   new_page(&device, 0);
   assert_int_equal(CALL(&device, GEM_INFO, 2, 1), 0);
   assert_int_equal(device.words[2], 0x01001000);
   assert_int_equal(CALL(&device, GEM_INFO, 3, 1), ENOENT);
   assert_int_equal(CALL(&device, GEM_NEW, 100, 0, 0x80000), EINVAL);
   assert_int_equal(CALL(&device, GEM_NEW, 0x10000000, 0, 0x20000), ENOSPC);
   assert_int_equal(CALL(&device, GEM_CPU_PREP, 1, 7), 0);
   assert_int_equal(CALL(&device, GEM_CPU_PREP, 1, 0x10), EINVAL);

   assert_int_equal(CALL(&device, QUEUE_NEW, 0, 0), 0);
   assert_int_equal(device.words[2], 1);
   assert_int_equal(CALL(&device, QUEUE_NEW, 0, 0), 0);
   assert_int_equal(CALL(&device, QUEUE_CLOSE, 1), 0);
   assert_int_equal(CALL(&device, QUEUE_CLOSE, 1), ENOENT);
   assert_int_equal(CALL(&device, WAIT_FENCE, 0, 0, 0, 0, 0, 0, 1), ENOENT);
   close_device(&device);
}

static int submit(struct device *device, struct isa_code buffers, struct isa_code commands)
{
   uint64_t aligned[2][4] = { 0 };
   memcpy(aligned[0], buffers.words, buffers.word_count * sizeof(uint32_t));
   memcpy(aligned[1], commands.words, commands.word_count * sizeof(uint32_t));
   return CALL(device, GEM_SUBMIT, 0x10, 0, buffers.word_count / 4, 1, POINTER(aligned[0]),
               POINTER(aligned[1]));
}

#define LISTED(flags, handle) flags, handle, 0, 0

TEST(submissions_are_checked_relocated_and_run)
{
   struct device device = open_device("a200");
   uint32_t *commands = new_page(&device, 0), *target = new_page(&device, 0);
   new_page(&device, 2);
   memcpy(commands, (uint32_t[]){ 0xc0013d00, 0, 42 }, 12);
   struct isa_code both = CODE(LISTED(1, 1), LISTED(2, 2)), plain = CODE(1, 0, 0, 12);
   _Alignas(8) uint32_t relocation[6] = { 4, 8, 0, 1, 0x20 };

   assert_int_equal(submit(&device, both, CODE(1, 0, 0, 12, 0, 1, POINTER(relocation))), 0);
   assert_int_equal(device.words[1], 1);
   assert_int_equal(target[10], 42);
   assert_int_equal(CALL(&device, WAIT_FENCE, 1), 0);
   assert_int_equal(CALL(&device, WAIT_FENCE, 2), EINVAL);

   relocation[3] = 2;
   assert_int_equal(submit(&device, both, CODE(1, 0, 0, 12, 0, 1, POINTER(relocation))), EINVAL);
   assert_int_equal(submit(&device, both, CODE(1, 0, 0, 12, 0, 1)), EFAULT);
   assert_int_equal(submit(&device, both, CODE(1, 2, 0, 12)), EINVAL);
   assert_int_equal(submit(&device, both, CODE(1, 0, 0xfffffffc, 12)), EINVAL);
   assert_int_equal(submit(&device, both, CODE(1, 0, 0, 10)), EINVAL);
   assert_int_equal(submit(&device, CODE(LISTED(0, 1)), plain), EINVAL);
   assert_int_equal(submit(&device, CODE(LISTED(1, 9)), plain), EINVAL);
   assert_int_equal(submit(&device, CODE(LISTED(1, 1), LISTED(1, 1)), plain), EALREADY);
   assert_int_equal(param(&device, 9), 0);

   /* The target is not listed; is listed only for reading; was created read-only. */
   assert_int_equal(submit(&device, CODE(LISTED(1, 1)), plain), 0);
   assert_int_equal(submit(&device, CODE(LISTED(1, 1), LISTED(1, 2)), plain), 0);
   commands[1] = 0x01002000;
   assert_int_equal(submit(&device, CODE(LISTED(1, 1), LISTED(3, 3)), plain), 0);
   assert_int_equal(param(&device, 9), 3);
   close_device(&device);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_chip_describes_itself),
      cmocka_unit_test(buffers_and_queues),
      cmocka_unit_test(submissions_are_checked_relocated_and_run),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
