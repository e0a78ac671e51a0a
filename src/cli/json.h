/* Programs as JSON. docs/commands.md gives the shapes. */
#pragma once

#include "api/program.h"

#include <cJSON.h>

/* The number of the shapes' edition. New members do not change it. */
enum { CLI_JSON_VERSION = 1 };

/* An object with the version and the target. Memory that runs out from here on ends the command. */
cJSON *cli_json_document(const struct api_target *target);

/* Of any bytes, or null for NULL. */
cJSON *cli_json_string(const char *text);

/* "loops" for the statistic "unproven-loops"; NULL for one of any other kind. */
static inline const char *cli_unproven_feature(const char *statistic)
{
   static const char prefix[] = "unproven-";
   return strncmp(statistic, prefix, strlen(prefix)) == 0 ? statistic + strlen(prefix) : NULL;
}

/* Adds the stage, statistics, limits and unproven features of a program that compiled. */
void cli_json_add_statistics(cJSON *object, struct gallite_program *program);

/* Adds those, the code, and all that a driver must know. */
void cli_json_add_program(cJSON *object, struct gallite_program *program);

/* Also frees the document. */
bool cli_json_write(const char *path, cJSON *document);
