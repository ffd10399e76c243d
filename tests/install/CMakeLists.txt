if(TEXFLOW_INSTALL)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
  # A library built with a sanitizer links only into a program that is too.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  string(REGEX MATCH "-fsanitize=[-a-z,]+" sanitizers "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  set(environment CXX=${CMAKE_CXX_COMPILER} CXXFLAGS=${sanitizers} CUDACXX=${CUDAToolkit_NVCC_EXECUTABLE}
                  POCL_WORK_GROUP_SPECIALIZATION=0)
  set_tests_properties(install PROPERTIES ENVIRONMENT "${environment}")
endif()
