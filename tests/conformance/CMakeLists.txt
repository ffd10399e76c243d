find_package(OpenCV REQUIRED COMPONENTS calib3d photo ximgproc)
texflow_test_program(conformance opencv_calib3d opencv_photo opencv_ximgproc)
texflow_sources(texflow-test-conformance ${PROJECT_SOURCE_DIR}/tests/support/conformance)

# In shards, since a driver may compile only one kernel at a time in a process. The first keeps the program's name.
set(shards 8)
set_tests_properties(conformance PROPERTIES ENVIRONMENT TEXFLOW_TEST_SHARD=0/${shards})
math(EXPR last "${shards} - 1")
foreach(shard RANGE 1 ${last})
  add_test(NAME conformance-${shard} COMMAND texflow-test-conformance)
  set_tests_properties(conformance-${shard} PROPERTIES ENVIRONMENT TEXFLOW_TEST_SHARD=${shard}/${shards})
endforeach()

# A CPU device never runs some of the GPUs' variants, and has no races to show. Without Oclgrind, these say that they
# were skipped.
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
  set(simulator ${OCLGRIND})
endif()
add_test(NAME oclgrind COMMAND ${simulator} $<TARGET_FILE:texflow-test-conformance> "[oclgrind-tiles]")
# Oclgrind is loaded ahead of AddressSanitizer, and deletes its images as their base class.
set_tests_properties(oclgrind PROPERTIES ENVIRONMENT ASAN_OPTIONS=verify_asan_link_order=0:new_delete_type_mismatch=0)
