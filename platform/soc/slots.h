#pragma once

#include <memory>
#include <vector>

#include "platform/soc/config.h"
#include "platform/soc/outcome.h"
#include "platform/soc/target.h"

namespace cvp {
class Accelerator;
}

namespace cvp::soc {

class Soc;

// The accelerator slots, filled from slot 0 as the configuration says. The rest read as zero.
class Slots {
 public:
  explicit Slots(Soc& soc);
  ~Slots();

  std::vector<AcceleratorTotals> totals_at(Picoseconds time);

 private:
  const Config& config_;
  std::vector<std::unique_ptr<Accelerator>> accelerators_;
  std::vector<std::unique_ptr<RegisterDevice>> empty_;
};

}  // namespace cvp::soc
