#include "models/shell/shell_model.h"

namespace cvp {

ShellModel::ShellModel(const ShellConfig& config, const CoreFactory& make, MemoryTiming timing,
                       Memory& memory)
    : config_(config) {
  for (uint32_t stream = 0; stream < config.streams; ++stream) {
    std::unique_ptr<Core> core = make(stream);
    const Lane lane{.beat_bytes = config.beat_bytes,
                    .fifo_beats = config.fifo_beats,
                    .turn = {config.streams, stream},
                    .slot = core->slot(),
                    .latency = timing.latency,
                    .interval = timing.interval * config.streams};
    streams_.push_back(
        std::make_unique<StreamModel>(lane, config.opcodes, std::move(core), memory));
  }
}

template <typename Action>
void ShellModel::for_streams(uint32_t mask, Action action) {
  for (size_t n = 0; n < streams_.size(); ++n) {
    if ((mask >> n & 1) != 0) action(*streams_[n]);
  }
}

uint32_t ShellModel::mask_of(bool (StreamModel::*flag)() const) const {
  uint32_t mask = 0;
  for (size_t n = 0; n < streams_.size(); ++n) mask |= (*streams_[n].*flag)() ? 1U << n : 0;
  return mask;
}

StreamModel* ShellModel::stream_at(uint32_t offset) {
  const uint32_t index = (offset - reg::kStreamBase) / reg::kStreamStride;
  return index < streams_.size() ? streams_[index].get() : nullptr;
}

uint64_t ShellModel::horizon() {
  uint64_t next = kNoCycle;
  for_streams(busy_, [&](const StreamModel& stream) {
    next = std::min(next, cycle_ + stream.next_change() - state_.active_cycles);
  });
  return next;
}

void ShellModel::advance(uint64_t cycle) {
  while (busy_ != 0 && cycle_ < cycle) {
    const uint64_t cycles = std::min(cycle, horizon()) - cycle_;
    bool setup = false;
    bool data = false;
    for_streams(busy_, [&](const StreamModel& s) { (s.job().is_data() ? data : setup) = true; });
    if (setup) state_.setup_cycles += cycles;
    if (data) state_.data_cycles += cycles;
    state_.active_cycles += cycles;
    cycle_ += cycles;
    for_streams(busy_, [&](StreamModel& stream) { stream.settle(state_.active_cycles); });
    busy_ = mask_of(&StreamModel::busy);
  }
  cycle_ = std::max(cycle_, cycle);
}

uint32_t ShellModel::peek(uint32_t offset) {
  if (const StreamModel* stream = stream_at(offset)) {
    return stream->peek(offset % reg::kStreamStride, state_.active_cycles);
  }
  switch (offset) {
    case reg::kId:
      return reg::kIdMagic << reg::kIdMagicShift | config_.cipher_id << reg::kIdCipherShift |
             config_.variant_id << reg::kIdVariantShift;
    case reg::kCaps:
      return config_.traits | config_.streams << reg::kCapsStreamsShift |
             config_.beat_bytes << reg::kCapsBeatBytesShift |
             config_.block_bytes << reg::kCapsBlockBytesShift |
             config_.state_bytes << reg::kCapsStateBytesShift;
    case reg::kOpcodes:
      return config_.opcodes;
    case reg::kWordOrder:
      return config_.word_order;
    case reg::kBusy:
      return busy_;
    case reg::kDone:
      return mask_of(&StreamModel::done);
    case reg::kIrqEnable:
      return state_.irq_enable;
    case reg::kBusyCycles:
      return state_.active_cycles;
    case reg::kSetupCycles:
      return state_.setup_cycles;
    case reg::kDataCycles:
      return state_.data_cycles;
    default:
      return 0;
  }
}

uint32_t ShellModel::read(uint32_t offset) {
  advance(cycle_ + 1);
  StreamModel* stream = stream_at(offset);
  const uint32_t value = stream != nullptr
                             ? stream->read(offset % reg::kStreamStride, state_.active_cycles)
                             : peek(offset);
  advance(cycle_ + 1);
  return value;
}

void ShellModel::write(uint32_t offset, uint32_t value) {
  advance(cycle_ + 1);
  const uint64_t access_end = cycle_ + 1;
  if (StreamModel* stream = stream_at(offset)) {
    stream->write(offset % reg::kStreamStride, value, state_.active_cycles);
  } else if (offset == reg::kStart) {
    start(value);
  } else if (offset == reg::kAbort) {
    for_streams(value, [&](StreamModel& named) { named.abort(state_.active_cycles); });
  } else if (offset == reg::kDone) {
    for_streams(value, [](StreamModel& named) { named.acknowledge(); });
  } else if (offset == reg::kIrqEnable) {
    state_.irq_enable = value & ((1U << config_.streams) - 1);
  }
  advance(access_end);
}

// Who is idle is judged in the access cycle; their jobs are busy from the next.
void ShellModel::start(uint32_t mask) {
  const uint32_t idle = mask & ~busy_;
  for_streams(mask & busy_, [](StreamModel& stream) { stream.refuse_start(); });
  advance(cycle_ + 1);
  for_streams(idle, [&](StreamModel& stream) { stream.start(state_.active_cycles); });
  busy_ = mask_of(&StreamModel::busy);
}

void ShellModel::reset() {
  for (const auto& stream : streams_) stream->reset();
  state_ = {};
  busy_ = 0;
}

}  // namespace cvp
