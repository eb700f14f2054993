#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// The derangement cipher D, as docs/ciphers/d.md reconstructs it. Nobody has analysed it.
class D {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr uint32_t kSetupSteps = 64;

  // Only a test of the fallback lowers the limit.
  explicit D(uint32_t max_steps = 64) : max_steps_(max_steps) {}

  // Returns false if the key is all zero.
  bool set_key(std::span<const uint8_t> key);
  // Each returns the steps to the word's derangement, counting the fallback as one more.
  uint32_t encrypt(std::span<uint8_t, 4> word);
  uint32_t decrypt(std::span<uint8_t, 4> word);
  void crypt_tail(std::span<uint8_t> tail);  // 1 to 3 bytes

 private:
  uint32_t next_word();
  void steer(uint32_t direction);
  void step();
  bool deranged() const;
  uint32_t seek();
  uint32_t exchange(uint32_t word, unsigned column) const;

  uint32_t max_steps_;
  std::array<uint64_t, 2> lfsr_{};
  std::array<uint8_t, 32> counters_{};
  std::array<uint8_t, 32> strides_{};  // what a step adds to each counter
};

}  // namespace cvp
