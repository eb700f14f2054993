#include "platform/support/input_file.h"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "platform/support/error.h"

namespace cvp {

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "re")) {
  if (file_ == nullptr) fail(errno);
  struct stat status {};
  fstat(fileno(file_), &status);
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
  if (S_ISDIR(status.st_mode)) {
    std::fclose(file_);
    fail(EISDIR);
  }
}

InputFile::~InputFile() { std::fclose(file_); }

size_t InputFile::read(std::span<uint8_t> buffer) {
  const size_t count = std::fread(buffer.data(), 1, buffer.size(), file_);
  if (std::ferror(file_) != 0) fail(errno);
  return count;
}

void InputFile::fail(int error) const {
  throw InputError("cannot read {}: {}", path_.string(), std::strerror(error));
}

std::string read_file(const std::filesystem::path& path, size_t max_bytes) {
  InputFile file(path);
  std::string bytes;
  std::array<uint8_t, 64 << 10> chunk;
  while (const size_t count = file.read(chunk)) {
    bytes.append(reinterpret_cast<const char*>(chunk.data()), count);
    if (bytes.size() > max_bytes) {
      throw InputError("{}: it is larger than the limit of {} bytes", path.string(), max_bytes);
    }
  }
  return bytes;
}

}  // namespace cvp
