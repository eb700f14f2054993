/* The LFSRs and the sum of their outputs advance 32 steps at a time. Only the combiner's carries
 * are serial, and a table takes them two steps at a time. Words hold their earliest bit lowest. */
#include "firmware/ciphers/e0/e0.h"

#include "firmware/ciphers/words.h"

/* How many steps back each LFSR's feedback reaches. The last is its length. */
static const uint8_t delays[4][4] = {
    {8, 12, 20, 25}, {12, 16, 24, 31}, {4, 24, 28, 33}, {4, 28, 36, 39}};

/* Carries are four bits: from the lowest, b0, c0, b1 and c1. A pair describes two steps, with two
 * bits each for the ones, twos and fours of their sums. An entry has the carries after those steps
 * twice: as they are, and as the offset of their row. */
#define ROW_BYTES 128U
#define B(carries) (((carries)&1) | ((carries) >> 1 & 2))
#define C(carries) B((carries) >> 1)
#define SUM(pair) (((pair)&1) | ((pair) >> 1 & 2) | ((pair) >> 2 & 4))
#define T(b) (0x9c >> 2 * (b)) /* maps 0, 1, 2, 3 to 0, 3, 1, 2 */
#define BLEND(sum, c, b) (((((sum) + (c)) >> 1) ^ (c) ^ T(b)) & 3)
#define SPREAD(value) (((value)&1) | ((value)&2) << 1)
#define AFTER(first, sum, c) ((SPREAD(first) | SPREAD(BLEND(sum, first, c)) << 1) * (ROW_BYTES + 1))
#define ENTRY(s, p) AFTER(BLEND(SUM(p), C(s), B(s)), SUM((p) >> 1), C(s))
#define PAIRS4(s, p) ENTRY(s, p), ENTRY(s, (p) + 1), ENTRY(s, (p) + 2), ENTRY(s, (p) + 3)
#define PAIRS16(s, p) PAIRS4(s, p), PAIRS4(s, (p) + 4), PAIRS4(s, (p) + 8), PAIRS4(s, (p) + 12)
#define ROW(s) \
  { PAIRS16(s, 0), PAIRS16(s, 16), PAIRS16(s, 32), ENTRY(s, 48) }
#define ROWS4(s) ROW(s), ROW((s) + 1), ROW((s) + 2), ROW((s) + 3)
static const uint16_t two_steps[16][ROW_BYTES / 2] = {ROWS4(0), ROWS4(4), ROWS4(8), ROWS4(12)};

/* Adds 32 bits to LFSR n's history, and returns its output during those steps.
 *
 * Most new bits depend on other new bits. As polynomials, the word is the old bits' share divided
 * by the feedback polynomial f. Since f^8 is 1 modulo x^32, that is a product with f, f^2 and f^4,
 * each of which has only f's few terms. */
ALWAYS_INLINE uint32_t advance(uint64_t* history, unsigned n, uint32_t input) {
  const uint32_t latest = *history >> 32;
  uint32_t word = input;
#pragma GCC unroll 4
  for (unsigned tap = 0; tap < 4; ++tap) word ^= *history >> (64 - delays[n][tap]);
#pragma GCC unroll 3
  for (unsigned power = 0; power < 3; ++power) {
    const uint32_t factor = word;
#pragma GCC unroll 4
    for (unsigned tap = 0; tap < 4; ++tap) {
      if (delays[n][tap] << power < 32) word ^= factor << (delays[n][tap] << power);
    }
  }
  *history = (uint64_t)word << 32 | latest;
  return n < 2 ? latest >> 8 | word << 24 : latest;
}

/* Gives 32 bits of key stream. Byte k of trail[j] is left with the carries after 8k + 2j + 2. */
ALWAYS_INLINE uint32_t combine(const uint32_t x[4], uint32_t* carries, bytes_t trail[4]) {
  const uint32_t ones = x[0] ^ x[1] ^ x[2] ^ x[3];
  const uint32_t twos = (x[0] & x[1]) ^ (x[2] & x[3]) ^ ((x[0] ^ x[1]) & (x[2] ^ x[3]));
  const uint32_t fours = x[0] & x[1] & x[2] & x[3];
#pragma GCC unroll 4
  for (unsigned j = 0; j < 4; ++j) {
    trail[j].word = (rotate_left(ones, 1 - 2 * j) & 0x06060606) |
                    (rotate_left(twos, 3 - 2 * j) & 0x18181818) |
                    (rotate_left(fours, 5 - 2 * j) & 0x60606060);
  }
  /* Bytes are cheaper to load and store than to shift, which gcc does unless they are volatile. */
  uint32_t entry = *carries;
  const uint32_t first = entry >> 1 & 1;
#pragma GCC unroll 16
  for (unsigned n = 0; n < 16; ++n) {
    volatile uint8_t* pair = &trail[n % 4].byte[n / 4];
    entry = *(const uint16_t*)((const char*)two_steps + (entry & 15 * ROW_BYTES) + *pair);
    *pair = entry;
  }
  *carries = entry;
  uint32_t later = 0;
#pragma GCC unroll 4
  for (unsigned j = 0; j < 4; ++j) later |= (trail[j].word & 0x03030303) << (2 * j + 1);
  return ones ^ (later | first);
}

