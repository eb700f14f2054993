/* RC4 in software. The cipher is broken: use it for study only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RC4_MAX_KEY_BYTES 256U

typedef struct {
  uint8_t s[256] __attribute__((aligned(4)));
  uint8_t i;
  uint8_t j;
} rc4_t;

/* The key has 1 to RC4_MAX_KEY_BYTES bytes. */
void rc4_set_key(rc4_t* rc4, const uint8_t* key, size_t length);
/* Encrypts or decrypts. `out` may equal `in`. */
void rc4_crypt(rc4_t* rc4, const uint8_t* in, uint8_t* out, size_t length);
