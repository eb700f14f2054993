ciphervp_add_test(support SOURCES support_test.cpp LIBRARIES cvp_support)
