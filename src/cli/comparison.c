#include "cli/comparison.h"

#include "cli/cli.h"
#include "cli/json.h"

#include <math.h>
#include <stdlib.h>

/* ---- Pairing ---- */

bool cli_is_compared(const struct cli_comparison *comparison, const char *statistic)
{
   for (size_t i = 0; i < comparison->num_statistics; i++) {
      if (strcmp(comparison->statistics[i], statistic) == 0)
         return true;
   }
   return false;
}

static void note_statistics(struct cli_comparison *comparison, const struct cli_run *run)
{
   for (size_t i = 0; i < run->count; i++) {
      const cJSON *item;
      cJSON_ArrayForEach (item, run->shaders[i].statistics) {
         if (comparison->num_statistics < CLI_MAX_STATISTICS &&
             strcmp(item->string, "lower-bound") != 0 && !cli_is_compared(comparison, item->string))
            comparison->statistics[comparison->num_statistics++] = item->string;
      }
   }
}

struct cli_comparison cli_compare_runs(const struct cli_run *before, const struct cli_run *after)
{
   struct cli_comparison comparison = {
      cli_need(calloc(before->count + after->count + 1, sizeof(struct cli_pair))),
   };
   for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
      int order = i == before->count ? 1
                  : j == after->count
                     ? -1
                     : cli_compare_shaders(&before->shaders[i], &after->shaders[j]);
      comparison.pairs[comparison.count++] = (struct cli_pair){
         order <= 0 ? &before->shaders[i++] : NULL,
         order >= 0 ? &after->shaders[j++] : NULL,
      };
      comparison.lost += order < 0;
      comparison.gained += order > 0;
   }
   note_statistics(&comparison, before);
   note_statistics(&comparison, after);
   return comparison;
}

void cli_free_comparison(struct cli_comparison *comparison)
{
   free(comparison->pairs);
}

/* ---- One statistic ---- */

struct change {
   const struct cli_run_shader *shader;
   double before, after;
};

/* NaN if the shader lacks it, as in the output of an earlier release. */
static double value_of(const struct cli_run_shader *shader, const char *statistic)
{
   const cJSON *item = cJSON_GetObjectItemCaseSensitive(shader->statistics, statistic);
   return item ? item->valuedouble : cli_unproven_feature(statistic) ? 0 : NAN;
}

/* Unrolling a loop makes code longer and faster, so the other counts would mislead. */
static bool changes_loops(const struct cli_pair *pair)
{
   return pair->before && pair->after &&
          islessgreater(value_of(pair->before, "loops"), value_of(pair->after, "loops"));
}

struct tally {
   double before, after;
   struct change *changes; /* the most helped first */
   size_t helped, hurt;
};

static double percent(double before, double after)
{
   return before == after ? 0 : 100 * (after - before) / before;
}

static int compare_changes(const void *left, const void *right)
{
   const struct change *a = left, *b = right;
   double of_a = percent(a->before, a->after), of_b = percent(b->before, b->after);
   return of_a != of_b ? (of_a > of_b) - (of_a < of_b) : cli_compare_shaders(a->shader, b->shader);
}

/* The caller frees the changes. */
static struct tally tally_of(const struct cli_comparison *comparison, const char *statistic)
{
   struct tally tally = { .changes =
                             cli_need(calloc(comparison->count + 1, sizeof(struct change))) };
   for (size_t i = 0; i < comparison->count; i++) {
      const struct cli_pair *pair = &comparison->pairs[i];
      if (!pair->before || !pair->after || (changes_loops(pair) && strcmp(statistic, "loops") != 0))
         continue;
      struct change change = { pair->after, value_of(pair->before, statistic),
                               value_of(pair->after, statistic) };
      if (isunordered(change.before, change.after))
         continue;
      tally.before += change.before;
      tally.after += change.after;
      tally.changes[tally.helped + tally.hurt] = change;
      tally.helped += change.after < change.before;
      tally.hurt += change.after > change.before;
   }
   qsort(tally.changes, tally.helped + tally.hurt, sizeof(struct change), compare_changes);
   return tally;
}

size_t cli_count_hurt(const struct cli_comparison *comparison, const char *statistic)
{
   struct tally tally = tally_of(comparison, statistic);
   free(tally.changes);
   return tally.hurt;
}

/* ---- Printing ---- */

static void print_figures(double before, double after)
{
   printf("%.0f -> %.0f", before, after);
   if (before)
      printf(" (%.2f%%)", percent(before, after));
   putchar('\n');
}

static void print_missing(const struct cli_comparison *comparison, bool lost)
{
   for (size_t i = 0; i < comparison->count; i++) {
      const struct cli_pair *pair = &comparison->pairs[i];
      const struct cli_run_shader *shader = lost ? pair->before : pair->after;
      if (!(lost ? pair->after : pair->before))
         printf("%-7s %s %s\n", lost ? "LOST:" : "GAINED:", shader->file, shader->stage);
   }
   if (lost ? comparison->lost : comparison->gained)
      putchar('\n');
}

void cli_print_changes(const struct cli_comparison *comparison)
{
   for (size_t i = 0; i < comparison->num_statistics; i++) {
      struct tally tally = tally_of(comparison, comparison->statistics[i]);
      for (size_t j = 0; j < tally.helped + tally.hurt; j++) {
         const struct change *change = &tally.changes[j];
         printf("%s %-7s %s %s: ", comparison->statistics[i],
                j < tally.helped ? "helped:" : "HURT:", change->shader->file,
                change->shader->stage);
         print_figures(change->before, change->after);
      }
      if (tally.helped + tally.hurt)
         putchar('\n');
      free(tally.changes);
   }
   print_missing(comparison, true);
   print_missing(comparison, false);
}

static void print_totals(const char *statistic, const struct tally *tally)
{
   double before = 0, after = 0;
   for (size_t i = 0; i < tally->helped + tally->hurt; i++) {
      before += tally->changes[i].before;
      after += tally->changes[i].after;
   }
   printf("total %s in shared programs: ", statistic);
   print_figures(tally->before, tally->after);
   printf("%s in affected programs: ", statistic);
   print_figures(before, after);
   printf("helped: %zu\nHURT: %zu\n\n", tally->helped, tally->hurt);
}

void cli_print_summary(const struct cli_comparison *comparison)
{
   /* Of what has not changed, only the main figure is worth its four lines. */
   for (size_t i = 0; i < comparison->num_statistics; i++) {
      struct tally tally = tally_of(comparison, comparison->statistics[i]);
      if (tally.helped || tally.hurt || strcmp(comparison->statistics[i], "instructions") == 0)
         print_totals(comparison->statistics[i], &tally);
      free(tally.changes);
   }

   size_t only_loops = 0;
   for (size_t i = 0; i < comparison->count; i++)
      only_loops += changes_loops(&comparison->pairs[i]);
   if (only_loops)
      printf("compared only by their loops, which changed: %zu\n\n", only_loops);
   printf("LOST:   %zu\nGAINED: %zu\n", comparison->lost, comparison->gained);
}
