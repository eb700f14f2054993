/* The driver's set-up for Rabbit cores that have none of their own. */
#include "firmware/ciphers/commands.h"
#include "firmware/ciphers/rabbit/rabbit.h"

static bool set_up_key(uint32_t* state, const uint8_t* key, size_t length) {
  if (length != RABBIT_KEY_BYTES) return false;
  rabbit_key_setup((rabbit_state_t*)state, key);
  return true;
}

static bool set_up_iv(uint32_t* state, const uint8_t* iv, size_t length) {
  if (length != RABBIT_IV_BYTES) return false;
  rabbit_iv_setup((rabbit_state_t*)state, iv);
  return true;
}

const cipher_software_init_t software_init = {set_up_key, set_up_iv};
