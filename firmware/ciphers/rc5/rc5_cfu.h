/* The instructions of the unit rc5-half-round. It holds two subkeys, so an interrupt handler or
 * another thread must not use it in the middle of a round. */
#pragma once

#include <stdint.h>

/* Volatile keeps these in order with the loading of the subkeys. */
#define RC5_CFU(funct3, a, b)                              \
  ({                                                       \
    uint32_t result_;                                      \
    __asm__ volatile(".insn r CUSTOM_0, %3, 0, %0, %1, %2" \
                     : "=r"(result_)                       \
                     : "r"(a), "r"(b), "i"(funct3));       \
    result_;                                               \
  })

enum {
  RC5_CFU_ENCRYPT_FIRST, /* ((a ^ b) <<< b) + subkey */
  RC5_CFU_ENCRYPT_SECOND,
  RC5_CFU_DECRYPT_FIRST, /* ((a - subkey) >>> b) ^ b */
  RC5_CFU_DECRYPT_SECOND,
  RC5_CFU_LOAD, /* a and b become the first and second subkey */
};
