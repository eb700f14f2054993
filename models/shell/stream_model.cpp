#include "models/shell/stream_model.h"

#include <utility>

namespace cvp {

StreamModel::StreamModel(const Lane& lane, uint32_t opcodes, std::unique_ptr<Core> core,
                         Memory& memory)
    : lane_(lane), opcodes_(opcodes), core_(std::move(core)), memory_(memory) {}

uint32_t StreamModel::peek(uint32_t offset, uint64_t now) const {
  switch (offset) {
    case reg::kCommand:
      return job().command;
    case reg::kParam:
      return job().param;
    case reg::kSource:
      return job().source;
    case reg::kInLength:
      return job().in_length;
    case reg::kDestination:
      return job().destination;
    case reg::kOutLength:
      return job().out_length;
    case reg::kStatus:
      return (state_.keyed ? reg::kStatusKeyedMask : 0) |
             (pending() ? reg::kStatusPendingMask : 0) | in_room(now) << reg::kStatusInRoomShift |
             out_level(now) << reg::kStatusOutLevelShift;
    case reg::kErrors:
      return state_.errors;
    case reg::kDataOut:
      return out_level(now) != 0 ? pio_->front() : 0;
    default:
      return 0;
  }
}

uint32_t StreamModel::read(uint32_t offset, uint64_t now) {
  const uint32_t value = peek(offset, now);
  if (offset == reg::kDataOut) {
    if (out_level(now) != 0) {
      pio_->pop(now);
    } else {
      state_.errors |= reg::kErrorsFifoMask;
    }
  }
  return value;
}

void StreamModel::write(uint32_t offset, uint32_t value, uint64_t now) {
  if (busy() && offset <= reg::kOutLength) {
    state_.errors |= reg::kErrorsOverlapMask;
    return;
  }
  Job& job = state_.job;
  switch (offset) {
    case reg::kCommand:
      job.command = value & (reg::kCommandOpcodeMask | reg::kCommandPioMask);
      break;
    case reg::kParam:
      job.param = value;
      break;
    case reg::kSource:
      job.source = value;
      break;
    case reg::kInLength:
      job.in_length = value & reg::kInLengthBytesMask;
      break;
    case reg::kDestination:
      job.destination = value;
      break;
    case reg::kOutLength:
      job.out_length = value & reg::kOutLengthBytesMask;
      break;
    case reg::kDataIn:
      if (in_room(now) != 0) {
        pio_->push(value, now);
      } else {
        state_.errors |= reg::kErrorsFifoMask;
      }
      break;
    default:
      break;
  }
}

void StreamModel::start(uint64_t now) {
  state_.stall = std::exchange(state_.next_stall, 0);
  state_.errors = job().start_errors(opcodes_, state_.keyed);
  state_.done = state_.errors != 0;
  state_.busy = !state_.done;
  if (!busy()) return;

  state_.start = now;
  state_.errors_at_end = 0;
  state_.outcome = {};
  if (job().pio()) {
    pio_.emplace(lane_, *core_, job(), now, state_.stall);
  } else {
    start_dma();
  }
}

void StreamModel::start_dma() {
  data_.resize(job().length());
  const bool readable = memory_.read(job().source, std::span(data_).first(job().in_length));
  std::fill(data_.begin() + (readable ? job().in_length : 0), data_.end(), 0);
  const bool writable = memory_.writable(job().destination, job().out_length);

  costs_.clear();
  const bool accepted = core_->run(
      {job().opcode(), job().param, data_, job().beats(lane_.beat_bytes), true, true}, costs_);
  state_.errors_at_end = (readable ? 0 : reg::kErrorsBusReadMask) |
                         (writable ? 0 : reg::kErrorsBusWriteMask) |
                         (accepted ? 0 : reg::kErrorsRefusedMask);
  state_.outcome = schedule_dma(lane_, job(), costs_, state_.start, state_.stall);
}

void StreamModel::abort(uint64_t now) {
  if (!busy() || aborted()) return;
  if (next_change() == now + 1) {
    if (!pending()) return;  // The job ends in this very cycle.
    state_.errors |= reg::kErrorsTimeoutMask;
  }
  state_.errors |= reg::kErrorsAbortedMask;
  state_.outcome = pio_ ? DmaOutcome{now + kWindDownCycles, 0}
                        : schedule_dma(lane_, job(), costs_, state_.start, state_.stall, now);
  pio_.reset();
}

void StreamModel::reset() {
  state_ = {};
  pio_.reset();
}

uint64_t StreamModel::next_change() const {
  if (!pio_) return state_.outcome.end;
  return pio_->pending() ? pio_->deadline() + 1 : pio_->end();
}

void StreamModel::settle(uint64_t now) {
  if (!busy() || now != next_change()) return;
  if (pending()) {
    abort(now - 1);
  } else {
    finish();
  }
}

void StreamModel::finish() {
  if (pio_ && pio_->refused()) state_.errors_at_end = reg::kErrorsRefusedMask;
  pio_.reset();
  if ((state_.errors_at_end & (reg::kErrorsBusReadMask | reg::kErrorsBusWriteMask)) == 0) {
    memory_.write(job().destination, std::span(data_).first(state_.outcome.bytes_written));
  }
  state_.keyed = !aborted() && state_.errors_at_end == 0;
  if (!aborted()) state_.errors |= state_.errors_at_end;
  state_.busy = false;
  state_.done = true;
}

}  // namespace cvp
