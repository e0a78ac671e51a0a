#include "tgsi/rules.h"

#include "tgsi/mapping.h"

#include <inttypes.h>

bool tgsi_refuse(const struct tgsi_rules *r, struct tgsi_position position,
                 enum gallite_error error, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   gir_vfail(r->diag, tgsi_place(r->program, position), error, format, args);
   va_end(args);
   return false;
}

static inline bool within_limit(const struct tgsi_rules *r, struct tgsi_position position,
                                const char *what, uint64_t needs, uint64_t limit)
{
   return needs <= limit ||
          gir_fail_limit(r->diag, tgsi_place(r->program, position), what, needs, limit);
}

bool tgsi_set_property(struct tgsi_rules *r, struct tgsi_position position,
                       enum tgsi_property property, uint32_t value)
{
   const char *name = tgsi_property_names.names[property];
   if (property == TGSI_PROPERTY_LEGACY_MATH_RULES && value)
      return tgsi_refuse(r, position, GALLITE_ERROR_UNSUPPORTED, "the property %s is not supported",
                         name);

   r->program->properties[property] = value;
   r->program->properties_given |= 1u << property;
   const struct tgsi_vocabulary *values = tgsi_property_values(property);
   enum gir_info field = tgsi_property_info(property);
   return within_limit(r, position, name, value,
                       values                   ? values->count - 1
                       : field < GIR_INFO_COUNT ? gir_info_limits[field]
                                                : UINT32_MAX);
}

/* ---- Declarations ---- */

/* Mesa declares a register once for each variable that is packed into it. */
static inline bool merge_varying(struct tgsi_rules *r, const struct tgsi_declaration *decl)
{
   if (!(TGSI_VERTEX_FILES >> decl->file & 1) || !tgsi_is_declared(r, decl->file, decl->first))
      return false;

   struct tgsi_declaration *earlier =
      &r->program->declarations.items[r->varyings[decl->file == TGSI_FILE_OUT][decl->first]];
   if (earlier->first != decl->first || earlier->last != decl->last ||
       earlier->semantic != decl->semantic || earlier->semantic_index != decl->semantic_index)
      return false;
   earlier->mask |= decl->mask;
   earlier->streams |= decl->streams;
   r->program->declarations.count--;
   return true;
}

static bool bind_registers(struct tgsi_rules *r, const struct tgsi_declaration *decl)
{
   if (!within_limit(r, decl->position, "registers of this file", decl->last + 1u,
                     TGSI_MAX_BINDINGS))
      return false;
   if (!r->varyings)
      r->varyings = (void *)GIR_NEW_UNSET(r->arena, uint32_t, (size_t)2 * TGSI_MAX_BINDINGS);
   if (merge_varying(r, decl))
      return true;

   for (unsigned i = decl->first; i <= decl->last; i++) {
      if (tgsi_is_declared(r, decl->file, i))
         return tgsi_refuse(r, decl->position, GALLITE_ERROR_INVALID, "%s[%u] is declared twice",
                            tgsi_file_names.names[decl->file], i);
      r->bound[decl->file][i / 32] |= 1u << i % 32;
      if (TGSI_VERTEX_FILES >> decl->file & 1)
         r->varyings[decl->file == TGSI_FILE_OUT][i] = r->program->declarations.count - 1;
   }
   return true;
}

static bool add_array(struct tgsi_rules *r, const struct tgsi_declaration *decl)
{
   struct tgsi_program *program = r->program;
   while (program->arrays.count <= decl->array_id)
      *GIR_PUSH(r->arena, program->arrays) = (struct tgsi_array){ 0 };

   struct tgsi_array *array = &program->arrays.items[decl->array_id];
   if (array->declared)
      return tgsi_refuse(r, decl->position, GALLITE_ERROR_INVALID, "ARRAY(%u) is declared twice",
                         decl->array_id);
   *array = (struct tgsi_array){ decl->first, decl->last, .declared = true };
   return true;
}

static uint32_t *size_of_buffer(struct tgsi_rules *r, uint32_t buffer)
{
   while (r->program->buffer_sizes.count <= buffer)
      *GIR_PUSH(r->arena, r->program->buffer_sizes) = 0;
   return &r->program->buffer_sizes.items[buffer];
}

static bool is_per_vertex(enum tgsi_stage stage, const struct tgsi_declaration *decl)
{
   bool is_input = decl->file == TGSI_FILE_IN;
   if (stage != TGSI_STAGE_TESS_CTRL && !(stage == TGSI_STAGE_TESS_EVAL && is_input))
      return stage == TGSI_STAGE_GEOM && is_input;
   return TGSI_VERTEX_FILES >> decl->file & 1 && decl->semantic != TGSI_SEMANTIC_PATCH &&
          decl->semantic != TGSI_SEMANTIC_TESSOUTER && decl->semantic != TGSI_SEMANTIC_TESSINNER &&
          decl->semantic != TGSI_SEMANTIC_PRIM_ID;
}

