#include <catch2/catch.hpp>

#include "tests/support/process.h"

using namespace cvp::test;

TEST_CASE("the driver's own checks pass") {
  const std::string accel = GENERATE("rc4-design2", "rc4-design2:rtl", "rc4-design2:lockstep");
  const Finished run = run_cvp({"run", test_image("driver"), "--accel", accel, "--accel", accel});
  CAPTURE(accel, run.err);
  CHECK(run.out == "ok\n");
  CHECK(run.status == 0);
}

TEST_CASE("noise in the registers harms nothing, and reads the same on model and RTL") {
  const Finished model = run_cvp({"run", test_image("register_noise"), "--accel", "rc4-design2"});
  const Finished rtl = run_cvp({"run", test_image("register_noise"), "--accel", "rc4-design2:rtl"});
  CHECK(model.status == 0);
  CHECK(rtl.status == 0);
  CHECK(model.out.size() == 9);
  CHECK(model.out == rtl.out);
}
