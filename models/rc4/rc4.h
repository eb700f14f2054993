#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

class Rc4 {
 public:
  static constexpr size_t kMaxKeyBytes = 256;

  void set_key(std::span<const uint8_t> key);  // 1 to kMaxKeyBytes
  void crypt(std::span<uint8_t> data);

 private:
  std::array<uint32_t, 256> s_{};  // Words spare the host's partial-register stalls.
  uint32_t i_ = 0;
  uint32_t j_ = 0;
};

}  // namespace cvp
