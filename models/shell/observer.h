#pragma once

#include "models/shell/shell.h"

namespace cvp {

// Sees what an Accelerator does, and changes nothing: it may only peek at the shell.
class AcceleratorObserver {
 public:
  virtual ~AcceleratorObserver() = default;

  // After the access, and after the jobs that it started were told.
  virtual void accessed(uint32_t /*offset*/, bool /*write*/) {}
  virtual void job_started(unsigned stream, const Job& job, uint64_t ps) = 0;
  // A reset ends a job as if it were aborted.
  virtual void job_ended(unsigned stream, uint32_t errors, uint64_t ps) = 0;
  virtual void interrupt_changed(bool level, uint64_t ps) = 0;
};

}  // namespace cvp
