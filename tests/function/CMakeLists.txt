tenrill_test(function_test SOURCES jit_test.cpp control_flow_test.cpp LABELS core)
