#pragma once

#include <stddef.h>
#include <stdint.h>

#define LOOPED_ROUNDS 15U

/* `s` is the expanded key. */
void looped_encrypt(const uint32_t* s, const uint32_t* in, uint32_t* out);
