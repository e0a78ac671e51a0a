#include "analyser/figures.h"

#include "analyser/paths.h"
#include "analyser/pressure.h"

void an_list_figures(const struct an_listing *listing, struct api_statistic figures[AN_NUM_FIGURES])
{
   const uint32_t *pressure = an_measure_pressure(listing);
   uint32_t most = 0;
   for (uint32_t i = 0; i < listing->steps.count; i++)
      most = GIR_MAX(most, pressure[i]);

   struct an_paths paths = an_measure_paths(listing);
   const struct api_statistic list[AN_NUM_FIGURES] = {
      { "shortest-path", paths.shortest }, { "longest-path", paths.longest }, { "pressure", most },
      { "spills", listing->spills },       { "fills", listing->fills },
   };
   memcpy(figures, list, sizeof(list));
}
