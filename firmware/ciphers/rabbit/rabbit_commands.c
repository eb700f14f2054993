#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/rabbit/rabbit.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static rabbit_t rabbit;
  (void)param;
  if (opcode == ACCEL_OPCODE_KEY && length == RABBIT_KEY_BYTES) {
    rabbit_set_key(&rabbit, in);
  } else if (opcode == ACCEL_OPCODE_IV && length == RABBIT_IV_BYTES) {
    rabbit_set_iv(&rabbit, in);
  } else if (opcode == ACCEL_OPCODE_ENCRYPT || opcode == ACCEL_OPCODE_DECRYPT) {
    rabbit_crypt(&rabbit, in, out, length);
  } else {
    return false;
  }
  return true;
}
