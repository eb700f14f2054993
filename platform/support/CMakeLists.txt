ciphervp_add_library(cvp_support SOURCES input_file.cpp output_file.cpp text.cpp PUBLIC fmt::fmt
                     PRIVATE Boost::headers)
