texflow_test_program(tuning)
target_compile_definitions(texflow-test-tuning PRIVATE STORED_FILES="${PROJECT_SOURCE_DIR}/tests/interface/stored")
