#include "platform/soc/unit_model.h"

#include <algorithm>

#include "platform/cosim/plugins.h"
#include "platform/support/error.h"
#include "platform/support/text.h"

namespace cvp::soc {
namespace {

constexpr std::string_view kSuffix = ".cfu.so";

std::string choose_unit(const std::filesystem::path& folder, const std::string& name) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string file = entry.path().filename();
    if (file.ends_with(kSuffix)) names.push_back(file.substr(0, file.size() - kSuffix.size()));
  }
  if (names.empty()) throw InputError("{} holds no custom function unit", folder.string());
  std::sort(names.begin(), names.end());
  return names[parse_choice("custom function unit", name, names)];
}

}  // namespace

UnitModel::UnitModel(const std::filesystem::path& folder, const std::string& name) {
  const std::string unit = choose_unit(folder, name);
  make_ = reinterpret_cast<Cfu* (*)()>(
      plugin_symbol(folder / (unit + std::string(kSuffix)), "cvp_make_cfu"));
  soft_core_ = folder / ("softcore-" + unit + ".so");
  reset();
}

cpu::CustomUnit::Result UnitModel::execute(uint32_t function, uint32_t a, uint32_t b) {
  const Cfu::Response response = model_->execute(function, a, b);
  return {response.value, response.latency};
}

}  // namespace cvp::soc
