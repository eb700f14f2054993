/* The same number of sleeps, each TICKS long: the host's time should not depend on TICKS. */
#include "firmware/bsp/board.h"
#include "workload.h"

enum { SLEEPS = 500000 };

static void set_flag(void* flag) { *(bool*)flag = true; }

int main(void) {
  static bool woken;
  for (int n = 0; n < SLEEPS; ++n) {
    woken = false;
    board_set_timer(board_time() + TICKS, set_flag, &woken);
    board_sleep_until(&woken);
  }
  assert(board_time() >= (uint64_t)SLEEPS * TICKS);
  return report(SLEEPS);
}
