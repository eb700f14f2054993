# Verilates SOURCES into FOLDER. The names of Verilator's files depend on the design, so
# design.cpp includes them all and gives the build one name to compile.
file(REMOVE_RECURSE ${FOLDER})
execute_process(
  COMMAND ${VERILATOR} --cc --prefix Vtop --top-module ${TOP} --Mdir ${FOLDER} -O3
          --x-assign fast --x-initial fast --unroll-count 256 ${SOURCES}
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB parts RELATIVE ${FOLDER} ${FOLDER}/*.cpp)
list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${FOLDER}/design.cpp ${parts})
