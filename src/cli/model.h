/* Runs programs on a device model, and tells a model from a board, which a driver cannot. */
#pragma once

#include <gallite/pipe.h>

struct cli_model {
   const char *chip;
   const char *statistics; /* a file, "-" for standard error, or NULL */
   const char *defect;     /* or NULL */
};

/* Runs a subcommand of this gallite, with the model as its --device. Gives its exit status, or
 * CLI_FAILED if the model has reported a fault. `arguments` ends with NULL. */
int cli_repeat_on_model(const struct cli_model *model, const char *subcommand,
                        char *const *arguments);

bool cli_is_on_model(void);

/* Such as "a model of the Mali-450 MP4". */
struct cli_description {
   char text[48];
};
struct cli_description cli_describe(const struct gallite_screen *screen);

/* Reports why it has not opened, if so. */
bool cli_check_screen(const struct gallite_screen *screen);
