/* Writes seeded noise to the accelerator in slot 0, and prints a sum of all that it reads back. */
#include <stdio.h>

#include "firmware/bsp/board.h"

#define ARENA 0x80400000U

static uint32_t next_random(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

int main(void) {
  uint32_t sum = 0;
  for (unsigned n = 0; n < 200000; ++n) {
    const uint32_t choice = next_random();
    const uint32_t offset =
        choice % 16 == 0 ? choice >> 20 & ~3U : (choice >> 4 & 0x100) | 4 * ((choice >> 12) % 10);
    /* Bit 31 is set only for the arena, or DMA would encrypt this program. */
    const uint32_t values[] = {next_random() >> 1,           next_random() % 32, 24, 0,
                               ARENA + next_random() % 4096, next_random() % 512};
    BOARD_REG32(ACCELERATOR_BASE(0) + offset) = values[next_random() % 6];
    sum = 31 * sum + BOARD_REG32(ACCELERATOR_BASE(0) + (next_random() & 0x13c));
  }
  for (unsigned n = 0; n < 2048; ++n) sum = 31 * sum + BOARD_REG32(ARENA + 4 * n);
  printf("%08lx\n", (unsigned long)sum);
  return 0;
}
