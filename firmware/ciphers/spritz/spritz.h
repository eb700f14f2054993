/* The Spritz sponge in software, with N = 256. Use it for study only.
 *
 * After spritz_start():
 *   to encrypt: absorb the key; with an IV, stop and absorb it; encrypt
 *   to hash:    absorb the message; finish
 *   for a MAC:  absorb the key; stop; absorb the message; finish */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t s[256] __attribute__((aligned(4)));
  uint8_t i, j, k, z, a, w;
} spritz_t;

void spritz_start(spritz_t* spritz);
void spritz_absorb(spritz_t* spritz, const uint8_t* in, size_t length);
void spritz_stop(spritz_t* spritz);
/* `out` may equal `in`. */
void spritz_encrypt(spritz_t* spritz, const uint8_t* in, uint8_t* out, size_t length);
void spritz_decrypt(spritz_t* spritz, const uint8_t* in, uint8_t* out, size_t length);
void spritz_finish(spritz_t* spritz, uint8_t* digest, uint8_t length);
