# Runs the xunit tests of dotnet/Tenrill.Tests on this build's libraries.

find_program(TENRILL_DOTNET dotnet)
# A sanitizer's runtime has to be in the program, which .NET's is not built with.
if(NOT TENRILL_DOTNET OR TENRILL_SANITIZE)
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR})
tenrill_python_test(dotnet.docs ${PROJECT_SOURCE_DIR}/scripts/csharp_docs.py ${folder}/Docs.cs)
set_tests_properties(dotnet.docs PROPERTIES FIXTURES_SETUP dotnet_docs)

add_test(NAME dotnet.xunit
         COMMAND ${TENRILL_DOTNET} test ${PROJECT_SOURCE_DIR}/dotnet/Tenrill.Tests -c Release
                 --disable-build-servers -p:DocsTests=${folder}/Docs.cs)
set_tests_properties(dotnet.xunit PROPERTIES FIXTURES_REQUIRED "dotnet_docs;reference_dotnet"
                                             RESOURCE_LOCK dotnet)
set_property(
  TEST dotnet.xunit
  PROPERTY ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:tenrill_c> TEST_SOURCE=${PROJECT_SOURCE_DIR}
           TEST_REFERENCE=${reference_dir}/dotnet TEST_SHARED_MODELS=${TENRILL_SHARED_MODELS})
