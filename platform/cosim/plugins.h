#pragma once

#include <memory>

#include "models/shell/core.h"
#include "platform/cosim/catalogue.h"
#include "platform/cosim/pins.h"

// Each function loads only the plug-ins that it needs, and throws InputError if one is unusable.
namespace cvp {

class Waves;

enum class Model { kTlm, kRtl, kLockstep };

Model parse_model(std::string_view what, std::string_view text);
const std::string& model_name(Model model);

// A plug-in's factory. The library stays loaded for the life of the process.
void* plugin_symbol(const std::filesystem::path& path, const char* symbol);

std::unique_ptr<Core> load_core(const Implementation& variant, unsigned stream);
std::unique_ptr<RtlDevice> load_rtl(const Implementation& variant);
std::unique_ptr<Shell> load_shell(const Implementation& variant, Model model, MemoryTiming timing,
                                  Memory& memory, Waves* waves = nullptr);

}  // namespace cvp
