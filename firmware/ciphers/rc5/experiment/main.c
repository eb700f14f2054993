/* Times one call that encrypts one block, between two readings of the cycle counter, as the RC5
 * paper does on its Nios II/s. Prints the cycles, and fails if the ciphertext is wrong. */
#include <inttypes.h>
#include <stdio.h>

#include "firmware/bsp/board.h"
#include "firmware/ciphers/rc5/experiment/looped.h"
#include "firmware/ciphers/rc5/rc5.h"

int main(void) {
  static const uint8_t key[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static rc5_t rc5;
  static uint32_t block[2];
  rc5_set_key(&rc5, key, sizeof key, LOOPED_ROUNDS);

  const uint32_t start = CSR_READ(mcycle);
#ifdef TUNED
  rc5_encrypt(&rc5, block, block, 1);
#else
  looped_encrypt(rc5.s, block, block);
#endif
  const uint32_t end = CSR_READ(mcycle);

  printf("%" PRIu32 "\n", end - start);
  return block[0] != 0x3dfe78a2 || block[1] != 0xc3d38f1a;
}
