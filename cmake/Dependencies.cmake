find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem program_options)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
# Shared, libdw and its decompressors would add a third of a millisecond to every start.
find_library(CIPHERVP_LIBDW libdw.a REQUIRED)
pkg_check_modules(systemc REQUIRED IMPORTED_TARGET systemc)

# Debian builds SystemC as C++17; without this, C++20 code asks for another ABI tag.
target_compile_definitions(PkgConfig::systemc INTERFACE SC_CPLUSPLUS=201703L)
