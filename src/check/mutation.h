/* Measures the power of a suite: how many wrong binaries would it have caught? */
#pragma once

#include "check/suite.h"

/* `machine` holds the program's own binary, which has passed the suite. */
void check_try_mutants(struct check_suite *suite, struct check_machine *machine, uint32_t count,
                       struct check_random random, uint32_t fates[CHECK_FATE_COUNT]);
