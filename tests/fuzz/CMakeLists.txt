if(NOT TARGET texflow_command_parts)
  return()
endif()

# Both programs try the same parsers: one on seeded mutations, the other, in the preset `fuzz`, under libFuzzer.
function(texflow_fuzz_program name main)
  add_executable(${name} ${main} ../support/described_device.cpp)
  texflow_defaults(${name})
  texflow_sources(${name} parsers)
  target_link_libraries(${name} PRIVATE texflow_command_parts ${ARGN})
endfunction()

texflow_fuzz_program(texflow-test-fuzz seeded.cpp)
add_test(NAME fuzz COMMAND texflow-test-fuzz)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  texflow_fuzz_program(texflow-fuzz guided.cpp -fsanitize=fuzzer)
endif()
