texflow_test_program(conformance)
texflow_sources(texflow-test-conformance ${PROJECT_SOURCE_DIR}/tests/support/conformance)
