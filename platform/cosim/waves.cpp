#include "platform/cosim/waves.h"

#include <algorithm>

#include "platform/support/error.h"

namespace cvp {
namespace {

// The FST writer holds changes in memory until it is flushed.
constexpr uint64_t kDumpsPerFlush = 1 << 15;

const std::filesystem::path& seekable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (is_other(path, ignored)) {
    throw InputError("cannot write {}: waveforms need a regular file", path.string());
  }
  return path;
}

}  // namespace

Waves::Waves(const std::filesystem::path& path, uint64_t clock_ps, Window window)
    : path_(path), file_(seekable(path)), clock_ps_(clock_ps), window_(window) {}

void Waves::attach(RtlDevice& device) {
  device_ = &device;
  pins_ = device.pins();
  if (!device.open_waves(file_.temporary_path().c_str())) {
    throw InputError("cannot write {}", path_.string());
  }
}

void Waves::settle(bool clock_level, uint64_t ps) {
  *pins_.clk = clock_level ? 1 : 0;
  // Peeks leave their address behind, and are no part of the run.
  if (*pins_.psel == 0) *pins_.paddr = 0;
  device_->evaluate();
  if (ps < window_.from_ps || ps > window_.to_ps) return;
  ps = std::max(ps, next_ps_);
  device_->dump_waves(ps);
  next_ps_ = ps + 1;
  if (++dumps_ % kDumpsPerFlush == 0) device_->flush_waves();
}

void Waves::clock(uint64_t cycle) {
  settle(false, cycle * clock_ps_ + clock_ps_ / 2);
  settle(true, (cycle + 1) * clock_ps_);
}

void Waves::clock_reset(uint64_t cycle) {
  settle(false, cycle * clock_ps_);
  settle(true, cycle * clock_ps_);
}

void Waves::rest(uint64_t from_cycle, uint64_t to_cycle) {
  const uint64_t first = std::max(from_cycle * clock_ps_ + clock_ps_ / 2, window_.from_ps);
  const uint64_t last = std::min(to_cycle * clock_ps_, window_.to_ps);
  if (first <= last) settle(false, first);
  if (first < last) settle(false, last);
}

void Waves::commit() {
  device_->close_waves();
  file_.commit();
}

}  // namespace cvp
