# Sets up libtensorflow, and Python TensorFlow for the tests. Defines:
#   TENRILL_RUNTIME_LIBRARY      the library's absolute path; empty if there is none
#   TENRILL_RUNTIME_INCLUDE_DIR  a folder that holds only its tensorflow/, tsl/ and xla/ headers
#   TENRILL_PRIVATE_RUNTIME      its prefix, if it is a movable copy that can be installed
#   TENRILL_PYTHON               the tests' interpreter

if(PROJECT_IS_TOP_LEVEL)
  set(deps_default "${PROJECT_SOURCE_DIR}/.deps")
else()
  set(deps_default "${PROJECT_BINARY_DIR}/deps")
endif()
set(TENRILL_DEPS_DIR "${deps_default}" CACHE PATH "Where set-up puts downloads, or finds earlier ones")
option(TENRILL_FETCH_RUNTIME "Download libtensorflow unless TENRILL_RUNTIME_LIBRARY is set" ON)
set(TENRILL_RUNTIME_VERSION 2.18.0 CACHE STRING "The libtensorflow to download")
set(TENRILL_RUNTIME_LIBRARY "" CACHE FILEPATH "A libtensorflow to use instead of downloading one")
set(TENRILL_PYTHON "" CACHE FILEPATH "A Python with TensorFlow to use instead of downloading one")

function(tenrill_run_setup script)
  execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/scripts/${script}" ${ARGN}
                  RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "scripts/${script} failed; its message is above. See docs/install.md.")
  endif()
endfunction()

# A conda prefix's include/ also holds protobuf and Abseil, which would shadow the system's.
function(tenrill_expose_runtime_headers prefix folder)
  file(MAKE_DIRECTORY "${folder}")
  foreach(name tensorflow tsl xla)
    file(REMOVE "${folder}/${name}")
    if(IS_DIRECTORY "${prefix}/include/${name}")
      file(CREATE_LINK "${prefix}/include/${name}" "${folder}/${name}" SYMBOLIC)
    endif()
  endforeach()
endfunction()

if(TENRILL_RUNTIME_LIBRARY)
  cmake_path(ABSOLUTE_PATH TENRILL_RUNTIME_LIBRARY NORMALIZE)
  if(NOT EXISTS "${TENRILL_RUNTIME_LIBRARY}" OR IS_DIRECTORY "${TENRILL_RUNTIME_LIBRARY}")
    message(FATAL_ERROR "TENRILL_RUNTIME_LIBRARY is \"${TENRILL_RUNTIME_LIBRARY}\", which is not "
                        "a file. Give the path of libtensorflow.so.2.")
  endif()
elseif(TENRILL_FETCH_RUNTIME)
  tenrill_run_setup(setup-runtime.sh "${TENRILL_DEPS_DIR}" ${TENRILL_RUNTIME_VERSION})
  set(TENRILL_RUNTIME_LIBRARY
      "${TENRILL_DEPS_DIR}/libtensorflow-${TENRILL_RUNTIME_VERSION}/lib/libtensorflow.so.2")
endif()

set(TENRILL_RUNTIME_INCLUDE_DIR "")
set(TENRILL_PRIVATE_RUNTIME "")
if(TENRILL_RUNTIME_LIBRARY)
  message(STATUS "tenrill: the runtime is ${TENRILL_RUNTIME_LIBRARY}")
  cmake_path(GET TENRILL_RUNTIME_LIBRARY PARENT_PATH runtime_lib_dir)
  cmake_path(GET runtime_lib_dir PARENT_PATH runtime_prefix)
  set(TENRILL_RUNTIME_INCLUDE_DIR "${PROJECT_BINARY_DIR}/runtime-include")
  tenrill_expose_runtime_headers("${runtime_prefix}" "${TENRILL_RUNTIME_INCLUDE_DIR}")
  if(EXISTS "${runtime_prefix}/tenrill-runtime.txt")
    set(TENRILL_PRIVATE_RUNTIME "${runtime_prefix}")
  endif()
elseif(TENRILL_BUILD_TESTS OR TENRILL_BUILD_BENCHMARKS)
  message(FATAL_ERROR "The tests and benchmarks need a runtime: set TENRILL_RUNTIME_LIBRARY, or "
                      "turn TENRILL_FETCH_RUNTIME on.")
else()
  message(STATUS "tenrill: building without a runtime; programs will look for one when they run")
endif()

# For scripts/pack-dotnet.sh.
file(CONFIGURE OUTPUT package/private-runtime.txt CONTENT "${TENRILL_PRIVATE_RUNTIME}")

if(TENRILL_BUILD_TESTS AND NOT TENRILL_PYTHON)
  tenrill_run_setup(setup-python.sh "${TENRILL_DEPS_DIR}")
  set(TENRILL_PYTHON "${TENRILL_DEPS_DIR}/python/bin/python")
endif()
