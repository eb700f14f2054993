/* Tests the driver from firmware, with rc4-design2 in slots 0 and 1. Exits 0 only if all holds. */
#include <stdio.h>
#include <string.h>

#include "firmware/bsp/board.h"
#include "firmware/ciphers/rc4/rc4.h"
#include "firmware/drivers/cipher.h"
#include "tests/firmware/expect.h"

enum { RC4 = 1, LONG_BYTES = CIPHER_MAX_JOB_BYTES + 100 };

static const uint8_t kKey[] = {1, 2, 3, 4, 5};
static const uint8_t kRfc6229[] = {0xb2, 0x39, 0x63, 0x05, 0xf0, 0x3d, 0xc0, 0x27};

static cipher_t dev;
static rc4_t software;
static uint8_t in[LONG_BYTES] BOARD_NOINIT;
static uint8_t out[LONG_BYTES] BOARD_NOINIT;
static uint8_t expected[LONG_BYTES] BOARD_NOINIT;

static void begin(void) {
  EXPECT(cipher_begin(&dev, 0, &(cipher_setup_t){.key = kKey, .key_bytes = sizeof kKey}) ==
         CIPHER_OK);
  rc4_set_key(&software, kKey, sizeof kKey);
}

static void check_part(size_t from, size_t to, size_t length) {
  rc4_crypt(&software, in + from, expected, length);
  EXPECT(cipher_encrypt(&dev, 0, in + from, out + to, length) == CIPHER_OK);
  EXPECT(memcmp(out + to, expected, length) == 0);
}

static void finds_devices(void) {
  EXPECT(cipher_open(&dev, 2) == CIPHER_NOT_FOUND);
  EXPECT(cipher_open(&dev, 16) == CIPHER_NOT_FOUND);
  EXPECT(cipher_find(&dev, 200) == CIPHER_NOT_FOUND);
  EXPECT(cipher_find(&dev, RC4) == CIPHER_OK && dev.slot == 0 && dev.streams == 1);
  EXPECT(cipher_open(&dev, 1) == CIPHER_OK && dev.cipher == RC4);
}

static void reports_mistakes(void) {
  EXPECT(cipher_encrypt(&dev, 0, in, out, 4) == CIPHER_NO_KEY);
  EXPECT(cipher_encrypt(&dev, 1, in, out, 4) == CIPHER_BAD_ARGUMENT);
  EXPECT(cipher_begin(&dev, 0, &(cipher_setup_t){.key = in, .key_bytes = 257}) == CIPHER_REFUSED);
  EXPECT(cipher_begin_hash(&dev, 0) == CIPHER_UNSUPPORTED);
  begin();
  EXPECT(cipher_encrypt(&dev, 0, (void*)0x10000000, out, 4) == CIPHER_BUS_ERROR);
  EXPECT(cipher_encrypt(&dev, 0, in, out, 4) == CIPHER_NO_KEY);
}

static void splits_anywhere(void) {
  for (unsigned mode = 0; mode < 3; ++mode) {
    dev.use_pio = mode == 0;
    cipher_use_interrupt(&dev, mode == 2);
    begin();
    memset(in, 0, sizeof kRfc6229);
    check_part(0, 0, sizeof kRfc6229);
    EXPECT(memcmp(out, kRfc6229, sizeof kRfc6229) == 0);
    for (size_t n = 0; n < 100; ++n) check_part(n % 7, n % 5, n * n % 131);
  }
  check_part(1, 2, LONG_BYTES - 2);
}

static void works_beside_a_job(void) {
  const cipher_job_t job = {0, ACCEL_OPCODE_ENCRYPT, 0, in, 4000, out, 4000};
  begin();
  EXPECT(cipher_start(&dev, &job, 1) == CIPHER_OK);
  EXPECT(cipher_start(&dev, &job, 1) == CIPHER_BUSY);
  rc4_crypt(&software, in, expected, 4000);
  EXPECT(!cipher_busy(&dev, 1) && cipher_wait(&dev, 1) == CIPHER_OK);
  EXPECT(memcmp(out, expected, 4000) == 0);

  EXPECT(cipher_start(&dev, &job, 1) == CIPHER_OK);
  cipher_abort(&dev, 1);
  EXPECT(cipher_wait(&dev, 1) == CIPHER_ABORTED);
  EXPECT(cipher_encrypt(&dev, 0, in, out, 4) == CIPHER_NO_KEY);
}

/* Decrypts a function over one that has already run often enough to be translated. */
static void runs_what_dma_wrote(void) {
  static uint32_t code[] = {0x00100513, 0x00008067}; /* li a0, 1; ret */
  const uint32_t other[] = {0x00200513, 0x00008067};
  int (*const volatile call)(void) = (int (*)(void))code;
  for (unsigned n = 0; n < 2000; ++n) EXPECT(call() == 1);
  begin();
  rc4_crypt(&software, (const uint8_t*)other, in, sizeof other);
  EXPECT(cipher_decrypt(&dev, 0, in, code, sizeof code) == CIPHER_OK);
  __asm__ volatile("fence.i");
  EXPECT(call() == 2);
}

int main(void) {
  for (size_t n = 0; n < 4096; ++n) in[n] = n * n >> 3;
  finds_devices();
  reports_mistakes();
  splits_anywhere();
  works_beside_a_job();
  runs_what_dma_wrote();
  puts("ok");
  return 0;
}
