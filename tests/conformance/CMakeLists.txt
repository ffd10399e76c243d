find_package(OpenCV REQUIRED COMPONENTS ximgproc)
texflow_test_program(conformance opencv_ximgproc)
texflow_sources(texflow-test-conformance ${PROJECT_SOURCE_DIR}/tests/support/conformance)
find_package(OpenCV REQUIRED COMPONENTS calib3d)
target_link_libraries(texflow-test-conformance PRIVATE opencv_calib3d)

# Built as texflow-fuzz-text is.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(texflow-fuzz-cube fuzz/cube_entry.cpp)
  texflow_defaults(texflow-fuzz-cube)
  target_link_libraries(texflow-fuzz-cube PRIVATE texflow_internal -fsanitize=fuzzer)
endif()
