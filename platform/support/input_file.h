#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace cvp {

// All of a file or pipe. Throws InputError if it cannot be read, or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

}  // namespace cvp
