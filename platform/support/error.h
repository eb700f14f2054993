#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cvp {

// A bad argument or file. cvp prints the message as one line and exits with status 125.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace cvp
