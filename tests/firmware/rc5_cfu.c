/* Holds the unit rc5-half-round to its definition, and prints what 64 of its instructions cost. */
#include "firmware/ciphers/rc5/rc5_cfu.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "firmware/bsp/board.h"

/* Outside the image, which a reset loads again. */
#define WAS_RESET BOARD_REG32(0x87000000)

static uint32_t random_word(void) { return (uint32_t)random() << 16 ^ (uint32_t)random(); }

static uint32_t rotate_left(uint32_t x, uint32_t n) { return x << n % 32 | x >> -n % 32; }

static void check_halves(uint32_t first, uint32_t second) {
  const uint32_t a = random_word();
  const uint32_t b = random_word();
  assert(RC5_CFU(RC5_CFU_ENCRYPT_FIRST, a, b) == rotate_left(a ^ b, b) + first);
  assert(RC5_CFU(RC5_CFU_ENCRYPT_SECOND, a, b) == rotate_left(a ^ b, b) + second);
  assert(RC5_CFU(RC5_CFU_DECRYPT_FIRST, a, b) == (rotate_left(a - first, -b) ^ b));
  assert(RC5_CFU(RC5_CFU_DECRYPT_SECOND, a, b) == (rotate_left(a - second, -b) ^ b));
}

/* Each instruction needs the result of the one before. */
static uint32_t cycles_of_64(void) {
  uint32_t start;
  uint32_t end;
  __asm__ volatile(
      "csrr %0, mcycle\n"
      ".rept 8\n"
      ".irp funct3, 0, 1, 2, 3, 4, 5, 6, 7\n"
      ".insn r CUSTOM_0, \\funct3, 0x55, %1, %1, %0\n"
      ".endr\n"
      ".endr\n"
      "csrr %1, mcycle"
      : "=&r"(start), "=&r"(end));
  return end - start - 1;
}

int main(void) {
  check_halves(0, 0);
  for (int n = 0; n < 500; ++n) {
    const uint32_t first = random_word();
    const uint32_t second = random_word();
    assert(RC5_CFU(RC5_CFU_LOAD, first, second) == 0);
    check_halves(first, second);
  }
  if (WAS_RESET == 0) {
    WAS_RESET = 1;
    FINISHER = FINISHER_RESET;
    for (;;) {
    }
  }
  printf("%" PRIu32 "\n", cycles_of_64());
  return 0;
}
