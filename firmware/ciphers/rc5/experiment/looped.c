/* RC5 encryption as a textbook gives it: one block, one loop, nothing tuned. */
#include "firmware/ciphers/rc5/experiment/looped.h"

#define ROTATE_LEFT(x, n) ((x) << ((n)&31) | (x) >> (-(n)&31))

void looped_encrypt(const uint32_t* s, const uint32_t* in, uint32_t* out) {
  uint32_t a = in[0] + s[0];
  uint32_t b = in[1] + s[1];
  for (size_t i = 1; i <= LOOPED_ROUNDS; ++i) {
    a = ROTATE_LEFT(a ^ b, b) + s[2 * i];
    b = ROTATE_LEFT(b ^ a, a) + s[2 * i + 1];
  }
  out[0] = a;
  out[1] = b;
}
