#include <algorithm>

#include "models/rabbit/rabbit.h"
#include "models/rabbit/rabbit_timing.h"

namespace cvp {
namespace {

class RabbitCore final : public Core {
 public:
  explicit RabbitCore(const CoreConfig& config) : timing_(config) {}

  bool run(const Piece& piece, Costs& costs) override {
    const size_t offset = piece.first ? 0 : length_;
    length_ = offset + piece.data.size();
    timing_.add(piece, offset / timing_.beat_bytes(), costs);
    if (piece.opcode >= reg::kOpcodeEncrypt) {
      crypt(piece.data, offset);
      return true;
    }
    if (piece.opcode == reg::kOpcodeSaveState) {
      save(piece.data, offset);
      return !piece.last || length_ == Rabbit::kStateBytes;
    }
    if (length_ <= given_.size()) {
      std::copy(piece.data.begin(), piece.data.end(), given_.begin() + offset);
    }
    return !piece.last || set_up(piece.opcode);
  }

  Slot slot() const override { return timing_.slot(); }

 private:
  bool set_up(uint32_t opcode) {
    if (opcode == reg::kOpcodeKey && length_ == Rabbit::kKeyBytes) {
      cipher_.set_key(std::span(given_).first<Rabbit::kKeyBytes>());
    } else if (opcode == reg::kOpcodeIv && length_ == Rabbit::kIvBytes) {
      cipher_.set_iv(std::span(given_).first<Rabbit::kIvBytes>());
    } else if (opcode == reg::kOpcodeLoadState && length_ == Rabbit::kStateBytes) {
      cipher_.load(given_);
    } else {
      return false;
    }
    return true;
  }

  // Past the counters, every beat holds the carry's word alone.
  void save(std::span<uint8_t> data, size_t offset) const {
    constexpr size_t kCarryOffset = Rabbit::kStateBytes - 4;
    const auto state = cipher_.save();
    for (uint8_t& byte : data) {
      const size_t at =
          offset < kCarryOffset ? offset : kCarryOffset + offset % timing_.beat_bytes();
      byte = at < state.size() ? state[at] : 0;
      ++offset;
    }
  }

  void crypt(std::span<uint8_t> data, size_t offset) {
    const auto order = timing_.buffered() ? Rabbit::Order::kStandard : Rabbit::Order::kUnbuffered;
    const size_t whole =
        offset % Rabbit::kBlockBytes == 0 ? data.size() - data.size() % Rabbit::kBlockBytes : 0;
    cipher_.crypt(data.first(whole), order);
    for (uint8_t& byte : data.subspan(whole)) {
      const size_t place = offset++ % Rabbit::kBlockBytes;
      if (place == 0) {
        key_stream_ = {};
        cipher_.crypt(key_stream_, order);
      }
      byte ^= key_stream_[place];
    }
  }

  const RabbitTiming timing_;
  Rabbit cipher_;
  size_t length_ = 0;  // of the job so far
  std::array<uint8_t, Rabbit::kStateBytes> given_{};
  std::array<uint8_t, Rabbit::kBlockBytes> key_stream_{};
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig& config) {
  return std::make_unique<RabbitCore>(config);
}

}  // namespace cvp
