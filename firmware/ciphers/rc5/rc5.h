/* RC5 with 32-bit words, in software. Use it for study only.
 *
 * Data buffers are word-aligned, and `out` may equal `in`. Built with RC5_USE_CFU, the rounds run
 * on the unit of rc5_cfu.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RC5_BLOCK_BYTES 8U
#define RC5_MAX_KEY_BYTES 255U
#define RC5_MAX_ROUNDS 255U

typedef struct {
  uint32_t rounds;
  uint32_t s[2 * RC5_MAX_ROUNDS + 2];
} rc5_t;

/* The key has up to RC5_MAX_KEY_BYTES bytes, and there are 1 to RC5_MAX_ROUNDS rounds. */
void rc5_set_key(rc5_t* rc5, const uint8_t* key, size_t length, uint32_t rounds);

/* ECB mode. */
void rc5_encrypt(const rc5_t* rc5, const void* in, void* out, size_t blocks);
void rc5_decrypt(const rc5_t* rc5, const void* in, void* out, size_t blocks);

/* Counter mode, in either direction. Returns the next counter; a partial block uses one up. */
uint64_t rc5_crypt(const rc5_t* rc5, uint64_t counter, const void* in, void* out, size_t length);
