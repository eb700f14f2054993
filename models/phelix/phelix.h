#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cvp {

// A message is start(), absorb(), encrypt() or decrypt(), and finish(). The associated data and the
// text may each come in parts, of which only the last may end inside a word.
class Phelix {
 public:
  static constexpr size_t kMaxKeyBytes = 32;
  static constexpr size_t kNonceBytes = 16;
  static constexpr size_t kMaxTagBytes = 16;
  using Tag = std::array<uint8_t, kMaxTagBytes>;

  void set_key(std::span<const uint8_t> key);
  void start(std::span<const uint8_t> nonce, uint32_t tag_bits);
  void absorb(std::span<uint8_t> data);  // leaves it changed
  void encrypt(std::span<uint8_t> data);
  void decrypt(std::span<uint8_t> data);
  Tag finish();

 private:
  struct Strands {
    uint32_t a, b, c, d, e;
    void half(uint32_t plain, uint32_t key);
  };

  template <bool kDecrypt>
  void run(std::span<uint8_t> data);
  void set_absorbing(bool absorbing);

  std::array<uint32_t, 8> key_{};
  uint32_t key_bytes_ = 0;
  std::array<uint32_t, 8> nonce_key_{};
  Strands strands_{};
  std::array<uint32_t, 4> old_{};
  uint32_t step_ = 0;
  bool absorbing_ = false;
  uint64_t absorbed_ = 0;
  uint32_t tail_bytes_ = 0;
};

}  // namespace cvp