static void xor_words(e0_t* e0, const word_t* in, word_t* out, size_t count) {
  e0_t state = *e0;
  bytes_t trail[4];
  for (const word_t* end = in + count; in != end;) {
    uint32_t x[4];
#pragma GCC unroll 4
    for (unsigned n = 0; n < 4; ++n) x[n] = advance(&state.history[n], n, 0);
    *out++ = *in++ ^ combine(x, &state.carries, trail);
  }
  *e0 = state;
}

/* Runs an empty LFSR through the set-up's first 39 steps, and returns what is left of its input.
 * Its feedback should be off until it is full, so the input is changed to cancel it. */
ALWAYS_INLINE uint32_t fill(uint64_t* history, unsigned n, uint64_t input) {
  uint64_t early = 0;
#pragma GCC unroll 4
  for (unsigned tap = 0; tap < 4; ++tap) early ^= input << delays[n][tap];
  input ^= early & ((1ULL << delays[n][3]) - 1);
  *history = 0;
  advance(history, n, input << 25);
  advance(history, n, input >> 7);
  return input >> 39;
}

/* Four bytes that lie four apart, with two more above them. */
static uint64_t column(const uint8_t* key, uint32_t fifth, uint32_t sixth) {
  const uint32_t low = key[0] | key[4] << 8 | key[8] << 16 | (uint32_t)key[12] << 24;
  return (uint64_t)(fifth | sixth << 8) << 32 | low;
}

/* Bytes whose bits are reversed, the first highest: a register's contents as history. */
static uint64_t as_history(const uint8_t* z, uint32_t fourth, uint32_t fifth) {
  uint64_t bits = __builtin_bswap32(z[0] | z[4] << 8 | z[8] << 16 | fourth << 24);
  bits = bits << 32 | fifth << 24;
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

void e0_start(e0_t* e0, const uint8_t key[E0_KEY_BYTES], const uint8_t iv[E0_IV_BYTES]) {
  const uint8_t* clock = iv + 6;
  uint64_t history[4];
  uint32_t inputs[4] = {
      fill(&history[0], 0, column(key, clock[1], iv[2]) << 1 | (clock[3] & 1)),
      fill(&history[1], 1, column(key + 1, iv[0], iv[3]) << 7 | (clock[0] & 15) << 3 | 1),
      fill(&history[2], 2, column(key + 2, clock[2], iv[4]) << 1 | (clock[3] >> 1 & 1)),
      fill(&history[3], 3, column(key + 3, iv[1], iv[5]) << 7 | (clock[0] >> 4) << 3 | 7)};

  /* The set-up ends 200 steps later, and Z is bits 73 to 200 of the stream. */
  uint32_t stream[7];
  uint32_t carries = 0;
  bytes_t trail[4];
  for (unsigned word = 0; word < 7; ++word) {
    uint32_t x[4];
#pragma GCC unroll 4
    for (unsigned n = 0; n < 4; ++n) x[n] = advance(&history[n], n, inputs[n]), inputs[n] = 0;
    stream[word] = combine(x, &carries, trail);
  }
  uint32_t words[4];
  for (unsigned n = 0; n < 4; ++n) words[n] = stream[n + 2] >> 9 | stream[n + 3] << 23;
  const uint8_t* z = (const uint8_t*)words;
  *e0 = (e0_t){.history = {as_history(z, z[12], 0), as_history(z + 1, z[12] >> 1, 0),
                           as_history(z + 2, z[13], z[15]), as_history(z + 3, z[14], z[15] >> 1)},
               .carries = (trail[3].byte[0] & 15) * (ROW_BYTES + 1)};
}

void e0_crypt(e0_t* e0, const uint8_t* in, uint8_t* out, size_t length) {
  while (length != 0) {
    size_t done = 1;
    if (e0->spare_bytes != 0) {
      *out = *in ^ e0->spare;
      e0->spare >>= 8;
      --e0->spare_bytes;
    } else if (length >= 4 && word_aligned(in, out)) {
      done = length & ~3U;
      xor_words(e0, (const word_t*)in, (word_t*)out, length / 4);
    } else {
      word_t word = 0;
      xor_words(e0, &word, &word, 1);
      e0->spare = word;
      e0->spare_bytes = 4;
      continue;
    }
    in += done, out += done, length -= done;
  }
}
