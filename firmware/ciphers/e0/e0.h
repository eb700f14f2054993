/* Bluetooth's E0 in software. The cipher is broken: use it for study only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define E0_KEY_BYTES 16U
#define E0_IV_BYTES 10U

typedef struct {
  uint64_t history[4]; /* each LFSR's latest bits, the newest highest */
  uint32_t carries;
  uint32_t spare; /* key stream not yet used, the next byte lowest */
  uint32_t spare_bytes;
} e0_t;

/* Starts a packet. The IV is the 6 bytes of the address and then the 4 of the clock. */
void e0_start(e0_t* e0, const uint8_t key[E0_KEY_BYTES], const uint8_t iv[E0_IV_BYTES]);
/* Encrypts or decrypts. `out` may equal `in`, and word-aligned buffers are fastest. */
void e0_crypt(e0_t* e0, const uint8_t* in, uint8_t* out, size_t length);
