#include "vtest/stream.h"

#include <inttypes.h>

enum { OBJECT_SHIFT = 8, LENGTH_SHIFT = 16 };

bool vtest_take_command(struct vtest_link *link, const struct vtest_request *submit, uint32_t *at,
                        struct vtest_command *command)
{
   uint32_t first = submit->words[*at], left = submit->header.length - *at - 1;
   *command = (struct vtest_command){ (uint8_t)first, (uint8_t)(first >> OBJECT_SHIFT),
                                      first >> LENGTH_SHIFT, &submit->words[*at + 1] };
   if (command->num_words > left)
      return vtest_fail(
         link, "command %u at word %" PRIu32 " has %u words, but its submit has %" PRIu32 " left",
         command->opcode, *at, command->num_words, left);
   *at += 1 + command->num_words;
   return true;
}

uint32_t *vtest_add_command(struct vtest_submitter *submitter, uint8_t opcode, uint8_t object,
                            uint16_t num_words)
{
   if (submitter->num_words + 1 + num_words > VTEST_MAX_SUBMIT_WORDS && !vtest_flush(submitter))
      return NULL;
   uint32_t *first = &submitter->words[submitter->num_words];
   *first = opcode | object << OBJECT_SHIFT | (uint32_t)num_words << LENGTH_SHIFT;
   submitter->num_words += 1 + num_words;
   return first + 1;
}

bool vtest_flush(struct vtest_submitter *submitter)
{
   struct vtest_header header = { submitter->num_words, VTEST_SUBMIT_CMD };
   submitter->num_words = 0;
   return !header.length ||
          vtest_write(submitter->link, header, submitter->words, header.length * sizeof(uint32_t));
}
