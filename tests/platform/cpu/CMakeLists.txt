ciphervp_add_test(cpu SOURCES hart_test.cpp isa_test.cpp rig.cpp LIBRARIES cvp_cpu)
