/* Encrypts one packet on the RC4 core in any slot, and says what that cost. */
#include <inttypes.h>
#include <stdio.h>

#include "firmware/bsp/board.h"
#include "firmware/drivers/cipher.h"

#define RC4 1 /* its number in `cvp list --json` */

static cipher_t device;

static int fail(const char* step, cipher_status_t status) {
  printf("%s: %s\n", step, cipher_status_text(status));
  return 1;
}

int main(void) {
  cipher_status_t status = cipher_find(&device, RC4);
  if (status != CIPHER_OK) return fail("find", status);
  cipher_use_interrupt(&device, true);

  const cipher_setup_t setup = {.key = "Secret", .key_bytes = 6};
  status = cipher_begin(&device, 0, &setup);
  if (status != CIPHER_OK) return fail("key", status);

  static const char packet[] = "Attack at dawn";
  uint8_t sealed[sizeof packet - 1];
  const uint64_t start = board_cycles();
  status = cipher_encrypt(&device, 0, packet, sealed, sizeof sealed);
  const uint32_t cycles = board_cycles() - start;
  if (status != CIPHER_OK) return fail("encrypt", status);

  for (size_t n = 0; n < sizeof sealed; ++n) printf("%02x", sealed[n]);
  printf("\n%" PRIu32 " cycles\n", cycles);
  return 0;
}
