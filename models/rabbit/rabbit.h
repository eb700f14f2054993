#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// Rabbit as the cores run it: it rests on the state whose block of key stream comes next.
class Rabbit {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr size_t kIvBytes = 8;
  static constexpr size_t kBlockBytes = 16;
  static constexpr size_t kStateBytes = 68;

  // The order of a block's 16-bit words. kUnbuffered is s0 s1 s7 s4 s2 s3 s6 s5.
  enum class Order { kStandard, kUnbuffered };

  void set_key(std::span<const uint8_t, kKeyBytes> key);
  void set_iv(std::span<const uint8_t, kIvBytes> iv);
  // The state also takes the place of the key's, for set_iv().
  void load(std::span<const uint8_t, kStateBytes> bytes);
  std::array<uint8_t, kStateBytes> save() const;
  void crypt(std::span<uint8_t> blocks, Order order);  // whole blocks

 private:
  struct State {
    std::array<uint32_t, 8> x;
    std::array<uint32_t, 8> c;
    uint32_t carry;

    void iterate();
  };

  State state_{};
  State key_state_{};
};

}  // namespace cvp
