#include "platform/support/input_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "platform/support/error.h"

namespace cvp {

std::string read_file(const std::filesystem::path& path, size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"),
                                                             std::fclose);
  std::string bytes;
  std::array<char, 64 << 10> chunk;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (bytes.size() > max_bytes) {
      throw InputError("{}: it is larger than the limit of {} bytes", path.string(), max_bytes);
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

}  // namespace cvp
