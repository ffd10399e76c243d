if(TARGET texflow-bench)
  add_test(NAME bench COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:texflow-bench>)
endif()
