ciphervp_add_library(cvp_support SOURCES output_file.cpp text.cpp PUBLIC fmt::fmt
                     PRIVATE Boost::headers)
