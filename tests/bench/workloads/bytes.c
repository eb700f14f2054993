/* Byte handling: run-length coding there and back, a histogram and a table-driven CRC. */
#include "workload.h"

enum { SIZE = 1 << 16, ROUNDS = 600 };

static uint8_t text[SIZE], packed[2 * SIZE];
static uint32_t crc_table[256], histogram[256];

static uint32_t pack(void) {
  uint32_t length = 0;
  for (uint32_t start = 0, end = 0; start < SIZE; start = end) {
    while (end < SIZE && end - start < 255 && text[end] == text[start]) ++end;
    packed[length++] = end - start;
    packed[length++] = text[start];
  }
  return length;
}

int main(void) {
  uint32_t state = 1, crc = 0;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; ++bit) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
    crc_table[byte] = entry;
  }
  for (int n = 0; n < SIZE; ++n) text[n] = 'a' + next_random(&state) % 3;
  for (int round = 0; round < ROUNDS; ++round) {
    text[next_random(&state) % SIZE] = round;
    const uint32_t length = pack();
    const uint8_t* original = text;
    for (uint32_t n = 0; n < length; n += 2) {
      for (int repeat = packed[n]; repeat > 0; --repeat, ++original) {
        assert(*original == packed[n + 1]);
        crc = crc >> 8 ^ crc_table[(crc ^ *original) & 255];
      }
      ++histogram[packed[n + 1]];
    }
  }
  return report(crc + histogram['a']);
}
