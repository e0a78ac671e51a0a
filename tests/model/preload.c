/* The preloaded library as a client of libdrm sees it. This program is that client, and has a
 * sanitizer in it when the tests do. */
#include "../unit/test.h"

#include "lima_pp/regs/kernel.h"
#include "model/drm/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#define NODE "/dev/dri/renderD128"

struct buffer {
   struct lima_gem_info info;
   uint32_t *words;
};

static int open_chip(const char *chip)
{
   setenv(MODEL_ENV_CHIP, chip, 1);
   int fd = open(NODE, O_RDWR | O_CLOEXEC);
   assert_true(fd >= 0);
   return fd;
}

static int error_of(int fd, unsigned long request, void *argument)
{
   return drmIoctl(fd, request, argument) ? errno : 0;
}

/* Without assertions, since other threads and processes use it. */
static struct buffer new_buffer(int fd, uint32_t size, uint32_t flags)
{
   struct lima_gem_create create = { size, flags };
   drmIoctl(fd, LIMA_IOCTL_GEM_CREATE, &create);
   struct buffer buffer = { { create.handle }, MAP_FAILED };
   if (!drmIoctl(fd, LIMA_IOCTL_GEM_INFO, &buffer.info))
      buffer.words =
         mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)buffer.info.mmap_offset);
   return buffer;
}

TEST(libdrm_finds_the_chosen_chip_and_no_other)
{
   drmDevicePtr devices[4];
   int fd = open_chip("mali400");
   assert_int_equal(drmGetDevices2(0, devices, 4), 1);
   assert_string_equal(devices[0]->nodes[DRM_NODE_RENDER], NODE);
   assert_string_equal(devices[0]->deviceinfo.platform->compatible[0], "arm,mali-400");
   drmFreeDevices(devices, 1);
   assert_int_equal(open("/dev/dri/card0", O_RDWR), -1);

   int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
   close(fd);
   drmVersionPtr version = drmGetVersion(copy);
   assert_string_equal(version->name, "lima");
   assert_string_equal(version->desc, MODEL_DESCRIPTION);
   drmFreeVersion(version);
   char *name = drmGetRenderDeviceNameFromFd(copy);
   assert_string_equal(name, NODE);
   free(name);
   close(copy);

   setenv(MODEL_ENV_CHIP, "mali9000", 1);
   assert_true(drmGetDevices2(0, devices, 4) <= 0);
   assert_int_equal(access(NODE, F_OK), -1);
}

TEST(other_files_are_left_alone)
{
   close(open_chip("mali450"));
   int other = memfd_create("other", 0);
   assert_null(drmGetVersion(other));
   assert_int_equal(errno, ENOTTY);
   assert_int_equal(drmGetNodeTypeFromFd(other), -1);
   close(other);
}

TEST(buffers_have_the_kernels_rules)
{
   int fd = open_chip("mali450");
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_CREATE, &(struct lima_gem_create){ 0 }), EINVAL);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_CREATE, &(struct lima_gem_create){ 1, 2 }), EINVAL);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_CREATE, &(struct lima_gem_create){ UINT32_MAX }),
                    ENOSPC);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_INFO, &(struct lima_gem_info){ 1 }), ENOENT);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GET_PARAM, &(struct lima_get_param){ 4 }), EINVAL);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GET_PARAM, NULL), EFAULT);

   struct buffer first = new_buffer(fd, 1, 0), heap = new_buffer(fd, 8192, LIMA_CREATE_HEAP);
   assert_true(heap.words == MAP_FAILED && errno == EINVAL);
   assert_int_equal(first.info.address, 0);
   assert_int_equal(heap.info.address, 4096);
   first.words[1023] = 7;
   assert_int_equal(drmCloseBufferHandle(fd, first.info.handle), 0);
   struct buffer again = new_buffer(fd, 4096, 0);
   assert_int_equal(again.info.address, 0);
   assert_int_equal(again.words[1023], 0);
   close(fd);
}

static const char *contents(int fd)
{
   static char text[256];
   ssize_t length = pread(fd, text, sizeof(text) - 1, 0);
   text[length > 0 ? length : 0] = 0;
   return text;
}

static int log_to_memory(const char *variable)
{
   char path[32];
   int fd = memfd_create(variable, 0);
   snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
   setenv(variable, path, 1);
   return fd;
}

