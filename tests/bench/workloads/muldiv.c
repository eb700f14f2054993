/* Multiplication and division: Fermat's little theorem, and Euclid's algorithm. */
#include "workload.h"

enum { ROUNDS = 1500000 };

static volatile uint32_t prime = 65521; /* volatile, so that the divisions stay divisions */

static uint32_t power(uint32_t base, uint32_t exponent, uint32_t modulus) {
  uint32_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
    if (exponent % 2 != 0) result = result * base % modulus;
  }
  return result;
}

static uint32_t gcd(uint32_t a, uint32_t b) { return b == 0 ? a : gcd(b, a % b); }

int main(void) {
  uint32_t state = 1, checksum = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    const uint32_t a = next_random(&state), b = next_random(&state), p = prime;
    assert(power(a % (p - 1) + 1, p - 1, p) == 1);
    checksum += a / gcd(a, b) + (uint32_t)((uint64_t)a * b >> 32);
  }
  return report(checksum);
}
