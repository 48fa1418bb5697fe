# What `make test-threads` runs under TSan: those of the other folders' tests that use threads.
if(NOT TENRILL_SANITIZE STREQUAL "thread")
  return()
endif()

add_custom_target(threaded_tests)
add_dependencies(threaded_tests soak)
add_test(NAME threads.soak COMMAND soak 30)

# threaded_test(PROGRAM FILTER [REFERENCE ...])
function(threaded_test program filter)
  add_dependencies(threaded_tests ${program})
  add_test(NAME threads.${program} COMMAND ${program} --gtest_filter=${filter})
  list(TRANSFORM ARGN PREPEND reference_)
  set_tests_properties(threads.${program} PROPERTIES FIXTURES_REQUIRED "${ARGN}"
                                                     FAIL_REGULAR_EXPRESSION "Running 0 tests")
endfunction()

threaded_test(ownership_tests *)
threaded_test(distribute_test *)
threaded_test(c_test *Thread*)
threaded_test(context_test *Thread*:KernelCache.AnOpThatBlocks*)
threaded_test(function_test *Thread*)
threaded_test(graph_test *Thread*)
threaded_test(state_test *Thread*)
threaded_test(data_test Pipeline.* data)
threaded_test(nn_test Predict.*)
threaded_test(serve_test Calls.* models)
threaded_test(optimizer_test Service.* models optimizer)