TEST(a_fault_goes_to_the_log_and_not_to_the_client)
{
   int fd = open_chip("mali400"), faults = log_to_memory(MODEL_ENV_FAULTS);
   struct buffer buffer = new_buffer(fd, 4096, 0);
   struct lima_submit_buffer listed = { buffer.info.handle, LIMA_ACCESS_READ };
   uint32_t frame[6] = { 0 };
   struct lima_gem_submit submit = {
      0, LIMA_PIPE_GP, 1, sizeof(frame), (uintptr_t)&listed, (uintptr_t)frame
   };
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_SUBMIT, &submit), EINVAL);
   frame[3] = 8;
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_SUBMIT, &submit), ENOENT);
   assert_int_equal(error_of(fd, LIMA_IOCTL_CTX_CREATE, &(struct lima_context_id){ 0 }), 0);

   assert_int_equal(drmSyncobjCreate(fd, 0, &submit.out_syncobj), 0);
   assert_int_not_equal(drmSyncobjWait(fd, &submit.out_syncobj, 1, 0, 0, NULL), 0);
   buffer.words[1] = 0x90000000;
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_SUBMIT, &submit), 0);
   assert_string_equal(contents(faults),
                       "mali400 model: fault in job 1 (GP): PLBU stream at "
                       "0x00000000:word 0: error: the command 0x90000000 is unproven\n");
   assert_int_equal(drmSyncobjWait(fd, &submit.out_syncobj, 1, 0, 0, NULL), 0);
   struct pollfd fence = { .events = POLLIN };
   assert_int_equal(drmSyncobjExportSyncFile(fd, submit.out_syncobj, &fence.fd), 0);
   assert_int_equal(poll(&fence, 1, 0), 1);
   close(fd);
}

TEST(each_frame_is_reported)
{
   int fd = open_chip("mali400"), statistics = log_to_memory(MODEL_ENV_STATISTICS);
   struct buffer buffer = new_buffer(fd, 4096, 0);
   struct lima_submit_buffer listed = { buffer.info.handle, LIMA_ACCESS_READ };
   uint32_t frame[68] = { [3] = 2, [16] = 1, [18] = 0x77, [19] = 1, [21] = 0xe0c, [23] = 3 };
   struct lima_gem_submit submit = {
      0, LIMA_PIPE_PP, 1, sizeof(frame), (uintptr_t)&listed, (uintptr_t)frame
   };
   buffer.words[1] = 0xbc000000;
   assert_int_equal(error_of(fd, LIMA_IOCTL_CTX_CREATE, &(struct lima_context_id){ 0 }), 0);
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_SUBMIT, &submit), EINVAL);
   frame[23] = 2;
   assert_int_equal(error_of(fd, LIMA_IOCTL_GEM_SUBMIT, &submit), 0);
   assert_string_equal(contents(statistics),
                       "frame 1: 0 vertex instructions, 0 fragment instructions\n");
   close(fd);
}

/* Gives its argument if every buffer was its own. */
static void *churn(void *fd)
{
   bool own = true;
   for (uint32_t i = 1; i <= 300 && own; i++) {
      struct buffer buffer = new_buffer(*(int *)fd, 4096, 0);
      own = buffer.words != MAP_FAILED && !buffer.words[0];
      if (own) {
         buffer.words[0] = i;
         own = !munmap(buffer.words, 4096) && !drmCloseBufferHandle(*(int *)fd, buffer.info.handle);
      }
   }
   return own ? fd : NULL;
}

TEST(threads_and_children_share_a_device)
{
   int fd = open_chip("mali450"), status;
   struct buffer kept = new_buffer(fd, 4096, 0);
   kept.words[0] = 42;
   pthread_t thread;
   assert_int_equal(pthread_create(&thread, NULL, churn, &fd), 0);
   pid_t child = fork();
   if (!child)
      _exit(!churn(&fd) || drmCloseBufferHandle(fd, kept.info.handle));
   void *result = churn(&fd);
   assert_non_null(result);
   assert_true(!pthread_join(thread, &result) && result);
   assert_true(waitpid(child, &status, 0) == child && status == 0);
   assert_int_equal(kept.words[0], 42);
   close(fd);
}

static unsigned count_mappings(void)
{
   unsigned count = 0;
   FILE *maps = fopen("/proc/self/maps", "r");
   for (char line[512]; fgets(line, sizeof(line), maps);)
      count += strstr(line, "memfd:mali") != NULL;
   fclose(maps);
   return count;
}

TEST(closing_the_device_frees_its_buffers)
{
   unsigned before = count_mappings();
   for (unsigned i = 0; i < 100; i++) {
      int fd = open_chip("mali450");
      assert_int_equal(munmap(new_buffer(fd, 4096, 0).words, 4096), 0);
      close(fd);
   }
   assert_in_range(count_mappings(), 1, before + 2);
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(libdrm_finds_the_chosen_chip_and_no_other),
      cmocka_unit_test(other_files_are_left_alone),
      cmocka_unit_test(buffers_have_the_kernels_rules),
      cmocka_unit_test(a_fault_goes_to_the_log_and_not_to_the_client),
      cmocka_unit_test(each_frame_is_reported),
      cmocka_unit_test(threads_and_children_share_a_device),
      cmocka_unit_test(closing_the_device_frees_its_buffers),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
