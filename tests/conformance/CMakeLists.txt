find_package(OpenCV REQUIRED COMPONENTS ximgproc)
texflow_test_program(conformance opencv_ximgproc)
texflow_sources(texflow-test-conformance ${PROJECT_SOURCE_DIR}/tests/support/conformance)
