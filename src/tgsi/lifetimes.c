/* A register lives from the earliest write that one of its reads relies on, to its last read or to
 * the end of a loop that repeats that read. A read relies on a write whose block is still open,
 * since that one has surely run; without one, it relies on the start of the shader.
 *
 * Each operand costs at most the nesting depth, which is bounded. */
#include "tgsi/lifetimes.h"

struct tgsi_numbering tgsi_number_registers(const struct tgsi_program *program)
{
   static const uint8_t files[] = { TGSI_FILE_TEMP, TGSI_FILE_OUT, TGSI_FILE_ADDR };
   struct tgsi_numbering numbering = { 0 };
   for (unsigned i = 0; i < GIR_COUNT_OF(files); i++) {
      numbering.first[files[i]] = numbering.count;
      numbering.count += program->file_sizes[files[i]];
   }
   return numbering;
}

struct block {
   uint32_t parent;
   uint32_t then_arm; /* of an else arm; otherwise 0 */
   bool closed;
};

struct life {
   struct write {
      uint32_t place, block;
   } sure[4];             /* by channel; zeros is the start of the shader */
   uint32_t start;        /* plus 1; 0 until it is read */
   uint32_t latest_carry; /* in the loop that last wrote it, plus 1 */
};

struct sweep {
   struct gir_arena *arena;
   const struct tgsi_program *program;
   const struct tgsi_numbering *numbering;
   struct tgsi_lifetimes result;
   uint32_t place;
   struct life *lives;
   GIR_ARRAY(struct block) blocks;
   uint32_t block;
   GIR_ARRAY(uint32_t) open_loops; /* the outermost first */
   uint32_t next_loop;
};

unsigned tgsi_channels_used(const struct tgsi_program *program,
                            const struct tgsi_instruction *instr)
{
   switch (tgsi_opcode_infos[instr->opcode].form) {
   case TGSI_FORM_SCALAR:
   case TGSI_FORM_UNPACK:
   case TGSI_FORM_CONTROL: return 0x1;
   case TGSI_FORM_PACK:
   case TGSI_FORM_DOT2: return 0x3;
   case TGSI_FORM_DOT3: return 0x7;
   case TGSI_FORM_LANEWISE:
   case TGSI_FORM_BITWISE:
   case TGSI_FORM_SET:
   case TGSI_FORM_COPY:
   case TGSI_FORM_COMPOUND: return tgsi_operands(program, instr)->channels;
   default: return TGSI_ALL_CHANNELS;
   }
}

static void read_in_loops(struct sweep *sweep, uint32_t reg, unsigned channels)
{
   struct life *life = &sweep->lives[reg];
   uint32_t start = sweep->place;
   gir_for_each_bit (channel, channels) {
      struct write sure = life->sure[channel];
      start = GIR_MIN(start, sweep->blocks.items[sure.block].closed ? 0 : sure.place);
   }
   life->start = life->start ? GIR_MIN(life->start, start + 1) : start + 1;

   for (uint32_t i = 0; i < sweep->open_loops.count; i++) {
      const struct tgsi_loop *loop = &sweep->result.loops.items[sweep->open_loops.items[i]];
      if (start <= loop->start) {
         sweep->result.last_use[reg] = GIR_MAX(sweep->result.last_use[reg], loop->end);
         break;
      }
   }
}

static inline void note_read(struct sweep *sweep, enum tgsi_file file, uint32_t index,
                             unsigned swizzle, const struct tgsi_instruction *instr)
{
   if (!tgsi_is_writable(file))
      return;

   uint32_t reg = sweep->numbering->first[file] + index;
   sweep->result.last_use[reg] = GIR_MAX(sweep->result.last_use[reg], sweep->place);
   unsigned used = instr ? tgsi_channels_used(sweep->program, instr) : TGSI_ALL_CHANNELS;
   read_in_loops(sweep, reg, gir_components_read((struct gir_src){ .swizzle = swizzle }, used));
}

static void note_address(struct sweep *sweep, struct tgsi_address address)
{
   note_read(sweep, address.file, address.index, address.channel * 0x1111, NULL);
}

static bool writes_register(const struct tgsi_program *program,
                            const struct tgsi_instruction *instr)
{
   const struct tgsi_operand *dst = tgsi_operands(program, instr);
   return tgsi_opcode_infos[instr->opcode].num_dsts && tgsi_is_writable(dst->file) &&
          !tgsi_is_indirect(dst);
}

static void note_write(struct sweep *sweep, const struct tgsi_operand *dst)
{
   struct life *life = &sweep->lives[sweep->numbering->first[dst->file] + dst->index];
   const struct block *block = &sweep->blocks.items[sweep->block];
   gir_for_each_bit (channel, dst->channels) {
      struct write *sure = &life->sure[channel];
      if (block->then_arm && sure->block == block->then_arm)
         sure->block = block->parent;
      else if (!sure->place || sweep->blocks.items[sure->block].closed)
         *sure = (struct write){ sweep->place, sweep->block };
   }
}

static void open_block(struct sweep *sweep, uint32_t then_arm)
{
   *GIR_PUSH(sweep->arena, sweep->blocks) = (struct block){ sweep->block, then_arm };
   sweep->block = sweep->blocks.count - 1;
}

static uint32_t close_block(struct sweep *sweep)
{
   uint32_t closed = sweep->block;
   sweep->blocks.items[closed].closed = true;
   sweep->block = sweep->blocks.items[closed].parent;
   return closed;
}

