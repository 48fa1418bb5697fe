cmake_minimum_required(VERSION 3.25)
project(
  tenrill
  VERSION 0.1.0
  DESCRIPTION "TensorFlow for C++20, over the libtensorflow C API"
  LANGUAGES CXX)

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

option(TENRILL_SHARED "Build libtenrill as a shared library" ON)
option(TENRILL_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
  enable_language(C) # for the C ABI's example and tests
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_C_EXTENSIONS OFF)
  option(TENRILL_BUILD_TESTS "Build the tests (needs GoogleTest; sets up Python TensorFlow)" OFF)
  option(TENRILL_BUILD_BENCHMARKS "Build the benchmarks" OFF)
  set(TENRILL_SHARED_MODELS "${PROJECT_SOURCE_DIR}/../shared/models"
      CACHE PATH "Third-party models with Python's answers; their tests are skipped without it")
else()
  set(TENRILL_BUILD_TESTS OFF)
  set(TENRILL_BUILD_BENCHMARKS OFF)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(GNUInstallDirs)
include(cmake/Unity.cmake)
include(cmake/CompileOptions.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Runtime.cmake)

add_subdirectory(src)

if(TENRILL_INSTALL)
  include(cmake/Install.cmake)
endif()
if(TENRILL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(scripts/tests)
  include(cmake/DocsTest.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  if(TENRILL_INSTALL)
    include(cmake/Package.cmake)
  endif()
endif()
if(TENRILL_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
