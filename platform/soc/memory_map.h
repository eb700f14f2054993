#pragma once

#include <cstdint>

// The machine's addresses and interrupt sources, which are those of QEMU's virt board.
namespace cvp::soc {

struct Range {
  uint64_t base = 0;
  uint64_t size = 0;

  constexpr uint64_t last() const { return base + size - 1; }
  constexpr bool contains(uint64_t address, uint64_t length = 1) const {
    return length <= size && address - base <= size - length;
  }
};

constexpr Range kFinisher{0x0010'0000, 0x1000};
constexpr Range kFilePort{0x0011'0000, 0x1000};  // where virt has nothing
constexpr Range kClint{0x0200'0000, 0x1'0000};
constexpr Range kPlic{0x0c00'0000, 0x60'0000};
constexpr Range kUart{0x1000'0000, 8};
constexpr uint32_t kRamBase = 0x8000'0000;
constexpr uint32_t kMaxRamBytes = 0x8000'0000;

constexpr unsigned kUartSource = 10;

constexpr unsigned kAcceleratorSlots = 16;
constexpr Range accelerator_range(unsigned slot) { return {0x0400'0000 + slot * 0x1000, 0x1000}; }
constexpr unsigned accelerator_source(unsigned slot) { return 64 + slot; }

}  // namespace cvp::soc
