/* Prepares text for glslang: cleans it, pastes in its includes, and notes where each line is from.
 *
 * glslang's C interface takes no include paths, so includes are pasted before conditions are known.
 * One that fails becomes an #error, which counts only if the preprocessor reaches it. */
#include "glsl/front.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
   MAX_INCLUDE_DEPTH = 64,
   MAX_INCLUDES = 1 << 14,
   MAX_BYTES = GALLITE_MAX_SOURCE_SIZE,
   MAX_LINES = 1 << 18,
   MAX_UNITS = 256,
};

struct expander {
   const struct glsl_front *front;
   struct glsl_stage *stage;
   struct glsl_unit *unit;
   struct gir_text code;
   struct stat open_files[MAX_INCLUDE_DEPTH];
   unsigned depth, includes;
   bool in_comment;
};

const char *glsl_clean_text(struct gir_arena *arena, struct gir_diag *diag,
                            const struct gir_glsl_source *source)
{
   static const char byte_order_mark[] = { '\xef', '\xbb', '\xbf' };
   const unsigned char *in = (const unsigned char *)source->text;
   bool marked = source->length >= sizeof(byte_order_mark) &&
                 memcmp(in, byte_order_mark, sizeof(byte_order_mark)) == 0;

   char *clean = GIR_NEW(arena, char, source->length + 2), *out = clean;
   struct gir_place place = { source->file, 1 };
   for (size_t i = marked ? sizeof(byte_order_mark) : 0; i < source->length; i++) {
      bool continues_character = i && in[i - 1] >= 0x80 && in[i] >> 6 == 2;
      if (continues_character || (i && in[i - 1] == '\r' && in[i] == '\n'))
         continue;
      if (!in[i]) {
         gir_fail(diag, place, GALLITE_ERROR_SYNTAX, "a zero byte: this is not UTF-8 text");
         return NULL;
      }
      *out = (char)(in[i] == '\r' ? '\n' : in[i] >= 0x80 ? '?' : in[i]);
      place.line += *out++ == '\n';
   }
   if (out > clean && out[-1] != '\n')
      *out = '\n';
   return clean;
}

static void add_line(struct expander *e, struct gir_place place, const char *line)
{
   gir_text_append(&e->code, line, glsl_next_line(line) - line);
   *GIR_PUSH(e->front->arena, e->stage->places) = place;
   *GIR_PUSH(e->front->arena, e->stage->lines) = line;
}

static void add_error(struct expander *e, struct gir_place place, const char *text,
                      const char *name)
{
   struct gir_text line = { e->front->arena };
   gir_text_printf(&line, "#error \"%s %s\"\n", text, name);
   add_line(e, place, gir_text_string(&line));
}

/* ---- Includes ---- */

static bool expand_text(struct expander *e, struct gir_place place, const char *text);

static const char *try_path(struct gir_arena *arena, const char *folder, size_t folder_length,
                            const char *name, struct stat *status)
{
   struct gir_text path = { arena };
   if (name[0] != '/' && folder_length)
      gir_text_printf(&path, "%.*s%s", (int)folder_length, folder,
                      folder[folder_length - 1] == '/' ? "" : "/");
   gir_text_printf(&path, "%s", name);
   bool found = stat(gir_text_string(&path), status) == 0 && S_ISREG(status->st_mode);
   return found ? gir_text_string(&path) : NULL;
}

/* `includer` is NULL for <name>. */
static const char *find_include(const struct glsl_front *front, const char *includer,
                                const char *name, struct stat *status)
{
   const char *path = NULL;
   if (includer) {
      const char *slash = strrchr(includer, '/');
      path = try_path(front->arena, includer, slash ? slash + 1 - includer : 0, name, status);
   }
   for (size_t i = 0; !path && i < front->options->num_include_paths; i++) {
      const char *folder = front->options->include_paths[i];
      path = try_path(front->arena, folder, strlen(folder), name, status);
   }
   return path;
}

static bool read_file(struct gir_arena *arena, struct gir_glsl_source *source)
{
   char *text = GIR_NEW_UNSET(arena, char, source->length);
   source->text = text;
   FILE *file = fopen(source->file, "rbe");
   if (!file)
      return false;

   bool whole = fread(text, 1, source->length, file) == source->length;
   return fclose(file) == 0 && whole;
}

static bool is_open(const struct expander *e, const struct stat *status)
{
   for (unsigned i = 0; i < e->depth; i++) {
      if (e->open_files[i].st_dev == status->st_dev && e->open_files[i].st_ino == status->st_ino)
         return true;
   }
   return false;
}

