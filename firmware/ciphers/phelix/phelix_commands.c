#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/phelix/phelix.h"

bool software_command(uint32_t opcode, uint32_t param, const uint8_t* in, uint8_t* out,
                      size_t length) {
  static phelix_t phelix;
  static bool started;
  if (opcode == ACCEL_OPCODE_KEY) {
    started = false;
    if (length > PHELIX_MAX_KEY_BYTES) return false;
    phelix_set_key(&phelix, in, length);
    return true;
  }
  if (opcode == ACCEL_OPCODE_IV) {
    started = length == PHELIX_NONCE_BYTES && param % 8 == 0 && param != 0 &&
              param <= 8 * PHELIX_MAX_TAG_BYTES;
    if (started) phelix_start(&phelix, in, param / 8);
    return started;
  }
  if (!started) return false;
  switch (opcode) {
    case ACCEL_OPCODE_ABSORB:
      phelix_absorb(&phelix, in, length);
      return true;
    case ACCEL_OPCODE_ENCRYPT:
      phelix_encrypt(&phelix, in, out, length);
      return true;
    case ACCEL_OPCODE_DECRYPT:
      phelix_decrypt(&phelix, in, out, length);
      return true;
    case ACCEL_OPCODE_FINISH:
      started = false;
      if (length != phelix.tag_bytes) return false;
      phelix_finish(&phelix, out);
      return true;
    default:
      return false;
  }
}
