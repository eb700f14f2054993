#include "platform/support/cache.h"

#include <cstdlib>

#include "platform/support/error.h"
#include "platform/support/output_file.h"

namespace cvp {

std::filesystem::path cache_folder(std::string_view kind) {
  const auto variable = [](const char* name) -> std::filesystem::path {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  const std::filesystem::path root = variable("XDG_CACHE_HOME");
  return (root.is_absolute() ? root : variable("HOME") / ".cache") / "ciphervp" / kind;
}

void keep_in_cache(const std::filesystem::path& path, std::string_view content) try {
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  OutputFile file(path);
  file.write(content);
  file.commit();
} catch (const InputError&) {
  return;
}

}  // namespace cvp
