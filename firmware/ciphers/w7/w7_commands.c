#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/w7/w7.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static w7_t w7;
  (void)param;
  if (opcode == ACCEL_OPCODE_KEY) return length == W7_KEY_BYTES && w7_set_key(&w7, in);
  if (opcode != ACCEL_OPCODE_ENCRYPT && opcode != ACCEL_OPCODE_DECRYPT) return false;
  w7_crypt(&w7, in, out, length);
  return true;
}
