/* A sleep with a limit, which leaves the board's one timer to the application. */
#pragma once

#include "firmware/bsp/board.h"

static inline void nap_set_compare(uint64_t time) {
  CLINT_MTIMECMP_HIGH = (uint32_t)(time >> 32);
  CLINT_MTIMECMP_LOW = (uint32_t)time;
}

/* Sleeps until an interrupt is pending, or for `ticks` of board_time() at most. Call it with
 * interrupts disabled: it borrows the timer, and no handler may see that. */
static inline void nap(uint32_t ticks) {
  const uint64_t wake = board_time() + ticks;
  const uint64_t owners = (uint64_t)CLINT_MTIMECMP_HIGH << 32 | CLINT_MTIMECMP_LOW;
  const uint32_t enabled = CSR_READ(mie);
  if ((enabled & INTERRUPT_TIMER) == 0 || wake < owners) nap_set_compare(wake);
  CSR_SET(mie, INTERRUPT_TIMER);
  board_wfi();
  nap_set_compare(owners);
  CSR_WRITE(mie, enabled);
}
