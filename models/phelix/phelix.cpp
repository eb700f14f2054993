#include "models/phelix/phelix.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cvp {

static_assert(std::endian::native == std::endian::little);

inline void Phelix::Strands::half(uint32_t plain, uint32_t key) {
  a += d ^ plain, d = std::rotl(d, 15);
  b += e, e = std::rotl(e, 25);
  c ^= a, a = std::rotl(a, 9);
  d ^= b, b = std::rotl(b, 10);
  e += c, c = std::rotl(c, 17);
  a ^= d + key, d = std::rotl(d, 30);
  b ^= e, e = std::rotl(e, 13);
  c += a, a = std::rotl(a, 20);
  d += b, b = std::rotl(b, 11);
  e ^= c, c = std::rotl(c, 5);
}

template <bool kDecrypt>
void Phelix::run(std::span<uint8_t> data) {
  Strands strands = strands_;
  uint32_t step = step_;
  const auto run_word = [&](uint8_t* bytes, size_t count) {
    uint32_t in = 0;
    std::memcpy(&in, bytes, count);
    strands.half(0, key_[step % 8]);
    const uint32_t out = (in ^ (strands.e + old_[step % 4])) & ~0U >> (32 - 8 * count);
    strands.half(kDecrypt ? out : in, nonce_key_[step % 8] + step);
    old_[step++ % 4] = strands.e;
    std::memcpy(bytes, &out, count);
  };
  for (; data.size() >= 4; data = data.subspan(4)) run_word(data.data(), 4);
  if (!data.empty()) run_word(data.data(), data.size());
  strands_ = strands;
  step_ = step;
}

void Phelix::set_key(std::span<const uint8_t> key) {
  key_ = {};
  std::copy(key.begin(), key.end(), reinterpret_cast<uint8_t*>(key_.data()));
  key_bytes_ = key.size();
  for (unsigned round = 0; round < 8; ++round) {
    const auto [a, b, c, d, w, x, y, z] = key_;
    Strands mixed{a, b, c, d, key_bytes_ + 64};
    mixed.half(0, 0);
    mixed.half(0, 0);
    key_ = {w ^ mixed.a, x ^ mixed.b, y ^ mixed.c, z ^ mixed.d, a, b, c, d};
  }
}

void Phelix::start(std::span<const uint8_t> nonce, uint32_t tag_bits) {
  std::array<uint32_t, 4> words{};
  std::memcpy(words.data(), nonce.data(), kNonceBytes);
  for (uint32_t n = 0; n < 4; ++n) {
    const uint32_t lengths = n == 1 ? 4 * key_bytes_ + 256 * (tag_bits % 128) : 0;
    nonce_key_[n] = key_[n + 4] + words[n] + lengths;
    nonce_key_[n + 4] = key_[n] + n - words[n] + lengths;
  }
  strands_ = {key_[3] ^ words[0], key_[4] ^ words[1], key_[5] ^ words[2], key_[6] ^ words[3],
              key_[7]};
  old_ = {};
  step_ = tail_bytes_ = absorbed_ = 0;
  absorbing_ = false;
  std::array<uint8_t, 32> zeros{};
  run<false>(zeros);
}

void Phelix::set_absorbing(bool absorbing) {
  if (absorbing != absorbing_) strands_.b ^= 0xaadaadaa;
  absorbing_ = absorbing;
}

void Phelix::absorb(std::span<uint8_t> data) {
  set_absorbing(true);
  absorbed_ += data.size();
  run<false>(data);
}

void Phelix::encrypt(std::span<uint8_t> data) {
  set_absorbing(false);
  tail_bytes_ += data.size() % 4;
  run<false>(data);
}

void Phelix::decrypt(std::span<uint8_t> data) {
  set_absorbing(false);
  tail_bytes_ += data.size() % 4;
  run<true>(data);
}

Phelix::Tag Phelix::finish() {
  set_absorbing(false);
  strands_.a ^= 0x912d94f1;
  strands_.e ^= absorbed_;
  strands_.c ^= absorbed_ >> 32;
  Tag tag{};
  for (unsigned pass = 0; pass < 3; ++pass) {
    for (size_t n = 0; n < tag.size(); ++n) tag[n] = n % 4 == 0 ? tail_bytes_ : 0;
    run<false>(tag);
  }
  return tag;
}

}  // namespace cvp
