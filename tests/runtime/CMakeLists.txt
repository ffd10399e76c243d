texflow_test_program(runtime texflow_io_internal)
add_dependencies(texflow-test-runtime texflow-mocks)
# The catalog's examples name files from the project's root.
target_compile_definitions(texflow-test-runtime PRIVATE TEXFLOW_ROOT="${PROJECT_SOURCE_DIR}")
