/* The lines that a program was made from, and what each costs. */
#pragma once

#include "analyser/listing.h"

struct an_line {
   const struct an_file *file;
   uint32_t number;
   const char *text; /* without its ending */
   uint32_t id;      /* unique in the program */

   /* In instructions. Each is shared equally by those of its units whose source is known. */
   double cost;
   bool in_loop, in_preamble;
};

struct an_file {
   const char *name;
   struct an_line *lines;
   uint32_t count;
};

struct an_source {
   struct an_file *files;
   uint32_t num_files, num_lines;
   struct an_line **of_locs; /* NULL where the text is not at hand */
};

/* `texts` are the sources that the program was compiled from. It knows their includes itself. */
struct an_source an_read_source(const struct an_listing *listing,
                                const struct gallite_source *texts, size_t count);
