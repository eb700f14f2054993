/* Blocks go through the rounds in groups, which share each load of a subkey and each turn of the
 * loop. A group fits in the registers, provided that -fno-schedule-insns keeps gcc from
 * interleaving its blocks. */
#include "firmware/ciphers/rc5/rc5.h"

#include "firmware/ciphers/rc5/rc5_cfu.h"
#include "firmware/ciphers/rc5/rc5_rotate.h"

#define GROUP 8U
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define FOR_EACH_BLOCK(count) _Pragma("GCC unroll 8") for (size_t n = 0; n < (count); ++n)

typedef struct __attribute__((may_alias)) {
  uint32_t a;
  uint32_t b;
} block_t;

#ifdef RC5_USE_CFU

INLINE void encrypt_round(block_t* x, size_t count, uint32_t first, uint32_t second) {
  RC5_CFU(RC5_CFU_LOAD, first, second);
  FOR_EACH_BLOCK(count) {
    x[n].a = RC5_CFU(RC5_CFU_ENCRYPT_FIRST, x[n].a, x[n].b);
    x[n].b = RC5_CFU(RC5_CFU_ENCRYPT_SECOND, x[n].b, x[n].a);
  }
}

INLINE void decrypt_round(block_t* x, size_t count, uint32_t first, uint32_t second) {
  RC5_CFU(RC5_CFU_LOAD, first, second);
  FOR_EACH_BLOCK(count) {
    x[n].b = RC5_CFU(RC5_CFU_DECRYPT_SECOND, x[n].b, x[n].a);
    x[n].a = RC5_CFU(RC5_CFU_DECRYPT_FIRST, x[n].a, x[n].b);
  }
}

#else

INLINE void encrypt_round(block_t* x, size_t count, uint32_t first, uint32_t second) {
  FOR_EACH_BLOCK(count) {
    x[n].a = rc5_rotate_left(x[n].a ^ x[n].b, x[n].b) + first;
    x[n].b = rc5_rotate_left(x[n].b ^ x[n].a, x[n].a) + second;
  }
}

INLINE void decrypt_round(block_t* x, size_t count, uint32_t first, uint32_t second) {
  FOR_EACH_BLOCK(count) {
    x[n].b = rc5_rotate_right(x[n].b - second, x[n].a) ^ x[n].a;
    x[n].a = rc5_rotate_right(x[n].a - first, x[n].b) ^ x[n].b;
  }
}

#endif

void rc5_set_key(rc5_t* rc5, const uint8_t* key, size_t length, uint32_t rounds) {
  uint32_t l[(RC5_MAX_KEY_BYTES + 3) / 4];
  const size_t key_words = length == 0 ? 1 : (length + 3) / 4;
  l[key_words - 1] = 0;
  for (size_t n = 0; n < length; ++n) ((uint8_t*)l)[n] = key[n];

  uint32_t* s = rc5->s;
  const size_t subkeys = 2 * rounds + 2;
  rc5->rounds = rounds;
#pragma GCC unroll 2
  for (size_t n = 0; n < subkeys; ++n) s[n] = 0xb7e15163 + 0x9e3779b9 * n;

  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t* subkey = s;
  uint32_t* key_word = l;
  for (size_t left = 3 * (subkeys > key_words ? subkeys : key_words); left != 0; --left) {
    const uint32_t sum = *subkey + a + b;
    a = *subkey = sum << 3 | sum >> 29;
    b = *key_word = rc5_rotate_left(*key_word + a + b, a + b);
    if (__builtin_expect(++subkey == s + subkeys, 0)) subkey = s;
    if (__builtin_expect(++key_word == l + key_words, 0)) key_word = l;
  }
}

INLINE void encrypt_group(const rc5_t* rc5, const block_t* in, block_t* out, size_t count) {
  const uint32_t* s = rc5->s;
  const uint32_t* last = s + 2 * (size_t)rc5->rounds;
  block_t x[GROUP];
  FOR_EACH_BLOCK(count) x[n] = (block_t){in[n].a + s[0], in[n].b + s[1]};
  do {
    s += 2;
    encrypt_round(x, count, s[0], s[1]);
  } while (s != last);
  FOR_EACH_BLOCK(count) out[n] = x[n];
}

INLINE void decrypt_group(const rc5_t* rc5, const block_t* in, block_t* out, size_t count) {
  const uint32_t* s = rc5->s + 2 * (size_t)rc5->rounds;
  block_t x[GROUP];
  FOR_EACH_BLOCK(count) x[n] = in[n];
  do {
    decrypt_round(x, count, s[0], s[1]);
    s -= 2;
  } while (s != rc5->s);
  const block_t head = {s[0], s[1]};
  FOR_EACH_BLOCK(count) out[n] = (block_t){x[n].a - head.a, x[n].b - head.b};
}

INLINE void crypt_group(const rc5_t* rc5, uint64_t* counter, const block_t* in, block_t* out,
                        size_t count) {
  block_t stream[GROUP];
  FOR_EACH_BLOCK(count) {
    stream[n] = (block_t){*counter, *counter >> 32};
    ++*counter;
  }
  encrypt_group(rc5, stream, stream, count);
  FOR_EACH_BLOCK(count) out[n] = (block_t){in[n].a ^ stream[n].a, in[n].b ^ stream[n].b};
}

/* These stand apart so that a short message does not pay for saving a group's registers. */

OUT_OF_LINE void encrypt_groups(const rc5_t* rc5, const block_t* in, block_t* out, size_t blocks) {
  for (const block_t* end = in + blocks; in != end; in += GROUP, out += GROUP) {
    encrypt_group(rc5, in, out, GROUP);
  }
}

OUT_OF_LINE void decrypt_groups(const rc5_t* rc5, const block_t* in, block_t* out, size_t blocks) {
  for (const block_t* end = in + blocks; in != end; in += GROUP, out += GROUP) {
    decrypt_group(rc5, in, out, GROUP);
  }
}

void rc5_encrypt(const rc5_t* rc5, const void* in, void* out, size_t blocks) {
  const block_t* from = in;
  block_t* to = out;
  for (; blocks % GROUP != 0; --blocks) encrypt_group(rc5, from++, to++, 1);
  if (blocks != 0) encrypt_groups(rc5, from, to, blocks);
}

void rc5_decrypt(const rc5_t* rc5, const void* in, void* out, size_t blocks) {
  const block_t* from = in;
  block_t* to = out;
  for (; blocks % GROUP != 0; --blocks) decrypt_group(rc5, from++, to++, 1);
  if (blocks != 0) decrypt_groups(rc5, from, to, blocks);
}

uint64_t rc5_crypt(const rc5_t* rc5, uint64_t counter, const void* in, void* out, size_t length) {
  const block_t* from = in;
  block_t* to = out;
  size_t blocks = length / RC5_BLOCK_BYTES;
  for (; blocks >= GROUP; blocks -= GROUP, from += GROUP, to += GROUP) {
    crypt_group(rc5, &counter, from, to, GROUP);
  }
  for (; blocks != 0; --blocks) crypt_group(rc5, &counter, from++, to++, 1);
  if (length % RC5_BLOCK_BYTES == 0) return counter;

  block_t stream = {counter, counter >> 32};
  rc5_encrypt(rc5, &stream, &stream, 1);
  for (size_t n = 0; n < length % RC5_BLOCK_BYTES; ++n) {
    ((uint8_t*)to)[n] = ((const uint8_t*)from)[n] ^ ((const uint8_t*)&stream)[n];
  }
  return counter + 1;
}
