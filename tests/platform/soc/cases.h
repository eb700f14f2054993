#pragma once

#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace cvp::test {

struct CaseRun : Finished {
  std::string stats;
};

// Runs firmware/cases.c under `cvp run`. `input` starts with the name of a case.
inline CaseRun run_case(const std::string& input, std::vector<std::string> options = {}) {
  const Scratch scratch;
  options.insert(options.begin(),
                 {"run", test_image("cases"), "--uart-in", scratch.write("in", input + "\n"),
                  "--stats", scratch.path("stats")});
  return {run_cvp(options), scratch.read("stats")};
}

}  // namespace cvp::test