bool tgsi_check_declaration(struct tgsi_rules *r, struct tgsi_declaration *decl)
{
   enum {
      DECLARABLE = (TGSI_READABLE_FILES | TGSI_BOUND_FILES | TGSI_2D_FILES) & ~(1 << TGSI_FILE_IMM)
   };
   uint32_t *size = &r->program->file_sizes[decl->file];
   if (decl->file == TGSI_FILE_TEMP) {
      *size = GIR_MAX(*size, decl->last + 1u);
      return !decl->array_id || add_array(r, decl);
   }

   if (!(DECLARABLE >> decl->file & 1))
      return tgsi_refuse(r, decl->position, GALLITE_ERROR_INVALID, "%s cannot be declared",
                         tgsi_file_names.names[decl->file]);
   if (!within_limit(r, decl->position, "buffers", decl->buffer + 1u, TGSI_MAX_BINDINGS))
      return false;

   decl->per_vertex = is_per_vertex(r->program->stage, decl);
   if (TGSI_BOUND_FILES >> decl->file & 1 && !bind_registers(r, decl))
      return false;

   if (decl->file == TGSI_FILE_CONST && decl->buffer)
      size = size_of_buffer(r, decl->buffer);
   *size = GIR_MAX(*size, decl->last + 1u);
   return decl->file != TGSI_FILE_HWATOMIC ||
          within_limit(r, decl->position, "ranges of counters", ++r->num_counter_ranges,
                       TGSI_MAX_BINDINGS);
}

/* ---- Operands ---- */

unsigned tgsi_operand_files(enum tgsi_opcode opcode, unsigned index)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[opcode];
   if (index < info->num_dsts)
      return opcode == TGSI_OP_STORE ? TGSI_MEMORY_FILES : TGSI_WRITABLE_FILES;
   if (info->form == TGSI_FORM_TEXTURE && index == info->num_srcs)
      return 1 << TGSI_FILE_SAMP;
   if (info->form == TGSI_FORM_INTERPOLATE && index == 1)
      return 1 << (opcode == TGSI_OP_FBFETCH ? TGSI_FILE_OUT : TGSI_FILE_IN);
   if (info->form != TGSI_FORM_MEMORY || index != 1 || opcode == TGSI_OP_STORE)
      return TGSI_READABLE_FILES;
   if (opcode == TGSI_OP_RESQ)
      return 1 << TGSI_FILE_BUFFER | 1 << TGSI_FILE_IMAGE;
   return TGSI_MEMORY_FILES |
          (opcode == TGSI_OP_LOAD ? TGSI_BUFFERED_FILES : 1 << TGSI_FILE_HWATOMIC);
}

static bool check_file(const struct tgsi_rules *r, struct tgsi_position position, unsigned files,
                       enum tgsi_file file)
{
   return files >> file & 1 || tgsi_refuse(r, position, GALLITE_ERROR_INVALID,
                                           "%s cannot stand here", tgsi_file_names.names[file]);
}

static bool check_declared(const struct tgsi_rules *r, struct tgsi_position position,
                           enum tgsi_file file, int32_t index)
{
   return tgsi_is_declared(r, file, index) ||
          tgsi_refuse(r, position, GALLITE_ERROR_INVALID, "%s[%" PRId32 "] is not declared",
                      tgsi_file_names.names[file], index);
}

static bool check_address(const struct tgsi_rules *r, struct tgsi_position position,
                          struct tgsi_address address)
{
   return address.file == TGSI_FILE_NULL ||
          (check_file(r, position, TGSI_READABLE_FILES, address.file) &&
           check_declared(r, position, address.file, address.index));
}

static bool check_indirect(struct tgsi_rules *r, struct tgsi_position position,
                           const struct tgsi_operand *operand)
{
   struct tgsi_program *program = r->program;
   switch (operand->file) {
   case TGSI_FILE_CONST:
      return check_declared(r, position, operand->file, GIR_MAX(operand->index, 0));
   case TGSI_FILE_TEMP:
      if (operand->array_id >= program->arrays.count ||
          !program->arrays.items[operand->array_id].declared)
         return tgsi_refuse(r, position, GALLITE_ERROR_UNSUPPORTED,
                            "an indexed TEMP must name a declared ARRAY");
      program->arrays.items[operand->array_id].indexed = true;
      return true;
   case TGSI_FILE_IMM:
   case TGSI_FILE_SV:
   case TGSI_FILE_ADDR:
   case TGSI_FILE_MEMORY:
      return tgsi_refuse(r, position, GALLITE_ERROR_UNSUPPORTED, "indexing %s is not supported",
                         tgsi_file_names.names[operand->file]);
   default:
      program->indexes_outputs |= operand->file == TGSI_FILE_OUT;
      return check_declared(r, position, operand->file, operand->index);
   }
}

