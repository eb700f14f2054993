#include <algorithm>

#include "models/shell/core.h"
#include "models/spritz/spritz.h"

namespace cvp {
namespace {

constexpr size_t kBeatBytes = 4;

// In cycles. Stopping and absorbing a byte take one each.
constexpr uint32_t kStartState = 256 / 4;
constexpr uint32_t kWhip = 2 * 512 + 2;
constexpr uint32_t kCrush = 128 / 2;
constexpr uint32_t kShuffle = 1 + 3 * kWhip + 2 * kCrush;  // with the cycle that asks for it
constexpr uint32_t kDrip = 3;
constexpr uint32_t kOutputStages = 3;

class SpritzCore final : public Core {
 public:
  bool run(const Piece& piece, Costs& costs) override {
    std::span<uint8_t> left = piece.data;
    for (uint32_t beat = 0; beat < piece.beats; ++beat) {
      const bool first = piece.first && beat == 0;
      if (!first && squeezes(piece.opcode) && left.size() >= kBeatBytes) {
        // No shuffle follows a squeeze's first beat, so the rest flows evenly.
        const auto whole = static_cast<uint32_t>(left.size() / kBeatBytes);
        squeeze(piece.opcode, take(left, whole * kBeatBytes));
        costs.add(cost(kDrip * kBeatBytes, true), whole);
        beat += whole - 1;
      } else {
        costs.add(run_beat(piece, first, take(left, kBeatBytes)));
      }
    }
    if (piece.opcode == reg::kOpcodeKey) return !piece.data.empty();
    return piece.opcode != reg::kOpcodeFinish || piece.param <= UINT8_MAX;
  }

 private:
  static bool squeezes(uint32_t opcode) {
    return opcode == reg::kOpcodeEncrypt || opcode == reg::kOpcodeDecrypt ||
           opcode == reg::kOpcodeFinish;
  }

  static std::span<uint8_t> take(std::span<uint8_t>& left, size_t bytes) {
    const std::span<uint8_t> taken = left.first(std::min(bytes, left.size()));
    left = left.subspan(taken.size());
    return taken;
  }

  static Cost cost(uint32_t cycles, bool has_output) {
    const uint32_t busy = std::max(cycles, 1U);
    return {busy, busy + 1 + (has_output ? kOutputStages : 0)};
  }

  Cost run_beat(const Piece& piece, bool first, std::span<uint8_t> data) {
    const uint32_t opcode = piece.opcode;
    uint32_t cycles = 0;
    if (first && (opcode == reg::kOpcodeKey || opcode == reg::kOpcodeReset)) {
      sponge_ = {};
      cycles += kStartState;
    }
    const uint32_t shuffles = sponge_.shuffles();
    if (first && (opcode == reg::kOpcodeIv || opcode == reg::kOpcodeSeparate ||
                  opcode == reg::kOpcodeFinish)) {
      sponge_.stop();
      ++cycles;
    }
    if (first && opcode == reg::kOpcodeFinish) {
      const auto length = static_cast<uint8_t>(piece.param);
      sponge_.absorb({&length, 1});
      ++cycles;
    }
    if (squeezes(opcode)) {
      squeeze(opcode, data);
      cycles += kDrip * data.size();
    } else if (opcode != reg::kOpcodeReset && opcode != reg::kOpcodeSeparate) {
      sponge_.absorb(data);
      cycles += data.size();
    }
    return cost(cycles + kShuffle * (sponge_.shuffles() - shuffles),
                squeezes(opcode) && !data.empty());
  }

  void squeeze(uint32_t opcode, std::span<uint8_t> data) {
    if (opcode == reg::kOpcodeDecrypt) {
      sponge_.decrypt(data);
    } else {
      sponge_.encrypt(data);
    }
  }

  Spritz sponge_;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig& /*config*/) {
  return std::make_unique<SpritzCore>();
}

}  // namespace cvp
