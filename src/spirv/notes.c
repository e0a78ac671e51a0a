/* Records names and decorations, which come before the ids that they describe. */
#include "spirv/reader.h"

static struct spirv_notes *notes_of_member(struct spirv_reader *r)
{
   struct spirv_id *id = spirv_id(r, spirv_word(r, 1));
   uint32_t member = spirv_word(r, 2);
   while (id->member_notes.count <= member) {
      spirv_spend(r, 1);
      *GIR_PUSH(r->arena, id->member_notes) = (struct spirv_notes){ 0 };
   }
   return &id->member_notes.items[member];
}

struct spirv_notes spirv_member_notes(const struct spirv_type *type, uint32_t member)
{
   return member < type->id->member_notes.count ? type->id->member_notes.items[member]
                                                : (struct spirv_notes){ 0 };
}

static const char *name_at(struct spirv_reader *r, uint32_t word)
{
   const char *name = spirv_string(r, word);
   return name[0] ? name : NULL;
}

static void decorate(struct spirv_reader *r, struct spirv_notes *notes, uint32_t word)
{
   switch (spirv_word(r, word)) {
   case SpvDecorationRelaxedPrecision: notes->is_relaxed = true; break;
   case SpvDecorationBlock: notes->is_block = true; break;
   case SpvDecorationInvariant: notes->is_invariant = true; break;
   case SpvDecorationNoContraction: notes->is_exact = true; break;
   case SpvDecorationFlat: notes->interpolation = GIR_INTERP_FLAT; break;
   case SpvDecorationNoPerspective: notes->interpolation = GIR_INTERP_LINEAR; break;
   case SpvDecorationBuiltIn:
      notes->is_builtin = true;
      notes->builtin = spirv_word(r, word + 1);
      break;
   case SpvDecorationLocation:
      notes->has_location = true;
      notes->location = spirv_word(r, word + 1);
      break;
   case SpvDecorationBufferBlock: spirv_unsupported(r, "a storage buffer");
   case SpvDecorationComponent:
   case SpvDecorationIndex:
      if (spirv_word(r, word + 1))
         spirv_unsupported(r, "sharing a location by component or index");
      break;
   default: break; /* hints, and memory layouts, for which the IR has its slots */
   }
}

bool spirv_read_note(struct spirv_reader *r)
{
   switch (r->op) {
   case SpvOpName: spirv_id(r, spirv_word(r, 1))->notes.name = name_at(r, 2); break;
   case SpvOpDecorate: decorate(r, &spirv_id(r, spirv_word(r, 1))->notes, 2); break;
   case SpvOpMemberName: {
      struct spirv_notes *notes = notes_of_member(r);
      notes->name = name_at(r, 3);
      break;
   }
   case SpvOpMemberDecorate: decorate(r, notes_of_member(r), 3); break;
   case SpvOpDecorateString:
   case SpvOpMemberDecorateString: break;
   default: return false;
   }
   return true;
}
