# The warnings and sanitizers that every target of the project is built with.

# CI keeps exactly this configuration free of warnings. Starting it with -Werror lets `make test`
# reuse what `make build` compiled, while another compiler's new warning stops nobody's build.
set(werror_default OFF)
if(PROJECT_IS_TOP_LEVEL
   AND CMAKE_BUILD_TYPE STREQUAL "Release"
   AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  set(werror_default ON)
endif()
option(TENRILL_WERROR "Treat warnings as errors" ${werror_default})
set(TENRILL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

function(tenrill_compile_options target)
  tenrill_join_sources(${target})
  target_compile_options(
    ${target}
    PRIVATE -Wall
            -Wextra
            -Wpedantic
            -Wshadow
            -Wconversion
            $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>
            $<$<COMPILE_LANGUAGE:CXX>:-Woverloaded-virtual>
            -Wimplicit-fallthrough
            -Wformat=2
            # Options are aggregates, and callers name only the members they change.
            -Wno-missing-field-initializers
            # A parent project that chose no build type still gets an optimised tenrill.
            $<$<CONFIG:>:-O2>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 reports an impossible overlap in `"literal" + std::string`.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12's own stable_sort calls a function that it marks as deprecated.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  if(TENRILL_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(TENRILL_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${TENRILL_SANITIZE}
                                             -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # Public, because the sanitizer's runtime has to be linked into the executable.
    target_link_options(${target} PUBLIC -fsanitize=${TENRILL_SANITIZE})
  endif()
  # The C library has a version script of its own, which hides as much.
  if(TENRILL_SANITIZE STREQUAL "thread" AND NOT target STREQUAL "tenrill_c")
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/hide_templates.map)
  endif()
endfunction()
