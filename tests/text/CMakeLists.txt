texflow_test_program(text)
