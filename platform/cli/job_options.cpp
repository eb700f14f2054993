#include "platform/cli/job_options.h"

#include "platform/support/text.h"

namespace cvp::cli {

void add_driver_options(CommandLine& line) {
  line.option("io", "dma|pio", "how data reaches the core: DMA (default) or programmed I/O");
  line.option("wait", "irq|poll", "how the driver waits for DMA: asleep (default) or polling");
}

void add_setting_options(CommandLine& line) {
  line.option("rounds", "N", "rounds, for a cipher that has them");
  line.option("tag-bits", "N", "the tag's length, for a cipher that makes one");
}

study::CryptJob job_settings(const CommandLine& line) {
  study::CryptJob job;
  job.use_pio = parse_choice("--io", line.value("io").value_or("dma"), {"dma", "pio"}) == 1;
  job.use_interrupt =
      parse_choice("--wait", line.value("wait").value_or("irq"), {"irq", "poll"}) == 0;
  if (const auto text = line.value("rounds")) job.rounds = parse_number("--rounds", *text);
  if (const auto text = line.value("tag-bits")) job.tag_bits = parse_number("--tag-bits", *text);
  return job;
}

}  // namespace cvp::cli
