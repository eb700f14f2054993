#include "models/e0/e0.h"

namespace cvp {
namespace {

struct Lfsr {
  std::array<unsigned, 4> taps;
  unsigned output;

  constexpr unsigned length() const { return taps[3] + 1; }
  // The next kSteps new bits, the first highest. No tap is below bit 3, so up to four are known.
  template <unsigned kSteps>
  constexpr uint64_t feedback(uint64_t bits) const {
    const uint64_t sum = bits >> (taps[0] + 1 - kSteps) ^ bits >> (taps[1] + 1 - kSteps) ^
                         bits >> (taps[2] + 1 - kSteps) ^ bits >> (taps[3] + 1 - kSteps);
    return sum & ((1U << kSteps) - 1);
  }
};

constexpr std::array<Lfsr, 4> kLfsrs = {
    {{{7, 11, 19, 24}, 23}, {{11, 15, 23, 30}, 23}, {{3, 23, 27, 32}, 31}, {{3, 27, 35, 38}, 31}}};

constexpr unsigned kSetupSteps = 239;
constexpr unsigned kFirstBlend = 39;
constexpr unsigned kFirstRecorded = kSetupSteps - 128;

// `ones` counts the registers whose output is 1.
constexpr uint32_t blend(uint32_t carries, uint32_t ones) {
  const uint32_t c = carries & 3;
  const uint32_t b0 = carries >> 2 & 1;
  const uint32_t b1 = carries >> 3;
  return c << 2 | ((ones + c) >> 1 ^ c ^ (b0 << 1 | (b1 ^ b0)));
}

// Four outputs of a register as base-5 digits, the first lowest. Four of these add with no carry.
constexpr auto kDigits = [] {
  std::array<uint8_t, 16> digits{};
  for (unsigned n = 0; n < 16; ++n) {
    digits[n] = (n >> 3) + 5 * (n >> 2 & 1) + 25 * (n >> 1 & 1) + 125 * (n & 1);
  }
  return digits;
}();

// Four steps of the combiner, by that sum and the carries: the key stream, above the new carries.
constexpr auto kFourSteps = [] {
  std::array<std::array<uint8_t, 16>, 625> table{};
  for (uint32_t sum = 0; sum < table.size(); ++sum) {
    for (uint32_t start = 0; start < 16; ++start) {
      uint32_t carries = start;
      uint32_t stream = 0;
      for (uint32_t step = 0, digits = sum; step < 4; ++step, digits /= 5) {
        stream |= ((digits % 5 + carries) & 1) << step;
        carries = blend(carries, digits % 5);
      }
      table[sum][start] = stream << 4 | carries;
    }
  }
  return table;
}();

// Bytes side by side, the first lowest.
constexpr uint64_t join(std::initializer_list<uint64_t> bytes) {
  uint64_t joined = 0;
  for (unsigned shift = 0; const uint64_t byte : bytes) joined |= byte << 8 * shift++;
  return joined;
}

}  // namespace

void E0::start(std::span<const uint8_t> key, std::span<const uint8_t> iv) {
  const auto address = iv.first(6);
  const auto clock = iv.subspan(6);
  const auto column = [&](unsigned n, uint8_t fifth, uint8_t sixth) {
    return join({key[n], key[n + 4], key[n + 8], key[n + 12], fifth, sixth});
  };
  std::array<uint64_t, 4> inputs = {
      column(0, clock[1], address[2]) << 1 | (clock[3] & 1),
      column(1, address[0], address[3]) << 7 | (clock[0] & 15) << 3 | 1,
      column(2, clock[2], address[4]) << 1 | (clock[3] >> 1 & 1),
      column(3, address[1], address[5]) << 7 | (clock[0] >> 4) << 3 | 7};

  registers_ = {};
  carries_ = 0;
  std::array<uint64_t, 16> z{};
  for (unsigned step = 0, ones = 0; step < kSetupSteps; ++step) {
    if (step >= kFirstBlend) carries_ = blend(carries_, ones);
    ones = 0;
    for (unsigned n = 0; n < 4; ++n) {
      const Lfsr& lfsr = kLfsrs[n];
      const uint64_t feedback = step >= lfsr.length() ? lfsr.feedback<1>(registers_[n]) : 0;
      registers_[n] = registers_[n] << 1 | ((inputs[n] & 1) ^ feedback);
      inputs[n] >>= 1;
      ones += registers_[n] >> lfsr.output & 1;
    }
    if (step >= kFirstRecorded) {
      const unsigned bit = step - kFirstRecorded;
      z[bit / 8] |= ((ones + carries_) & 1) << bit % 8;
    }
  }
  registers_ = {join({z[0], z[4], z[8], z[12]}), join({z[1], z[5], z[9], z[12] >> 1}),
                join({z[2], z[6], z[10], z[13], z[15]}),
                join({z[3], z[7], z[11], z[14], z[15] >> 1})};
}

void E0::crypt(std::span<uint8_t> data) {
  std::array<uint64_t, 4> registers = registers_;
  uint32_t carries = carries_;
  const auto next_nibble = [&] {
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (unsigned n = 0; n < 4; ++n) {
      sum += kDigits[registers[n] >> (kLfsrs[n].output - 3) & 15];
      registers[n] = registers[n] << 4 | kLfsrs[n].feedback<4>(registers[n]);
    }
    const uint32_t entry = kFourSteps[sum][carries];
    carries = entry & 15;
    return entry >> 4;
  };
  for (uint8_t& byte : data) {
    const uint32_t low = next_nibble();
    byte ^= low | next_nibble() << 4;
  }
  registers_ = registers;
  carries_ = carries;
}

}  // namespace cvp
