#include "firmware/ciphers/phelix/phelix.h"

#include <string.h>

#include "firmware/ciphers/words.h"

#define ASSOCIATED_MARK 0xaadaadaa
#define TAG_MARK 0x912d94f1

typedef enum { ABSORB, ENCRYPT, DECRYPT } work_t;

ALWAYS_INLINE void half(phelix_strands_t* s, uint32_t plain, uint32_t key) {
  s->a += s->d ^ plain, s->d = rotate_left(s->d, 15);
  s->b += s->e, s->e = rotate_left(s->e, 25);
  s->c ^= s->a, s->a = rotate_left(s->a, 9);
  s->d ^= s->b, s->b = rotate_left(s->b, 10);
  s->e += s->c, s->c = rotate_left(s->c, 17);
  s->a ^= s->d + key, s->d = rotate_left(s->d, 30);
  s->b ^= s->e, s->e = rotate_left(s->e, 13);
  s->c += s->a, s->a = rotate_left(s->a, 20);
  s->d += s->b, s->b = rotate_left(s->b, 11);
  s->e ^= s->c, s->c = rotate_left(s->c, 5);
}

/* Runs groups of four words, with the whole state in registers. */
ALWAYS_INLINE void run_groups(phelix_t* phelix, work_t work, const word_t* in, word_t* out,
                              size_t groups) {
  phelix_strands_t s = phelix->strands;
  uint32_t old[4] = {phelix->old[0], phelix->old[1], phelix->old[2], phelix->old[3]};
  uint32_t step = phelix->step;
  for (const word_t* end = in + 4 * groups; in != end; in += 4) {
    uint32_t(*keys)[2] = &phelix->keys[step % 8];
#pragma GCC unroll 4
    for (unsigned n = 0; n < 4; ++n) {
      half(&s, 0, keys[n][0]);
      const uint32_t word = in[n];
      const uint32_t result = word ^ (s.e + old[n]);
      if (work != ABSORB) *out++ = result;
      half(&s, work == DECRYPT ? result : word, keys[n][1] + step++);
      old[n] = s.e;
    }
  }
  phelix->strands = s;
#pragma GCC unroll 4
  for (unsigned n = 0; n < 4; ++n) phelix->old[n] = old[n];
  phelix->step = step;
}

/* Runs one word of 1 to 4 bytes, at any address. */
static void run_word(phelix_t* phelix, work_t work, const uint8_t* in, uint8_t* out, size_t bytes) {
  uint32_t word = 0;
  for (size_t n = bytes; n != 0; --n) word = word << 8 | in[n - 1];
  phelix_strands_t s = phelix->strands;
  const uint32_t* keys = phelix->keys[phelix->step % 8];
  half(&s, 0, keys[0]);
  uint32_t result = (word ^ (s.e + phelix->old[0])) & ~0U >> (32 - 8 * bytes);
  half(&s, work == DECRYPT ? result : word, keys[1] + phelix->step++);
  phelix->strands = s;
#pragma GCC unroll 4
  for (unsigned n = 0; n < 4; ++n) phelix->old[n] = n < 3 ? phelix->old[n + 1] : s.e;
  for (size_t n = 0; work != ABSORB && n < bytes; ++n, result >>= 8) out[n] = result;
}

ALWAYS_INLINE void run(phelix_t* phelix, work_t work, const uint8_t* in, uint8_t* out,
                       size_t length) {
  size_t done = word_aligned(in, out) ? length & ~15U : 0;
  run_groups(phelix, work, (const word_t*)in, (word_t*)out, done / 16);
  for (; done < length; done += 4) {
    run_word(phelix, work, in + done, work == ABSORB ? NULL : out + done,
             length - done < 4 ? length - done : 4);
  }
}

void phelix_set_key(phelix_t* phelix, const uint8_t* key, size_t length) {
  uint32_t words[8] = {0};
  if (length != 0) memcpy(words, key, length);
  for (unsigned round = 0; round < 8; ++round) {
    const uint32_t* source = &words[round % 2 * 4];
    uint32_t* target = &words[4 - round % 2 * 4];
    phelix_strands_t s = {source[0], source[1], source[2], source[3], length + 64};
    half(&s, 0, 0);
    half(&s, 0, 0);
    target[0] ^= s.a, target[1] ^= s.b, target[2] ^= s.c, target[3] ^= s.d;
  }
#pragma GCC unroll 11
  for (unsigned n = 0; n < 11; ++n) phelix->keys[n][0] = words[n % 8];
  phelix->key_bytes = length;
}

void phelix_start(phelix_t* phelix, const uint8_t nonce[PHELIX_NONCE_BYTES], size_t tag_bytes) {
  static const uint32_t zeros[8];
  uint32_t(*keys)[2] = phelix->keys;
  uint32_t words[4];
  memcpy(words, nonce, sizeof words);
#pragma GCC unroll 4
  for (uint32_t n = 0; n < 4; ++n) {
    const uint32_t lengths = n == 1 ? 4 * phelix->key_bytes + 256 * (8 * tag_bytes % 128) : 0;
    keys[n][1] = keys[n + 4][0] + words[n] + lengths;
    keys[n + 4][1] = keys[n][0] + n - words[n] + lengths;
    if (n < 3) keys[n + 8][1] = keys[n][1];
    phelix->old[n] = 0;
  }
  phelix->strands = (phelix_strands_t){keys[3][0] ^ words[0], keys[4][0] ^ words[1],
                                       keys[5][0] ^ words[2], keys[6][0] ^ words[3], keys[7][0]};
  phelix->step = phelix->tail_bytes = phelix->absorbed = 0;
  phelix->tag_bytes = tag_bytes;
  uint32_t dropped[8];
  phelix_encrypt(phelix, (const uint8_t*)zeros, (uint8_t*)dropped, sizeof zeros);
}

/* Between two parts, the marks cancel. */
void phelix_absorb(phelix_t* phelix, const uint8_t* in, size_t length) {
  phelix->strands.b ^= ASSOCIATED_MARK;
  run(phelix, ABSORB, in, NULL, length);
  phelix->strands.b ^= ASSOCIATED_MARK;
  phelix->absorbed += length;
}

void phelix_encrypt(phelix_t* phelix, const uint8_t* in, uint8_t* out, size_t length) {
  phelix->tail_bytes += length % 4;
  run(phelix, ENCRYPT, in, out, length);
}

void phelix_decrypt(phelix_t* phelix, const uint8_t* in, uint8_t* out, size_t length) {
  phelix->tail_bytes += length % 4;
  run(phelix, DECRYPT, in, out, length);
}

void phelix_finish(phelix_t* phelix, uint8_t* tag) {
  phelix->strands.a ^= TAG_MARK;
  phelix->strands.e ^= phelix->absorbed;
  phelix->strands.c ^= phelix->absorbed >> 32;
  uint32_t words[12];
#pragma GCC unroll 12
  for (unsigned n = 0; n < 12; ++n) words[n] = phelix->tail_bytes;
  phelix_encrypt(phelix, (uint8_t*)words, (uint8_t*)words, sizeof words);
  memcpy(tag, &words[8], phelix->tag_bytes);
}
