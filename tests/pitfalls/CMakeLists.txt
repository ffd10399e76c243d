texflow_test_program(pitfalls)
target_sources(texflow-test-pitfalls PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/conformance/staging.cpp)
# The catalog's examples name files from the project's root.
target_compile_definitions(texflow-test-pitfalls PRIVATE TEXFLOW_ROOT="${PROJECT_SOURCE_DIR}")
