/* Polling a device register. */
#include "firmware/bsp/board.h"
#include "workload.h"

enum { POLLS = 10000000 };

int main(void) {
  uint32_t ready = 0;
  for (int n = 0; n < POLLS; ++n) ready += (UART_LSR & UART_LSR_TRANSMIT_EMPTY) != 0;
  assert(ready == POLLS);
  return report(ready);
}
