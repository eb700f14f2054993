#include "platform/cosim/catalogue.h"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <tuple>

#include "models/shell/plugin.h"
#include "platform/support/error.h"
#include "platform/support/text.h"

namespace cvp {
namespace {

using nlohmann::json;

std::optional<Setting> read_setting(const json& entry, const char* key) {
  if (!entry.contains(key)) return std::nullopt;
  const json& rule = entry[key];
  return Setting{rule.at("default"), rule.at("min"), rule.at("max"), rule.value("step", 1U)};
}

// Software has no registers, but the same opcodes say what it can do.
ShellConfig read_shell(const json& entry) {
  const json& masks = entry.at("masks");
  return {.streams = entry.at("streams"),
          .beat_bytes = entry.at("beat_bytes"),
          .fifo_beats = entry.at("fifo_beats"),
          .cipher_id = entry.at("cipher_id"),
          .variant_id = entry.value("variant_id", 0U),
          .block_bytes = entry.at("block_bytes"),
          .state_bytes = entry.at("state_bytes"),
          .traits = masks.value("traits", 0U),
          .opcodes = masks.at("opcodes"),
          .word_order = masks.value("word_order", 0U)};
}

Implementation read_entry(const std::filesystem::path& path) try {
  const json entry = json::parse(std::ifstream(path));
  if (entry.at("interface") != kPluginInterface) {
    throw InputError("{} is for plug-in interface {}, and this cvp has interface {}", path.string(),
                     entry["interface"].dump(), kPluginInterface);
  }
  return {.name = entry.at("name"),
          .cipher = entry.at("cipher"),
          .summary = entry.value("summary", ""),
          .standing = entry.value("standing", ""),
          .paper = entry.value("paper", ""),
          .published = entry.value("published", std::map<std::string, double>()),
          .cycles_per_byte = entry.value("cycles_per_byte", 0.0),
          .order = entry.at("order"),
          .key_bytes = {entry.at("key_bytes")},
          .iv_bytes = {entry.at("iv_bytes")},
          .key_rule = entry.value("key_rule", ""),
          .rounds = read_setting(entry, "rounds"),
          .tag_bits = read_setting(entry, "tag_bits"),
          .whole_blocks_without_iv = entry.value("whole_blocks_without_iv", false),
          .image = entry.at("image"),
          .cfu = entry.value("cfu", ""),
          .base = entry.value("base", ""),
          .has_software_init = entry.contains("top") && entry.contains("software_init"),
          .shell = read_shell(entry),
          .top = entry.value("top", ""),
          .parameters = entry.at("parameters"),
          .folder = path.parent_path()};
} catch (const json::exception& error) {
  throw InputError("{}: {}", path.string(), error.what());
}

}  // namespace

bool Lengths::allow(size_t length) const {
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return length >= range.first && length <= range.second;
  });
}

uint32_t Lengths::usual() const {
  constexpr uint32_t kUsual = 16;
  return allow(kUsual) ? kUsual : std::clamp(kUsual, ranges.back().first, ranges.back().second);
}

std::string Lengths::describe() const {
  std::string text;
  for (const auto& [min, max] : ranges) {
    if (!text.empty()) text += " or ";
    text += min == max ? std::to_string(min) : fmt::format("{} to {}", min, max);
  }
  return text + " bytes";
}

std::string Setting::describe() const {
  const std::string range = fmt::format("from {} to {}", min, max);
  return step == 1 ? "a number " + range : fmt::format("a multiple of {} {}", step, range);
}

Catalogue::Catalogue(std::filesystem::path folder) : folders_{std::move(folder)} {
  const char* further = std::getenv("CVP_PLUGIN_PATH");
  std::istringstream list(further != nullptr ? further : "");
  for (std::string item; std::getline(list, item, ':');) {
    if (!item.empty()) folders_.emplace_back(item);
  }
}

std::optional<Implementation> Catalogue::find(const std::string& name) const {
  if (name.find('/') != std::string::npos) return std::nullopt;
  for (const std::filesystem::path& folder : folders_) {
    const std::filesystem::path path = folder / (name + ".json");
    if (std::error_code error; exists(path, error)) return read_entry(path);
  }
  return std::nullopt;
}

std::vector<Implementation> Catalogue::all() const {
  std::vector<Implementation> entries;
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& folder : folders_) {
    std::error_code error;
    for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
      if (file.path().extension() == ".json" && seen.insert(file.path().filename()).second) {
        entries.push_back(read_entry(file.path()));
      }
    }
    if (error) throw InputError("cannot read {}: {}", folder.string(), error.message());
  }
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return std::tie(a.shell.cipher_id, a.order, a.name) <
           std::tie(b.shell.cipher_id, b.order, b.name);
  });
  return entries;
}

std::vector<Implementation> Catalogue::of_cipher(std::string_view cipher) const {
  std::vector<Implementation> entries = all();
  std::vector<std::string> ciphers;
  for (const Implementation& entry : entries) {
    if (ciphers.empty() || ciphers.back() != entry.cipher) ciphers.push_back(entry.cipher);
  }
  const std::string& chosen = ciphers[parse_choice("cipher", cipher, ciphers)];
  std::erase_if(entries, [&](const Implementation& entry) { return entry.cipher != chosen; });
  return entries;
}

Implementation Catalogue::variant(std::string_view name) const {
  if (auto entry = find(normal_name(name)); entry && entry->is_hardware()) return *entry;
  std::vector<std::string> names;
  for (const Implementation& entry : all()) {
    if (entry.is_hardware()) names.push_back(entry.name);
  }
  throw InputError("variant '{}' is unknown{}", name, suggestion(name, names));
}

Implementation Catalogue::implementation(std::string_view cipher, std::string_view name) const {
  const std::string prefix = normal_name(cipher) + "-";
  for (const std::string& full : {normal_name(name), prefix + normal_name(name)}) {
    if (auto entry = find(full); entry && entry->cipher == normal_name(cipher)) return *entry;
  }
  std::vector<std::string> names;
  for (const Implementation& entry : of_cipher(cipher)) {
    names.push_back(entry.short_name());
  }
  throw InputError("{} has no implementation '{}'{}", normal_name(cipher), name,
                   suggestion(name, names));
}

Implementation Catalogue::with_init(const Implementation& chosen, std::string_view init) const {
  const bool in_software = parse_choice("--init", init, {"hw", "sw"}) == 1;
  if (!chosen.is_hardware() || in_software == !chosen.base.empty()) return chosen;
  if (!in_software) throw InputError("--init hw: {} has no set-up logic", chosen.name);
  if (!chosen.has_software_init) {
    throw InputError("--init sw: {} cannot load a state, so it sets itself up", chosen.name);
  }
  return variant(chosen.name + "-swinit");
}

}  // namespace cvp
