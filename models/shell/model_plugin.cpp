// Compiled into each cipher's model plug-in.
#include "models/shell/core.h"
#include "models/shell/plugin.h"

CVP_PLUGIN_EXPORT const int cvp_plugin_interface = cvp::kPluginInterface;

CVP_PLUGIN_EXPORT cvp::Core* cvp_make_core(const cvp::CoreConfig& config) {
  return cvp::make_core(config).release();
}
