/* The names by which commands choose a GPU. A build without libdrm has none. */
#pragma once

#include <string.h>

/* clang-format off */
#if CLI_HAS_GPUS
/*    name       driver     model */
#define CLI_GPUS(GPU)                   \
   GPU("mali400", "mali400", "mali400") \
   GPU("mali450", "mali400", "mali450") \
   GPU("a2xx",    "a2xx",    "a200")    \
   GPU("a200",    "a2xx",    "a200")    \
   GPU("a201",    "a2xx",    "a201")    \
   GPU("a220",    "a2xx",    "a220")
#else
#define CLI_GPUS(GPU)
#endif
/* clang-format on */

#define CLI_AS_LISTED(name, target, chip) name " "
#define CLI_GPU_NAMES CLI_GPUS(CLI_AS_LISTED)

struct cli_gpu {
   const char *name, *target, *chip;
};

#define CLI_AS_GPU(name, target, chip) { name, target, chip },
static const struct cli_gpu cli_gpus[] = { CLI_GPUS(CLI_AS_GPU){ 0 } };

/* Counts from 0, and gives NULL after the last. */
static inline const char *cli_gpu_name(size_t index)
{
   return cli_gpus[index].name;
}

/* NULL if there is none. */
static inline const struct cli_gpu *cli_find_gpu(const char *name)
{
   const struct cli_gpu *gpu = cli_gpus;
   while (gpu->name && strcmp(gpu->name, name) != 0)
      gpu++;
   return gpu->name ? gpu : NULL;
}
