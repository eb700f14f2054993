/* Sorting and recursion: branches that cannot be predicted, and deep calls. */
#include "workload.h"

#ifdef SHORT /* for the soft core */
enum { COUNT = 50000, ROUNDS = 1, QUEENS = 8, SOLUTIONS = 92 };
#else
enum { COUNT = 50000, ROUNDS = 100, QUEENS = 13, SOLUTIONS = 73712 };
#endif

static uint32_t values[COUNT];

static void quicksort(int first, int last) {
  if (first >= last) return;
  const uint32_t pivot = values[(first + last) / 2];
  int left = first, right = last;
  while (left <= right) {
    while (values[left] < pivot) ++left;
    while (values[right] > pivot) --right;
    if (left > right) break;
    const uint32_t held = values[left];
    values[left++] = values[right];
    values[right--] = held;
  }
  quicksort(first, right);
  quicksort(left, last);
}

static uint32_t queens(uint32_t free_columns, uint32_t left, uint32_t right) {
  uint32_t solutions = free_columns == 0;
  for (uint32_t open = free_columns & ~(left | right); open != 0; open &= open - 1) {
    const uint32_t column = open & -open;
    solutions += queens(free_columns ^ column, (left | column) << 1, (right | column) >> 1);
  }
  return solutions;
}

static uint32_t workload(void) {
  uint32_t state = 1, checksum = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    for (int n = 0; n < COUNT; ++n) values[n] = next_random(&state);
    quicksort(0, COUNT - 1);
    for (int n = 1; n < COUNT; ++n) assert(values[n - 1] <= values[n]);
    checksum += values[round];
  }
  assert(queens((1U << QUEENS) - 1, 0, 0) == SOLUTIONS);
  return checksum;
}

#ifdef USER_MODE
#include <stdlib.h>

#include "firmware/bsp/board.h"

static uint32_t result;

static void user_main(void) {
  result = workload();
  __asm__ volatile("ecall" ::: "memory");
}

/* As an RTOS would, grants the task its code and its data, and nothing else. */
int main(void) {
  extern char __init_array_end[], __stack[];
  CSR_WRITE(pmpaddr0, 0x80000000 >> 2);
  CSR_WRITE(pmpaddr1, ((uint32_t)__init_array_end + 4095) / 4096 * 1024);
  CSR_WRITE(pmpaddr2, ((uint32_t)__stack + 4095) / 4096 * 1024);
  CSR_WRITE(pmpcfg0, 0x0b0d00);
  CSR_WRITE(mepc, user_main);
  CSR_CLEAR(mstatus, 3U << 11);
  __asm__ volatile("la t0, 1f; csrw mtvec, t0; mret; .balign 4; 1:" ::: "t0", "memory");
  assert(CSR_READ(mcause) == 8);
  /* The task never returned, so neither can this. */
  exit(report(result));
}
#else
int main(void) { return report(workload()); }
#endif
