/* Rotations by the low five bits of n. In C they would have to mask n, and gcc 12 keeps that mask
 * although the instructions need none. */
#pragma once

#include <stdint.h>

#define RC5_ALU(mnemonic, a, b)                                       \
  ({                                                                  \
    uint32_t result_;                                                 \
    __asm__(mnemonic " %0, %1, %2" : "=r"(result_) : "r"(a), "r"(b)); \
    result_;                                                          \
  })

#ifdef __riscv_zbb

static inline uint32_t rc5_rotate_left(uint32_t x, uint32_t n) { return RC5_ALU("rol", x, n); }
static inline uint32_t rc5_rotate_right(uint32_t x, uint32_t n) { return RC5_ALU("ror", x, n); }

#else

static inline uint32_t rc5_rotate_left(uint32_t x, uint32_t n) {
  return RC5_ALU("sll", x, n) | RC5_ALU("srl", x, -n);
}
static inline uint32_t rc5_rotate_right(uint32_t x, uint32_t n) {
  return RC5_ALU("srl", x, n) | RC5_ALU("sll", x, -n);
}

#endif
