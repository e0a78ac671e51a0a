/* One HTML page that explains a program. It needs no other file. */
#pragma once

#include "analyser/source.h"

/* `style` and `script` are page.css and page.js. */
const char *an_print_page(const struct an_listing *listing, const struct an_source *source,
                          struct api_bytes style, struct api_bytes script);
