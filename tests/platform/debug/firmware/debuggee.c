/* Something to debug and measure. The first byte of input chooses what it does. Tests find lines by
 * their comments. */
#include <stdio.h>

#include "firmware/bsp/board.h"
#include "firmware/drivers/cipher.h"

#define APART __attribute__((noinline))

volatile unsigned ticks;
volatile unsigned total;
volatile unsigned landmark;
volatile unsigned exit_code = 7;
static cipher_t device;

APART static void on_tick(void* context) {
  ++ticks;
  board_set_timer(board_time() + 60, on_tick, context);
}

APART unsigned square(unsigned n) { return n * n; /* squares */ }

APART void late(void) { landmark = 42; }

APART void never_called(void) { landmark = 1; /* never */ }

APART static void sum(void) {
  for (unsigned n = 0; n < 1000; ++n) {
    total += square(n); /* adds */
    if (n == 900) late();
    if (landmark == 1) never_called(); /* unless */
  }
}

static int sum_under_ticks(void) {
  board_set_timer(board_time() + 60, on_tick, NULL);
  board_enable_interrupts();
  sum();
  board_cancel_timer();
  printf("%u in %u ticks\n", total, ticks);
  return (int)exit_code;
}

static int encrypt(void) {
  static uint8_t text[4096];
  const cipher_setup_t setup = {.key = "Key", .key_bytes = 3};
  const cipher_job_t job = {0, ACCEL_OPCODE_ENCRYPT, 0, text, sizeof text, text, sizeof text};
  if (cipher_open(&device, 0) || cipher_begin(&device, 0, &setup)) return 1;
  if (cipher_start(&device, &job, 1)) return 2;
  late();
  if (cipher_wait(&device, 1)) return 3;
  printf("%02x%02x %c\n", text[0], text[1], getchar());
  return 0;
}

static inline __attribute__((always_inline)) void store(volatile unsigned* where) {
  *where = 5; /* faults */
}

/* The array makes the frame depend on the frame pointer. */
APART void descend(unsigned depth, void (*bottom)(void)) {
  volatile uint8_t room[1000 + (landmark & 1)];
  room[0] = 0;
  if (depth == 0) {
    bottom(); /* at the bottom */
  } else {
    descend(depth - 1, bottom); /* deeper */
  }
  total += room[0];
}

APART void wild_store(void) { store((volatile unsigned*)0x00200000); /* stores */ }

APART void wild_tick(void* context) {
  (void)context;
  wild_store();
  ++ticks;
}

APART void doze(void) {
  for (;;) board_wfi(); /* dozes */
}

int main(void) {
  const int choice = getchar();
  if (choice == 't') return sum_under_ticks();
  if (choice == 'e') return encrypt();
  if (choice == 's') sum();
  if (choice == 'd') descend(9, late);
  if (choice == 'f') descend(1, wild_store); /* descends */
  if (choice == 'F') descend(100, wild_store);
  if (choice == 'n') descend(0, NULL);
  if (choice == 'w') doze();
  if (choice == 'i' || choice == 'W') {
    board_set_timer(board_time() + 500, choice == 'i' ? wild_tick : on_tick, NULL);
    board_enable_interrupts();
    doze();
  }
  if (choice == 'l') {
    for (;;) ++total;
  }
  return 0;
}
