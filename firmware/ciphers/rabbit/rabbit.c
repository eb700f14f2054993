#include "firmware/ciphers/rabbit/rabbit.h"

#include <stdbool.h>

typedef uint32_t __attribute__((may_alias)) word_t;

static inline uint32_t rotate_left(uint32_t word, unsigned bits) {
  return word << bits | word >> (32 - bits);
}

static inline uint32_t load_word(const uint8_t* bytes) {
  if ((uintptr_t)bytes % 4 == 0) return *(const word_t*)bytes;
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t splice(uint32_t high, uint32_t low) {
  return (high & 0xffff0000) | (low & 0xffff);
}

static inline __attribute__((always_inline)) void iterate(rabbit_state_t* state) {
  static const uint32_t kSteps[] = {0x4d34d34d, 0xd34d34d3, 0x34d34d34};
  uint32_t g[8];
#pragma GCC unroll 8
  for (unsigned j = 0; j < 8; ++j) {
    const uint32_t step = kSteps[j % 3] + state->carry;
    state->c[j] += step;
    /* Hides the sum's origin, or gcc copies the old counter to find the carry from that. */
    __asm__("" : "+r"(state->c[j]));
    state->carry = state->c[j] < step;
    const uint32_t u = state->x[j] + state->c[j];
    g[j] = u * u ^ (uint32_t)((uint64_t)u * u >> 32);
  }
#pragma GCC unroll 4
  for (unsigned j = 0; j < 8; j += 2) {
    state->x[j] = g[j] + rotate_left(g[(j + 7) % 8], 16) + rotate_left(g[(j + 6) % 8], 16);
    state->x[j + 1] = g[j + 1] + rotate_left(g[j], 8) + g[(j + 7) % 8];
  }
}

/* Word by word, which lets a local copy live in registers. */
static inline __attribute__((always_inline)) void copy(rabbit_state_t* to,
                                                       const rabbit_state_t* from) {
#pragma GCC unroll 8
  for (unsigned j = 0; j < 8; ++j) to->x[j] = from->x[j], to->c[j] = from->c[j];
  to->carry = from->carry;
}

static void iterate_four_times(rabbit_state_t* stored) {
  rabbit_state_t state;
  copy(&state, stored);
#pragma GCC unroll 1
  for (unsigned n = 0; n < 4; ++n) iterate(&state);
  copy(stored, &state);
}

void rabbit_key_setup(rabbit_state_t* state, const uint8_t key[RABBIT_KEY_BYTES]) {
  const uint32_t k[] = {load_word(key), load_word(key + 4), load_word(key + 8),
                        load_word(key + 12)};
#pragma GCC unroll 4
  for (size_t n = 0; n < 4; ++n) {
    state->x[2 * n] = k[n];
    state->x[2 * n + 1] = k[(n + 3) % 4] << 16 | k[(n + 2) % 4] >> 16;
    state->c[2 * n] = rotate_left(k[(n + 2) % 4], 16);
    state->c[2 * n + 1] = splice(k[n], k[(n + 1) % 4]);
  }
  state->carry = 0;
  iterate_four_times(state);
#pragma GCC unroll 8
  for (unsigned j = 0; j < 8; ++j) state->c[j] ^= state->x[(j + 4) % 8];
}

void rabbit_iv_setup(rabbit_state_t* state, const uint8_t iv[RABBIT_IV_BYTES]) {
  const uint32_t low = load_word(iv);
  const uint32_t high = load_word(iv + 4);
  const uint32_t words[] = {low, splice(high, low >> 16), high, splice(high << 16, low)};
#pragma GCC unroll 8
  for (unsigned j = 0; j < 8; ++j) state->c[j] ^= words[j % 4];
  iterate_four_times(state);
}

void rabbit_set_key(rabbit_t* rabbit, const uint8_t key[RABBIT_KEY_BYTES]) {
  rabbit_key_setup(&rabbit->key_state, key);
  copy(&rabbit->state, &rabbit->key_state);
  rabbit->key_stream_left = 0;
}

void rabbit_set_iv(rabbit_t* rabbit, const uint8_t iv[RABBIT_IV_BYTES]) {
  copy(&rabbit->state, &rabbit->key_state);
  rabbit_iv_setup(&rabbit->state, iv);
  rabbit->key_stream_left = 0;
}

static void crypt_blocks(rabbit_state_t* stored, const word_t* in, word_t* out, size_t blocks) {
  rabbit_state_t state;
  copy(&state, stored);
  for (const word_t* end = in + 4 * blocks; in != end; in += 4, out += 4) {
    iterate(&state);
#pragma GCC unroll 4
    for (size_t n = 0; n < 4; ++n) {
      out[n] =
          in[n] ^ state.x[2 * n] ^ state.x[(2 * n + 5) % 8] >> 16 ^ state.x[(2 * n + 3) % 8] << 16;
    }
  }
  copy(stored, &state);
}

void rabbit_crypt(rabbit_t* rabbit, const uint8_t* in, uint8_t* out, size_t length) {
  static const uint32_t kZeros[RABBIT_BLOCK_BYTES / 4];
  while (length != 0) {
    const bool aligned = ((uintptr_t)in | (uintptr_t)out) % 4 == 0;
    size_t bytes = length - length % RABBIT_BLOCK_BYTES;
    if (rabbit->key_stream_left == 0 && aligned && bytes != 0) {
      crypt_blocks(&rabbit->state, (const word_t*)in, (word_t*)out, bytes / RABBIT_BLOCK_BYTES);
    } else {
      if (rabbit->key_stream_left == 0) {
        crypt_blocks(&rabbit->state, kZeros, rabbit->key_stream, 1);
        rabbit->key_stream_left = RABBIT_BLOCK_BYTES;
      }
      const uint8_t* key_stream =
          (const uint8_t*)rabbit->key_stream + RABBIT_BLOCK_BYTES - rabbit->key_stream_left;
      bytes = length < rabbit->key_stream_left ? length : rabbit->key_stream_left;
      for (size_t n = 0; n < bytes; ++n) out[n] = in[n] ^ key_stream[n];
      rabbit->key_stream_left -= bytes;
    }
    in += bytes;
    out += bytes;
    length -= bytes;
  }
}
