ciphervp_add_library(cvp_symbols SOURCES backtrace.cpp symbols.cpp PRIVATE fmt::fmt PkgConfig::elf)
