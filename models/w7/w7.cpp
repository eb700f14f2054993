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

constexpr Taps kTaps[8][3] = {
#include "firmware/ciphers/w7/w7_taps.inc"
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
