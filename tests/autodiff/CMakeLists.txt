tenrill_test(autodiff_test SOURCES tape_test.cpp control_test.cpp LABELS core)

tenrill_test(rules_test PRIVATE SOURCES rules_test.cpp rule_case.cpp coverage_test.cpp LABELS core
             REFERENCE gradients)
target_link_libraries(rules_test PRIVATE op_cases)
target_compile_definitions(rules_test PRIVATE TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}")

# oneDNN replaces these kernels, by default on some processors and not on others.
foreach(setting 0 1)
  add_test(NAME rules_onednn_${setting}_test
           COMMAND rules_test "--gtest_filter=*Conv*:*Pool*:*BatchNorm*:*/LRN*:*MatMul*:*/Softmax")
  set_tests_properties(
    rules_onednn_${setting}_test PROPERTIES LABELS slow FIXTURES_REQUIRED reference_gradients
                                            ENVIRONMENT TF_ENABLE_ONEDNN_OPTS=${setting})
endforeach()
