/* Cuts assembly text into words. Blanks and `;` comments are skipped, but line ends are not.
 *
 * Only the first error is reported. After it the scanner is at the end of the text and every
 * result is in range, so a caller need not check each step. */
#pragma once

#include "lima_pp/isa/assembly.h"

struct pp_scanner {
   const char *at, *end; /* `at` is the start of the next word */
   const char *line_start;
   uint32_t line;
   const char *file;
   struct gir_diag *diag;
   bool failed;
};

struct pp_name {
   const char *chars;
   size_t length;
   struct gir_place place;
};

struct pp_scanner pp_scan_start(struct pp_assembly source, struct gir_diag *diag);
struct gir_place pp_scan_place(const struct pp_scanner *s);
void pp_scan_fail(struct pp_scanner *s, struct gir_place place, const char *format, ...)
   GIR_PRINTF(3, 4);
/* Fails with "expected WHAT", at the next word. */
void pp_scan_expected(struct pp_scanner *s, const char *what);

bool pp_scan_peek(const struct pp_scanner *s, const char *word);
bool pp_scan_accept(struct pp_scanner *s, const char *word);
void pp_scan_expect(struct pp_scanner *s, const char *word);
/* The index of the longest word that comes next, or -1. The list may have null gaps. */
int pp_scan_accept_any(struct pp_scanner *s, const char *const *words, size_t count);

/* A name is letters, digits and underscores. */
bool pp_scan_accept_label(struct pp_scanner *s, struct pp_name *name);
struct pp_name pp_scan_name(struct pp_scanner *s, const char *what);
/* Decimal or 0x. `min` is at most 0. */
int64_t pp_scan_integer(struct pp_scanner *s, const char *what, int64_t min, int64_t max);
uint16_t pp_scan_half(struct pp_scanner *s);
