#pragma once

#include "platform/study/comparison.h"

namespace cvp::cli {

std::string comparison_text(const study::Comparison& comparison, const soc::Config& machine);
std::string comparison_json(const study::Comparison& comparison);

}  // namespace cvp::cli
