/* Indirect calls and jumps: a table of functions, and a switch, driven by a random program. */
#include "workload.h"

enum { LENGTH = 256, ROUNDS = 150000 };

static uint32_t add(uint32_t a, uint32_t b) { return a + b; }
static uint32_t mix(uint32_t a, uint32_t b) { return a ^ b ^ 0x9e3779b9; }
static uint32_t turn(uint32_t a, uint32_t b) { return (a << 5 | a >> 27) + b; }
static uint32_t fold(uint32_t a, uint32_t b) { return (a ^ a >> 7) - b; }

uint32_t (*operations[])(uint32_t, uint32_t) = {add, mix, turn, fold};

int main(void) {
  static uint8_t program[LENGTH];
  uint32_t state = 1, a = 1, b = 2;
  for (int n = 0; n < LENGTH; ++n) program[n] = next_random(&state);
  for (int round = 0; round < ROUNDS; ++round) {
    for (int n = 0; n < LENGTH; ++n) {
      a = operations[program[n] % 4](a, b);
      switch (program[n] / 4 % 8) {
        case 0:
          b += a;
          break;
        case 1:
          b ^= a >> 3;
          break;
        case 2:
          b -= 77;
          break;
        case 3:
          b = ~b;
          break;
        case 4:
          b ^= a << 2;
          break;
        case 5:
          b += round;
          break;
        default:
          break;
      }
    }
  }
  return report(a ^ b);
}
