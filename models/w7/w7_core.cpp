#include "models/shell/beats.h"
#include "models/w7/w7.h"

namespace cvp {
namespace {

// The key's last word goes in, and then a clock drops each byte.
constexpr Cost kSetup = {1 + W7::kDroppedBytes, 1 + W7::kDroppedBytes};

class W7Core final : public Core {
 public:
  bool run(const Piece& piece, Costs& costs) override {
    if (piece.opcode != reg::kOpcodeKey) {
      cipher_.crypt(piece.data);
      add_serial_costs(piece, 1, costs);
      return true;
    }
    if (!gather(piece, key_, costs)) return true;
    const bool whole = key_.size() == W7::kKeyBytes;
    costs.add(whole ? kSetup : Cost{1, 1});
    return whole && cipher_.set_key(key_);
  }

 private:
  W7 cipher_;
  std::vector<uint8_t> key_;
};

}  // namespace

std::unique_ptr<Core> make_core(const CoreConfig&) { return std::make_unique<W7Core>(); }

}  // namespace cvp
