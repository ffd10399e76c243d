texflow_test_program(reports)
target_sources(texflow-test-reports PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/conformance/staging.cpp)
# The catalog's examples name files from the project's root.
target_compile_definitions(texflow-test-reports PRIVATE TEXFLOW_ROOT="${PROJECT_SOURCE_DIR}")
