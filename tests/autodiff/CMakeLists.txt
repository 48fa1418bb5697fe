tenrill_test(autodiff_test SOURCES tape_test.cpp control_test.cpp LABELS core)

tenrill_test(rules_test PRIVATE SOURCES rules_test.cpp rule_case.cpp coverage_test.cpp LABELS core
             REFERENCE gradients)
target_link_libraries(rules_test PRIVATE op_cases)
set_property(SOURCE coverage_test.cpp PROPERTY COMPILE_DEFINITIONS
                                               TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}")
