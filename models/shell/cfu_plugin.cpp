// Compiled into the model plug-in of each custom function unit.
#include "models/shell/cfu.h"
#include "models/shell/plugin.h"

CVP_PLUGIN_EXPORT const int cvp_plugin_interface = cvp::kPluginInterface;

CVP_PLUGIN_EXPORT cvp::Cfu* cvp_make_cfu() { return cvp::make_cfu().release(); }
