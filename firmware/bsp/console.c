/* What picolibc asks of a board: its standard streams and a way out. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "firmware/bsp/board.h"

static int uart_put(char byte, FILE* stream) {
  (void)stream;
  while ((UART_LSR & UART_LSR_TRANSMIT_EMPTY) == 0) {
  }
  UART_DATA = byte;
  return (unsigned char)byte;
}

static int uart_get(FILE* stream) {
  (void)stream;
  while ((UART_LSR & UART_LSR_DATA_READY) == 0) {
  }
  return UART_DATA;
}

static FILE uart = FDEV_SETUP_STREAM(uart_put, uart_get, NULL, _FDEV_SETUP_RW);

FILE* const stdin = &uart;
FILE* const stdout = &uart;
FILE* const stderr = &uart;

void _exit(int status) {
  /* The finisher takes 16 bits, and no failure may be cut down to a success. */
  const uint32_t code = (uint32_t)status > UINT16_MAX ? UINT16_MAX : (uint32_t)status;
  FINISHER = code == 0 ? FINISHER_PASS : code << 16 | FINISHER_FAIL;
  for (;;) board_wfi();
}

/* abort() and a failed assert() raise a signal, which arrives here. */
pid_t getpid(void) { return 1; }

int kill(pid_t pid, int signal_number) {
  (void)pid;
  _exit(128 + signal_number);
}
