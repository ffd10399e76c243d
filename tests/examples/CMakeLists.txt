if(TEXFLOW_BUILD_APPS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME examples WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${PROJECT_BINARY_DIR}/bin)
  set_tests_properties(examples PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
endif()

# Whoever follows the walk has the filter in the library itself.
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/filters/families/relief)
  include(walk.cmake)
endif()
