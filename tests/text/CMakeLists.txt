texflow_test_program(text)

# cmake -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link,address,undefined, then build this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(texflow-fuzz-text fuzz_entry.cpp)
  texflow_defaults(texflow-fuzz-text)
  target_link_libraries(texflow-fuzz-text PRIVATE texflow_internal -fsanitize=fuzzer)
endif()
