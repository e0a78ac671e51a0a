/* The container's digest: MD5's rounds (RFC 1321), with an ending of its own that no library has.
 * Our containers are whole words, so only those are taken. */
#include "dxil_tess/container/format.h"

enum { BLOCK_WORDS = 16, STEPS = 64, END_MARK = 0x80 };

/* The whole part of 2^32 * |sin(i + 1)|. */
static const uint32_t sines[STEPS] = {
   0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
   0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
   0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
   0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
   0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
   0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
   0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
   0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

static void mix(uint32_t state[4], const uint32_t block[BLOCK_WORDS])
{
   static const uint8_t shifts[4][4] = {
      { 7, 12, 17, 22 }, { 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 }
   };
   uint32_t a = state[0], b = state[1], c = state[2], d = state[3];

#pragma GCC unroll 64
   for (unsigned step = 0; step < STEPS; step++) {
      const uint32_t blends[] = { d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d) };
      const unsigned picks[] = { step, 5 * step + 1, 3 * step + 5, 7 * step };
      unsigned round = step / BLOCK_WORDS, shift = shifts[round][step % 4];
      uint32_t sum = a + blends[round] + sines[step] + block[picks[round] % BLOCK_WORDS];
      a = d;
      d = c;
      c = b;
      b += sum << shift | sum >> (32 - shift);
   }
   state[0] += a;
   state[1] += b;
   state[2] += c;
   state[3] += d;
}

void dxil_digest(const uint32_t *words, uint32_t num_words, uint32_t digest[4])
{
   memcpy(digest, (const uint32_t[]){ 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 },
          sizeof(uint32_t[4]));
   uint32_t num_left = num_words % BLOCK_WORDS, num_bytes = num_words * sizeof(*words);
   const uint32_t *tail = words + num_words - num_left;
   for (; words < tail; words += BLOCK_WORDS)
      mix(digest, words);

   /* The last block has the length at both ends, and the tail between them if there is room. */
   uint32_t block[BLOCK_WORDS] = { 0 };
   bool fits = num_left + 3 <= BLOCK_WORDS;
   memcpy(block + fits, tail, num_left * sizeof(*tail));
   block[fits + num_left] = END_MARK;
   if (!fits) {
      mix(digest, block);
      memset(block, 0, sizeof(block));
   }
   block[0] = 8 * num_bytes;
   block[BLOCK_WORDS - 1] = 2 * num_bytes + 1;
   mix(digest, block);
}
