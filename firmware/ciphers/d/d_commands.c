#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/d/d.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static d_t d;
  (void)param;
  switch (opcode) {
    case ACCEL_OPCODE_KEY:
      return length == D_KEY_BYTES && d_set_key(&d, in);
    case ACCEL_OPCODE_ENCRYPT:
      d_encrypt(&d, in, out, length);
      return true;
    case ACCEL_OPCODE_DECRYPT:
      d_decrypt(&d, in, out, length);
      return true;
    default:
      return false;
  }
}
