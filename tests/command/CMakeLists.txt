if(NOT TARGET texflow-command)
  return()
endif()

texflow_test_program(command texflow_command_parts)
add_dependencies(texflow-test-command texflow-mocks)

add_library(texflow-mock-disks MODULE mocks/disks.cpp)
texflow_defaults(texflow-mock-disks)
target_compile_options(texflow-mock-disks PRIVATE -U_FORTIFY_SOURCE)
set_target_properties(texflow-mock-disks PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:texflow-command>)

# The other tests drive the program itself, with Pillow and tifffile as independent readers and writers.
function(texflow_has_pillow result python)
  execute_process(COMMAND ${python} -c "import PIL, numpy, tifffile" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(TEXFLOW_PILLOW_PYTHON python3 VALIDATOR texflow_has_pillow)
if(TEXFLOW_PILLOW_PYTHON)
  add_test(NAME command-line COMMAND ${TEXFLOW_PILLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/main.py
                                     $<TARGET_FILE:texflow-command>)
else()
  add_test(NAME command-line COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED command-line: no Python with Pillow and tifffile")
  set_tests_properties(command-line PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endif()
