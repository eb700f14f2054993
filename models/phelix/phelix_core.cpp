#include <algorithm>

#include "models/phelix/phelix.h"
#include "models/shell/beats.h"

namespace cvp {
namespace {

constexpr Cost kOneClock = {1, 1};
// The key's last beat, the nonce's last and the tag's first each bring eight more steps.
constexpr Cost kNineClocks = {9, 9};

// How far the message has come. Each stage allows less than the one before.
enum class Stage { kAssociatedData, kText, kTagOnly, kClosed };

class PhelixCore final : public Core {
 public:
  bool run(const Piece& piece, Costs& costs) override {
    switch (piece.opcode) {
      case reg::kOpcodeKey:
        return !gather(piece, operand_, costs) || take_key(costs);
      case reg::kOpcodeIv:
        return !gather(piece, operand_, costs) || take_nonce(piece.param, costs);
      case reg::kOpcodeFinish:
        return give_tag(piece, costs);
      default:
        costs.add(kOneClock, piece.beats);
        return take_data(piece.opcode, piece.data);
    }
  }

 private:
  bool take_key(Costs& costs) {
    const bool allowed = operand_.size() <= Phelix::kMaxKeyBytes;
    costs.add(allowed ? kNineClocks : kOneClock);
    if (allowed) cipher_.set_key(operand_);
    stage_ = Stage::kClosed;
    return allowed;
  }

  bool take_nonce(uint32_t tag_bits, Costs& costs) {
    tag_bytes_ = tag_bits / 8;
    const bool allowed = operand_.size() == Phelix::kNonceBytes && tag_bits % 8 == 0 &&
                         tag_bytes_ != 0 && tag_bytes_ <= Phelix::kMaxTagBytes;
    costs.add(allowed ? kNineClocks : kOneClock);
    if (allowed) cipher_.start(operand_, tag_bits);
    stage_ = Stage::kAssociatedData;
    return allowed;
  }

  bool take_data(uint32_t opcode, std::span<uint8_t> data) {
    const bool absorbing = opcode == reg::kOpcodeAbsorb;
    const Stage own = absorbing ? Stage::kAssociatedData : Stage::kText;
    if (stage_ > own) return refuse(data);
    if (data.empty()) return true;
    if (absorbing) {
      cipher_.absorb(data);
    } else if (opcode == reg::kOpcodeEncrypt) {
      cipher_.encrypt(data);
    } else {
      cipher_.decrypt(data);
    }
    stage_ = data.size() % 4 == 0 ? own : absorbing ? Stage::kText : Stage::kTagOnly;
    return true;
  }

  bool give_tag(const Piece& piece, Costs& costs) {
    if (piece.first) given_ = 0;
    bool allowed = true;
    for (size_t beat = 0; beat < piece.beats; ++beat, given_ += 4) {
      const auto rest = piece.data.subspan(4 * beat);
      const auto bytes = rest.first(std::min<size_t>(4, rest.size()));
      if (stage_ == Stage::kClosed || given_ + bytes.size() > tag_bytes_) {
        costs.add(kOneClock);
        allowed = refuse(bytes);
        continue;
      }
      costs.add(given_ == 0 ? kNineClocks : kOneClock);
      if (given_ == 0) tag_ = cipher_.finish();
      std::copy_n(&tag_[given_], bytes.size(), bytes.begin());
    }
    if (piece.last) stage_ = Stage::kClosed;
    return allowed;
  }

  bool refuse(std::span<uint8_t> data) {
    std::fill(data.begin(), data.end(), 0);
    stage_ = Stage::kClosed;
    return false;
  }

  Phelix cipher_;
  Stage stage_ = Stage::kClosed;
  std::vector<uint8_t> operand_;
  Phelix::Tag tag_{};
  size_t tag_bytes_ = 0;
  size_t given_ = 0;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig&) { return std::make_unique<PhelixCore>(); }

}  // namespace cvp
