tenrill_test(function_test SOURCES jit_test.cpp control_flow_test.cpp LABELS core)
tenrill_test(step_test SOURCES step_test.cpp PRIVATE LABELS core)
