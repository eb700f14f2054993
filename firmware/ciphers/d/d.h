/* The derangement cipher D in software, for study only. It is a reconstruction that nobody has
 * analysed: docs/ciphers/d.md defines it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define D_KEY_BYTES 16U

typedef struct {
  uint32_t lfsr[4];
  uint32_t planes[5]; /* bit i of planes[n] is bit n of counter i */
  uint32_t direction;
} d_t;

/* Returns false if the key is all zero. */
bool d_set_key(d_t* d, const uint8_t key[D_KEY_BYTES]);
/* Only a message's last part may end inside a word. `out` may equal `in`. */
void d_encrypt(d_t* d, const uint8_t* in, uint8_t* out, size_t length);
void d_decrypt(d_t* d, const uint8_t* in, uint8_t* out, size_t length);
