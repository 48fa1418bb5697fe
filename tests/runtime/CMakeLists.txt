# The runtime loads once in a process, so these tests start a small program for each case.

add_library(probe_main OBJECT probe.cpp)
tenrill_compile_options(probe_main)
target_include_directories(probe_main PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_executable(probe $<TARGET_OBJECTS:probe_main>)
target_link_libraries(probe PRIVATE tenrill::tenrill)

# The same on a static tenrill whose build had no runtime, so that the search goes further.
add_executable(
  probe_without_runtime $<TARGET_OBJECTS:probe_main> ${PROJECT_SOURCE_DIR}/src/capi/search.cpp
                        "$<FILTER:$<TARGET_OBJECTS:tenrill_objects>,EXCLUDE,/capi/search\\.cpp>")
tenrill_compile_options(probe_without_runtime)
target_compile_definitions(probe_without_runtime PRIVATE TENRILL_BUILD_RUNTIME="")
target_include_directories(probe_without_runtime PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                         ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(probe_without_runtime
                      PRIVATE $<TARGET_PROPERTY:tenrill_objects,INTERFACE_LINK_LIBRARIES>)

foreach(name old_tensorflow not_tensorflow no_memfd)
  add_library(${name} MODULE stand_ins/${name}.cpp)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

set(environment
    PROBE=$<TARGET_FILE:probe> PROBE_WITHOUT_RUNTIME=$<TARGET_FILE:probe_without_runtime>
    STAND_INS=${CMAKE_CURRENT_BINARY_DIR} RUNTIME=${TENRILL_RUNTIME_LIBRARY})
if(TENRILL_SHARED)
  list(APPEND environment LIBRARY=$<TARGET_SONAME_FILE:tenrill>)
endif()
foreach(name search unusable settings)
  tenrill_python_test(runtime.${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_property(TEST runtime.${name} APPEND PROPERTY ENVIRONMENT ${environment})
endforeach()

tenrill_test(moved_variables_test SOURCES moved_variables_test.cpp LABELS core)
