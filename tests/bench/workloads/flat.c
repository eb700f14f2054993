/* A large flat footprint: 1,000 different functions, called in turn, with no inner loop. */
#include "workload.h"

enum { ROUNDS = 30000 };

static uint32_t cells[64];

#define STEP(n) x = (x ^ x >> ((n) % 13 + 3)) + cells[(n) % 64], cells[(n) % 61] ^= x + (n)
#define DEFINE(n)                                              \
  __attribute__((noinline)) static uint32_t f##n(uint32_t x) { \
    STEP(n), STEP((n) + 1009);                                 \
    if (x > UINT32_MAX - (n)*65536U) STEP((n) + 2003);         \
    return STEP((n) + 3001), x;                                \
  }
#define CALL(n) x = f##n(x);

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FIFTY(F, a, b, c, d, e) TEN(F, a) TEN(F, b) TEN(F, c) TEN(F, d) TEN(F, e)
#define HUNDRED(F, n) FIFTY(F, n##0, n##1, n##2, n##3, n##4) FIFTY(F, n##5, n##6, n##7, n##8, n##9)
#define FIVE_HUNDRED(F, n) \
  HUNDRED(F, n##0) HUNDRED(F, n##1) HUNDRED(F, n##2) HUNDRED(F, n##3) HUNDRED(F, n##4)
#define THOUSAND(F) FIVE_HUNDRED(F, 1) FIVE_HUNDRED(F, 2)

THOUSAND(DEFINE)

int main(void) {
  uint32_t x = 1;
  for (int round = 0; round < ROUNDS; ++round) {
    THOUSAND(CALL)
  }
  return report(x);
}
