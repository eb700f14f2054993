/* The counters are bit-sliced, so all 32 step at once. They become bytes only for the exchanges. */
#include "firmware/ciphers/d/d.h"

#include <string.h>

#include "firmware/ciphers/words.h"

#define PLANES 5U
#define SETUP_STEPS 64U
#ifndef D_MAX_STEPS /* Only a test of the fallback lowers it. */
#define D_MAX_STEPS 64U
#endif

/* Runs a statement for each plane n. */
#define EACH_PLANE _Pragma("GCC unroll 5") for (unsigned n = 0; n < PLANES; ++n)

/* The planes when every counter is at its top: counter i holds i. */
static const uint32_t tops[PLANES] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000};

static inline uint32_t next_word(uint32_t lfsr[4]) {
  const uint32_t word = lfsr[0];
  const uint64_t low = (uint64_t)lfsr[1] << 32 | word;
  lfsr[0] = lfsr[1], lfsr[1] = lfsr[2], lfsr[2] = lfsr[3];
  lfsr[3] = low ^ low >> 2 ^ low >> 27 ^ low >> 29;
  return word;
}

ALWAYS_INLINE uint32_t at_top(const uint32_t planes[PLANES]) {
  uint32_t differs = 0;
  EACH_PLANE differs |= planes[n] ^ tops[n];
  return ~differs;
}

/* A counter that wraps, either way, changes by the bits of its top. */
ALWAYS_INLINE void step(uint32_t planes[PLANES], uint32_t up) {
  uint32_t nonzero = 0;
  EACH_PLANE nonzero |= planes[n];
  const uint32_t wraps = (up & at_top(planes)) | ~(up | nonzero);
  uint32_t carry = ~wraps;
  EACH_PLANE {
    const uint32_t change = carry | (wraps & tops[n]);
    carry &= ~(planes[n] ^ up);
    planes[n] ^= change;
  }
}

/* A place stays fixed if its counter is at its top and no other holds the same value. Few are at
 * their top, and the highest is the likeliest to be alone. */
ALWAYS_INLINE bool deranged(const uint32_t planes[PLANES]) {
  uint32_t suspects = at_top(planes);
  do {
    const uint32_t own = 0x80000000 >> __builtin_clz(suspects);
    uint32_t same = ~own;
    EACH_PLANE same &= planes[n] ^ (((planes[n] & own) != 0) - 1U);
    if (same == 0) return false;
    suspects ^= own;
  } while (suspects != 0);
  return true;
}

/* Steps to the next derangement, and leaves counter i in counters[i % 8].byte[i / 8]. */
static void seek(d_t* d, bytes_t counters[8]) {
  uint32_t planes[PLANES];
  EACH_PLANE planes[n] = d->planes[n];
  for (unsigned steps = 1;; ++steps) {
    step(planes, d->direction);
    if (deranged(planes)) break;
    if (steps == D_MAX_STEPS) {
      EACH_PLANE planes[n] = 0;
      break;
    }
  }
  EACH_PLANE counters[n].word = d->planes[n] = planes[n];
  counters[5].word = counters[6].word = counters[7].word = 0;
  transpose(counters);
}

/* Two bits are exchanged by flipping both if they differ. */
ALWAYS_INLINE uint32_t exchange(uint32_t word, const bytes_t counters[8], unsigned i) {
  const uint32_t pair = 1U << i ^ 1U << counters[i % 8].byte[i / 8];
  return word ^ (pair & -(__builtin_popcount(word & pair) & 1));
}

static __attribute__((noinline)) uint32_t encrypt_word(d_t* d, uint32_t word) {
  bytes_t counters[8];
  seek(d, counters);
#pragma GCC unroll 32
  for (unsigned i = 1; i < 32; ++i) word = exchange(word, counters, i);
  d->direction = word ^ next_word(d->lfsr);
  return d->direction;
}

static __attribute__((noinline)) uint32_t decrypt_word(d_t* d, uint32_t word) {
  bytes_t counters[8];
  seek(d, counters);
  d->direction = word;
  word ^= next_word(d->lfsr);
#pragma GCC unroll 32
  for (unsigned i = 31; i != 0; --i) word = exchange(word, counters, i);
  return word;
}

ALWAYS_INLINE void run(d_t* d, uint32_t (*run_word)(d_t*, uint32_t), const uint8_t* in,
                       uint8_t* out, size_t length) {
  const bool aligned = word_aligned(in, out);
  for (; length >= 4; in += 4, out += 4, length -= 4) {
    if (aligned) {
      *(word_t*)out = run_word(d, *(const word_t*)in);
    } else {
      uint32_t word;
      memcpy(&word, in, 4);
      word = run_word(d, word);
      memcpy(out, &word, 4);
    }
  }
  if (length == 0) return;
  uint32_t stream = next_word(d->lfsr);
  for (size_t n = 0; n < length; ++n, stream >>= 8) out[n] = in[n] ^ stream;
}

bool d_set_key(d_t* d, const uint8_t key[D_KEY_BYTES]) {
  d_t state = {0};
  memcpy(state.lfsr, key, D_KEY_BYTES);
  if ((state.lfsr[0] | state.lfsr[1] | state.lfsr[2] | state.lfsr[3]) == 0) return false;
  for (unsigned n = 0; n < SETUP_STEPS; ++n) {
    state.direction = next_word(state.lfsr);
    step(state.planes, state.direction);
  }
  *d = state;
  return true;
}

void d_encrypt(d_t* d, const uint8_t* in, uint8_t* out, size_t length) {
  run(d, encrypt_word, in, out, length);
}

void d_decrypt(d_t* d, const uint8_t* in, uint8_t* out, size_t length) {
  run(d, decrypt_word, in, out, length);
}
