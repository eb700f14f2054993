#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/spritz/spritz.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static spritz_t spritz;
  switch (opcode) {
    case ACCEL_OPCODE_KEY:
      if (length == 0) return false;
      spritz_start(&spritz);
      spritz_absorb(&spritz, in, length);
      return true;
    case ACCEL_OPCODE_RESET:
      spritz_start(&spritz);
      return true;
    case ACCEL_OPCODE_IV:
      spritz_stop(&spritz);
      spritz_absorb(&spritz, in, length);
      return true;
    case ACCEL_OPCODE_SEPARATE:
      spritz_stop(&spritz);
      return true;
    case ACCEL_OPCODE_ABSORB:
      spritz_absorb(&spritz, in, length);
      return true;
    case ACCEL_OPCODE_ENCRYPT:
      spritz_encrypt(&spritz, in, out, length);
      return true;
    case ACCEL_OPCODE_DECRYPT:
      spritz_decrypt(&spritz, in, out, length);
      return true;
    case ACCEL_OPCODE_FINISH:
      if (param > UINT8_MAX || param != length) return false;
      spritz_finish(&spritz, out, param);
      return true;
    default:
      return false;
  }
}
