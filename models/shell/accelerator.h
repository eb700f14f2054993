#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <functional>
#include <memory>
#include <systemc>
#include <vector>

#include "models/shell/link.h"
#include "models/shell/observer.h"
#include "models/shell/totals.h"

namespace cvp {

// The TLM-2.0 peripheral, and the bridge that model and RTL share. The shell inside trails
// simulated time: it catches up at each access, and on the cycle in which a job may end.
class Accelerator : public sc_core::sc_module, private Memory {
 public:
  static constexpr uint32_t kWindowBytes = 0x1000;

  using ShellFactory = std::function<std::unique_ptr<Shell>(Memory&)>;

  tlm_utils::simple_target_socket<Accelerator> registers{"registers"};
  // Reaches only memory that grants DMI, so a job cannot disturb a device.
  tlm_utils::simple_initiator_socket<Accelerator> dma{"dma"};
  sc_core::sc_out<bool> irq{"irq"};

  Accelerator(const sc_core::sc_module_name& name, const Link& link, const ShellFactory& make);

  // The observer must last as long as the accelerator is used.
  void add_observer(AcceleratorObserver& observer) { observers_.push_back(&observer); }
  Shell& shell() { return *shell_; }

  void reset();
  Totals totals_at(const sc_core::sc_time& time);

 private:
  SC_HAS_PROCESS(Accelerator);

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_debug(tlm::tlm_generic_payload& payload);
  void on_wake();
  void catch_up(uint64_t cycle);
  void follow_jobs();
  void add_up_counters();
  void plan_wake();

  bool read(uint32_t address, std::span<uint8_t> bytes) override;
  bool writable(uint32_t address, uint32_t length) override;
  void write(uint32_t address, std::span<const uint8_t> bytes) override;

  const Link link_;
  std::unique_ptr<Shell> shell_;
  std::vector<AcceleratorObserver*> observers_;
  sc_core::sc_event wake_;
  uint64_t wake_cycle_ = kNoCycle;
  bool irq_level_ = false;
  uint32_t busy_ = 0;
  Totals totals_;
  std::array<uint32_t, 3> counted_{};  // the shell's counters when they were last added up
  uint64_t counted_cycle_ = 0;
};

}  // namespace cvp