static void follow_control_flow(struct sweep *sweep, enum tgsi_opcode opcode)
{
   if (opcode == TGSI_OP_BGNLOOP)
      *GIR_PUSH(sweep->arena, sweep->open_loops) = sweep->next_loop++;
   sweep->open_loops.count -= opcode == TGSI_OP_ENDLOOP;

   if (opcode == TGSI_OP_IF || opcode == TGSI_OP_UIF || opcode == TGSI_OP_BGNLOOP)
      open_block(sweep, 0);
   else if (opcode == TGSI_OP_ELSE)
      open_block(sweep, close_block(sweep));
   else if (opcode == TGSI_OP_ENDIF || opcode == TGSI_OP_ENDLOOP)
      close_block(sweep);
}

static void visit(struct sweep *sweep, const struct tgsi_instruction *instr)
{
   const struct tgsi_opcode_info *info = &tgsi_opcode_infos[instr->opcode];
   const struct tgsi_operand *operands = tgsi_operands(sweep->program, instr);
   unsigned count = info->num_dsts + info->num_srcs + instr->num_offsets;
   for (unsigned i = 0; i < count; i++) {
      if (operands[i].has_dimension)
         note_address(sweep, operands[i].dimension_address);
      if (tgsi_is_indirect(&operands[i]))
         note_address(sweep, operands[i].address);
      else if (i >= info->num_dsts)
         note_read(sweep, operands[i].file, operands[i].index, operands[i].channels, instr);
   }

   if (writes_register(sweep->program, instr))
      note_write(sweep, operands);
   else
      follow_control_flow(sweep, instr->opcode);
}

/* Without loops, a life ends at the last mention. That may be a write, which does no harm. */
static void find_last_mentions(struct sweep *sweep)
{
   const struct tgsi_program *program = sweep->program;
   const uint32_t *first = sweep->numbering->first;
   uint32_t *last_use = sweep->result.last_use, place = 0, count = program->instructions.count;
   const struct tgsi_operand *operand = program->operands.items;
   for (; place + 1 < count; place++) {
      const struct tgsi_operand *end =
         tgsi_operands(program, &program->instructions.items[place + 1]);
      for (; operand < end; operand++) {
         if (!tgsi_is_indirect(operand)) {
            if (tgsi_is_writable(operand->file))
               last_use[first[operand->file] + operand->index] = place;
         } else if (tgsi_is_writable(operand->address.file)) {
            last_use[first[operand->address.file] + operand->address.index] = place;
         }
      }
   }
   for (uint32_t i = 0; i < program->file_sizes[TGSI_FILE_OUT]; i++)
      last_use[first[TGSI_FILE_OUT] + i] = count;
}

static void find_loops(struct sweep *sweep)
{
   for (uint32_t place = 0; place < sweep->program->instructions.count; place++) {
      enum tgsi_opcode opcode = sweep->program->instructions.items[place].opcode;
      if (opcode == TGSI_OP_BGNLOOP) {
         *GIR_PUSH(sweep->arena, sweep->open_loops) = sweep->result.loops.count;
         *GIR_PUSH(sweep->arena, sweep->result.loops) = (struct tgsi_loop){ place };
      } else if (opcode == TGSI_OP_ENDLOOP) {
         sweep->result.loops.items[sweep->open_loops.items[--sweep->open_loops.count]].end = place;
      }
   }
}

/* A loop carries what it writes of the registers that are alive at its start. */
static void find_carried(struct sweep *sweep, struct tgsi_loop *loop)
{
   for (uint32_t place = loop->start; place < loop->end; place++) {
      const struct tgsi_instruction *instr = &sweep->program->instructions.items[place];
      const struct tgsi_operand *dst = tgsi_operands(sweep->program, instr);
      if (!writes_register(sweep->program, instr))
         continue;

      uint32_t reg = sweep->numbering->first[dst->file] + dst->index;
      struct life *life = &sweep->lives[reg];
      if (!life->start || life->start - 1 > loop->start || sweep->result.last_use[reg] < loop->end)
         continue;

      if (!life->latest_carry || life->latest_carry > loop->carried.count ||
          loop->carried.items[life->latest_carry - 1].reg != reg) {
         *GIR_PUSH(sweep->arena, loop->carried) = (struct tgsi_carry){ reg };
         life->latest_carry = loop->carried.count;
      }
      loop->carried.items[life->latest_carry - 1].channels |= dst->channels;
   }
}

struct tgsi_lifetimes tgsi_find_lifetimes(struct gir_arena *arena,
                                          const struct tgsi_program *program,
                                          const struct tgsi_numbering *numbering)
{
   struct sweep sweep = {
      arena, program, numbering, { GIR_NEW(arena, uint32_t, numbering->count) }
   };
   if (!program->has_loops && !program->indexes_dimensions) {
      find_last_mentions(&sweep);
      return sweep.result;
   }

   sweep.lives = GIR_NEW(arena, struct life, numbering->count);
   open_block(&sweep, 0);
   find_loops(&sweep);
   for (; sweep.place < program->instructions.count; sweep.place++)
      visit(&sweep, &program->instructions.items[sweep.place]);
   for (uint32_t i = 0; i < program->file_sizes[TGSI_FILE_OUT]; i++)
      note_read(&sweep, TGSI_FILE_OUT, i, GIR_IDENTITY, NULL);

   for (uint32_t i = 0; i < sweep.result.loops.count; i++)
      find_carried(&sweep, &sweep.result.loops.items[i]);
   return sweep.result;
}
