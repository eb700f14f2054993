/* Rabbit in software, in eSTREAM's byte order. For study, not for protecting data. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RABBIT_KEY_BYTES 16U
#define RABBIT_IV_BYTES 8U
#define RABBIT_BLOCK_BYTES 16U

/* Laid out as a core's load_state takes it. */
typedef struct {
  uint32_t x[8];
  uint32_t c[8];
  uint32_t carry;
} rabbit_state_t;

typedef struct {
  rabbit_state_t state;
  rabbit_state_t key_state;
  uint32_t key_stream[RABBIT_BLOCK_BYTES / 4];
  uint32_t key_stream_left;
} rabbit_t;

/* Starts a message that has no IV. */
void rabbit_set_key(rabbit_t* rabbit, const uint8_t key[RABBIT_KEY_BYTES]);
/* Starts a message under the last key. */
void rabbit_set_iv(rabbit_t* rabbit, const uint8_t iv[RABBIT_IV_BYTES]);
/* Encrypts or decrypts the message's next bytes. `out` may equal `in`. Whole blocks between
 * word-aligned buffers are fastest. */
void rabbit_crypt(rabbit_t* rabbit, const uint8_t* in, uint8_t* out, size_t length);

/* The two set-ups alone, for a core that has neither. The IV's changes a copy of the key's state.
 */
void rabbit_key_setup(rabbit_state_t* state, const uint8_t key[RABBIT_KEY_BYTES]);
void rabbit_iv_setup(rabbit_state_t* state, const uint8_t iv[RABBIT_IV_BYTES]);
