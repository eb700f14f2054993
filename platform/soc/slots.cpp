#include "platform/soc/slots.h"

#include "models/shell/accelerator.h"
#include "platform/soc/soc.h"
#include "platform/support/error.h"

namespace cvp::soc {
namespace {

class EmptySlot : public RegisterDevice {
 public:
  explicit EmptySlot(const sc_core::sc_module_name& name) : RegisterDevice(name, 1) {}

 private:
  uint32_t peek(uint32_t /*offset*/, Picoseconds /*now*/) const override { return 0; }
  void write(uint32_t /*offset*/, uint32_t /*value*/, Picoseconds /*now*/) override {}
};

}  // namespace

Slots::Slots(Soc& soc) : config_(soc.config()) {
  if (config_.accelerators.size() > kAcceleratorSlots) {
    throw InputError("{} accelerators were asked for, but there are {} slots",
                     config_.accelerators.size(), kAcceleratorSlots);
  }
  unsigned slot = 0;
  for (const AcceleratorConfig& chosen : config_.accelerators) {
    const MemoryTiming timing = config_.link.memory_timing(chosen.variant.shell.beat_bytes);
    Accelerator& device = *accelerators_.emplace_back(std::make_unique<Accelerator>(
        sc_core::sc_gen_unique_name("accelerator"), config_.link,
        [&](Memory& memory) { return load_shell(chosen.variant, chosen.model, timing, memory); }));
    soc.attach({.range = accelerator_range(slot),
                .registers = &device.registers,
                .master = &device.dma,
                .interrupt = &device.irq,
                .source = accelerator_source(slot),
                .reset = [&device] { device.reset(); }});
    ++slot;
  }
  for (; slot < kAcceleratorSlots; ++slot) {
    empty_.push_back(std::make_unique<EmptySlot>(sc_core::sc_gen_unique_name("empty_slot")));
    soc.attach({.range = accelerator_range(slot), .registers = &empty_.back()->socket});
  }
}

Slots::~Slots() = default;

std::vector<AcceleratorTotals> Slots::totals_at(Picoseconds time) {
  std::vector<AcceleratorTotals> all;
  for (size_t slot = 0; slot < accelerators_.size(); ++slot) {
    const AcceleratorConfig& chosen = config_.accelerators[slot];
    all.push_back({accelerators_[slot]->totals_at(sc_core::sc_time::from_value(time)),
                   chosen.variant.name, model_name(chosen.model)});
  }
  return all;
}

}  // namespace cvp::soc
