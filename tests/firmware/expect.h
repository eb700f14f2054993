/* A check in test firmware. A failure prints its line and ends the run. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                            \
  do {                                               \
    if (!(condition)) {                              \
      printf("line %d: %s\n", __LINE__, #condition); \
      exit(1);                                       \
    }                                                \
  } while (0)
