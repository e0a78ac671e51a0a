/* All that a shader can read or write, as numbered words. The interpreter (reference.c) and LLVM
 * (harness.c) each run in such a world, which oracles.py sends and reads back through a pipe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A varying's word is four times its slot or row, plus its lane or column. */
enum table {
   INPUTS,    /* by vertex */
   OUTPUTS,   /* likewise */
   PATCH,     /* only at 0 */
   CONSTANTS, /* by binding. In DXIL, a register counts from SPACE times its space. */
   BUFFERS,   /* likewise */
   SYSTEM,    /* only at 0: enum system_word */
   ELEMENTS,  /* by signature, and then by element: its first word */
   SPACES,    /* by class, and then by resource */
   NUM_TABLES
};

enum system_word { FAULT, PRIMITIVE_ID, COORD, DISCARDED = COORD + 3 };
enum { NUM_INDICES = 48, NUM_WORDS = 4096, BUFFER_WORDS = 64, SPACE = 16 };

struct cell {
   uint32_t table, index, word, value;
};

static uint32_t world[NUM_TABLES][NUM_INDICES][NUM_WORDS];

/* The cells that were set since the last exchange. */
static struct cell changes[1 << 20];
static uint32_t num_changes, num_given;

static inline uint32_t get(enum table table, uint32_t index, uint32_t word)
{
   return index < NUM_INDICES && word < NUM_WORDS ? world[table][index][word] : 0;
}

static inline void set(enum table table, uint32_t index, uint32_t word, uint32_t value)
{
   if (num_changes == sizeof(changes) / sizeof(*changes))
      abort();
   if (index < NUM_INDICES && word < NUM_WORDS) {
      world[table][index][word] = value;
      changes[num_changes++] = (struct cell){ table, index, word, value };
   }
}

/* The process ends with its input. */
static inline void receive(void *bytes, size_t size)
{
   if (fread(bytes, 1, size, stdin) != size)
      exit(0);
}

static inline uint32_t receive_word(void)
{
   uint32_t word;
   receive(&word, sizeof(word));
   return word;
}

static inline void reply(const void *bytes, uint32_t size)
{
   fwrite(&size, sizeof(size), 1, stdout);
   if (size)
      fwrite(bytes, size, 1, stdout);
   fflush(stdout);
}

static inline void receive_world(void)
{
   for (uint32_t i = 0; i < num_changes; i++)
      world[changes[i].table][changes[i].index][changes[i].word] = 0;
   num_changes = 0;
   for (uint32_t left = receive_word() / sizeof(struct cell); left > 0; left--) {
      struct cell cell;
      receive(&cell, sizeof(cell));
      set(cell.table, cell.index, cell.word, cell.value);
   }
   num_given = num_changes;
}

static inline void reply_with_changes(void)
{
   reply(changes + num_given, (num_changes - num_given) * sizeof(*changes));
}

/* Textures are a formula in which every argument counts. */
static inline float texel(uint32_t texture, uint32_t sampler, const float coord[4], float lod,
                          const int32_t offset[3], unsigned lane)
{
   return (float)(texture + 10 * sampler + 100 * lane) + coord[lane] + 2 * coord[0] + 3 * lod +
          (float)(5 * offset[0] + 7 * offset[1] + 11 * offset[2]);
}

static inline uint32_t texture_size(uint32_t texture, uint32_t level, unsigned lane)
{
   return (texture + lane + 1) * 64 >> level % 8;
}
