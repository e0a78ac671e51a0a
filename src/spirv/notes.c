/* Records names and decorations, which come before the ids that they describe. */
#include "spirv/reader.h"

struct spirv_member_notes {
   GIR_ARRAY(struct spirv_notes) all;
};

const struct spirv_notes spirv_no_notes;

static struct spirv_notes *notes_of(struct spirv_reader *r, uint32_t word)
{
   struct spirv_id *id = spirv_id(r, spirv_word(r, word));
   if (id->notes == &spirv_no_notes)
      id->notes = GIR_NEW(r->arena, struct spirv_notes, 1);
   return (struct spirv_notes *)id->notes;
}

/* The member's number follows the id. */
static struct spirv_notes *notes_of_member(struct spirv_reader *r, uint32_t word)
{
   struct spirv_id *id = spirv_id(r, spirv_word(r, word));
   uint32_t member = spirv_word(r, word + 1);
   if (!id->member_notes)
      id->member_notes = GIR_NEW(r->arena, struct spirv_member_notes, 1);
   while (id->member_notes->all.count <= member) {
      spirv_spend(r, 1);
      *GIR_PUSH(r->arena, id->member_notes->all) = spirv_no_notes;
   }
   return &id->member_notes->all.items[member];
}

const struct spirv_notes *spirv_member_notes(const struct spirv_type *type, uint32_t member)
{
   const struct spirv_member_notes *notes = type->id->member_notes;
   return notes && member < notes->all.count ? &notes->all.items[member] : &spirv_no_notes;
}

const struct spirv_notes *spirv_result_notes(struct spirv_reader *r)
{
   return spirv_id(r, spirv_word(r, 2))->notes;
}

static void set_name(struct spirv_reader *r, struct spirv_notes *notes, uint32_t word)
{
   const char *name = spirv_string(r, word);
   notes->name = name[0] ? name : NULL;
}

static uint32_t operand_below(struct spirv_reader *r, uint32_t word, uint32_t limit)
{
   if (spirv_word(r, word) >= limit)
      spirv_invalid(r, "decoration %u cannot be %u", spirv_word(r, word - 1), spirv_word(r, word));
   return spirv_word(r, word);
}

static unsigned access_of(uint32_t decoration)
{
   switch (decoration) {
   case SpvDecorationNonReadable: return GIR_ACCESS_NON_READABLE;
   case SpvDecorationNonWritable: return GIR_ACCESS_NON_WRITABLE;
   case SpvDecorationRestrict: return GIR_ACCESS_RESTRICT;
   case SpvDecorationVolatile: return GIR_ACCESS_VOLATILE;
   case SpvDecorationCoherent: return GIR_ACCESS_COHERENT;
   case SpvDecorationNonUniform: return GIR_ACCESS_NON_UNIFORM;
   default: return 0;
   }
}

static void note_attribute(struct spirv_notes *notes, uint32_t attribute)
{
   notes->is_by_value |= attribute == SpvFunctionParameterAttributeByVal;
   if (attribute == SpvFunctionParameterAttributeNoAlias)
      notes->access |= GIR_ACCESS_RESTRICT;
   if (attribute == SpvFunctionParameterAttributeNoWrite)
      notes->access |= GIR_ACCESS_NON_WRITABLE;
}

static void decorate(struct spirv_reader *r, struct spirv_notes *notes, uint32_t word)
{
   enum { LANES = 4, BLEND_SOURCES = 2 };
   uint32_t decoration = spirv_word(r, word++);
   switch (decoration) {
   case SpvDecorationRelaxedPrecision: notes->is_relaxed = true; break;
   case SpvDecorationBlock: notes->is_block = true; break;
   case SpvDecorationBufferBlock: notes->is_buffer_block = true; break;
   case SpvDecorationRowMajor: notes->is_row_major = true; break;
   case SpvDecorationCPacked: notes->is_packed = true; break;
   case SpvDecorationInvariant: notes->is_invariant = true; break;
   case SpvDecorationNoContraction: notes->is_exact = true; break;
   case SpvDecorationSaturatedConversion: notes->saturates = true; break;
   case SpvDecorationPatch: notes->is_patch = true; break;
   case SpvDecorationFlat: notes->interpolation = GIR_INTERP_FLAT; break;
   case SpvDecorationNoPerspective: notes->interpolation = GIR_INTERP_LINEAR; break;
   case SpvDecorationCentroid: notes->sampling = GIR_AT_CENTROID; break;
   case SpvDecorationSample: notes->sampling = GIR_AT_SAMPLE; break;
   case SpvDecorationArrayStride:
   case SpvDecorationMatrixStride: notes->stride = spirv_word(r, word); break;
   case SpvDecorationDescriptorSet: notes->set = spirv_word(r, word); break;
   case SpvDecorationComponent: notes->component = operand_below(r, word, LANES); break;
   case SpvDecorationIndex: notes->index = operand_below(r, word, BLEND_SOURCES); break;
   case SpvDecorationStream: notes->stream = operand_below(r, word, GIR_MAX_STREAMS); break;
   case SpvDecorationLinkageAttributes: set_name(r, notes, word); break;
   case SpvDecorationFuncParamAttr: note_attribute(notes, spirv_word(r, word)); break;
   case SpvDecorationBuiltIn:
      notes->is_builtin = true;
      notes->builtin = spirv_word(r, word);
      break;
   case SpvDecorationLocation:
      notes->has_location = true;
      notes->location = spirv_word(r, word);
      break;
   case SpvDecorationOffset:
      notes->has_offset = true;
      notes->offset = spirv_word(r, word);
      break;
   case SpvDecorationBinding:
      notes->has_binding = true;
      notes->binding = spirv_word(r, word);
      break;
   case SpvDecorationSpecId:
      notes->has_spec_id = true;
      notes->spec_id = spirv_word(r, word);
      break;
   case SpvDecorationFPRoundingMode:
      notes->has_rounding = true;
      notes->rounding = operand_below(r, word, SpvFPRoundingModeRTN + 1);
      break;
   default: notes->access |= access_of(decoration); break; /* the rest are hints */
   }
}

/* Repeats the decorations of the group, all of which come before the current instruction. */
static void apply_group(struct spirv_reader *r, struct spirv_notes *notes)
{
   uint32_t group = spirv_word(r, 1), end = r->at;
   for (spirv_seek(r, SPIRV_HEADER_WORDS); r->at < end; spirv_next(r)) {
      spirv_spend(r, 1);
      if (r->op == SpvOpDecorate && spirv_word(r, 1) == group)
         decorate(r, notes, 2);
   }
}

bool spirv_read_note(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpName: set_name(r, notes_of(r, 1), 2); break;
   case SpvOpDecorate: decorate(r, notes_of(r, 1), 2); break;
   case SpvOpMemberName: set_name(r, notes_of_member(r, 1), 3); break;
   case SpvOpMemberDecorate: decorate(r, notes_of_member(r, 1), 3); break;
   case SpvOpGroupDecorate:
      for (uint32_t word = 2; word < r->length; word++)
         apply_group(r, notes_of(r, word));
      break;
   case SpvOpGroupMemberDecorate:
      for (uint32_t word = 2; word < r->length; word += 2)
         apply_group(r, notes_of_member(r, word));
      break;
   case SpvOpDecorationGroup:
   case SpvOpDecorateId:
   case SpvOpDecorateString:
   case SpvOpMemberDecorateString: break;
   default: return false;
   }
   return true;
}
