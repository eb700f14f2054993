#include "platform/cpu/profiler.h"

#include <utility>

namespace cvp::cpu {

void Profiler::charge(uint64_t time) {
  nodes_[current_].frame.own_cycles += time - std::exchange(charged_until_, time);
}

void Profiler::restart(uint32_t pc, uint64_t time) {
  charge(time);
  stack_.clear();
  calls_too_deep_ = 0;
  current_ = 0;
  nodes_[0].frame.entry = pc;
}

uint32_t Profiler::callee(uint32_t entry) {
  auto& recent = nodes_[current_].recent_callees;
  for (const uint32_t node : recent) {
    if (node != 0 && nodes_[node].frame.entry == entry) return node;
  }
  const uint64_t key = uint64_t{current_} << 32 | entry;
  if (nodes_.size() == kMaxFrames && !callees_.contains(key)) return current_;
  const auto [found, is_new] = callees_.try_emplace(key, nodes_.size());
  recent[1] = std::exchange(recent[0], found->second);
  if (is_new) nodes_.push_back({{current_, entry}});
  return found->second;
}

void Profiler::call(uint32_t entry, uint32_t return_address, uint64_t time) {
  if (stack_.size() == kMaxDepth) {
    ++calls_too_deep_;
    return;
  }
  charge(time);
  stack_.push_back({current_, return_address});
  current_ = callee(entry);
  ++nodes_[current_].frame.calls;
}

// A return may skip frames, as longjmp does. One that matches none leaves a single frame.
void Profiler::return_to(uint32_t address, uint64_t time) {
  if (calls_too_deep_ > 0) {
    --calls_too_deep_;
    return;
  }
  if (stack_.empty()) return;
  charge(time);
  size_t depth = stack_.size();
  while (depth > 0 && stack_[depth - 1].return_address != address) --depth;
  if (depth == 0) {
    if (address == kTrapReturn || stack_.back().return_address == kTrapReturn) return;
    depth = stack_.size();
  }
  current_ = stack_[depth - 1].node;
  stack_.resize(depth - 1);
}

Profile Profiler::snapshot(uint64_t time) {
  charge(time);
  Profile profile;
  for (const auto& [pc, count] : counts_) {
    if (count.cycles != 0) profile.by_address[pc] = count;
  }
  for (const Node& node : nodes_) profile.frames.push_back(node.frame);
  profile.lowest_sp = lowest_sp_;
  return profile;
}

}  // namespace cvp::cpu
