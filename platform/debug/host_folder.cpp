#include "platform/debug/host_folder.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform/support/error.h"

namespace cvp::debug {

long checked(long result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

HostFolder::HostFolder(const std::string& path) {
  try {
    root_ = Descriptor(checked(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)));
    resolve(".", O_PATH);
  } catch (const std::system_error& error) {
    throw InputError("--host-dir: cannot use {}: {}{}", path, error.code().message(),
                     root_ ? " (it needs openat2, of Linux 5.6)" : "");
  }
}

Descriptor HostFolder::resolve(const std::string& name, int flags) const {
  open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC),
               .mode = (flags & O_CREAT) != 0 ? 0666U : 0U,
               .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
  return Descriptor(checked(syscall(SYS_openat2, root_.get(), name.c_str(), &how, sizeof how)));
}

Descriptor HostFolder::open(const std::string& name, int flags) const {
  Descriptor file = resolve(name, flags | O_NONBLOCK | O_NOCTTY);
  struct stat status {};
  checked(fstat(file.get(), &status));
  if (!S_ISREG(status.st_mode)) {
    throw std::system_error(S_ISDIR(status.st_mode) ? EISDIR : EACCES, std::generic_category());
  }
  return file;
}

std::pair<Descriptor, std::string> HostFolder::locate(const std::string& name) const {
  const size_t leaf = name.rfind('/') + 1;
  return {resolve(name.substr(0, leaf) + ".", O_PATH | O_DIRECTORY), name.substr(leaf)};
}

void HostFolder::remove(const std::string& name) const {
  const auto [folder, leaf] = locate(name);
  checked(unlinkat(folder.get(), leaf.c_str(), 0));
}

void HostFolder::rename(const std::string& from, const std::string& to) const {
  const auto [old_folder, old_leaf] = locate(from);
  const auto [new_folder, new_leaf] = locate(to);
  checked(renameat(old_folder.get(), old_leaf.c_str(), new_folder.get(), new_leaf.c_str()));
}

}  // namespace cvp::debug
