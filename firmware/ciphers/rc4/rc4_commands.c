#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/rc4/rc4.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static rc4_t rc4;
  (void)param;
  switch (opcode) {
    case ACCEL_OPCODE_KEY:
      if (length == 0 || length > RC4_MAX_KEY_BYTES) return false;
      rc4_set_key(&rc4, in, length);
      return true;
    case ACCEL_OPCODE_ENCRYPT:
    case ACCEL_OPCODE_DECRYPT:
      rc4_crypt(&rc4, in, out, length);
      return true;
    default:
      return false;
  }
}
