#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "platform/debug/profile_report.h"

namespace cvp::debug {
namespace {

struct SourceFile {
  struct Entry {
    unsigned line = 0;
    uint64_t count = 0;
  };
  std::map<std::string, Entry> functions;
  std::map<unsigned, uint64_t> lines;
};

std::string record(const std::string& path, const SourceFile& file) {
  std::string text = fmt::format("TN:\nSF:{}\n", path);
  size_t hit = 0;
  for (const auto& [name, entry] : file.functions) {
    text += fmt::format("FN:{},{}\n", entry.line, name);
  }
  for (const auto& [name, entry] : file.functions) {
    text += fmt::format("FNDA:{},{}\n", entry.count, name);
    hit += entry.count != 0 ? 1 : 0;
  }
  text += fmt::format("FNF:{}\nFNH:{}\n", file.functions.size(), hit);
  hit = 0;
  for (const auto& [line, count] : file.lines) {
    text += fmt::format("DA:{},{}\n", line, count);
    hit += count != 0 ? 1 : 0;
  }
  return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), hit);
}

}  // namespace

std::string coverage(const cpu::Profile& profile, const Symbols& symbols) {
  std::map<std::string, SourceFile> files;
  std::map<std::tuple<const SourceFile*, unsigned, const Function*>, uint64_t> highest_counts;
  const Function* entered = nullptr;
  for (const Statement& statement : symbols.statements()) {
    const auto found = profile.by_address.find(statement.address);
    const uint64_t count = found == profile.by_address.end() ? 0 : found->second.executions;
    SourceFile& file = files[statement.file];
    const Function* function = symbols.function_at(statement.address);
    // A line inlined into several functions adds up its count in each.
    uint64_t& highest = highest_counts[{&file, statement.line, function}];
    file.lines[statement.line] += std::max(highest, count) - highest;
    highest = std::max(highest, count);
    if (function != entered && function->address == statement.address) {
      SourceFile::Entry& entry = file.functions[function->name];
      entry = {statement.line, entry.count + count};
      entered = function;
    }
  }

  // The C library's sources are not on this host, and genhtml stops at a file that it cannot read.
  // If no source is here, the image was built elsewhere.
  std::string at_hand;
  std::string absent;
  for (const auto& [path, file] : files) {
    std::error_code ignored;
    (std::filesystem::exists(path, ignored) ? at_hand : absent) += record(path, file);
  }
  return at_hand.empty() ? absent : at_hand;
}

}  // namespace cvp::debug
