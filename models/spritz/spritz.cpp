#include "models/spritz/spritz.h"

#include <algorithm>
#include <numeric>

namespace cvp {
namespace {

constexpr uint32_t kN = 256;

}  // namespace

Spritz::Spritz() { std::iota(s_.begin(), s_.end(), 0); }

// Loops pass a local copy of the registers, which stores to the permutation cannot alias.
inline void Spritz::update(Registers& r) {
  r.i = (r.i + r.w) % kN;
  const uint32_t at_i = s_[r.i];
  r.j = (r.k + s_[(r.j + at_i) % kN]) % kN;
  const uint32_t at_j = s_[r.j];
  r.k += r.i + at_j;
  s_[r.i] = at_j;
  s_[r.j] = at_i;
}

void Spritz::whip() {
  Registers r = registers_;
  for (uint32_t n = 0; n < 2 * kN; ++n) update(r);
  r.w += 2;
  registers_ = r;
}

void Spritz::crush() {
  for (uint32_t v = 0; v < kN / 2; ++v) {
    const uint32_t low = s_[v];
    const uint32_t high = s_[kN - 1 - v];
    s_[v] = std::min(low, high);
    s_[kN - 1 - v] = std::max(low, high);
  }
}

void Spritz::shuffle() {
  whip();
  crush();
  whip();
  crush();
  whip();
  a_ = 0;
  ++shuffles_;
}

void Spritz::absorb_nibble(uint32_t nibble) {
  if (a_ == kN / 2) shuffle();
  std::swap(s_[a_++], s_[kN / 2 + nibble]);
}

void Spritz::absorb(std::span<const uint8_t> data) {
  for (const uint8_t byte : data) {
    absorb_nibble(byte & 0xf);
    absorb_nibble(byte >> 4);
  }
}

void Spritz::stop() {
  if (a_ == kN / 2) shuffle();
  ++a_;
}

void Spritz::squeeze(std::span<uint8_t> data, int sign) {
  if (a_ != 0 && !data.empty()) shuffle();
  Registers r = registers_;
  for (uint8_t& byte : data) {
    update(r);
    r.z = s_[(r.j + s_[(r.i + s_[(r.z + r.k) % kN]) % kN]) % kN];
    byte += sign * r.z;
  }
  registers_ = r;
}

}  // namespace cvp
