/* The page is whole without its script, which only ties the parts together under the pointer. */
#include "analyser/page.h"

#include "analyser/assembly.h"
#include "analyser/chart.h"
#include "analyser/figures.h"
#include "analyser/html.h"
#include "analyser/pressure.h"

#include <inttypes.h>
#include <stdlib.h>

enum { COSTLIEST_LINES = 8 };

struct page {
   struct gir_text *out;
   const struct an_listing *listing;
   const struct an_source *source;
   const struct an_line **by_cost; /* all of them, the costliest first */
   struct gir_text *warnings;      /* by a line's id */
};

#define PRINT(page, ...) gir_text_printf((page)->out, __VA_ARGS__)

/* ---- The summary ---- */

static void print_figure(const struct page *p, struct api_statistic figure)
{
   PRINT(p, "<div><dt>%s</dt><dd>%" PRIu64, figure.name, figure.value);
   for (const struct an_limit *limit = p->listing->limits; limit->name; limit++) {
      if (strcmp(limit->name, figure.name) == 0)
         PRINT(p, "<small> of %u</small>", limit->most);
   }
   PRINT(p, "</dd></div>\n");
}

static void print_figures(const struct page *p)
{
   struct api_statistic figures[AN_NUM_FIGURES], figure;
   PRINT(p, "<dl id=figures>\n");
   for (size_t i = 0;
        (figure.name = gallite_program_statistic(p->listing->program, i, &figure.value)); i++)
      print_figure(p, figure);
   an_list_figures(p->listing, figures);
   for (size_t i = 0; i < AN_NUM_FIGURES; i++)
      print_figure(p, figures[i]);
   PRINT(p, "</dl>\n");
}

static int compare_costs(const void *left, const void *right)
{
   const struct an_line *a = *(const struct an_line *const *)left;
   const struct an_line *b = *(const struct an_line *const *)right;
   return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost)
                             : (a->id > b->id) - (a->id < b->id);
}

static const struct an_line **sort_by_cost(struct gir_arena *arena, const struct an_source *source)
{
   const struct an_line **lines = GIR_NEW_UNSET(arena, const struct an_line *, source->num_lines);
   for (const struct an_file *file = source->files; file < source->files + source->num_files;
        file++) {
      for (uint32_t i = 0; i < file->count; i++)
         lines[file->lines[i].id] = &file->lines[i];
   }
   qsort(lines, source->num_lines, sizeof(*lines), compare_costs);
   return lines;
}

static void print_link(const struct page *p, const struct an_line *line)
{
   PRINT(p, "<a href=#line%u>", line->id);
   if (line->file != p->source->files)
      an_print_between(p->out, "", basename(line->file->name), ":");
   PRINT(p, "%u</a>", line->number);
}

static void print_cost(const struct page *p, const struct an_line *line)
{
   if (line->cost)
      PRINT(p, "<span class=cost style='--share:%.0f%%'>%.1f</span>",
            100 * line->cost / p->by_cost[0]->cost, line->cost);
   else
      PRINT(p, "<span class=cost></span>");
}

static void print_text(const struct page *p, const struct an_line *line, bool indented)
{
   an_print_between(p->out, "<code>", line->text + (indented ? 0 : strspn(line->text, " \t")),
                    "</code>");
   if (line->in_loop)
      PRINT(p, "<em title='Paid each time round'>loop</em>");
   if (line->in_preamble)
      PRINT(p, "<em title='The host computes some of this when uniforms change'>preamble</em>");
}

static void print_costliest(const struct page *p)
{
   PRINT(p, "<section id=costliest><h2>Costliest lines <small>in instructions, which their units "
            "share equally</small></h2>\n");
   for (uint32_t i = 0; i < GIR_MIN(p->source->num_lines, COSTLIEST_LINES) && p->by_cost[i]->cost;
        i++) {
      PRINT(p, "<div class=line data-line=%u>", p->by_cost[i]->id);
      print_cost(p, p->by_cost[i]);
      print_link(p, p->by_cost[i]);
      print_text(p, p->by_cost[i], false);
      PRINT(p, "</div>\n");
   }
   PRINT(p, "</section>\n");
}

/* ---- Warnings ---- */

/* The line that a diagnostic starts with; or NULL. */
static const struct an_line *line_of_warning(const struct an_source *source, const char *warning)
{
   for (const struct an_file *file = source->files; file < source->files + source->num_files;
        file++) {
      size_t length = strlen(file->name);
      if (strncmp(warning, file->name, length) != 0 || warning[length] != ':')
         continue;
      unsigned long number = strtoul(warning + length + 1, NULL, 10);
      if (number && number <= file->count)
         return &file->lines[number - 1];
   }
   return NULL;
}

