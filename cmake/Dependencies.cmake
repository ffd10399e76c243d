# What the core library needs. The other parts find their own dependencies.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(TEXFLOW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Only headers are needed: OpenCL, the CUDA driver and NVRTC are loaded at run time.
find_path(TEXFLOW_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
set(TEXFLOW_HAS_CUDA OFF)
if(TEXFLOW_CUDA)
  # Debian 12's CMake 3.25.1 fails on a toolkit without nvToolsExt, such as CUDA 13, if the project requires 3.25.
  set(required_cmake ${CMAKE_MINIMUM_REQUIRED_VERSION})
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 11.8 QUIET)
  set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_cmake})
  if(SKBUILD)
    # pip has fetched the headers that pyproject.toml names.
    find_path(TEXFLOW_CUDA_WHEELS_INCLUDE_DIR nvrtc.h PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES nvidia/cu13/include
              NO_DEFAULT_PATH)
  endif()
  if(TEXFLOW_CUDA_WHEELS_INCLUDE_DIR)
    set(TEXFLOW_HAS_CUDA ON)
    set(CUDAToolkit_INCLUDE_DIRS ${TEXFLOW_CUDA_WHEELS_INCLUDE_DIR})
    set(CUDAToolkit_VERSION 13.0)
    if(NOT CUDAToolkit_FOUND)
      set(CUDAToolkit_LIBRARY_DIR /usr/local/cuda/lib64)
    endif()
  elseif(CUDAToolkit_FOUND)
    set(TEXFLOW_HAS_CUDA ON)
  else()
    message(STATUS "texflow: no CUDA Toolkit 11.8 or later, so only the OpenCL backend is built")
  endif()
endif()
