// A register's sequence does not depend on when it is clocked. So each one's next 32 clock bits and
// outputs are worked out as words, and then all cells walk through those side by side.
#include "models/w7/w7.h"

#include <algorithm>
#include <utility>

namespace cvp {
namespace {

__extension__ using Wide = unsigned __int128;
using Cells = std::array<uint32_t, 8>;

struct Taps {
  uint64_t feedback;  // a mask
  unsigned clock;
  std::array<unsigned, 7> products;  // of two, two and three bits
};

constexpr std::array<unsigned, 3> kLengths = {38, 43, 47};

// Registers a, b and c of each cell.
constexpr Taps kTaps[8][3] = {
    {{0x00212c305f25, 22, {36, 33, 32, 29, 28, 25, 22}},
     {0x04000000002c, 25, {41, 39, 38, 36, 35, 33, 31}},
     {0x400000000010, 27, {45, 40, 39, 34, 33, 28, 23}}},
    {{0x00349f418690, 15, {3, 0, 7, 4, 14, 11, 8}},
     {0x04d000000000, 18, {2, 0, 5, 3, 10, 8, 6}},
     {0x420000000000, 20, {5, 0, 11, 6, 22, 17, 12}}},
    {{0x002000a74691, 21, {35, 32, 31, 28, 27, 24, 21}},
     {0x04002001003d, 24, {40, 38, 37, 35, 34, 32, 30}},
     {0x400100040010, 26, {44, 39, 38, 33, 32, 27, 22}}},
    {{0x00312c5ca000, 16, {4, 1, 8, 5, 15, 12, 9}},
     {0x06f002001000, 19, {3, 1, 6, 4, 11, 9, 7}},
     {0x420008002000, 21, {4, 1, 12, 7, 21, 18, 13}}},
    {{0x0020014008aa, 20, {34, 31, 30, 27, 26, 23, 20}},
     {0x0404040e1038, 23, {39, 37, 36, 34, 33, 31, 29}},
     {0x400000000019, 25, {43, 38, 37, 32, 31, 26, 21}}},
    {{0x002aa2005000, 17, {5, 2, 9, 6, 16, 13, 10}},
     {0x047021c08080, 20, {4, 2, 7, 5, 12, 10, 8}},
     {0x660000000000, 22, {5, 2, 13, 8, 22, 19, 14}}},
    {{0x002000000031, 19, {33, 30, 29, 26, 25, 22, 19}},
     {0x040032026218, 22, {38, 36, 35, 33, 32, 30, 28}},
     {0x400100040490, 24, {42, 37, 36, 31, 30, 25, 20}}},
    {{0x003180000000, 18, {6, 3, 10, 7, 17, 14, 11}},
     {0x046119013000, 21, {5, 3, 8, 6, 13, 11, 9}},
     {0x424808002000, 23, {6, 3, 14, 9, 23, 20, 15}}},
};

// One register of every cell over its next 32 shifts, the first in the top bit.
struct Future {
  Cells fresh;
  Cells clock;
  Cells output;
};

// The new bits are the old bits' share divided by the feedback polynomial f. Since f^32 is 1 modulo
// x^32, that is a product with f, f^2, f^4, f^8 and f^16, each of which has only f's terms.
template <uint64_t kFeedback>
uint32_t fresh_bits(uint64_t bits) {
  uint32_t word = 0;
#pragma GCC unroll 48
  for (unsigned tap = 0; tap < 48; ++tap) {
    if (kFeedback >> tap & 1) word ^= tap < 32 ? bits << (31 - tap) : bits >> (tap - 31);
  }
#pragma GCC unroll 5
  for (unsigned power = 0; power < 5; ++power) {
    const uint32_t factor = word;
#pragma GCC unroll 32
    for (unsigned delay = 1; delay < 32; ++delay) {
      if (kFeedback >> (delay - 1) & 1 && delay << power < 32) word ^= factor >> (delay << power);
    }
  }
  return word;
}

template <size_t kCell, size_t kRegister>
void look_ahead(uint64_t bits, Future& future) {
  constexpr Taps kOwn = kTaps[kCell][kRegister];
  const uint32_t fresh = fresh_bits<kOwn.feedback>(bits);
  const auto at = [&](unsigned bit) -> uint32_t { return (Wide{bits} << 32 | fresh) >> (bit + 1); };
  constexpr auto kP = kOwn.products;
  future.fresh[kCell] = fresh;
  future.clock[kCell] = at(kOwn.clock);
  future.output[kCell] = at(kLengths[kRegister] - 1) ^ (at(kP[0]) & at(kP[1])) ^
                         (at(kP[2]) & at(kP[3])) ^ (at(kP[4]) & at(kP[5]) & at(kP[6]));
}

}  // namespace

bool W7::set_key(std::span<const uint8_t> key) {
  Wide number = 0;
  for (const uint8_t byte : key) number = number << 8 | byte;
  for (size_t n = 0; n < 3; ++n) {
    registers_[n].fill(number & ((uint64_t{1} << kLengths[n]) - 1));
    if (registers_[n][0] == 0) return false;
    number >>= kLengths[n];
  }
  for (size_t made = 0; made <= kDroppedBytes; made += stream_.size()) refill();
  used_ = kDroppedBytes % stream_.size();
  return true;
}

void W7::refill() {
  std::array<Future, 3> futures;
  [&]<size_t... kN>(std::index_sequence<kN...>) {
    (look_ahead<kN / 3, kN % 3>(registers_[kN % 3][kN / 3], futures[kN % 3]), ...);
  }
  (std::make_index_sequence<24>());

  constexpr Cells kPlaces = {1, 2, 4, 8, 16, 32, 64, 128};
  const auto top = [](uint32_t word) -> uint32_t { return static_cast<int32_t>(word) >> 31; };
  auto& [a, b, c] = futures;
  std::array<Cells, 3> stalls{};
  for (uint8_t& byte : stream_) {
    uint32_t bits = 0;
    for (size_t cell = 0; cell < 8; ++cell) {
      bits |= top(a.output[cell] ^ b.output[cell] ^ c.output[cell]) & kPlaces[cell];
      const uint32_t b_differs = top(a.clock[cell] ^ b.clock[cell]);
      const uint32_t c_differs = top(a.clock[cell] ^ c.clock[cell]);
      const auto shift_unless = [&](size_t n, uint32_t outvoted) {
        futures[n].clock[cell] += futures[n].clock[cell] & ~outvoted;
        futures[n].output[cell] += futures[n].output[cell] & ~outvoted;
        stalls[n][cell] -= outvoted;
      };
      shift_unless(0, b_differs & c_differs);
      shift_unless(1, b_differs & ~c_differs);
      shift_unless(2, ~b_differs & c_differs);
    }
    byte = bits;
  }

  for (size_t n = 0; n < 3; ++n) {
    for (size_t cell = 0; cell < 8; ++cell) {
      registers_[n][cell] = registers_[n][cell] << (32 - stalls[n][cell]) |
                            uint64_t{futures[n].fresh[cell]} >> stalls[n][cell];
    }
  }
  used_ = 0;
}

void W7::crypt(std::span<uint8_t> data) {
  while (!data.empty()) {
    if (used_ == stream_.size()) refill();
    const size_t count = std::min(data.size(), stream_.size() - used_);
    const uint8_t* stream = &stream_[used_];
    for (uint8_t& byte : data.first(count)) byte ^= *stream++;
    used_ += count;
    data = data.subspan(count);
  }
}

}  // namespace cvp
