/* gallite selftest: compares a board's pixels with the model's, and writes a report.
 *
 * The model takes the kernel's place in a whole process, so a second gallite draws its pictures. */
#include "cli/gpus.h"
#include "cli/model.h"
#include "cli/options.h"
#include "cli/private.h"
#include "cli/suggest.h"
#include "selftest/report.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { KEY_DEVICE = CLI_FIRST_KEY, KEY_PICTURES };
#define DEFAULT_REPORT "gallite-selftest.txt"

struct selftest {
   const struct cli_gpu *gpu;
   const char *device, *output;
   const char *pictures_path; /* or NULL */

   struct gallite_screen *screen;
   struct gir_arena arena;
   FILE *pictures, *report;
   bool passed;
};

static void draw_pictures(void *data)
{
   struct selftest *test = data;
   const struct selftest_family *family;
   for (unsigned i = 0; (family = selftest_family(test->gpu->target, i)); i++) {
      for (unsigned number = 0; number < family->num_scenes; number++) {
         gir_arena_reset(&test->arena);
         struct selftest_scene scene = selftest_scene(&test->arena, family, number);
         struct selftest_picture picture;
         if (!selftest_draw(test->screen, &scene, &test->arena, &picture)) {
            cli_check_screen(test->screen);
            cli_fail(stderr, "gallite", "%s %u is not drawn", family->name, number);
            return;
         }
         fwrite(&picture, sizeof(picture), 1, test->pictures);
      }
   }
   test->passed = true;
}

/* A board may hang, so the name of what comes next is on the disk first. */
static void announce(FILE *report, const char *name)
{
   fprintf(report, "%s: ", name);
   fflush(report);
   fsync(fileno(report));
}

static unsigned compare_family(struct selftest *test, const struct selftest_family *family)
{
   gir_arena_reset(&test->arena);
   struct selftest_picture *expected =
      GIR_NEW(&test->arena, struct selftest_picture, family->num_scenes);
   if (fread(expected, sizeof(*expected), family->num_scenes, test->pictures) < family->num_scenes)
      cli_out_of_memory(); /* the file is in memory */

   announce(test->report, family->name);
   struct gir_text details = { &test->arena };
   struct selftest_tally tally = selftest_compare_family(test->screen, family, expected, &details);
   unsigned agreeing = family->num_scenes - tally.differing;
   fprintf(test->report, "%u of %u agree, to within %u\n", agreeing, family->num_scenes,
           tally.worst_agreeing);
   if (family->question && strcmp(test->gpu->target, "a2xx") == 0)
      fprintf(test->report, "  %s %s\n", family->question,
              !tally.differing ? "Yes."
              : agreeing       ? "Not always."
                               : "No.");
   fputs(gir_text_string(&details), test->report);
   return tally.differing;
}

static void compare_families(void *data)
{
   struct selftest *test = data;
   struct utsname system;
   uname(&system);
   fprintf(test->report, "gallite %s self-test of %s, under Linux %s on %s\n\n", gallite_version(),
           cli_describe(test->screen).text, system.release, system.machine);
   if (cli_is_on_model())
      fprintf(test->report, "This is no board, so nothing below tells of a real GPU.\n\n");

   unsigned total = 0, differing = 0;
   const struct selftest_family *family;
   for (unsigned i = 0; (family = selftest_family(test->gpu->target, i)); i++) {
      total += family->num_scenes;
      differing += compare_family(test, family);
   }
   fprintf(test->report, "\n%u of %u draws agree with the model\n", total - differing, total);
   if (test->report != stdout)
      printf("On %s, %u of %u draws agree with the model. The report is %s\n",
             cli_describe(test->screen).text, total - differing, total, test->output);
   test->passed = !differing;
}

/* Creates a file, has `work` fill it, and gives whether all has passed. */
static bool fill_file(struct selftest *test, const char *path, FILE **file, void (*work)(void *))
{
   *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wbe");
   if (!*file)
      return cli_fail(stderr, path, "cannot create: %m");
   if (!gir_arena_guard(&test->arena, work, test))
      cli_out_of_memory();
   if (*file != stdout && (ferror(*file) | fclose(*file)))
      return cli_fail(stderr, path, "cannot write: %m");
   return test->passed;
}

static bool compare_with_model(struct selftest *test)
{
   struct cli_path path = cli_private_file("gallite-pictures", "", 0);
   char *arguments[] = { "-t", (char *)test->gpu->name, "--pictures", path.text, NULL };
   if (cli_repeat_on_model(&(struct cli_model){ test->gpu->chip }, "selftest", arguments))
      return cli_fail(stderr, "gallite", "the model has not drawn its pictures");

   test->pictures = cli_need(fopen(path.text, "rbe"));
   bool passed = fill_file(test, test->output, &test->report, compare_families);
   fclose(test->pictures);
   return passed;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
   struct selftest *test = state->input;
   switch (key) {
   case 't':
      test->gpu = cli_find_gpu(arg);
      if (!test->gpu)
         cli_refuse_name(state, "there is no driver for the target", arg, cli_gpu_name);
      return 0;
   case 'o': test->output = arg; return 0;
   case KEY_DEVICE: test->device = arg; return 0;
   case KEY_PICTURES: test->pictures_path = arg; return 0;
   case ARGP_KEY_END:
      if (!test->gpu)
         argp_error(state, "choose a target with -t");
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

enum cli_status cli_selftest(int argc, char **argv)
{
   static const struct argp_option options[] = {
      { "target", 't', "TARGET", .doc = "Required. One of: " CLI_GPU_NAMES },
      { "device", KEY_DEVICE, "PATH", .doc = "The board's DRM device. The default is to search" },
      { "output", 'o', "FILE", .doc = "Write the report here. The default is " DEFAULT_REPORT },
      { "pictures", KEY_PICTURES, "FILE", .doc = "Only draw, and write the raw pixels here" },
      { 0 },
   };
   static const struct argp argp = {
      options,
      parse,
      .doc = "Draws a few hundred small pictures on a board, compares them with the model's, and "
             "writes a report. If any differs, the status is 1."
             "\vExample, with no board: gallite model -t a200 -- gallite selftest -t a2xx",
   };
   struct selftest test = { .output = DEFAULT_REPORT };
   if (argp_parse(&argp, argc, argv, 0, NULL, &test) != 0)
      cli_out_of_memory();

   /* With a preamble, the host would do the arithmetic on constants. */
   test.screen =
      cli_need(gallite_screen_open(test.gpu->target, test.device, GALLITE_SCREEN_NO_PREAMBLE));
   bool passed =
      cli_check_screen(test.screen) &&
      (test.pictures_path ? fill_file(&test, test.pictures_path, &test.pictures, draw_pictures)
                          : compare_with_model(&test));
   gallite_screen_destroy(test.screen);
   gir_arena_finish(&test.arena);
   return passed ? CLI_DONE : CLI_FAILED;
}
