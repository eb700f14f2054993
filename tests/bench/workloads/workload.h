/* A workload prints one checksum, which must be the same wherever it runs, and asserts what it
 * knows about its own result. */
#pragma once

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

static inline uint32_t next_random(uint32_t* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return *state;
}

static inline int report(uint32_t checksum) {
  printf("%08lx\n", (unsigned long)checksum);
  return 0;
}
