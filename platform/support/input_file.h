#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace cvp {

// A file or pipe, read in pieces. Failures throw InputError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  // Returns the bytes read, which fill the buffer except at the end.
  size_t read(std::span<uint8_t> buffer);
  // Of a regular file.
  std::optional<uint64_t> size() const { return size_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::FILE* file_;
  std::optional<uint64_t> size_;
};

// All of a file or pipe. Throws InputError if it cannot be read, or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

}  // namespace cvp
