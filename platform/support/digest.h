#pragma once

#include <string>
#include <string_view>

namespace cvp {

// A name for some content: its SHA-1 in hexadecimal.
std::string digest(std::string_view content);

}  // namespace cvp
