#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "platform/debug/profile_report.h"

namespace cvp::debug {
namespace {

// In pixels.
constexpr double kWidth = 1200;
constexpr double kMargin = 10;
constexpr double kHeading = 56;
constexpr double kRow = 20;
constexpr double kCharacter = 7.3;
constexpr double kPadding = 4;
constexpr double kNarrowest = 0.25;

// Bytes outside printable ASCII might not be valid UTF-8, which would spoil the whole file.
std::string escape(std::string_view text) {
  std::string xml;
  for (const unsigned char byte : text) {
    if (byte == '<' || byte == '>' || byte == '&') {
      xml += fmt::format("&#{};", byte);
    } else {
      xml += byte < ' ' || byte > '~' ? '?' : static_cast<char>(byte);
    }
  }
  return xml;
}

std::string label(const std::string& name, double width) {
  const auto room = static_cast<size_t>(std::max(0.0, (width - 2 * kPadding) / kCharacter));
  if (name.size() <= room) return name;
  return room < 5 ? "" : name.substr(0, room - 2) + "..";
}

// A function has the same warm colour wherever it appears.
std::string colour(const std::string& name) {
  const unsigned hash = std::accumulate(name.begin(), name.end(), 0U,
                                        [](unsigned sum, unsigned char c) { return sum * 31 + c; });
  return fmt::format("#f5{:02x}{:02x}", 140 + hash % 83, 80 + hash / 83 % 53);
}

struct Box {
  const CallNode* node;
  double x;
  unsigned depth;
};

}  // namespace

std::string flame_graph(const std::vector<CallNode>& tree, const std::string& title) {
  const auto all_cycles = static_cast<double>(std::max<uint64_t>(tree.front().cycles, 1));
  const auto share = [&](const CallNode& node) {
    return static_cast<double>(node.cycles) / all_cycles;
  };
  const auto width = [&](const CallNode& node) { return share(node) * (kWidth - 2 * kMargin); };

  std::vector<Box> boxes{{&tree.front(), kMargin, 0}};
  for (size_t n = 0; n < boxes.size(); ++n) {
    Box next = boxes[n];
    ++next.depth;
    for (const size_t callee : next.node->callees) {
      if (width(tree[callee]) >= kNarrowest) boxes.push_back({&tree[callee], next.x, next.depth});
      next.x += width(tree[callee]);
    }
  }

  const double height = kHeading + (boxes.back().depth + 1) * kRow + kMargin;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="monospace" font-size="12">
<style>g:hover rect {{ stroke: #000 }}</style>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{2}" y="22" font-size="16" font-weight="bold">{3}: {4} cycles awake</text>
<text x="{2}" y="42" fill="#555">Width is cycles, and callees stand on their caller. )"
      "Point at a box for its figures.</text>\n",
      kWidth, height, kMargin, escape(title), tree.front().cycles);
  for (const Box& box : boxes) {
    const CallNode& node = *box.node;
    const double y = height - kMargin - (box.depth + 1) * kRow;
    svg += fmt::format("<g><title>{}: {} cycles, {:.2f}%, {} call{}</title>", escape(node.name),
                       node.cycles, 100 * share(node), node.calls, node.calls == 1 ? "" : "s");
    svg += fmt::format(R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}" )"
                       R"(stroke="#fff" stroke-width="0.4"/>)",
                       box.x, y, width(node), kRow - 1, colour(node.name));
    svg += fmt::format("<text x=\"{:.2f}\" y=\"{}\">{}</text></g>\n", box.x + kPadding, y + 14,
                       escape(label(node.name, width(node))));
  }
  return svg + "</svg>\n";
}

}  // namespace cvp::debug
