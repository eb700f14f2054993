#include "platform/study/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "platform/soc/outcome.h"
#include "platform/support/error.h"

namespace cvp::study {
namespace {

constexpr int kPollMilliseconds = 200;

// The exit status tells a result from a message.
[[noreturn]] void be_child(const std::function<std::string()>& work, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::string bytes;
  int status = 0;
  try {
    bytes = work();
  } catch (const std::exception& error) {
    bytes = error.what();
    const auto* failure = dynamic_cast<const RunFailure*>(&error);
    const bool bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
    status = failure != nullptr ? failure->status
             : bad_input        ? soc::kStatusBadInput
                                : soc::kStatusFault;
  }
  std::FILE* file = fdopen(pipe, "w");
  const bool sent = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  _exit(sent && std::fclose(file) == 0 ? status : soc::kStatusFault);
}

std::string read_all(int pipe, const std::function<void()>& waiting) {
  std::string bytes;
  std::array<char, 4096> buffer{};
  for (ssize_t count = -1; count != 0;) {
    waiting();
    pollfd watched{pipe, POLLIN, 0};
    if (poll(&watched, 1, kPollMilliseconds) <= 0) continue;
    count = read(pipe, buffer.data(), buffer.size());
    if (count > 0) bytes.append(buffer.data(), count);
  }
  return bytes;
}

}  // namespace

std::string bytes_from_child(const std::function<std::string()>& work,
                             const std::function<void()>& waiting) {
  std::array<int, 2> pipe{};
  const pid_t child = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a run");
  if (child == 0) be_child(work, pipe[1]);

  close(pipe[1]);
  std::string bytes = read_all(pipe[0], waiting);
  close(pipe[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) {
    throw RunFailure(soc::kStatusFault, fmt::format("a run died: {}", strsignal(WTERMSIG(status))));
  }
  if (WEXITSTATUS(status) != 0) throw RunFailure(WEXITSTATUS(status), bytes);
  return bytes;
}

}  // namespace cvp::study
