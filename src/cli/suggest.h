/* Helps with a mistyped name. */
#pragma once

#include <argp.h>

/* Counts from 0, and gives NULL after the last. */
typedef const char *cli_names(size_t index);

/* Ends the command with "COMPLAINT 'NAME'", and then the nearest of the names, or all of them. */
void cli_refuse_name(struct argp_state *state, const char *complaint, const char *name,
                     cli_names *names);

/* Gives the name's index, or refuses it. */
size_t cli_choose_name(struct argp_state *state, const char *complaint, const char *name,
                       cli_names *names);

/* "LEAD one, two, three", for the caller to free. */
char *cli_list_names(const char *lead, cli_names *names);
