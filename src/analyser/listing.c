#include "analyser/listing.h"

typedef void decoder(struct isa_code code, struct an_listing *listing);

static decoder *decoder_for(const struct api_target *target)
{
   return target == &api_target_mali400 ? an_decode_mali400
          : target == &api_target_a2xx  ? an_decode_a2xx
                                        : NULL;
}

bool an_can_decode(const struct api_target *target)
{
   return decoder_for(target);
}

struct an_listing an_decode(struct gallite_program *program)
{
   struct an_listing listing = { program, program->shader->arena };
   struct isa_code code = { program->binary.data, program->binary.size / sizeof(uint32_t) };
   decoder_for(program->target)(code, &listing);
   return listing;
}

void an_read(struct an_step *step, unsigned reg, unsigned swizzle, unsigned lanes)
{
   unsigned picked = 0;
   gir_for_each_bit (lane, lanes)
      picked |= 1u << (swizzle >> 2 * lane & 3);
   an_add_lanes(&step->reads, reg, picked & ~(step->writes.words[reg / 16] >> 4 * (reg % 16)));
}
