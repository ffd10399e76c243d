# Stand-ins for drivers and libraries that this machine lacks. Tests find them in `mocks`, beside the programs.
add_custom_target(texflow-mocks)

function(texflow_mock source file)
  set(target texflow-mock-${source})
  add_library(${target} MODULE ${source}.cpp)
  texflow_defaults(${target})
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:texflow_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(${target} SYSTEM PRIVATE ${TEXFLOW_OPENCL_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS} ${ARGN})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file} CXX_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mocks)
  add_dependencies(texflow-mocks ${target})
endfunction()

texflow_mock(opencl_gpu opencl_gpu.so)
if(TEXFLOW_HAS_CUDA)
  texflow_mock(cuda_driver libcuda.so.1)
  texflow_mock(nvrtc nvrtc.so)
endif()
if(TEXFLOW_NVJPEG_INCLUDE_DIR)
  texflow_mock(nvjpeg nvjpeg.so ${TEXFLOW_NVJPEG_INCLUDE_DIR})
endif()
