#pragma once

#include "platform/cli/command_line.h"
#include "platform/soc/diagnostics.h"

// The options for debugging a driver: misuse, waveforms, the timeline and faults.
namespace cvp::cli {

void add_diagnostic_options(CommandLine& line);
soc::Diagnostics diagnostics(const CommandLine& line);

}  // namespace cvp::cli
