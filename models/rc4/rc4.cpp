#include "models/rc4/rc4.h"

#include <numeric>

namespace cvp {

void Rc4::set_key(std::span<const uint8_t> key) {
  std::iota(s_.begin(), s_.end(), 0);
  uint32_t j = 0;
  for (uint32_t i = 0; i < s_.size(); ++i) {
    j = (j + s_[i] + key[i % key.size()]) & 0xff;
    std::swap(s_[i], s_[j]);
  }
  i_ = j_ = 0;
}

void Rc4::crypt(std::span<uint8_t> data) {
  uint32_t i = i_;
  uint32_t j = j_;
  for (uint8_t& byte : data) {
    i = (i + 1) & 0xff;
    const uint32_t at_i = s_[i];
    j = (j + at_i) & 0xff;
    const uint32_t at_j = s_[j];
    s_[i] = at_j;
    s_[j] = at_i;
    byte ^= s_[(at_i + at_j) & 0xff];
  }
  i_ = i;
  j_ = j;
}

}  // namespace cvp
