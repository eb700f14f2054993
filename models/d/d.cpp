#include "models/d/d.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cvp {

static_assert(std::endian::native == std::endian::little);

uint32_t D::next_word() {
  const auto [low, high] = lfsr_;
  lfsr_ = {low >> 32 | high << 32, high >> 32 | (low ^ low >> 2 ^ low >> 27 ^ low >> 29) << 32};
  return low;
}

// Counting down modulo i + 1 is adding i.
void D::steer(uint32_t direction) {
  for (size_t group = 0; group < 4; ++group, direction >>= 8) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    const uint64_t own_bits = (direction & 0xff) * kOnes & 0x8040201008040201;
    const uint64_t up = (own_bits + 0x7f * kOnes) >> 7 & kOnes;
    const uint64_t strides = up | ((0x0706050403020100 + 8 * group * kOnes) & ~(0xff * up));
    std::memcpy(&strides_[8 * group], &strides, sizeof strides);
  }
}

void D::step() {
  for (uint8_t i = 0; i < 32; ++i) {
    const uint8_t sum = counters_[i] + strides_[i];
    counters_[i] = std::min<uint8_t>(sum, sum - i - 1);
  }
}

// Place i moves if its own counter or a later one exchanges it with another.
bool D::deranged() const {
  uint32_t moved = 0;
#pragma GCC unroll 32
  for (unsigned i = 1; i < 32; ++i) moved |= 1U << i ^ 1U << counters_[i];
  return moved == ~0U;
}

uint32_t D::seek() {
  for (uint32_t steps = 1; steps <= max_steps_; ++steps) {
    step();
    if (deranged()) return steps;
  }
  counters_ = {};
  return max_steps_ + 1;
}

uint32_t D::exchange(uint32_t word, unsigned column) const {
  const uint32_t pair = 1U << column ^ 1U << counters_[column];
  return word ^ (pair & -((word >> column ^ word >> counters_[column]) & 1));
}

bool D::set_key(std::span<const uint8_t> key) {
  std::memcpy(lfsr_.data(), key.data(), kKeyBytes);
  counters_ = {};
  for (uint32_t n = 0; n < kSetupSteps; ++n) {
    steer(next_word());
    step();
  }
  return (lfsr_[0] | lfsr_[1]) != 0;
}

uint32_t D::encrypt(std::span<uint8_t, 4> word) {
  const uint32_t steps = seek();
  uint32_t bits = 0;
  std::memcpy(&bits, word.data(), 4);
#pragma GCC unroll 32
  for (unsigned column = 1; column < 32; ++column) bits = exchange(bits, column);
  bits ^= next_word();
  steer(bits);
  std::memcpy(word.data(), &bits, 4);
  return steps;
}

uint32_t D::decrypt(std::span<uint8_t, 4> word) {
  const uint32_t steps = seek();
  uint32_t bits = 0;
  std::memcpy(&bits, word.data(), 4);
  steer(bits);
  bits ^= next_word();
#pragma GCC unroll 32
  for (unsigned column = 31; column != 0; --column) bits = exchange(bits, column);
  std::memcpy(word.data(), &bits, 4);
  return steps;
}

void D::crypt_tail(std::span<uint8_t> tail) {
  for (uint32_t stream = next_word(); uint8_t & byte : tail) byte ^= stream, stream >>= 8;
}

}  // namespace cvp
