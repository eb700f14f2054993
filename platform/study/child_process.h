#pragma once

#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace cvp::study {

// A run that ended on a limit or a fault. cvp prints the message and exits with the status.
class RunFailure : public std::runtime_error {
 public:
  RunFailure(int exit_status, const std::string& message)
      : std::runtime_error(message), status(exit_status) {}
  int status;
};

// SystemC elaborates once a process, so each of several simulations runs in a fork of a process
// that has not elaborated. Whatever `work` throws comes back as a RunFailure. `waiting` is called
// at once, and then a few times a second.
std::string bytes_from_child(const std::function<std::string()>& work,
                             const std::function<void()>& waiting);

template <typename Result>
Result result_from_child(const std::function<Result()>& work,
                         const std::function<void()>& waiting) {
  static_assert(std::is_trivially_copyable_v<Result>);
  const auto packed = [&] {
    const Result result = work();
    return std::string(reinterpret_cast<const char*>(&result), sizeof result);
  };
  Result result;
  std::memcpy(&result, bytes_from_child(packed, waiting).data(), sizeof result);
  return result;
}

}  // namespace cvp::study
