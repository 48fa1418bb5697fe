tenrill_test(serve_test SOURCES saved_model_test.cpp frozen_graph_test.cpp mistakes_test.cpp
                                process_test.cpp cases.cpp LABELS core REFERENCE models)

tenrill_test(optimizer_test SOURCES optimizer_test.cpp tune_test.cpp service_test.cpp
                                    prepared_call_test.cpp call_runs.cpp cases.cpp
             LABELS core REFERENCE models optimizer)

# A sanitizer brings its own operator new.
if(NOT TENRILL_SANITIZE)
  tenrill_test(allocations_test SOURCES allocations_test.cpp LABELS core REFERENCE models)
endif()

tenrill_test(third_party_models_test SOURCES third_party_test.cpp cases.cpp LABELS core)
target_compile_definitions(third_party_models_test
                           PRIVATE TENRILL_SHARED_MODELS="${TENRILL_SHARED_MODELS}")
set_tests_properties(third_party_models_test PROPERTIES SKIP_REGULAR_EXPRESSION
                                                        "\\[  PASSED  \\] 0 tests\\.\n\\[  SKIPPED")

tenrill_test(io_ops_test PRIVATE SOURCES io_ops_test.cpp LABELS core REFERENCE io_ops models)
