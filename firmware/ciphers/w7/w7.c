/* Feedback and filters run 32 steps at a time, since a register's sequence does not depend on when
 * it is clocked. Only the majority vote is serial. Words hold their earliest bit highest.
 *
 * Slicing across the cells would be slower: they share no taps, and each step would move all 128
 * slices under a mask. */
#include "firmware/ciphers/w7/w7.h"

#include "firmware/ciphers/words.h"

#define BLOCK_BYTES 32U
#define DROPPED_BYTES 1031U

typedef struct {
  uint64_t feedback; /* a mask */
  uint8_t clock;
  uint8_t products[7]; /* of two, two and three bits */
} taps_t;

static const taps_t taps[8][3] = {
#include "firmware/ciphers/w7/w7_taps.inc"
};
static const uint8_t lengths[3] = {38, 43, 47};

/* What a register takes in, votes and gives over its next 32 shifts. */
typedef struct {
  uint32_t fresh;
  uint32_t clock;
  uint32_t output;
} future_t;

/* The values that pass through one bit of a register. */
ALWAYS_INLINE uint32_t at(uint64_t bits, uint32_t fresh, unsigned bit) {
  return bit < 31 ? (uint32_t)bits << (31 - bit) | fresh >> (bit + 1) : bits >> (bit - 31);
}

/* Divides by the feedback polynomial f. Since f^32 is 1 modulo x^32, that is a product with f, f^2,
 * f^4, f^8 and f^16, each of which has only f's terms. */
ALWAYS_INLINE uint32_t divide(uint32_t word, uint32_t feedback) {
#pragma GCC unroll 5
  for (unsigned power = 0; power < 5; ++power) {
    const uint32_t factor = word;
#pragma GCC unroll 16
    for (uint32_t rest = feedback; rest != 0; rest &= rest - 1) {
      const unsigned shift = (__builtin_ctz(rest) + 1) << power;
      if (shift < 32) word ^= factor >> shift;
    }
  }
  return word;
}

ALWAYS_INLINE future_t look_ahead(const w7_t* w7, unsigned cell, unsigned n) {
  const uint64_t bits = w7->registers[cell][n];
  const taps_t* own = &taps[cell][n];
  uint32_t old_share = 0;
#pragma GCC unroll 48
  for (unsigned tap = 0; tap < 48; ++tap) {
    if (own->feedback >> tap & 1) old_share ^= at(bits, 0, tap);
  }
  const uint32_t fresh = divide(old_share, own->feedback);
  uint32_t p[7];
#pragma GCC unroll 7
  for (unsigned k = 0; k < 7; ++k) p[k] = at(bits, fresh, own->products[k]);
  const uint32_t products = (p[0] & p[1]) ^ (p[2] & p[3]) ^ (p[4] & p[5] & p[6]);
  return (future_t){fresh, at(bits, fresh, own->clock), at(bits, 0, lengths[n] - 1) ^ products};
}

/* gcc would use shifts for these two, which take three times as long on a small core. */
static inline uint32_t doubled(uint32_t word) {
  __asm__("add %0, %0, %0" : "+r"(word));
  return word;
}

static inline uint32_t top_bit(uint32_t word) {
  __asm__("sltz %0, %0" : "+r"(word));
  return word;
}

static inline void shift(future_t* future) {
  future->clock = doubled(future->clock);
  future->output = doubled(future->output);
}

/* Runs a cell for 32 steps, and returns its bits. */
static __attribute__((noinline)) uint32_t walk(uint64_t registers[3], const future_t futures[3]) {
  future_t a = futures[0];
  future_t b = futures[1];
  future_t c = futures[2];
  uint32_t stalls[3] = {0};
  uint32_t bits = 0;
#pragma GCC unroll 8
  for (unsigned step = 0; step < BLOCK_BYTES; ++step) {
    bits = doubled(bits) + top_bit(a.output ^ b.output ^ c.output);
    const bool c_differs = (int32_t)(a.clock ^ c.clock) < 0;
    if ((int32_t)(a.clock ^ b.clock) >= 0) {
      shift(&a), shift(&b);
      c_differs ? (void)++stalls[2] : shift(&c);
    } else {
      shift(&c);
      c_differs ? (shift(&b), ++stalls[0]) : (shift(&a), ++stalls[1]);
    }
  }
#pragma GCC unroll 3
  for (unsigned n = 0; n < 3; ++n) {
    const uint64_t high = registers[n];
    if (stalls[n] == BLOCK_BYTES) continue;
    const uint32_t low = ((uint64_t)(uint32_t)high << 32 | futures[n].fresh) >> (stalls[n] & 31);
    registers[n] = high >> (stalls[n] & 31) << 32 | low;
  }
  return bits;
}

static void refill(w7_t* w7) {
  bytes_t rows[8];
#pragma GCC unroll 8
  for (unsigned cell = 0; cell < 8; ++cell) {
    const future_t futures[3] = {look_ahead(w7, cell, 0), look_ahead(w7, cell, 1),
                                 look_ahead(w7, cell, 2)};
    rows[cell].word = walk(w7->registers[cell], futures);
  }
  transpose(rows);
  KEEP_IN_MEMORY(rows);
#pragma GCC unroll 32
  for (unsigned n = 0; n < BLOCK_BYTES; ++n) {
    w7->stream[BLOCK_BYTES - 1 - n] = rows[n % 8].byte[n / 8];
  }
  w7->used = 0;
}

bool w7_set_key(w7_t* w7, const uint8_t key[W7_KEY_BYTES]) {
  uint64_t high = 0;
  uint64_t low = 0;
  for (unsigned n = 0; n < 8; ++n) high = high << 8 | key[n], low = low << 8 | key[n + 8];
  const uint64_t starts[3] = {low, low >> 38 | high << 26, high >> 17};
  for (unsigned n = 0; n < 3; ++n) {
    if (starts[n] << (64 - lengths[n]) == 0) return false;
    for (unsigned cell = 0; cell < 8; ++cell) w7->registers[cell][n] = starts[n];
  }
  for (unsigned made = 0; made <= DROPPED_BYTES; made += BLOCK_BYTES) refill(w7);
  w7->used = DROPPED_BYTES % BLOCK_BYTES;
  return true;
}

void w7_crypt(w7_t* w7, const uint8_t* in, uint8_t* out, size_t length) {
  while (length != 0) {
    if (w7->used == BLOCK_BYTES) refill(w7);
    const uint8_t* stream = w7->stream + w7->used;
    const size_t run = length < BLOCK_BYTES - w7->used ? length : BLOCK_BYTES - w7->used;
#pragma GCC unroll 8
    for (size_t n = 0; n < run; ++n) out[n] = in[n] ^ stream[n];
    w7->used += run, in += run, out += run, length -= run;
  }
}
