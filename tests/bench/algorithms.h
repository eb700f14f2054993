#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace cvp::bench {

// Every key is these bytes, and every IV the fewest of them that the cipher takes.
constexpr std::array<uint8_t, 16> kKey = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
constexpr uint32_t kRc5Rounds = 15;
constexpr size_t kChunkBytes = 128 << 10;

struct Encryptor {
  std::function<void(std::span<uint8_t>)> encrypt;  // whole blocks, in place
  std::function<std::vector<uint8_t>()> tag = [] { return std::vector<uint8_t>(); };
};

// The algorithm of a cipher's model, with no timing.
Encryptor model_algorithm(std::string_view cipher);

}  // namespace cvp::bench
