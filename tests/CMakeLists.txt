find_package(GTest REQUIRED)

set(reference_dir ${CMAKE_CURRENT_BINARY_DIR}/reference)

add_library(test_support OBJECT support/support.cpp support/trials.cpp support/wrong_inputs.cpp)
tenrill_compile_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                                               ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC GTest::gmock_main)
target_compile_definitions(test_support PRIVATE TENRILL_REFERENCE_DIR="${reference_dir}"
                                                TENRILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# tenrill_test(NAME SOURCES ... [PRIVATE] [LABELS ...] [REFERENCE ...])
# One GoogleTest program. PRIVATE gives it the private layers; otherwise it links the library as
# users do. REFERENCE names the scripts in reference/ whose output it reads.
function(tenrill_test name)
  cmake_parse_arguments(arg "PRIVATE" "" "SOURCES;LABELS;REFERENCE" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  tenrill_compile_options(${name})
  # Optimising tests makes them slow to compile and no faster to run.
  target_compile_options(${name} PRIVATE -O0)
  if(arg_PRIVATE)
    target_link_libraries(${name} PRIVATE test_support tenrill_objects)
  else()
    target_link_libraries(${name} PRIVATE test_support tenrill::tenrill)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_filter=-Misuse.*)
  list(TRANSFORM arg_REFERENCE PREPEND reference_)
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" FIXTURES_REQUIRED
                                                                 "${arg_REFERENCE}")
endfunction()

# tenrill_misuse_test(PROGRAM REFERENCE)
# The tests of such a program that are in the suite Misuse. oneDNN's kernels fail in their own ways.
function(tenrill_misuse_test program reference)
  foreach(setting 0 1)
    add_test(NAME misuse.${reference}_onednn_${setting} COMMAND ${program} --gtest_filter=Misuse.*)
    set_tests_properties(
      misuse.${reference}_onednn_${setting}
      PROPERTIES LABELS slow FIXTURES_REQUIRED reference_${reference}
                 ENVIRONMENT TF_ENABLE_ONEDNN_OPTS=${setting})
  endforeach()
endfunction()

# tenrill_python_test(NAME SCRIPT [ARGUMENT ...])
# A script that runs in the reference environment, which keeps its caches out of the home folder.
function(tenrill_python_test name)
  add_test(NAME ${name} COMMAND ${TENRILL_PYTHON} -B ${ARGN})
  set_tests_properties(
    ${name} PROPERTIES ENVIRONMENT
                       "TF_CPP_MIN_LOG_LEVEL=3;KERAS_HOME=${PROJECT_BINARY_DIR}/keras;LD_PRELOAD=")
endfunction()

# Each reference/make_NAME.py writes Python's files and answers into a folder that tests find with
# reference_path("NAME/...").
file(GLOB reference_scripts CONFIGURE_DEPENDS reference/make_*.py)
foreach(script IN LISTS reference_scripts)
  string(REGEX REPLACE ".*/make_(.*)\\.py$" "\\1" name ${script})
  tenrill_python_test(reference_${name} ${script} ${reference_dir}/${name})
  set_tests_properties(reference_${name} PROPERTIES FIXTURES_SETUP reference_${name})
  # Some of oneDNN's answers are wrong, and whether it is on depends on the processor.
  set_property(TEST reference_${name} APPEND PROPERTY ENVIRONMENT TF_ENABLE_ONEDNN_OPTS=0)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
