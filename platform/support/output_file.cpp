#include "platform/support/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include "platform/support/error.h"

namespace cvp {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("an output file's name is empty");
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists ? access(path_.c_str(), W_OK) != 0 : errno != ENOENT) fail();
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = std::fopen(path_.c_str(), "we");
  } else {
    target_ = exists ? std::filesystem::canonical(path_) : path_;
    temporary_ = target_.parent_path() / fmt::format(".cvp-{:08x}.part", std::random_device()());
    file_ = std::fopen(temporary_.c_str(), "wxe");
  }
  if (file_ == nullptr) fail();
  if (exists && S_ISREG(old.st_mode)) fchmod(fileno(file_), old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const uint8_t> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail();
}

void OutputFile::write(std::string_view text) {
  write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw InputError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace cvp
