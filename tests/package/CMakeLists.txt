# Outside projects that use tenrill as an installed package or through FetchContent.

# Never built: it gives the linter and editors compile commands for those projects' sources.
file(GLOB consumer_sources CONFIGURE_DEPENDS consumer/*.cpp)
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL ${consumer_sources})
target_link_libraries(consumer_sources PRIVATE tenrill::tenrill)
find_path(opencv_include_dir opencv2/dnn.hpp PATH_SUFFIXES opencv4)
if(opencv_include_dir)
  target_include_directories(consumer_sources SYSTEM PRIVATE "${opencv_include_dir}")
endif()

# Only a private runtime is installed, and a sanitizer's own malloc rules out jemalloc.
if(NOT TENRILL_INSTALL OR NOT TENRILL_PRIVATE_RUNTIME OR TENRILL_SANITIZE)
  message(STATUS "tenrill: no package tests; they need the install rules, a runtime that set-up "
                 "made, and no sanitizer")
  return()
endif()

set(environment
    "CHECKOUT=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}"
    "RUNTIME=${TENRILL_RUNTIME_LIBRARY}" "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
    "PYTHON=${TENRILL_PYTHON}")

# package_test(NAME COMMAND SCRIPT [ARGUMENT ...] [LABELS ...] [PROPERTIES ...])
function(package_test name)
  cmake_parse_arguments(arg "" "" "COMMAND;LABELS;PROPERTIES" ${ARGN})
  add_test(NAME package.${name} COMMAND bash ${arg_COMMAND}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS
                                                  "package;${arg_LABELS}" ${arg_PROPERTIES})
endfunction()

package_test(install COMMAND installed_test.sh install PROPERTIES FIXTURES_SETUP prefix)
package_test(remove COMMAND installed_test.sh remove PROPERTIES FIXTURES_CLEANUP prefix)
package_test(command COMMAND installed_test.sh command PROPERTIES FIXTURES_REQUIRED prefix)
package_test(pkg_config COMMAND installed_test.sh c PROPERTIES FIXTURES_REQUIRED prefix)
package_test(find_package COMMAND installed_test.sh build
             PROPERTIES FIXTURES_REQUIRED prefix FIXTURES_SETUP programs)
foreach(program alone opencv_protobuf_curl jemalloc jemalloc_protobuf)
  package_test(${program} COMMAND installed_test.sh run ${program})
  set_tests_properties(package.${program} PROPERTIES FIXTURES_REQUIRED "prefix;programs")
endforeach()

find_program(TENRILL_DOTNET dotnet)
if(TENRILL_DOTNET AND TENRILL_SHARED)
  package_test(nuget COMMAND nuget_test.sh installed
               PROPERTIES FIXTURES_REQUIRED prefix RESOURCE_LOCK dotnet)
  package_test(nuget_runtime COMMAND nuget_test.sh packed LABELS slow PROPERTIES RESOURCE_LOCK dotnet)
endif()

package_test(fetch_content COMMAND fetch_content_test.sh LABELS slow)
package_test(static COMMAND static_test.sh LABELS slow)
package_test(deb COMMAND cpack_test.sh DEB LABELS slow)
package_test(tarball COMMAND cpack_test.sh TGZ LABELS slow)
