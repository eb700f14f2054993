#pragma once

// A plug-in is a shared library that exports `cvp_plugin_interface`, an int, and one factory.
#define CVP_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))

namespace cvp {

// Raised whenever core.h, pins.h or the catalogue's format changes incompatibly.
constexpr int kPluginInterface = 1;

}  // namespace cvp
