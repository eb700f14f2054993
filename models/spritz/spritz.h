#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// The Spritz sponge, with N = 256.
class Spritz {
 public:
  Spritz();  // in the start state

  void absorb(std::span<const uint8_t> data);
  void stop();
  // These add or subtract squeezed bytes. With no data they do nothing.
  void encrypt(std::span<uint8_t> data) { squeeze(data, 1); }
  void decrypt(std::span<uint8_t> data) { squeeze(data, -1); }

  uint32_t shuffles() const { return shuffles_; }

 private:
  struct Registers {
    uint32_t i = 0;
    uint32_t j = 0;
    uint32_t k = 0;
    uint32_t z = 0;
    uint32_t w = 1;
  };

  void update(Registers& r);
  void whip();
  void crush();
  void shuffle();
  void absorb_nibble(uint32_t nibble);
  void squeeze(std::span<uint8_t> data, int sign);

  std::array<uint32_t, 256> s_{};
  Registers registers_;
  uint32_t a_ = 0;
  uint32_t shuffles_ = 0;
};

}  // namespace cvp
