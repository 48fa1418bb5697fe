tenrill_test(rules_test PRIVATE SOURCES rules_test.cpp rule_case.cpp LABELS core REFERENCE gradients)
target_link_libraries(rules_test PRIVATE op_cases)
