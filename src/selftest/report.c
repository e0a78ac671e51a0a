#include "selftest/report.h"

#include "util/bits.h"

#include <stdlib.h>

enum { SHOWN_IN_A_FAMILY = 2 };

struct difference {
   unsigned pixels; /* beyond the tolerance */
   unsigned worst;
};

static struct difference compare(const struct selftest_picture *a, const struct selftest_picture *b)
{
   struct difference difference = { 0 };
   for (unsigned y = 0; y < SELFTEST_SIZE; y++) {
      for (unsigned x = 0; x < SELFTEST_SIZE; x++) {
         unsigned worst = 0;
         for (unsigned i = 0; i < 4; i++)
            worst = GIR_MAX(worst, (unsigned)abs(a->pixels[y][x][i] - b->pixels[y][x][i]));
         difference.pixels += worst > SELFTEST_TOLERANCE;
         difference.worst = GIR_MAX(difference.worst, worst);
      }
   }
   return difference;
}

static void print_picture(struct gir_text *report, const char *title,
                          const struct selftest_picture *picture)
{
   gir_text_printf(report, "    %s:\n", title);
   for (unsigned y = 0; y < SELFTEST_SIZE; y++) {
      gir_text_printf(report, "     ");
      for (unsigned x = 0; x < SELFTEST_SIZE; x++) {
         const uint8_t *pixel = picture->pixels[y][x];
         gir_text_printf(report, " %02x%02x%02x%02x", pixel[0], pixel[1], pixel[2], pixel[3]);
      }
      gir_text_printf(report, "\n");
   }
}

struct selftest_tally selftest_compare_family(struct gallite_screen *screen,
                                              const struct selftest_family *family,
                                              const struct selftest_picture *expected,
                                              struct gir_text *report)
{
   struct selftest_tally tally = { 0 };
   for (unsigned number = 0; number < family->num_scenes; number++) {
      struct selftest_scene scene = selftest_scene(report->arena, family, number);
      struct selftest_picture picture;
      if (!selftest_draw(screen, &scene, report->arena, &picture)) {
         const char *reason;
         gallite_screen_error(screen, &reason);
         gir_text_printf(report, "  %s %u: not drawn: %s\n", family->name, number, reason);
         tally.differing++;
         continue;
      }

      struct difference difference = compare(&picture, &expected[number]);
      if (!difference.pixels) {
         tally.worst_agreeing = GIR_MAX(tally.worst_agreeing, difference.worst);
         continue;
      }
      gir_text_printf(report, "  %s %u: %u pixels differ, by up to %u\n", family->name, number,
                      difference.pixels, difference.worst);
      if (tally.differing++ < SHOWN_IN_A_FAMILY) {
         print_picture(report, "drawn", &picture);
         print_picture(report, "expected", &expected[number]);
      }
   }
   return tally;
}
