#include "platform/cpu/timing.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "platform/support/error.h"
#include "platform/support/text.h"

namespace cvp::cpu {
namespace {

constexpr size_t kMaxFileBytes = 16 * 1024;

std::vector<std::string> built_in_names() { return {"nios2s", "ideal"}; }

// In the order of Cost.
std::vector<std::string> cost_keys() {
  return {"alu",   "shift",  "multiply",     "divide",           "load",
          "store", "atomic", "branch_taken", "branch_not_taken", "branch_mispredicted",
          "jump",  "flush",  "trap"};
}

std::string read_profile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file && errno == ENOENT && path.find_first_of("./") == std::string::npos) {
    throw InputError("timing profile '{}' is neither built in nor a file{}", path,
                     suggestion(path, built_in_names()));
  }
  std::string text(kMaxFileBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file && !file.eof()) {
    throw InputError("{}: cannot read the timing profile: {}", path, std::strerror(errno));
  }
  text.resize(file.gcount());
  if (text.size() > kMaxFileBytes) {
    throw InputError("{}: a timing profile may be at most {} KiB", path, kMaxFileBytes / 1024);
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError("{}: the file is UTF-16; save it as UTF-8", path);
  }
  return text;
}

TimingProfile parse_profile(const std::string& path) {
  const toml::table table = toml::parse(read_profile(path), path);
  TimingProfile profile = TimingProfile::nios2s();
  std::array<uint32_t, static_cast<size_t>(Cost::kCount)> given{};
  for (const auto& [key, value] : table) {
    const std::string place = fmt::format("{}:{}", path, key.source().begin.line);
    if (normal_name(key) == "base") {
      if (!value.is_string()) throw InputError("{}: base must be a name in quotes", place);
      const size_t base = parse_choice(place, value.ref<std::string>(), built_in_names());
      profile = TimingProfile::load(built_in_names()[base]);
      continue;
    }
    uint32_t& cycles = given[parse_choice(place, key, cost_keys())];
    if (cycles != 0) throw InputError("{}: {} is given twice", place, normal_name(key));
    const int64_t number = value.value_exact<int64_t>().value_or(0);
    if (number < 1 || number > TimingProfile::kMaxCycles) {
      throw InputError("{}: {} must be a whole number from 1 to {}, without quotes", place,
                       key.str(), TimingProfile::kMaxCycles);
    }
    cycles = number;
  }
  for (size_t cost = 0; cost < given.size(); ++cost) {
    if (given[cost] != 0) profile.cycles[cost] = given[cost];
  }
  profile.name = std::filesystem::path(path).stem();
  return profile;
}

}  // namespace

TimingProfile TimingProfile::nios2s() {
  return {"nios2s", {1, 3, 3, 34, 2, 2, 4, 2, 1, 4, 4, 4, 4}};
}

TimingProfile TimingProfile::ideal() {
  TimingProfile profile{"ideal"};
  profile.cycles.fill(1);
  return profile;
}

TimingProfile TimingProfile::load(std::string_view name_or_path) {
  const std::string name = normal_name(name_or_path);
  if (name == "nios2s") return nios2s();
  if (name == "ideal") return ideal();
  try {
    return parse_profile(std::string(name_or_path));
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", name_or_path, error.source().begin.line, error.description());
  }
}

}  // namespace cvp::cpu
