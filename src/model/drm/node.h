/* The files that announce the one render node, and the process's open copies of it. Any thread
 * may call these at any time. Those that give a descriptor or -1 set errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define NODE_NAME "renderD128"
#define NODE_MAJOR 226
#define NODE_MINOR 128

enum node_kind {
   NODE_FOREIGN, /* none of our business */
   NODE_ABSENT,  /* a real GPU's, perhaps, which stays hidden */
   NODE_DEVICE,
   NODE_LISTING, /* a folder that holds only NODE_NAME */
   NODE_FOLDER,
   NODE_SUBSYSTEM_LINK,
   NODE_CLASS_EVENT,
   NODE_DEVICE_EVENT,
};

#define NODE_SUBSYSTEM "../../../bus/platform"

enum node_kind node_look_up(const char *path);
int node_open(enum node_kind kind, int flags);

bool node_is_open(dev_t device, uint64_t inode);

/* False if `fd` is not the device. */
bool node_ioctl(int fd, unsigned long request, void *argument, int *result);
