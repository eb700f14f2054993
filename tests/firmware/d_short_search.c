/* Prints the first 16 words that zeros decrypt to, under D with a short search. */
#include <inttypes.h>
#include <stdio.h>

#include "firmware/ciphers/d/d.h"

int main(void) {
  static const uint8_t key[D_KEY_BYTES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  uint32_t words[16] = {0};
  d_t d;
  if (!d_set_key(&d, key)) return 1;
  d_decrypt(&d, (uint8_t*)words, (uint8_t*)words, sizeof words);
  for (unsigned n = 0; n < 16; ++n) printf("%" PRIu32 " ", words[n]);
}
