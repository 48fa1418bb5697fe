# Debian's OpenCV has its CMake files only in the package that needs every module.
find_path(TENRILL_OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(TENRILL_OPENCV_CORE opencv_core REQUIRED)
find_library(TENRILL_OPENCV_IMGPROC opencv_imgproc REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

tenrill_test(adapters_test SOURCES eigen_test.cpp opencv_test.cpp)
target_include_directories(adapters_test SYSTEM PRIVATE ${TENRILL_OPENCV_INCLUDE_DIR})
target_link_libraries(adapters_test PRIVATE Eigen3::Eigen ${TENRILL_OPENCV_CORE}
                                            ${TENRILL_OPENCV_IMGPROC})
