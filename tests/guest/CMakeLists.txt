texflow_test_program(guest OpenCL::OpenCL)
if(TEXFLOW_HAS_CUDA)
  texflow_sources(texflow-test-guest cuda)
endif()
