#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// W7. Agreement with other implementations is unverified.
class W7 {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr uint32_t kDroppedBytes = 1031;

  // Returns false if the key leaves a register zero.
  bool set_key(std::span<const uint8_t> key);
  void crypt(std::span<uint8_t> data);

 private:
  void refill();

  // By register and cell. Bits above a register's length are never read.
  std::array<std::array<uint64_t, 8>, 3> registers_{};
  std::array<uint8_t, 32> stream_{};
  size_t used_ = 0;
};

}  // namespace cvp
