texflow_test_program(tuning)
target_compile_definitions(texflow-test-tuning PRIVATE STORED_FILES="${PROJECT_SOURCE_DIR}/tests/interface/stored")

# cmake -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address,undefined, then build this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(texflow-fuzz-records fuzz_entry.cpp)
  texflow_defaults(texflow-fuzz-records)
  target_link_libraries(texflow-fuzz-records PRIVATE texflow_internal -fsanitize=fuzzer)
endif()
