/* A trap about every 100 instructions, those of the board's handler included: an ecall or, with
 * TIMER, a timer interrupt that each round asks for and then waits for. */
#include "firmware/bsp/board.h"
#include "workload.h"

static volatile uint32_t taken;

#ifdef TIMER
enum { ROUNDS = 300000, STEPS = 1 };

static void count(void* context) {
  (void)context;
  ++taken;
}

static void trap(uint32_t round) {
  board_set_timer(CLINT_MTIME_LOW + 1, count, NULL);
  while (taken == round) {
  }
}
#else
enum { ROUNDS = 5000000, STEPS = 4 };

static uint32_t count(uint32_t cause, uint32_t pc, uint32_t value) {
  (void)value;
  taken += cause == 11;
  return pc + 4;
}

static void trap(uint32_t round) {
  if (round == 0) board_on_exception(count);
  __asm__ volatile("ecall");
}
#endif

int main(void) {
  uint32_t state = 1;
  board_enable_interrupts();
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    for (int step = 0; step < STEPS; ++step) next_random(&state);
    trap(round);
  }
  assert(taken == ROUNDS);
  return report(state);
}
