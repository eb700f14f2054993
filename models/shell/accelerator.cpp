#include "models/shell/accelerator.h"

#include <cstring>
#include <utility>

#include "models/shell/direct_memory.h"

namespace cvp {
namespace {

// The 32-bit counters are added up at least this often, so none wraps unseen.
constexpr uint64_t kCountEveryCycles = uint64_t{1} << 31;

constexpr uint32_t kFailedJob = reg::kErrorsRefusedMask | reg::kErrorsBusReadMask |
                                reg::kErrorsBusWriteMask | reg::kErrorsAbortedMask;

uint64_t ticks_per_ps() {
  static const uint64_t ticks = sc_core::sc_time(1, sc_core::SC_PS).value();
  return ticks;
}
uint64_t to_ps(const sc_core::sc_time& time) { return time.value() / ticks_per_ps(); }
sc_core::sc_time from_ps(uint64_t ps) { return sc_core::sc_time::from_value(ps * ticks_per_ps()); }

tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) {
  if (payload.get_address() >= Accelerator::kWindowBytes || payload.get_address() % 4 != 0) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (payload.get_data_length() != 4 || payload.get_streaming_width() < 4) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Link& link,
                         const ShellFactory& make)
    : sc_module(name), link_(link), shell_(make(*this)) {
  if (ticks_per_ps() == 0) SC_REPORT_ERROR("cvp", "an accelerator needs a resolution of 1 ps");
  registers.register_b_transport(this, &Accelerator::transport);
  registers.register_transport_dbg(this, &Accelerator::transport_debug);
  SC_METHOD(on_wake);
  sensitive << wake_;
  dont_initialize();
}

void Accelerator::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  payload.set_response_status(check(payload));
  if (payload.is_response_error() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;

  const uint64_t now = to_ps(sc_core::sc_time_stamp());
  catch_up(link_.cycles_covering(now + to_ps(delay) + link_.crossing_ps(4)));
  uint32_t word = 0;
  if (payload.is_read()) {
    word = shell_->read(payload.get_address());
    std::memcpy(payload.get_data_ptr(), &word, sizeof word);
  } else {
    std::memcpy(&word, payload.get_data_ptr(), sizeof word);
    shell_->write(payload.get_address(), word);
  }
  follow_jobs();
  for (auto* observer : observers_) observer->accessed(payload.get_address(), payload.is_write());
  plan_wake();
  delay = from_ps(shell_->cycle() * link_.clock_ps - now);
}

unsigned Accelerator::transport_debug(tlm::tlm_generic_payload& payload) {
  if (!payload.is_read()) return 0;
  catch_up(to_ps(sc_core::sc_time_stamp()) / link_.clock_ps);
  unsigned count = 0;
  for (; count < payload.get_data_length(); ++count) {
    const uint64_t address = payload.get_address() + count;
    if (address >= kWindowBytes) break;
    payload.get_data_ptr()[count] = shell_->peek(address & ~3U) >> 8 * (address % 4);
  }
  return count;
}

void Accelerator::on_wake() {
  wake_cycle_ = kNoCycle;
  catch_up(to_ps(sc_core::sc_time_stamp()) / link_.clock_ps);
  if (std::exchange(irq_level_, shell_->interrupt()) != shell_->interrupt()) {
    for (auto* observer : observers_) {
      observer->interrupt_changed(irq_level_, to_ps(sc_core::sc_time_stamp()));
    }
  }
  irq.write(irq_level_);
  plan_wake();
}

void Accelerator::plan_wake() {
  const uint64_t cycle = shell_->interrupt() != irq_level_ ? shell_->cycle() : shell_->horizon();
  if (cycle == wake_cycle_) return;
  wake_cycle_ = cycle;
  wake_.cancel();
  if (cycle == kNoCycle) return;
  const uint64_t now = to_ps(sc_core::sc_time_stamp());
  wake_.notify(from_ps(std::max(cycle * link_.clock_ps, now) - now));
}

void Accelerator::catch_up(uint64_t cycle) {
  while (cycle >= counted_cycle_ + kCountEveryCycles) {
    shell_->advance(busy_ != 0 ? counted_cycle_ + kCountEveryCycles : cycle);
    add_up_counters();
  }
  shell_->advance(cycle);
  follow_jobs();
}

void Accelerator::follow_jobs() {
  const uint32_t changed = busy_ ^ shell_->busy();
  busy_ ^= changed;
  for (unsigned stream = 0; changed >> stream != 0; ++stream) {
    if ((changed >> stream & 1) == 0) continue;
    const Job job = shell_->peek_job(stream);
    const uint64_t ps = shell_->cycle() * link_.clock_ps;
    if ((busy_ >> stream & 1) != 0) {
      for (auto* observer : observers_) observer->job_started(stream, job, ps);
      continue;
    }
    const uint32_t errors = shell_->peek(stream_register(stream, reg::kErrors));
    if (job.is_data() && (errors & kFailedJob) == 0) totals_.bytes += job.length();
    for (auto* observer : observers_) observer->job_ended(stream, errors, ps);
  }
}

void Accelerator::add_up_counters() {
  const std::array<uint32_t, 3> counters = {shell_->peek(reg::kBusyCycles),
                                            shell_->peek(reg::kSetupCycles),
                                            shell_->peek(reg::kDataCycles)};
  totals_.busy_cycles += counters[0] - counted_[0];
  totals_.setup_cycles += counters[1] - counted_[1];
  totals_.data_cycles += counters[2] - counted_[2];
  counted_ = counters;
  counted_cycle_ = shell_->cycle();
}

Totals Accelerator::totals_at(const sc_core::sc_time& time) {
  try {
    catch_up(to_ps(time) / link_.clock_ps);
  } catch (const CoreFault&) {
    // A run that has stopped, perhaps on this very fault, still wants the counts so far.
  }
  add_up_counters();
  return totals_;
}

void Accelerator::reset() {
  totals_at(sc_core::sc_time_stamp());
  for (unsigned stream = 0; busy_ >> stream != 0; ++stream) {
    if ((busy_ >> stream & 1) == 0) continue;
    for (auto* observer : observers_) {
      observer->job_ended(stream, reg::kErrorsAbortedMask, shell_->cycle() * link_.clock_ps);
    }
  }
  shell_->reset();
  counted_ = {};
  busy_ = 0;
  plan_wake();
}

bool Accelerator::read(uint32_t address, std::span<uint8_t> bytes) {
  if (bytes.empty()) return true;
  const uint8_t* source = direct_pointer(*dma[0], tlm::TLM_READ_COMMAND, address, bytes.size());
  if (source != nullptr) std::memcpy(bytes.data(), source, bytes.size());
  return source != nullptr;
}

bool Accelerator::writable(uint32_t address, uint32_t length) {
  return length == 0 || direct_pointer(*dma[0], tlm::TLM_WRITE_COMMAND, address, length) != nullptr;
}

// A transaction rather than DMI, so that the memory can drop code translated from these bytes.
void Accelerator::write(uint32_t address, std::span<const uint8_t> bytes) {
  if (bytes.empty()) return;
  tlm::tlm_generic_payload payload;
  payload.set_write();
  payload.set_address(address);
  payload.set_data_ptr(const_cast<uint8_t*>(bytes.data()));
  payload.set_data_length(bytes.size());
  payload.set_streaming_width(bytes.size());
  dma->transport_dbg(payload);
}

}  // namespace cvp
