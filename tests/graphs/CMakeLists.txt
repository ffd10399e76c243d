texflow_test_program(graphs texflow_io_internal)
# The catalog's examples name files from the project's root.
set_tests_properties(graphs PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
