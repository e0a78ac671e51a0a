/* The commands in SUBMIT_CMD requests: taking them out, and putting them in. */
#pragma once

#include "vtest/wire.h"

struct vtest_command {
   uint8_t opcode, object; /* enum vtest_opcode and vtest_object_type, or any other number */
   uint16_t num_words;
   const uint32_t *words;
};

/* Gives the command that starts at word `*at` of a submit that came over `link`, and steps over it.
 * Words must remain. */
bool vtest_take_command(struct vtest_link *link, const struct vtest_request *submit, uint32_t *at,
                        struct vtest_command *command);

/* Gathers commands, and sends them in as many submits as they need. */
struct vtest_submitter {
   struct vtest_link *link;
   uint32_t num_words;
   uint32_t words[VTEST_MAX_SUBMIT_WORDS];
};

/* Gives the words of a new command to fill in, or NULL if the link has failed. */
uint32_t *vtest_add_command(struct vtest_submitter *submitter, uint8_t opcode, uint8_t object,
                            uint16_t num_words);
bool vtest_flush(struct vtest_submitter *submitter);
