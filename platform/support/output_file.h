#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

namespace cvp {

// A file that appears under its name only at commit(); until then any old one is untouched.
// A device or pipe, which cannot be replaced, is written in place. Failures throw InputError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::span<const uint8_t> bytes);
  void write(std::string_view text);
  void commit();

  // Where the bytes are until commit(), for libraries that insist on opening a file by name.
  const std::filesystem::path& temporary_path() const {
    return temporary_.empty() ? path_ : temporary_;
  }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // `path_` with its symbolic links followed
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace cvp
