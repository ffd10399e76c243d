find_package(Catch2 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc)

add_library(texflow_test_support STATIC)
texflow_defaults(texflow_test_support)
texflow_sources(texflow_test_support support)
target_link_libraries(texflow_test_support PUBLIC texflow_internal Catch2::Catch2 opencv_core opencv_imgproc)

# One program for each folder, named texflow-test-<folder>.
function(texflow_test_program name)
  add_executable(texflow-test-${name})
  texflow_defaults(texflow-test-${name})
  texflow_sources(texflow-test-${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(texflow-test-${name} PRIVATE texflow_test_support ${ARGN})
  add_test(NAME ${name} COMMAND texflow-test-${name})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