/* A shader may read past a buffer's declared end, as it may past that of what is bound. */
static bool check_buffer(const struct tgsi_rules *r, struct tgsi_position position, int32_t buffer)
{
   const struct tgsi_program *program = r->program;
   return ((uint32_t)buffer < program->buffer_sizes.count &&
           (!buffer || program->buffer_sizes.items[buffer])) ||
          tgsi_refuse(r, position, GALLITE_ERROR_INVALID,
                      "constant buffer %" PRId32 " is not declared", buffer);
}

bool tgsi_check_operand(struct tgsi_rules *r, struct tgsi_position position, unsigned files,
                        struct tgsi_operand *operand)
{
   enum tgsi_file file = operand->file;
   bool indexes_dimension = operand->dimension_address.file != TGSI_FILE_NULL;
   if (!check_file(r, position, files, file) || !check_address(r, position, operand->address) ||
       !check_address(r, position, operand->dimension_address))
      return false;

   /* When Mesa redirects a control shader's output to a temporary, it leaves the vertex on it. */
   if (file == TGSI_FILE_TEMP ||
       (file == TGSI_FILE_CONST && !operand->dimension && !indexes_dimension))
      operand->has_dimension = false;
   bool may_have_two =
      file == TGSI_FILE_OUT ? r->program->stage == TGSI_STAGE_TESS_CTRL : TGSI_2D_FILES >> file & 1;
   if (operand->has_dimension && !may_have_two)
      return tgsi_refuse(r, position, GALLITE_ERROR_INVALID, "%s has only one index",
                         tgsi_file_names.names[file]);
   r->program->indexes_dimensions |= indexes_dimension;

   if (file == TGSI_FILE_CONST && operand->has_dimension)
      return check_buffer(r, position, operand->dimension);
   if (tgsi_is_indirect(operand))
      return check_indirect(r, position, operand);

   /* There is one shared memory, which Mesa 22.3 declares as MEMORY[1] and uses as MEMORY[0]. */
   return (file == TGSI_FILE_MEMORY && r->program->file_sizes[file]) ||
          check_declared(r, position, file, operand->index);
}

/* ---- Control flow ---- */

static bool open_block(struct tgsi_rules *r, const struct tgsi_instruction *instr)
{
   if (r->open.count == GIR_MAX_NESTING)
      return gir_fail_limit(r->diag, tgsi_place(r->program, instr->position), "nested control flow",
                            GIR_MAX_NESTING + 1, GIR_MAX_NESTING);

   bool is_loop = instr->opcode == TGSI_OP_BGNLOOP;
   *GIR_PUSH(r->arena, r->open) = is_loop ? TGSI_OP_BGNLOOP : TGSI_OP_IF;
   r->open_loops += is_loop;
   r->program->has_loops |= is_loop;
   r->program->has_ifs |= !is_loop;
   return true;
}

bool tgsi_check_nesting(struct tgsi_rules *r, const struct tgsi_instruction *instr)
{
   enum tgsi_opcode innermost = r->open.count ? r->open.items[r->open.count - 1] : TGSI_OP_END;
   const char *problem = NULL;

   switch (instr->opcode) {
   case TGSI_OP_ELSE:
      if (innermost == TGSI_OP_IF)
         r->open.items[r->open.count - 1] = TGSI_OP_ELSE;
      else
         problem = "ELSE without IF";
      break;
   case TGSI_OP_ENDIF:
      problem = innermost == TGSI_OP_IF || innermost == TGSI_OP_ELSE ? NULL : "ENDIF without IF";
      r->open.count--;
      break;
   case TGSI_OP_ENDLOOP:
      problem = innermost == TGSI_OP_BGNLOOP ? NULL : "ENDLOOP without BGNLOOP";
      r->open.count--;
      r->open_loops--;
      break;
   case TGSI_OP_BRK: problem = r->open_loops ? NULL : "BRK outside a loop"; break;
   case TGSI_OP_CONT: problem = r->open_loops ? NULL : "CONT outside a loop"; break;
   case TGSI_OP_END:
      r->ended = true;
      if (r->open.count)
         problem = innermost == TGSI_OP_BGNLOOP ? "END before ENDLOOP" : "END before ENDIF";
      break;
   default: return open_block(r, instr);
   }
   return !problem || tgsi_refuse(r, instr->position, GALLITE_ERROR_INVALID, "%s", problem);
}
