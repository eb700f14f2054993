/* A software cipher, which encrypts KIB kibibytes through one buffer. */
#include "firmware/ciphers/commands.h"
#include "workload.h"

enum { ROUNDS = 15, TAG_BITS = 128, KEY_BYTES = 16, BUFFER_KIB = 16 };

static uint32_t words[BUFFER_KIB * 256];

static void command(uint32_t opcode, uint32_t param, size_t length) {
  uint8_t* bytes = (uint8_t*)words;
  const bool accepted =
      software_command(opcode, param, bytes, opcode == ACCEL_OPCODE_ENCRYPT ? bytes : NULL, length);
  assert(accepted);
}

int main(void) {
  uint32_t seed = 1;
  for (size_t n = 0; n < sizeof words / sizeof *words; ++n) words[n] = next_random(&seed);
  command(ACCEL_OPCODE_KEY, ROUNDS, KEY_BYTES);
  if (IV_BYTES != 0) command(ACCEL_OPCODE_IV, TAG_BITS, IV_BYTES);
  for (int done = 0; done < KIB; done += BUFFER_KIB) command(ACCEL_OPCODE_ENCRYPT, 0, sizeof words);

  uint32_t checksum = 0;
  for (size_t n = 0; n < sizeof words / sizeof *words; ++n) checksum = 31 * checksum + words[n];
  return report(checksum);
}
