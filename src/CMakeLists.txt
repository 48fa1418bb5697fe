file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|c)/[^/]*$")

# The tests of private layers link these objects, since the shared library hides their symbols.
add_library(tenrill_objects OBJECT ${library_sources})
tenrill_compile_options(tenrill_objects)
set_target_properties(
  tenrill_objects
  PROPERTIES POSITION_INDEPENDENT_CODE ON
             CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(tenrill_objects PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                  ${CMAKE_CURRENT_SOURCE_DIR})
set(library_dependencies fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(tenrill_objects PUBLIC ${library_dependencies} protozero::protozero
                                             dlpack::dlpack libzip::headers hdf5::headers
                                             nlohmann_json::nlohmann_json)
# With -Bsymbolic-functions below, the library's calls to its own API are direct.
target_compile_options(tenrill_objects PRIVATE -fno-semantic-interposition)
target_compile_definitions(tenrill_objects PRIVATE TENRILL_VERSION="${PROJECT_VERSION}")
# This also keeps the file out of its folder's unit, so that tests/runtime can replace its object.
set_property(SOURCE capi/search.cpp PROPERTY COMPILE_DEFINITIONS
                                             TENRILL_BUILD_RUNTIME="${TENRILL_RUNTIME_LIBRARY}")
# The generated ops only call other functions, so optimising them further gains nothing.
file(GLOB generated_sources CONFIGURE_DEPENDS ops/generated/*.cpp)
set_property(SOURCE ${generated_sources} PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

if(TENRILL_SHARED)
  add_library(tenrill SHARED $<TARGET_OBJECTS:tenrill_objects>)
  # TensorFlow keeps pointers to our callbacks, so a host that unloads a plug-in must not unmap them.
  target_link_options(tenrill PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
else()
  add_library(tenrill STATIC $<TARGET_OBJECTS:tenrill_objects>)
endif()
add_library(tenrill::tenrill ALIAS tenrill)
tenrill_compile_options(tenrill)
# Options are aggregates that gain members, so C++ programs are compiled again for a new minor version.
set_target_properties(tenrill PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tenrill PUBLIC cxx_std_20)
target_include_directories(tenrill PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tenrill PRIVATE ${library_dependencies})

# The command's reader of literals, which the fuzzer and the benchmarks call too.
set(literal_sources cli/console.cpp cli/conversion.cpp cli/nested_list.cpp cli/value.cpp)
add_library(tenrill_literals OBJECT ${literal_sources})
tenrill_compile_options(tenrill_literals)
target_include_directories(tenrill_literals PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                   ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tenrill_literals PUBLIC fmt::fmt)

file(GLOB cli_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.cpp)
list(REMOVE_ITEM cli_sources ${literal_sources})
add_executable(tenrill_cli ${cli_sources})
tenrill_compile_options(tenrill_cli)
set_target_properties(tenrill_cli PROPERTIES OUTPUT_NAME tenrill)
target_link_libraries(tenrill_cli PRIVATE tenrill_literals tenrill::tenrill CLI11::CLI11
                                          nlohmann_json::nlohmann_json)

file(GLOB c_sources CONFIGURE_DEPENDS c/*.cpp)
add_library(tenrill_c SHARED ${c_sources})
add_library(tenrill::c ALIAS tenrill_c)
tenrill_compile_options(tenrill_c)
set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/c/symbols.map)
set_target_properties(tenrill_c PROPERTIES EXPORT_NAME c SOVERSION 1 LINK_DEPENDS ${symbols})
target_include_directories(tenrill_c PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tenrill_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(tenrill_c PRIVATE -fno-semantic-interposition)
target_link_options(tenrill_c PRIVATE LINKER:--version-script=${symbols} LINKER:-z,nodelete
                    LINKER:--no-undefined-version)
target_link_libraries(tenrill_c PRIVATE tenrill::tenrill fmt::fmt)
