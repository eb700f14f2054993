/* Polling a device register: the UART's status, or with ACCELERATOR whether slot 0 is busy. */
#include "firmware/bsp/board.h"
#include "firmware/drivers/accel_registers.h"
#include "workload.h"

enum { POLLS = 10000000 };

static bool is_ready(void) {
#ifdef ACCELERATOR
  return ((volatile accel_t*)ACCELERATOR_BASE(0))->busy == 0;
#else
  return (UART_LSR & UART_LSR_TRANSMIT_EMPTY) != 0;
#endif
}

int main(void) {
  uint32_t ready = 0;
  for (int n = 0; n < POLLS; ++n) ready += is_ready();
  assert(ready == POLLS);
  return report(ready);
}
