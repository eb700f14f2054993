/* W7 in software, for study only. Agreement with other implementations is unverified. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define W7_KEY_BYTES 16U

typedef struct {
  uint64_t registers[8][3]; /* Bits above a register's length are never read. */
  uint8_t stream[32];
  uint32_t used; /* bytes of that key stream */
} w7_t;

/* Returns false if the key leaves a register zero. */
bool w7_set_key(w7_t* w7, const uint8_t key[W7_KEY_BYTES]);
/* Encrypts or decrypts. `out` may equal `in`. */
void w7_crypt(w7_t* w7, const uint8_t* in, uint8_t* out, size_t length);
