/* Things that go wrong with the accelerator in slot 0. The test loads a case's name at CASE_NAME,
 * and expects a report to name the line that is marked with it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "firmware/bsp/board.h"
#include "firmware/ciphers/rc4/rc4.h"
#include "firmware/drivers/cipher.h"

#define CASE_NAME ((const char*)0x80800000)
#define WAS_RESET BOARD_REG32(0x80800100)
#define IS(name) (strcmp(CASE_NAME, name) == 0)

enum { BYTES = 2000, ROUNDS = 3, TICKS = 3000 };

static const uint8_t kKey[] = {1, 2, 3, 4, 5};
static cipher_t dev;
static uint8_t in[BYTES];
static uint8_t out[BYTES];
static const cipher_job_t kJob = {0, ACCEL_OPCODE_ENCRYPT, 0, in, BYTES, out, BYTES};
static volatile unsigned calls;
static uint64_t deadline;

static void must(cipher_status_t status) {
  if (status != CIPHER_OK) exit(1);
}

static cipher_status_t begin(void) {
  return cipher_begin(&dev, 0, &(cipher_setup_t){.key = kKey, .key_bytes = sizeof kKey});
}

static void forgetful_handler(void* context) {
  (void)context;
  if (++calls % 5 == 0) dev.regs->irq_enable = 0;
}

static void misuse(void) {
  volatile uint8_t* const source = in;
  volatile uint8_t* const destination = out;
  if (IS("no-key")) (void)!cipher_run(&dev, &kJob, 1); /* no-key */
  must(begin());
  if (IS("outside-ram")) (void)!cipher_encrypt(&dev, 0, in, (void*)0x1000, 4); /* outside-ram */
  if (IS("reserved")) (void)dev.regs->stream[1].status;                        /* reserved */
  must(begin());

  const unsigned choice = IS("write") + 2 * IS("restart") + 3 * IS("source") + 4 * IS("result");
  must(cipher_start(&dev, &kJob, 1));
  (void)source[7];
  if (choice == 1) dev.regs->stream[0].param = 1; /* write */
  if (choice == 2) dev.regs->start = 1;           /* restart */
  if (choice == 3) source[BYTES - 1] = 0;         /* source */
  if (choice == 4) (void)destination[0];          /* result */
  while (cipher_busy(&dev, 1)) continue;
  source[0] = destination[0];

  if (IS("storm")) {
    board_attach_interrupt(ACCELERATOR_SOURCE(0), forgetful_handler, NULL);
    board_enable_interrupts();
    dev.regs->irq_enable = 1; /* storm */
    while (dev.regs->irq_enable != 0) continue;
  }
  if (IS("ignored")) dev.regs->irq_enable = 1; /* ignored */
}

/* The third job of four gets the PARAM that makes flawed-core go wrong. */
static void provoke(uint32_t flaw) {
  must(begin());
  for (unsigned job = 2; job <= 4; ++job) {
    must(cipher_run_one(&dev, 0, ACCEL_OPCODE_ENCRYPT, job == 3 ? flaw : 0, in, 16, out, 16));
    printf("job %u\n", job);
  }
}

static void tick(void* context) {
  ++calls;
  if (board_time() - deadline > 100) puts("the application's timer was late");
  board_set_timer(deadline += TICKS, tick, context);
}

/* Prints how each of a few messages fares, as software RC4 judges it. */
static void send_messages(void) {
  static rc4_t software;
  static uint8_t expected[BYTES];
  rc4_set_key(&software, kKey, sizeof kKey);
  rc4_crypt(&software, in, expected, BYTES);
  dev.patience = 8;
  dev.use_pio = IS("pio");
  cipher_use_interrupt(&dev, !IS("poll"));
  if (IS("ticking")) {
    board_set_timer(deadline = board_time() + TICKS, tick, NULL);
    board_enable_interrupts();
  }
  for (unsigned round = 0; round < ROUNDS; ++round) {
    cipher_status_t status = begin();
    if (status == CIPHER_OK) status = cipher_encrypt(&dev, 0, in, out, BYTES);
    unsigned wrong = 0;
    for (size_t n = 0; n < BYTES; ++n) wrong += __builtin_popcount(out[n] ^ expected[n]);
    if (status == CIPHER_OK && wrong != 0) {
      printf("wrong bits: %u\n", wrong);
    } else {
      puts(cipher_status_text(status));
    }
  }
  if (IS("ticking") && (calls == 0 || board_time() > deadline + 100)) puts("the timer stopped");
}

static void reset_in_mid_job(void) {
  if (!WAS_RESET) {
    WAS_RESET = 1;
    must(begin());
    must(cipher_start(&dev, &kJob, 1));
    dev.regs->irq_enable = 1;
    while (dev.regs->data_cycles < 200) continue;
    if (!cipher_busy(&dev, 1)) exit(2);
    FINISHER = FINISHER_RESET;
  }
  volatile accel_t* regs = dev.regs;
  if (regs->busy | regs->done | regs->irq_enable | regs->stream[0].status) exit(3);
  for (size_t n = 0; n < BYTES; ++n) {
    if (out[n] != 0) exit(4);
  }
  send_messages();
}

int main(void) {
  must(cipher_open(&dev, 0));
  if (strncmp(CASE_NAME, "flaw", 4) == 0) {
    provoke(CASE_NAME[4] - '0');
  } else if (IS("reset")) {
    reset_in_mid_job();
  } else if (IS("sleep") || IS("poll") || IS("pio") || IS("ticking")) {
    send_messages();
  } else {
    for (unsigned round = 0; round < ROUNDS; ++round) {
      dev.regs->irq_enable = 0;
      if (IS("no-key") && round != 0) (void)!cipher_begin(&dev, 0, &(cipher_setup_t){.key = in});
      misuse();
    }
  }
  return 0;
}
