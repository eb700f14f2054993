#include "firmware/ciphers/spritz/spritz.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef uint32_t __attribute__((may_alias)) word_t;

/* Loops work on a copy, which byte stores cannot alias. k is cut to a byte only where it is used.
 */
typedef struct {
  uint32_t i, j, k, w;
} registers_t;

ALWAYS_INLINE registers_t load(const spritz_t* spritz) {
  return (registers_t){spritz->i, spritz->j, spritz->k, spritz->w};
}

ALWAYS_INLINE void store(spritz_t* spritz, registers_t r) {
  spritz->i = r.i;
  spritz->j = r.j;
  spritz->k = r.k;
}

ALWAYS_INLINE void update(uint8_t* s, registers_t* r) {
  r->i = (r->i + r->w) & 0xff;
  const uint32_t at_i = s[r->i];
  r->j = (r->k + s[(r->j + at_i) & 0xff]) & 0xff;
  const uint32_t at_j = s[r->j];
  r->k += r->i + at_j;
  s[r->i] = at_j;
  s[r->j] = at_i;
}

static void whip(spritz_t* spritz) {
  registers_t r = load(spritz);
#pragma GCC unroll 16
  for (unsigned n = 0; n < 512; ++n) update(spritz->s, &r);
  store(spritz, r);
  spritz->w += 2;
}

/* Minimum and maximum are single instructions, and cheaper than a branch that is taken at random.
 */
static void crush(uint8_t* s) {
#pragma GCC unroll 8
  for (unsigned v = 0; v < 128; ++v) {
    const uint32_t low = s[v];
    const uint32_t high = s[255 - v];
    s[v] = low < high ? low : high;
    s[255 - v] = low < high ? high : low;
  }
}

static void shuffle(spritz_t* spritz) {
  whip(spritz);
  crush(spritz->s);
  whip(spritz);
  crush(spritz->s);
  whip(spritz);
  spritz->a = 0;
}

void spritz_start(spritz_t* spritz) {
#pragma GCC unroll 8
  for (uint32_t n = 0; n < 64; ++n) ((word_t*)spritz->s)[n] = 0x03020100 + 0x04040404 * n;
  spritz->i = spritz->j = spritz->k = spritz->z = spritz->a = 0;
  spritz->w = 1;
}

ALWAYS_INLINE uint32_t absorb_nibble(spritz_t* spritz, uint32_t a, uint32_t nibble) {
  if (__builtin_expect(a == 128, 0)) {
    shuffle(spritz);
    a = 0;
  }
  const uint8_t at_a = spritz->s[a];
  spritz->s[a] = spritz->s[128 + nibble];
  spritz->s[128 + nibble] = at_a;
  return a + 1;
}

void spritz_absorb(spritz_t* spritz, const uint8_t* in, size_t length) {
  uint32_t a = spritz->a;
  for (size_t n = 0; n < length; ++n) {
    const uint32_t byte = in[n];
    a = absorb_nibble(spritz, a, byte & 0xf);
    a = absorb_nibble(spritz, a, byte >> 4);
  }
  spritz->a = a;
}

void spritz_stop(spritz_t* spritz) {
  if (spritz->a == 128) shuffle(spritz);
  ++spritz->a;
}

ALWAYS_INLINE void squeeze(spritz_t* spritz, const uint8_t* in, uint8_t* out, size_t length,
                           int sign) {
  if (spritz->a != 0 && length != 0) shuffle(spritz);
  uint8_t* s = spritz->s;
  registers_t r = load(spritz);
  uint32_t z = spritz->z;
#pragma GCC unroll 8
  for (size_t n = 0; n < length; ++n) {
    update(s, &r);
    z = s[(r.j + s[(r.i + s[(z + r.k) & 0xff]) & 0xff]) & 0xff];
    out[n] = in[n] + sign * z;
  }
  store(spritz, r);
  spritz->z = z;
}

void spritz_encrypt(spritz_t* spritz, const uint8_t* in, uint8_t* out, size_t length) {
  squeeze(spritz, in, out, length, 1);
}

void spritz_decrypt(spritz_t* spritz, const uint8_t* in, uint8_t* out, size_t length) {
  squeeze(spritz, in, out, length, -1);
}

void spritz_finish(spritz_t* spritz, uint8_t* digest, uint8_t length) {
  spritz_stop(spritz);
  spritz_absorb(spritz, &length, 1);
  memset(digest, 0, length);
  spritz_encrypt(spritz, digest, digest, length);
}
