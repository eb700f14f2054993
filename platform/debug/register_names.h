// Generated from registers/ciphervp.rdl by scripts/generate-registers. Do not edit.
#pragma once

#include <cstdint>
#include <string_view>

namespace cvp::debug {

struct FieldName {
  std::string_view owner;
  uint32_t offset;
  std::string_view name;
  unsigned shift;
  unsigned width;
};

struct ValueName {
  std::string_view field;
  uint32_t value;
  std::string_view name;
};

constexpr FieldName kShellFields[] = {
    {"ID", 0x0, "variant", 0, 8},
    {"ID", 0x0, "cipher", 8, 8},
    {"ID", 0x0, "magic", 16, 16},
    {"CAPS", 0x4, "streams", 0, 3},
    {"CAPS", 0x4, "beat_bytes", 3, 5},
    {"CAPS", 0x4, "block_bytes", 8, 5},
    {"CAPS", 0x4, "state_bytes", 16, 8},
    {"CAPS", 0x4, "xor_stream", 24, 1},
    {"CAPS", 0x4, "xor_with_iv", 25, 1},
    {"CAPS", 0x4, "iv_restarts", 26, 1},
    {"CAPS", 0x4, "software_init", 27, 1},
    {"CAPS", 0x4, "reordered", 28, 1},
    {"OPCODES", 0x8, "mask", 0, 32},
    {"WORD_ORDER", 0xc, "places", 0, 32},
    {"BUSY", 0x18, "streams", 0, 4},
    {"DONE", 0x1c, "streams", 0, 4},
    {"IRQ_ENABLE", 0x20, "streams", 0, 4},
    {"BUSY_CYCLES", 0x24, "cycles", 0, 32},
    {"SETUP_CYCLES", 0x28, "cycles", 0, 32},
    {"DATA_CYCLES", 0x2c, "cycles", 0, 32},
};

constexpr FieldName kStreamFields[] = {
    {"COMMAND", 0x0, "opcode", 0, 5},     {"COMMAND", 0x0, "pio", 8, 1},
    {"PARAM", 0x4, "value", 0, 32},       {"SOURCE", 0x8, "address", 0, 32},
    {"IN_LENGTH", 0xc, "bytes", 0, 20},   {"DESTINATION", 0x10, "address", 0, 32},
    {"OUT_LENGTH", 0x14, "bytes", 0, 20}, {"STATUS", 0x18, "keyed", 0, 1},
    {"STATUS", 0x18, "pending", 1, 1},    {"STATUS", 0x18, "in_room", 8, 8},
    {"STATUS", 0x18, "out_level", 16, 8}, {"ERRORS", 0x1c, "bad_command", 0, 1},
    {"ERRORS", 0x1c, "no_key", 1, 1},     {"ERRORS", 0x1c, "refused", 2, 1},
    {"ERRORS", 0x1c, "bus_read", 3, 1},   {"ERRORS", 0x1c, "bus_write", 4, 1},
    {"ERRORS", 0x1c, "aborted", 5, 1},    {"ERRORS", 0x1c, "timeout", 6, 1},
    {"ERRORS", 0x1c, "overlap", 7, 1},    {"ERRORS", 0x1c, "fifo", 8, 1},
    {"DATA_OUT", 0x24, "word", 0, 32},
};

constexpr ValueName kValueNames[] = {
    {"opcode", 0, "key"},     {"opcode", 1, "load_state"}, {"opcode", 2, "reset"},
    {"opcode", 8, "iv"},      {"opcode", 9, "separate"},   {"opcode", 12, "save_state"},
    {"opcode", 16, "absorb"}, {"opcode", 24, "encrypt"},   {"opcode", 25, "decrypt"},
    {"opcode", 26, "finish"},
};

}  // namespace cvp::debug
