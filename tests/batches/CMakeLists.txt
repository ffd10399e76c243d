texflow_test_program(batches)
# The catalog's examples name files from the project's root.
set_tests_properties(batches PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
