# It links what users link, and so has neither Catch2 nor the other tests' support.
add_executable(texflow-test-interface)
texflow_defaults(texflow-test-interface)
texflow_sources(texflow-test-interface ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(texflow-test-interface PRIVATE STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_link_libraries(texflow-test-interface PRIVATE texflow::io texflow::opencv)
add_test(NAME interface COMMAND texflow-test-interface)
set_tests_properties(interface PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
