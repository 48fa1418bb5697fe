add_library(fuzz_targets OBJECT targets.cpp mutated_json.cpp)
tenrill_compile_options(fuzz_targets)
target_compile_options(fuzz_targets PRIVATE -O0)
target_link_libraries(fuzz_targets PRIVATE test_support tenrill_objects)

tenrill_test(corpus_test PRIVATE SOURCES corpus_test.cpp LABELS core ownership)
target_link_libraries(corpus_test PRIVATE fuzz_targets tenrill_literals)

if(TENRILL_SANITIZE MATCHES "fuzzer")
  add_executable(fuzzer fuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT fuzzer.cpp) # only so that it is compiled and linted
endif()
tenrill_compile_options(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_targets tenrill_literals test_support tenrill_objects)
