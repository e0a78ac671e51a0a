#include "analyser/chart.h"

#include "analyser/paths.h"

/* In pixels. Columns stretch to the page's width. */
enum { ROW = 14, PRESSURE_HEIGHT = 70, GAP = 10, WIDEST_COLUMN = 28 };

static unsigned filled_quarters(const struct an_listing *listing, const struct an_step *step,
                                unsigned unit)
{
   return listing->units[unit].is_vector ? gir_count_bits(step->lanes[unit]) : 4;
}

static uint32_t count_instrs(const struct an_listing *listing, unsigned units)
{
   uint32_t count = 0;
   for (uint32_t i = 0; i < listing->steps.count; i++)
      count += listing->steps.items[i].is_instr && (listing->steps.items[i].units & units) == units;
   return count;
}

static void print_legend(struct gir_text *out, const struct an_listing *listing, uint32_t lanes)
{
   uint32_t total = count_instrs(listing, 0);
   gir_text_printf(out, "<div class=legend>");
   for (unsigned unit = 0; unit < listing->num_units; unit++)
      gir_text_printf(out, "<div style='height:%dpx'><i class=u-%s></i>%s<b>%.0f%%</b></div>", ROW,
                      listing->units[unit].name, listing->units[unit].name,
                      100.0 * count_instrs(listing, 1u << unit) / total);
   gir_text_printf(out,
                   "<div style='margin-top:%dpx'><i class=pressure></i>lanes in use</div>"
                   "<div>0 to %u</div></div>",
                   GAP, lanes);
}

static void print_column(struct gir_text *out, const struct an_listing *listing,
                         const struct an_step *step, uint32_t column)
{
   gir_for_each_bit (unit, step->units) {
      unsigned height = (ROW - 2) * filled_quarters(listing, step, unit) / 4;
      gir_text_printf(out, "<rect class=u-%s x=%u.05 y=%u width=0.9 height=%u />",
                      listing->units[unit].name, column, ROW * (unit + 1) - 1 - height, height);
   }
}

void an_print_chart(struct gir_text *out, const struct an_listing *listing,
                    const uint32_t *pressure)
{
   const bool *in_loop = an_find_loops(listing);
   uint32_t columns = count_instrs(listing, 0), lanes = 4;
   for (uint32_t i = 0; i < listing->steps.count; i++)
      lanes = GIR_MAX(lanes, (pressure[i] + 3) / 4 * 4);
   unsigned bottom = ROW * listing->num_units + GAP + PRESSURE_HEIGHT;

   gir_text_printf(out, "<div class=chart>");
   print_legend(out, listing, lanes);
   gir_text_printf(out,
                   "<svg viewBox='0 0 %u %u' preserveAspectRatio=none height=%u "
                   "style='max-width:%upx' role=img aria-label='Units and register pressure'>\n",
                   columns, bottom, bottom, WIDEST_COLUMN * columns);
   for (uint32_t i = 0, column = 0; i < listing->steps.count; i++) {
      const struct an_step *step = &listing->steps.items[i];
      if (!step->is_instr)
         continue;
      unsigned height = PRESSURE_HEIGHT * pressure[i] / lanes;
      gir_text_printf(out,
                      "<a href=#step%u data-step=%u><title>Instruction %u: %u lanes in use</title>"
                      "<rect class='column%s' x=%u width=1 height=%u />"
                      "<rect class=pressure x=%u y=%u width=1 height=%u />",
                      i, i, column, pressure[i], in_loop[i] ? " looped" : "", column, bottom,
                      column, bottom - height, height);
      print_column(out, listing, step, column++);
      gir_text_printf(out, "</a>\n");
   }
   gir_text_printf(out, "</svg></div>\n");
}

void an_print_units(struct gir_text *out, const struct an_listing *listing,
                    const struct an_step *step)
{
   for (unsigned unit = 0; unit < listing->num_units; unit++) {
      const struct an_unit *about = &listing->units[unit];
      unsigned filled = !(step->units >> unit & 1) ? 0 : about->is_vector ? step->lanes[unit] : 1;
      gir_text_printf(out, "<span title=%s>", about->name);
      for (unsigned lane = 0; lane < (about->is_vector ? 4 : 1); lane++)
         gir_text_printf(out, filled >> lane & 1 ? "<i class=u-%s></i>" : "<i></i>", about->name);
      gir_text_printf(out, "</span>");
   }
}
