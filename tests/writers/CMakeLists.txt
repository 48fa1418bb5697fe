tenrill_test(writers_test SOURCES checkpoints_test.cpp every_writer_test.cpp interrupted.cpp
                                  writers.cpp)
add_test(NAME writers_full_disk_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/small_disk.sh
                                             $<TARGET_FILE:writers_test> --gtest_filter=*FullDisk*)
set_tests_properties(writers_full_disk_test PROPERTIES SKIP_RETURN_CODE 77)
