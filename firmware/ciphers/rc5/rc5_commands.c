#include <string.h>

#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/rc5/rc5.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static rc5_t rc5;
  static bool counting;
  static uint64_t counter;
  switch (opcode) {
    case ACCEL_OPCODE_KEY:
      if (length > RC5_MAX_KEY_BYTES || param == 0 || param > RC5_MAX_ROUNDS) return false;
      rc5_set_key(&rc5, in, length, param);
      counting = false;
      return true;
    case ACCEL_OPCODE_IV:
      if (length != sizeof counter) return false;
      memcpy(&counter, __builtin_assume_aligned(in, 4), sizeof counter);
      counting = true;
      return true;
    case ACCEL_OPCODE_ENCRYPT:
    case ACCEL_OPCODE_DECRYPT:
      if (counting) {
        counter = rc5_crypt(&rc5, counter, in, out, length);
      } else if (length % RC5_BLOCK_BYTES != 0) {
        return false;
      } else if (opcode == ACCEL_OPCODE_ENCRYPT) {
        rc5_encrypt(&rc5, in, out, length / RC5_BLOCK_BYTES);
      } else {
        rc5_decrypt(&rc5, in, out, length / RC5_BLOCK_BYTES);
      }
      return true;
    default:
      return false;
  }
}
