ciphervp_add_library(cvp_soc
  SOURCES bus.cpp clint.cpp cpu.cpp host.cpp image.cpp iss.cpp outcome.cpp plic.cpp ram.cpp soc.cpp
          soc_probe.cpp target.cpp uart.cpp file_port.cpp slots.cpp unit_model.cpp
          misuse.cpp timeline.cpp
  PUBLIC cvp_accelerator cvp_cosim cvp_cpu cvp_support PkgConfig::systemc
  PRIVATE cvp_symbols PkgConfig::elf)
