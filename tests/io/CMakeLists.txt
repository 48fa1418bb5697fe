tenrill_test(npy_test SOURCES load_test.cpp refuse_test.cpp save_test.cpp REFERENCE npy)
# Needs 5 GB of memory and as much room in the temporary folder.
tenrill_test(npy_large_test SOURCES large_test.cpp LABELS slow)
foreach(test npy_test npy_large_test)
  target_compile_definitions(${test} PRIVATE TENRILL_PYTHON="${TENRILL_PYTHON}")
endforeach()

tenrill_test(checkpoint_test SOURCES checkpoint_test.cpp events_test.cpp)
tenrill_test(export_test SOURCES export_test.cpp LABELS core)

add_executable(training_files_peer training_files_peer.cpp)
tenrill_compile_options(training_files_peer)
target_compile_options(training_files_peer PRIVATE -O0)
target_link_libraries(training_files_peer PRIVATE tenrill::tenrill)
tenrill_python_test(training_files_test ${CMAKE_CURRENT_SOURCE_DIR}/training_files_test.py
                    $<TARGET_FILE:training_files_peer>)
