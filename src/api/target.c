#include "api/target.h"

#include "api/target_tgsi.h"

static const struct api_target *const targets[] = { &api_target_mali400, &api_target_a2xx,
                                                    &api_target_tgsi, &api_target_ir,
                                                    &api_target_dxil };

const struct api_target *api_find_target(const char *name)
{
   for (size_t i = 0; i < GIR_COUNT_OF(targets); i++) {
      if (strcmp(targets[i]->name, name) == 0)
         return targets[i];
   }
   return NULL;
}

const char *gallite_target_name(size_t index)
{
   return index < GIR_COUNT_OF(targets) ? targets[index]->name : NULL;
}
