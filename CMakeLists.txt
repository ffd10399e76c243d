cmake_minimum_required(VERSION 3.25)

set(version_header ${CMAKE_CURRENT_SOURCE_DIR}/runtime/include/texflow/version.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} version REGEX "^#define TEXFLOW_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(texflow VERSION ${version} DESCRIPTION "Image filters on CUDA and OpenCL" LANGUAGES C CXX)

option(TEXFLOW_CUDA "Build the CUDA backend if the CUDA Toolkit is found" ON)
option(TEXFLOW_BUILD_APPS "Build the command, the benchmark and the examples" ${PROJECT_IS_TOP_LEVEL})
option(TEXFLOW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TEXFLOW_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(TEXFLOW_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
if(TEXFLOW_INSTALL)
  include(cmake/Install.cmake)
endif()

add_subdirectory(runtime)
add_subdirectory(filters)
texflow_library(texflow OBJECTS texflow_runtime texflow_filters)

# Libraries of their own, so that the core needs neither codecs nor OpenCV.
add_subdirectory(runtime/io)
add_subdirectory(filters/faces/opencv)
if(TEXFLOW_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(TEXFLOW_BUILD_TESTS)
  enable_testing()
  # Optimising the tests would take longer than it saves.
  add_compile_options($<$<CONFIG:Release>:-O0>)
  add_subdirectory(tests)
  # Catch2's implementation has to come before any other use of its header.
  set_source_files_properties(tests/support/main.cpp DIRECTORY tests PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
