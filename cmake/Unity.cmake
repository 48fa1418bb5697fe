# Compiles a target's files in one folder as one unit. Alone, a file spends most of its time on the
# standard headers. docs/architecture.md has the rules that this puts on the code.

option(TENRILL_UNITY "Compile each folder as one unit; OFF rebuilds less after an edit" ON)

# Whole folders, not batches: a new file would move a batch's ends, and make other files clash.
# CMake leaves out a file that has its own compile options or SKIP_UNITY_BUILD_INCLUSION.
function(tenrill_join_sources target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(LENGTH sources count)
  if(NOT TENRILL_UNITY OR count LESS 2)
    # Also under a parent project's CMAKE_UNITY_BUILD, whose batches would mix folders.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()
