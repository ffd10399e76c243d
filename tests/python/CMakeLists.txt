if(NOT TARGET texflow-python)
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED python: the package was not built")
  set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME python COMMAND Python::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/support/run_unittests.py
                             ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
                     ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;POCL_WORK_GROUP_SPECIALIZATION=0")
