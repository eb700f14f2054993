# Verilates SOURCES into FOLDER. The names of Verilator's files depend on the design, so design.cpp
# and waves.cpp include them all and give the build fixed names to compile.
file(REMOVE_RECURSE ${FOLDER})
if(WAVES)
  set(tracing --trace-fst --no-trace-params --trace-max-array 256 --trace-max-width 4096)
endif()
execute_process(
  COMMAND ${VERILATOR} --cc --prefix Vtop --top-module ${TOP} --Mdir ${FOLDER} -O3
          --x-assign fast --x-initial fast --unroll-count 256 ${tracing} ${SOURCES}
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB design RELATIVE ${FOLDER} ${FOLDER}/*.cpp)
list(TRANSFORM design REPLACE "(.+)" "#include \"\\1\"\n")
set(waves ${design})
list(FILTER design EXCLUDE REGEX __Trace__)
list(FILTER waves INCLUDE REGEX __Trace__)
file(WRITE ${FOLDER}/design.cpp ${design})
file(WRITE ${FOLDER}/waves.cpp ${waves})
