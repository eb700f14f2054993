#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/shell/dma_schedule.h"
#include "models/shell/pio_job.h"

namespace cvp {

// The model of rtl/shell/cvp_stream.sv: one stream's registers and the life of its jobs. A DMA
// job is run and timed whole when it starts. `now` is the lane's time.
class StreamModel {
 public:
  StreamModel(const Lane& lane, uint32_t opcodes, std::unique_ptr<Core> core, Memory& memory);

  uint32_t peek(uint32_t offset, uint64_t now) const;
  uint32_t read(uint32_t offset, uint64_t now);
  void write(uint32_t offset, uint32_t value, uint64_t now);

  void start(uint64_t now);
  void refuse_start() { state_.errors |= reg::kErrorsOverlapMask; }
  void abort(uint64_t now);
  void acknowledge() { state_.done = false; }
  void reset();
  void stall(uint32_t cycles) { state_.next_stall = cycles; }

  // While busy: the next cycle that settle() must see.
  uint64_t next_change() const;
  void settle(uint64_t now);

  bool busy() const { return state_.busy; }
  bool done() const { return state_.done; }
  const Job& job() const { return state_.job; }

 private:
  struct State {
    Job job;
    bool busy = false;
    bool done = false;
    bool keyed = false;
    uint32_t errors = 0;
    uint32_t errors_at_end = 0;
    uint64_t start = 0;
    uint32_t stall = 0;
    uint32_t next_stall = 0;
    DmaOutcome outcome{};
  };

  void start_dma();
  void finish();
  bool aborted() const { return (state_.errors & reg::kErrorsAbortedMask) != 0; }
  uint32_t in_room(uint64_t now) const { return pio_ ? pio_->in_room(now) : 0; }
  uint32_t out_level(uint64_t now) const { return pio_ ? pio_->out_level(now) : 0; }
  bool pending() const { return pio_ && pio_->pending(); }

  const Lane lane_;
  const uint32_t opcodes_;
  std::unique_ptr<Core> core_;
  Memory& memory_;

  State state_;
  std::optional<PioJob> pio_;  // while such a job runs and is not aborted
  std::vector<uint8_t> data_;
  Costs costs_;
};

}  // namespace cvp
