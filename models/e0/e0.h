#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// Bluetooth's E0.
class E0 {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr size_t kIvBytes = 10;  // the address, then the clock

  void start(std::span<const uint8_t> key, std::span<const uint8_t> iv);
  void crypt(std::span<uint8_t> data);

 private:
  std::array<uint64_t, 4> registers_{};  // Bits above a register's length are never read.
  uint32_t carries_ = 0;                 // c, with its predecessor b above it
};

}  // namespace cvp
