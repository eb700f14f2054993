# Gives a host target the project's warnings, and includes that start at the project's root.
function(ciphervp_host_target name)
  target_compile_options(${name} PRIVATE -Wall -Wextra)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# Makes FILE, with TARGET, from all of a design's RTL: what `cvp synth` reads.
function(ciphervp_bundle_rtl target file)
  add_custom_command(OUTPUT ${file} COMMAND ${CMAKE_COMMAND} -E cat ${ARGN} > ${file}
                     DEPENDS ${ARGN} VERBATIM)
  target_sources(${target} PRIVATE ${file})
endfunction()

# ciphervp_add_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(ciphervp_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  ciphervp_host_target(${name})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
