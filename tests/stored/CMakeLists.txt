tenrill_test(stored_test SOURCES stored_test.cpp)

add_executable(write_stored write_stored.cpp)
tenrill_compile_options(write_stored)
target_compile_options(write_stored PRIVATE -O0)
target_include_directories(write_stored PRIVATE ..)
target_link_libraries(write_stored PRIVATE tenrill::tenrill)
