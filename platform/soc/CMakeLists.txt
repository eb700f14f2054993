ciphervp_add_library(cvp_soc
  SOURCES bus.cpp clint.cpp cpu.cpp host.cpp image.cpp iss.cpp outcome.cpp plic.cpp ram.cpp soc.cpp
          target.cpp uart.cpp
  PUBLIC cvp_cpu cvp_support PkgConfig::systemc
  PRIVATE PkgConfig::elf)
