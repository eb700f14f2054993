#include <string.h>

#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/e0/e0.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static e0_t e0;
  static uint8_t key[E0_KEY_BYTES];
  static bool started;
  (void)param;
  switch (opcode) {
    case ACCEL_OPCODE_KEY:
      started = false;
      if (length != sizeof key) return false;
      memcpy(key, in, sizeof key);
      return true;
    case ACCEL_OPCODE_IV:
      started = length == E0_IV_BYTES;
      if (started) e0_start(&e0, key, in);
      return started;
    case ACCEL_OPCODE_ENCRYPT:
    case ACCEL_OPCODE_DECRYPT:
      if (started) e0_crypt(&e0, in, out, length);
      return started;
    default:
      return false;
  }
}
