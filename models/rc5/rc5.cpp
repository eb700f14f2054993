#include "models/rc5/rc5.h"

#include <algorithm>
#include <cstring>

namespace cvp {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t kP = 0xb7e15163;
constexpr uint32_t kQ = 0x9e3779b9;

// One block is a single chain of dependent operations, so the host works on several at once.
constexpr size_t kGroupBlocks = 4;

}  // namespace

uint32_t Rc5::set_key(std::span<const uint8_t> key, uint32_t rounds) {
  std::vector<uint32_t> l(std::max<size_t>(1, (key.size() + 3) / 4));
  std::copy(key.begin(), key.end(), reinterpret_cast<uint8_t*>(l.data()));
  s_.resize(2 * size_t{rounds} + 2);
  for (uint32_t n = 0; n < s_.size(); ++n) s_[n] = kP + n * kQ;

  const uint32_t steps = 3 * std::max(s_.size(), l.size());
  uint32_t a = 0;
  uint32_t b = 0;
  for (uint32_t n = 0; n < steps; ++n) {
    uint32_t& subkey = s_[n % s_.size()];
    uint32_t& key_word = l[n % l.size()];
    a = subkey = std::rotl(subkey + a + b, 3);
    b = key_word = std::rotl(key_word + a + b, static_cast<int>((a + b) % 32));
  }
  return steps;
}

template <size_t N>
inline void Rc5::encrypt_blocks(std::array<Block, N>& blocks) const {
#pragma GCC unroll 4
  for (auto& [a, b] : blocks) a += s_[0], b += s_[1];
  for (size_t n = 2; n != s_.size(); n += 2) {
#pragma GCC unroll 4
    for (auto& [a, b] : blocks) {
      a = encrypt_half(a, b, s_[n]);
      b = encrypt_half(b, a, s_[n + 1]);
    }
  }
}

template <size_t N>
inline void Rc5::decrypt_blocks(std::array<Block, N>& blocks) const {
  for (size_t n = s_.size() - 2; n != 0; n -= 2) {
#pragma GCC unroll 4
    for (auto& [a, b] : blocks) {
      b = decrypt_half(b, a, s_[n + 1]);
      a = decrypt_half(a, b, s_[n]);
    }
  }
#pragma GCC unroll 4
  for (auto& [a, b] : blocks) a -= s_[0], b -= s_[1];
}

template <typename Transform>
void Rc5::in_groups(std::span<uint8_t> data, Transform transform) {
  const auto take = [&](auto blocks, size_t bytes) {
    std::memcpy(blocks.data(), data.data(), bytes);
    transform(blocks);
    std::memcpy(data.data(), blocks.data(), bytes);
    data = data.subspan(bytes);
  };
  using Group = std::array<Block, kGroupBlocks>;
  while (data.size() >= sizeof(Group)) take(Group(), sizeof(Group));
  while (!data.empty()) take(std::array<Block, 1>(), std::min(data.size(), kBlockBytes));
}

void Rc5::encrypt(std::span<uint8_t> data) const {
  in_groups(data, [this](auto& blocks) { encrypt_blocks(blocks); });
}

void Rc5::decrypt(std::span<uint8_t> data) const {
  in_groups(data, [this](auto& blocks) { decrypt_blocks(blocks); });
}

void Rc5::crypt(std::span<uint8_t> data, uint64_t& counter) const {
  in_groups(data, [&](auto& blocks) {
    auto stream = blocks;
#pragma GCC unroll 4
    for (Block& block : stream) block = std::bit_cast<Block>(counter++);
    encrypt_blocks(stream);
#pragma GCC unroll 4
    for (size_t n = 0; n < blocks.size(); ++n) {
      blocks[n].a ^= stream[n].a;
      blocks[n].b ^= stream[n].b;
    }
  });
}

}  // namespace cvp
