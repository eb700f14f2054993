#include "tests/models/messages.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "platform/support/text.h"

namespace cvp::test {
namespace {

// Favours the ends of a range, and keeps ranges with no real end short.
uint32_t random_length(Random& random, const Lengths& lengths) {
  const auto [min, limit] = lengths.ranges[random() % lengths.ranges.size()];
  const uint32_t max = std::min(limit, min + 300);
  const uint32_t choice = random() % 8;
  return choice == 0 ? min : choice == 1 ? max : between(random, min, max);
}

uint32_t random_setting(Random& random, const Setting& setting) {
  return setting.step * between(random, setting.min / setting.step, setting.max / setting.step);
}

}  // namespace

Bytes random_bytes(Random& random, size_t length) {
  Bytes bytes(length);
  for (uint8_t& byte : bytes) byte = random();
  return bytes;
}

Catalogue catalogue() { return Catalogue(CVP_PLUGIN_DIR); }

Implementation implementation_under_test() {
  const char* name = std::getenv("CVP_IMPLEMENTATION");
  for (const Implementation& entry : catalogue().all()) {
    if (name != nullptr && entry.name == name) return entry;
  }
  throw std::runtime_error("set CVP_IMPLEMENTATION to a name such as rc4-design2");
}

std::vector<KnownAnswer> known_answers(const Implementation& implementation) {
  std::vector<KnownAnswer> answers;
  std::ifstream file(CVP_VECTOR_DIR "/" + implementation.cipher + ".json");
  for (const auto& entry : nlohmann::json::parse(file)) {
    const auto hex = [&](const char* key) { return parse_hex(key, entry.value(key, "")); };
    const uint32_t tag_bytes = implementation.tag_bits ? implementation.tag_bits->standard / 8 : 0;
    Message message{.operation = entry.value("operation", "encrypt"),
                    .key = hex("key"),
                    .iv = hex("iv"),
                    .aad = hex("aad"),
                    .input = hex("input"),
                    .result_bytes = entry.value("result_bytes", tag_bytes)};
    if (!entry.contains("input")) message.input.resize(hex("output").size() - message.result_bytes);
    if (implementation.rounds) {
      message.rounds = entry.value("rounds", implementation.rounds->standard);
      if (!implementation.rounds->allow(message.rounds)) continue;
    }
    answers.push_back({entry.at("source"), message, hex("output")});
  }
  return answers;
}

Message random_message(Random& random, const Implementation& implementation, size_t length) {
  Message message;
  message.key = random_bytes(random, random_length(random, implementation.key_bytes));
  message.iv = random_bytes(random, random_length(random, implementation.iv_bytes));
  if (implementation.rounds) message.rounds = random_setting(random, *implementation.rounds);
  if (implementation.tag_bits) {
    message.result_bytes = random_setting(random, *implementation.tag_bits) / 8;
    message.aad = random_bytes(random, random() % 2 * between(random, 0, 40));
  }
  if (implementation.whole_blocks_without_iv && message.iv.empty()) {
    length -= length % implementation.shell.block_bytes;
  }
  message.input = random_bytes(random, length);
  return message;
}

}  // namespace cvp::test
