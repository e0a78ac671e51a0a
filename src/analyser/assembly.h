/* A program's assembly text, tied line by line to its steps and its source. */
#pragma once

#include "analyser/source.h"

struct an_statement {
   const char *text; /* one line, without its ending */
   uint32_t step;    /* AN_NO_STEP for a comment or a blank line; a label has the step after it */
   uint32_t loc;
};

struct an_assembly {
   GIR_ARRAY(struct an_statement) statements;
};

struct an_assembly an_disassemble(const struct an_listing *listing);

/* The assembly text, with each statement's source as a comment. It still assembles. */
const char *an_annotate(const struct an_listing *listing, const struct an_source *source);
