#include "firmware/ciphers/rc4/rc4.h"

typedef uint32_t __attribute__((may_alias)) word_t;

void rc4_set_key(rc4_t* rc4, const uint8_t* key, size_t length) {
  uint8_t* s = rc4->s;
#pragma GCC unroll 8
  for (uint32_t n = 0; n < 64; ++n) ((word_t*)s)[n] = 0x03020100 + 0x04040404 * n;

  uint32_t j = 0;
  for (uint8_t* at_i = s; at_i != s + 256;) {
    const size_t left = s + 256 - at_i;
    const uint8_t* end = key + (length < left ? length : left);
#pragma GCC unroll 4
    for (const uint8_t* next = key; next != end; ++next, ++at_i) {
      const uint32_t value = *at_i;
      j = (j + value + *next) & 0xff;
      *at_i = s[j];
      s[j] = value;
    }
  }
  rc4->i = rc4->j = 0;
}

static inline uint32_t next_byte(uint8_t* s, uint8_t* at_i, uint32_t* j) {
  const uint32_t a = *at_i;
  *j = (*j + a) & 0xff;
  const uint32_t b = s[*j];
  *at_i = b;
  s[*j] = a;
  return s[(a + b) & 0xff];
}

/* Shifts are slow on a small core, so gathering key stream into words costs more than it saves.
 * Instead i is a pointer that runs to the end of the S-box unchecked, eight bytes at a time. */
void rc4_crypt(rc4_t* rc4, const uint8_t* in, uint8_t* out, size_t length) {
  uint8_t* s = rc4->s;
  uint32_t j = rc4->j;
  uint32_t i = (rc4->i + 1) & 0xff;
  rc4->i += length;
  while (length != 0) {
    const size_t run = length < 256 - i ? length : 256 - i;
    uint8_t* at_i = s + i;
    for (const uint8_t* end = at_i + (run & ~7U); at_i != end; at_i += 8, in += 8, out += 8) {
#pragma GCC unroll 8
      for (unsigned n = 0; n < 8; ++n) out[n] = in[n] ^ next_byte(s, at_i + n, &j);
    }
    for (const uint8_t* end = s + i + run; at_i != end; ++at_i) {
      *out++ = *in++ ^ next_byte(s, at_i, &j);
    }
    length -= run;
    i = 0;
  }
  rc4->j = j;
}
