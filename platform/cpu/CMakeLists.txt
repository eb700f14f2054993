ciphervp_add_library(cvp_cpu
  SOURCES compressed.cpp csr.cpp disassembler.cpp execute.cpp hart.cpp instructions.cpp
          interpreter.cpp memory.cpp pmp.cpp profiler.cpp timing.cpp trap.cpp
  PRIVATE cvp_support tomlplusplus::tomlplusplus)
