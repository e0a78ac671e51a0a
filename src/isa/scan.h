/* Cuts assembly text into words. Blanks and `;` comments are skipped, but line ends are not.
 *
 * Only the first error is reported. After it the scanner is at the end of the text and every
 * result is in range, so a caller need not check each step. */
#pragma once

#include "isa/code.h"

struct isa_scanner {
   const char *at, *end; /* `at` is the start of the next word */
   const char *line_start;
   uint32_t line;
   const char *file;
   struct gir_diag *diag;
   bool failed;
};

struct isa_name {
   const char *chars;
   size_t length;
   struct gir_place place;
};

struct isa_scanner isa_scan_start(struct isa_source source, struct gir_diag *diag);
struct gir_place isa_scan_place(const struct isa_scanner *s);
void isa_scan_fail(struct isa_scanner *s, struct gir_place place, const char *format, ...)
   GIR_PRINTF(3, 4);
/* Fails with "expected WHAT", at the next word. */
void isa_scan_expected(struct isa_scanner *s, const char *what);

bool isa_scan_peek(const struct isa_scanner *s, const char *word);
bool isa_scan_accept(struct isa_scanner *s, const char *word);
void isa_scan_expect(struct isa_scanner *s, const char *word);
/* The index of the longest word that comes next, or -1. The list may have null gaps. */
int isa_scan_accept_any(struct isa_scanner *s, const char *const *words, size_t count);

/* Skips any line ends. Gives whether there was one, or the text has ended. */
bool isa_scan_line_ends(struct isa_scanner *s);

/* A name is letters, digits and underscores. */
bool isa_scan_accept_label(struct isa_scanner *s, struct isa_name *name);
struct isa_name isa_scan_name(struct isa_scanner *s, const char *what);
/* Takes `letters` if a digit follows them, as in r12. */
bool isa_scan_accept_prefix(struct isa_scanner *s, const char *letters);
/* Decimal or 0x. `min` is at most 0. */
int64_t isa_scan_integer(struct isa_scanner *s, const char *what, int64_t min, int64_t max);
uint16_t isa_scan_half(struct isa_scanner *s);