/* Also keeps each for its line of the source. */
static void print_warnings(const struct page *p)
{
   const char *log = gallite_program_diagnostics(p->listing->program);
   if (!*log)
      return;
   PRINT(p, "<section id=warnings><h2>Warnings</h2><div>\n");
   char *rest = gir_strndup(p->listing->arena, log, strlen(log));
   for (const char *warning; (warning = strtok_r(rest, "\n", &rest));) {
      const struct an_line *line = line_of_warning(p->source, warning);
      if (!line) {
         an_print_between(p->out, "<p>", warning, "</p>\n");
         continue;
      }
      const char *text = strchrnul(warning + strlen(line->file->name), ' ');
      PRINT(p, "<p data-line=%u>", line->id);
      print_link(p, line);
      an_print_between(p->out, "", text, "</p>\n");
      p->warnings[line->id].arena = p->listing->arena;
      gir_text_printf(&p->warnings[line->id], "%s\n", text + (*text == ' '));
   }
   PRINT(p, "</div></section>\n");
}

/* ---- Source and code ---- */

static void print_source(const struct page *p)
{
   const struct an_source *source = p->source;
   PRINT(p, "<section id=source><h2>Source</h2><div class=pane>\n");
   if (!source->num_files)
      PRINT(p, "<p>This input has no lines to show.</p>\n");
   for (const struct an_file *file = source->files; file < source->files + source->num_files;
        file++) {
      an_print_between(p->out, "<h3>", file->name, "</h3>\n");
      for (const struct an_line *line = file->lines; line < file->lines + file->count; line++) {
         PRINT(p, "<div class=line id=line%u data-line=%u", line->id, line->id);
         if (p->warnings[line->id].chars.count)
            an_print_between(p->out, " data-warned title='",
                             gir_text_string(&p->warnings[line->id]), "'");
         PRINT(p, ">");
         print_cost(p, line);
         PRINT(p, "<b>%u</b>", line->number);
         print_text(p, line, true);
         PRINT(p, "</div>\n");
      }
   }
   PRINT(p, "</div></section>\n");
}

static void print_statement(const struct page *p, const struct an_statement *statement)
{
   const struct an_line *line = p->source->of_locs[statement->loc];
   if (line)
      PRINT(p, "<div data-line=%u>", line->id);
   else
      PRINT(p, "<div>");
   an_print_between(p->out, "<code>", statement->text, "</code>");
   if (line)
      print_link(p, line);
   PRINT(p, "</div>");
}

static void print_code(const struct page *p, const uint32_t *pressure)
{
   struct an_assembly assembly = an_disassemble(p->listing);
   const struct an_statement *next = assembly.statements.items;
   const struct an_statement *end = GIR_END(assembly.statements);

   PRINT(p, "<section id=code><h2>Machine code <small>with the units that it fills, and the "
            "register lanes in use</small></h2><div class=pane>\n"
            "<details><summary>Inputs, uniforms and preamble</summary><pre>");
   for (; next < end && next->step == AN_NO_STEP; next++)
      an_print_between(p->out, "", next->text, "\n");
   PRINT(p, "</pre></details>\n");

   for (uint32_t i = 0, number = 0; i < p->listing->steps.count; i++) {
      const struct an_step *step = &p->listing->steps.items[i];
      if (step->is_instr) {
         PRINT(p, "<div class=step id=step%u data-step=%u><b>%u</b><span class=units>", i, i,
               number++);
         an_print_units(p->out, p->listing, step);
         PRINT(p, "</span><span class=lanes>%u</span><div>", pressure[i]);
      } else {
         PRINT(p, "<div class='step flow'><div>");
      }
      for (; next < end && (next->step == i || next->step == AN_NO_STEP); next++) {
         if (next->step == i)
            print_statement(p, next);
      }
      PRINT(p, "</div></div>\n");
   }
   PRINT(p, "</div></section>\n");
}

/* ---- The whole ---- */

static void print_head(const struct page *p, struct api_bytes style)
{
   const struct gallite_program *program = p->listing->program;
   const char *file = gir_place_of(program->shader, 0).file;
   PRINT(p, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width, initial-scale=1'>\n");
   an_print_between(p->out, "<title>", file ? file : "", "</title>\n");
   PRINT(p, "<style>\n%.*s</style>\n", (int)style.size, (const char *)style.data);
   an_print_between(p->out, "<h1>", file ? file : "", " ");
   PRINT(p, "<small>%s %s shader, by gallite %s</small></h1>\n", program->target->name,
         gallite_program_stage(program), gallite_version());
}

const char *an_print_page(const struct an_listing *listing, const struct an_source *source,
                          struct api_bytes style, struct api_bytes script)
{
   struct gir_text out = { listing->arena };
   const struct page page = { &out, listing, source, sort_by_cost(listing->arena, source),
                              GIR_NEW(listing->arena, struct gir_text, source->num_lines) };
   const uint32_t *pressure = an_measure_pressure(listing);

   print_head(&page, style);
   print_figures(&page);
   print_warnings(&page);
   PRINT(&page, "<div class=pair>\n");
   print_costliest(&page);
   PRINT(&page, "<section id=units><h2>Units and register pressure <small>by instruction; loops "
                "are shaded</small></h2>\n");
   an_print_chart(&out, listing, pressure);
   PRINT(&page, "</section>\n");
   print_source(&page);
   print_code(&page, pressure);
   PRINT(&page, "</div>\n<script>\n%.*s</script>\n</html>\n", (int)script.size,
         (const char *)script.data);
   return gir_text_string(&out);
}
