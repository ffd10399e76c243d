add_subdirectory(large)

find_package(OpenCV QUIET COMPONENTS core imgproc photo)
if(NOT OpenCV_FOUND)
  message(STATUS "texflow: no OpenCV to check results against, so texflow-bench is not built")
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(texflow-bench)
texflow_defaults(texflow-bench)
target_compile_options(texflow-bench PRIVATE $<$<CONFIG:Release>:-Og>) # It only queues work, and builds faster so.
texflow_sources(texflow-bench . cells cvcuda measure results suites)
texflow_embed(texflow-bench apps/bench/cvcuda *.py)
target_link_libraries(texflow-bench PRIVATE texflow_io_internal opencv_core opencv_imgproc opencv_photo CLI11::CLI11
                      nlohmann_json::nlohmann_json OpenCL::OpenCL ${CMAKE_DL_LIBS})

if(TEXFLOW_HAS_CUDA)
  texflow_sources(texflow-bench cuda)
  # CUDA::nvrtc would bring the driver with it, and the program must start without one.
  target_link_libraries(texflow-bench PRIVATE CUDA::cudart ${CUDA_nvrtc_LIBRARY})

  # NPP is often installed apart from the toolkit, where FindCUDAToolkit does not look.
  find_path(TEXFLOW_NPP_INCLUDE_DIR npp.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  set(has_npp ${TEXFLOW_NPP_INCLUDE_DIR})
  foreach(part nppc nppial nppicc nppidei nppif nppig nppim nppist nppitc)
    find_library(TEXFLOW_${part}_LIBRARY ${part} HINTS ${CUDAToolkit_LIBRARY_DIR})
    list(APPEND npp_libraries ${TEXFLOW_${part}_LIBRARY})
    if(NOT TEXFLOW_${part}_LIBRARY)
      set(has_npp OFF)
    endif()
  endforeach()
endif()
target_compile_definitions(texflow-bench PRIVATE TEXFLOW_HAS_NPP=$<BOOL:${has_npp}>)
if(has_npp)
  texflow_sources(texflow-bench npp)
  target_include_directories(texflow-bench SYSTEM PRIVATE ${TEXFLOW_NPP_INCLUDE_DIR})
  target_link_libraries(texflow-bench PRIVATE ${npp_libraries})
else()
  message(STATUS "texflow: no NPP, so texflow-bench has no peer on CUDA")
endif()

target_compile_definitions(texflow-bench PRIVATE TEXFLOW_BENCH_NVJPEG=$<BOOL:${TEXFLOW_NVJPEG_INCLUDE_DIR}>)
if(TEXFLOW_NVJPEG_INCLUDE_DIR)
  texflow_sources(texflow-bench nvjpeg)
  target_include_directories(texflow-bench SYSTEM PRIVATE ${TEXFLOW_NVJPEG_INCLUDE_DIR})
endif()
