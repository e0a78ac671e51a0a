#include "api/request.h"

#include "lima_pp/warnings/findings.h"

#include <ctype.h>
#include <inttypes.h>

enum gir_stage api_find_stage(const char *name)
{
   enum gir_stage stage = 0;
   while (stage < GIR_STAGE_COUNT && strcmp(gir_stage_names[stage], name) != 0)
      stage++;
   return stage;
}

static bool choose_stage(struct api_request *request, const char *name, struct gir_diag *diag)
{
   enum gir_stage stage = api_find_stage(name);
   if (stage == GIR_STAGE_COUNT)
      return api_fail_argument(diag, "there is no stage '%s'", name);
   request->stages = request->target->stages & 1u << stage;
   return request->stages ||
          api_fail_argument(diag, "%s does not compile %s shaders", request->target->name, name);
}

static bool choose_binning(struct api_request *request, struct gir_diag *diag)
{
   request->stages &= 1u << GIR_STAGE_VERTEX;
   if (!request->target->has_binning)
      return api_fail_argument(diag, "%s has no binning variant", request->target->name);
   return request->stages || api_fail_argument(diag, "only a vertex shader has a binning variant");
}

bool api_apply_setting(const struct api_target *target, const char *text,
                       uint32_t settings[API_MAX_SETTINGS])
{
   size_t length = strcspn(text, "=");
   for (unsigned i = 0; target->settings && i < API_MAX_SETTINGS; i++) {
      const struct api_setting *setting = &target->settings[i];
      if (!setting->name || strlen(setting->name) != length ||
          memcmp(setting->name, text, length) != 0)
         continue;

      uintmax_t value = 1;
      char *end = (char *)text + length;
      if (setting->has_number)
         value = *end && isdigit((unsigned char)end[1]) ? strtoumax(end + 1, &end, 10) : 0;
      settings[i] = (uint32_t)value;
      return !*end && value && value <= UINT32_MAX;
   }
   return false;
}

const char *api_warning_name(size_t index)
{
   return index < PP_WARNING_COUNT    ? pp_warning_names[index]
          : index == PP_WARNING_COUNT ? "fp16"
                                      : NULL;
}

bool api_apply_warning(const char *text, unsigned *warnings)
{
   size_t negation = api_negation_length(text);
   for (size_t i = 0; api_warning_name(i); i++) {
      if (strcmp(api_warning_name(i), text + negation) != 0)
         continue;
      unsigned named = i < PP_WARNING_COUNT ? 1u << i : gir_mask(PP_WARNING_COUNT);
      *warnings = negation ? *warnings & ~named : *warnings | named;
      return true;
   }
   return false;
}

const char *api_level_name(size_t index)
{
   static const char *const names[] = { "0", "1", "2", "3", NULL };
   return names[index];
}

static bool choose_level(struct api_request *request, const char *name, struct gir_diag *diag)
{
   size_t level = 0;
   while (api_level_name(level) && strcmp(api_level_name(level), name) != 0)
      level++;
   request->search = level == 3;
   return api_level_name(level) ||
          api_fail_argument(diag, "there is no level of optimisation '%s'", name);
}

static bool apply_option(struct api_request *request, struct gallite_option option,
                         struct gir_arena *arena, struct gir_diag *diag)
{
   switch (option.key) {
   case GALLITE_OPTION_NO_PREAMBLE: request->preamble = false; return true;
   case GALLITE_OPTION_BINNING: request->binning = true; return true;
   case GALLITE_OPTION_WARNINGS_AS_ERRORS: request->warnings_as_errors = true; return true;
   case GALLITE_OPTION_DEFINE: *GIR_PUSH(arena, request->defines) = option.value; break;
   case GALLITE_OPTION_INCLUDE_PATH: *GIR_PUSH(arena, request->include_paths) = option.value; break;
   case GALLITE_OPTION_CONSTANT: *GIR_PUSH(arena, request->constants) = option.value; break;
   case GALLITE_OPTION_ENTRY: request->entry = option.value; break;
   case GALLITE_OPTION_LIBCLC: request->libclc = option.value; break;
   case GALLITE_OPTION_CACHE: request->cache = option.value; break;
   case GALLITE_OPTION_STAGE:
      if (option.value)
         return choose_stage(request, option.value, diag);
      break;
   case GALLITE_OPTION_OPTIMIZATION:
      if (option.value)
         return choose_level(request, option.value, diag);
      break;
   case GALLITE_OPTION_WARNING:
      if (option.value && !api_apply_warning(option.value, &request->warnings))
         return api_fail_argument(diag, "there is no warning '%s'", option.value);
      break;
   case GALLITE_OPTION_SETTING:
      if (option.value && !api_apply_setting(request->target, option.value, request->settings))
         return api_fail_argument(diag, "%s has no setting '%s'", request->target->name,
                                  option.value);
      break;
   default: return api_fail_argument(diag, "there is no option %d", (int)option.key);
   }
   return option.value || api_fail_argument(diag, "option %d needs a value", (int)option.key);
}

bool api_parse_request(const struct api_arguments *arguments, struct gir_arena *arena,
                       struct gir_diag *diag, struct api_request *request)
{
   const char *name = arguments->target ? arguments->target : "";
   const struct api_target *target = api_find_target(name);
   if (!target)
      return api_fail_argument(diag, "there is no target '%s'", name);
   if (!arguments->sources || !arguments->num_sources)
      return api_fail_argument(diag, "there are no sources");
   if (!arguments->options && arguments->num_options)
      return api_fail_argument(diag, "the options are counted, but NULL");

   *request = (struct api_request){
      target,         arguments->sources, arguments->num_sources,
      target->stages, .preamble = true,   .source_map = arguments->source_map
   };
   for (size_t i = 0; i < arguments->num_options; i++) {
      if (!apply_option(request, arguments->options[i], arena, diag))
         return false;
   }
   if (request->warnings || request->source_map)
      request->notes = GIR_NEW(arena, struct gir_glsl_notes, 1);
   return !request->binning || choose_binning(request, diag);
}
