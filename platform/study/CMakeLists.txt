ciphervp_add_library(cvp_study SOURCES child_process.cpp comparison.cpp crypt.cpp PUBLIC cvp_soc)
