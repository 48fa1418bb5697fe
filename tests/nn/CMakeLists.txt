tenrill_test(
  nn_test
  SOURCES callbacks_test.cpp described.cpp described_layers.cpp described_training.cpp fit_test.cpp
          layers_test.cpp misuse_test.cpp models_test.cpp objectives_test.cpp optimizers_test.cpp
          training_test.cpp
  LABELS core
  REFERENCE nn)
target_link_libraries(nn_test PRIVATE nlohmann_json::nlohmann_json)
tenrill_misuse_test(nn_test nn)

# oneDNN is on by default on some processors and not on others.
foreach(setting 0 1)
  add_test(NAME nn_onednn_${setting}_test COMMAND nn_test --gtest_filter=-Misuse.*)
  set_tests_properties(
    nn_onednn_${setting}_test PROPERTIES LABELS slow FIXTURES_REQUIRED reference_nn
                                         ENVIRONMENT TF_ENABLE_ONEDNN_OPTS=${setting})
endforeach()

foreach(program export_peer long_run)
  add_executable(${program} ${program}.cpp)
  tenrill_compile_options(${program})
  target_compile_options(${program} PRIVATE -O0)
  target_link_libraries(${program} PRIVATE tenrill::tenrill)
endforeach()
tenrill_python_test(python_export_test ${CMAKE_CURRENT_SOURCE_DIR}/export_test.py
                    $<TARGET_FILE:export_peer>)
tenrill_python_test(long_run_test ${CMAKE_CURRENT_SOURCE_DIR}/long_run_test.py
                    $<TARGET_FILE:long_run>)
