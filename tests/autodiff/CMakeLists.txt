tenrill_test(rules_test PRIVATE SOURCES rules_test.cpp rule_case.cpp LABELS core REFERENCE gradients)
target_link_libraries(rules_test PRIVATE op_cases)
tenrill_test(autodiff_test SOURCES tape_test.cpp control_test.cpp LABELS core)