static bool include(struct expander *e, struct gir_place place, const char *operand)
{
   struct gir_arena *arena = e->front->arena;
   bool quoted = *operand == '"';
   size_t length = quoted || *operand == '<' ? strcspn(operand + 1, quoted ? "\"\n" : ">\n") : 0;
   if (!length || operand[1 + length] == '\n') {
      add_error(e, place, "expected a file name after", "#include");
      return true;
   }

   struct stat status;
   const char *name = gir_strndup(arena, operand + 1, length);
   const char *path = find_include(e->front, quoted ? place.file : NULL, name, &status);
   if (path && is_open(e, &status))
      return true; /* as its guard would have it */
   if (e->depth == MAX_INCLUDE_DEPTH)
      return gir_fail_limit(e->front->diag, place, "nesting of includes", e->depth + 1, e->depth);
   if (++e->includes > MAX_INCLUDES)
      return gir_fail_limit(e->front->diag, place, "includes", e->includes, MAX_INCLUDES);

   struct gir_glsl_source source = { path,
                                     .length = path ? GIR_MIN(status.st_size, MAX_BYTES) : 0 };
   if (!path || !read_file(arena, &source)) {
      add_error(e, place, path ? "cannot read" : "cannot find", name);
      return true;
   }
   if (e->front->options->notes)
      *GIR_PUSH(arena, e->front->options->notes->includes) = source;
   const char *text = glsl_clean_text(arena, e->front->diag, &source);
   e->open_files[e->depth++] = status;
   bool expanded = text && expand_text(e, (struct gir_place){ path, 1 }, text);
   e->depth--;
   return expanded;
}

/* ---- Lines ---- */

/* If the text goes on with these tokens, which single spaces part, returns what follows them. */
static const char *after(const char *text, const char *tokens)
{
   while (*tokens) {
      size_t length = strcspn(tokens, " ");
      text = glsl_skip_blanks(text);
      if (strncmp(text, tokens, length) != 0)
         return NULL;
      text += length;
      tokens = glsl_skip_blanks(tokens + length);
   }
   return glsl_skip_blanks(text);
}

/* Whether a block comment is open at the end of the line. */
static bool ends_in_comment(const char *line, bool in_comment)
{
   for (; *line != '\n' && (in_comment || !glsl_starts_with(line, "//")); line++) {
      if (glsl_starts_with(line, in_comment ? "*/" : "/*")) {
         in_comment = !in_comment;
         line++;
      }
   }
   return in_comment;
}

static void note_directive(struct expander *e, const char *line)
{
   const char *version = after(line, "# version");
   if (version && !e->unit->version)
      e->unit->version = strtoul(version, NULL, 10);
   e->unit->draws_instanced |= after(line, "# extension GL_ARB_draw_instanced") != NULL;
   e->stage->invariant_outputs |= after(line, "# pragma STDGL invariant ( all )") != NULL;
}

/* #line would put glslang's count out of step with ours. GLSL has always had gl_FragData, and
 * glslang does not know the extension that it came from. */
static bool is_hidden(const char *line)
{
   return after(line, "# line") || after(line, "# extension GL_ARB_draw_buffers :");
}

static bool expand_line(struct expander *e, struct gir_place place, const char *line)
{
   bool is_code = !e->in_comment, opens_comment = ends_in_comment(line, e->in_comment);
   const char *included = is_code ? after(line, "# include") : NULL;
   if (included && !include(e, place, included))
      return false;

   if (included || (is_code && is_hidden(line)))
      line = opens_comment ? "/*\n" : "\n";
   if (is_code)
      note_directive(e, line);
   add_line(e, place, line);
   e->in_comment = opens_comment;
   return true;
}

static bool expand_text(struct expander *e, struct gir_place place, const char *text)
{
   for (const char *line = text; *line; line = glsl_next_line(line), place.line++) {
      if (!expand_line(e, place, line))
         return false;
      if (e->code.chars.count >= MAX_BYTES)
         return gir_fail_limit(e->front->diag, place, "bytes of source", e->code.chars.count,
                               MAX_BYTES - 1);
      if (e->stage->lines.count - 1 > MAX_LINES)
         return gir_fail_limit(e->front->diag, place, "lines of source", e->stage->lines.count - 1,
                               MAX_LINES);
   }
   return true;
}

bool glsl_expand(const struct glsl_front *front, struct glsl_stage *stage)
{
   if (stage->units.count > MAX_UNITS)
      return gir_fail_limit(front->diag, stage->units.items[MAX_UNITS].start,
                            "shaders of one stage", stage->units.count, MAX_UNITS);

   *GIR_PUSH(front->arena, stage->places) = (struct gir_place){ stage->units.items[0].start.file };
   *GIR_PUSH(front->arena, stage->lines) = "\n";

   for (uint32_t i = 0; i < stage->units.count; i++) {
      struct expander e = { front, stage, &stage->units.items[i], { front->arena } };
      uint32_t earlier_lines = stage->lines.count - 1;
      char *padding = GIR_NEW_UNSET(front->arena, char, earlier_lines);
      gir_text_append(&e.code, memset(padding, '\n', earlier_lines), earlier_lines);
      if (!expand_text(&e, e.unit->start, e.unit->text))
         return false;
      e.unit->code = gir_text_string(&e.code);
      if (!glsl_check_macros(front, stage, e.unit->code))
         return false;
   }
   return true;
}
