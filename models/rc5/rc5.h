#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace cvp {

// RC5 with 32-bit words. A short last block is padded with zeros, and its result is cut short.
class Rc5 {
 public:
  static constexpr size_t kBlockBytes = 8;

  static constexpr uint32_t encrypt_half(uint32_t word, uint32_t other, uint32_t subkey) {
    return std::rotl(word ^ other, static_cast<int>(other % 32)) + subkey;
  }
  static constexpr uint32_t decrypt_half(uint32_t word, uint32_t other, uint32_t subkey) {
    return std::rotr(word - subkey, static_cast<int>(other % 32)) ^ other;
  }

  // Returns how many mixing steps the expansion took.
  uint32_t set_key(std::span<const uint8_t> key, uint32_t rounds);
  void encrypt(std::span<uint8_t> data) const;
  void decrypt(std::span<uint8_t> data) const;
  // Counter mode. Advances `counter` by the blocks used.
  void crypt(std::span<uint8_t> data, uint64_t& counter) const;

 private:
  struct Block {
    uint32_t a;
    uint32_t b;
  };

  template <size_t N>
  void encrypt_blocks(std::array<Block, N>& blocks) const;
  template <size_t N>
  void decrypt_blocks(std::array<Block, N>& blocks) const;
  template <typename Transform>
  static void in_groups(std::span<uint8_t> data, Transform transform);

  std::vector<uint32_t> s_;
};

}  // namespace cvp
