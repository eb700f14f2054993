#include "models/rabbit/rabbit.h"

#include <bit>
#include <cstring>

namespace cvp {
namespace {

constexpr std::array<uint32_t, 3> kCounterSteps = {0x4d34d34d, 0xd34d34d3, 0x34d34d34};
constexpr int kSetupIterations = 4;
// Beside the carry in a saved state: its own block has not been used yet.
constexpr uint32_t kAhead = 2;

constexpr uint32_t join(uint32_t high, uint32_t low) { return high << 16 | (low & 0xffff); }

}  // namespace

[[gnu::always_inline]] inline void Rabbit::State::iterate() {
  std::array<uint32_t, 8> g;
#pragma GCC unroll 8
  for (size_t j = 0; j < 8; ++j) {
    const uint64_t sum = uint64_t{c[j]} + kCounterSteps[j % 3] + carry;
    c[j] = sum;
    carry = sum >> 32;
    const uint64_t u = x[j] + c[j];
    g[j] = u * u ^ u * u >> 32;
  }
#pragma GCC unroll 4
  for (size_t j = 0; j < 8; j += 2) {
    x[j] = g[j] + std::rotl(g[(j + 7) % 8], 16) + std::rotl(g[(j + 6) % 8], 16);
    x[j + 1] = g[j + 1] + std::rotl(g[j], 8) + g[(j + 7) % 8];
  }
}

void Rabbit::set_key(std::span<const uint8_t, kKeyBytes> key) {
  const auto k = [&](size_t n) { return key[2 * (n % 8)] | key[2 * (n % 8) + 1] << 8; };
  for (size_t j = 0; j < 8; ++j) {
    state_.x[j] = j % 2 == 0 ? join(k(j + 1), k(j)) : join(k(j + 5), k(j + 4));
    state_.c[j] = j % 2 == 0 ? join(k(j + 4), k(j + 5)) : join(k(j), k(j + 1));
  }
  state_.carry = 0;
  for (int n = 0; n < kSetupIterations; ++n) state_.iterate();
  for (size_t j = 0; j < 8; ++j) state_.c[j] ^= state_.x[(j + 4) % 8];
  key_state_ = state_;
  state_.iterate();
}

void Rabbit::set_iv(std::span<const uint8_t, kIvBytes> iv) {
  const auto v = [&](size_t n) { return iv[2 * n] | iv[2 * n + 1] << 8; };
  const std::array words = {join(v(1), v(0)), join(v(3), v(1)), join(v(3), v(2)), join(v(2), v(0))};
  state_ = key_state_;
  for (size_t j = 0; j < 8; ++j) state_.c[j] ^= words[j % 4];
  for (int n = 0; n < kSetupIterations + 1; ++n) state_.iterate();
}

void Rabbit::load(std::span<const uint8_t, kStateBytes> bytes) {
  static_assert(sizeof state_ == kStateBytes);
  std::memcpy(&state_, bytes.data(), kStateBytes);
  const bool ahead = (state_.carry & kAhead) != 0;
  state_.carry &= 1;
  key_state_ = state_;
  if (!ahead) state_.iterate();
}

std::array<uint8_t, Rabbit::kStateBytes> Rabbit::save() const {
  State saved = state_;
  saved.carry |= kAhead;
  return std::bit_cast<std::array<uint8_t, kStateBytes>>(saved);
}

void Rabbit::crypt(std::span<uint8_t> blocks, Order order) {
  State state = state_;  // A copy cannot alias the data, so it can stay in registers.
  for (size_t at = 0; at < blocks.size(); at += kBlockBytes) {
    const auto& x = state.x;
    std::array s = {x[0] ^ join(x[3], x[5] >> 16), x[2] ^ join(x[5], x[7] >> 16),
                    x[4] ^ join(x[7], x[1] >> 16), x[6] ^ join(x[1], x[3] >> 16)};
    if (order == Order::kUnbuffered)
      s = {s[0], join(s[2], s[3] >> 16), s[1], join(s[2] >> 16, s[3])};
#pragma GCC unroll 4
    for (size_t n = 0; n < s.size(); ++n) {
      uint32_t word = 0;
      std::memcpy(&word, &blocks[at + 4 * n], sizeof word);
      word ^= s[n];
      std::memcpy(&blocks[at + 4 * n], &word, sizeof word);
    }
    state.iterate();
  }
  state_ = state;
}

}  // namespace cvp
