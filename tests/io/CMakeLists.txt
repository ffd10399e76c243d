find_package(PkgConfig REQUIRED)
pkg_check_modules(TEXFLOW_TEST_LCMS REQUIRED IMPORTED_TARGET lcms2)

texflow_test_program(io texflow_io_internal PkgConfig::TEXFLOW_TEST_LCMS)
texflow_embed(texflow-test-io tests/io *.py)
target_sources(texflow-test-io PRIVATE fuzz/metadata.cpp)

# Built on request, with the parsers compiled in so that only they need libFuzzer's instrumentation.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(texflow-fuzz-metadata EXCLUDE_FROM_ALL fuzz/metadata.cpp)
  texflow_defaults(texflow-fuzz-metadata)
  texflow_sources(texflow-fuzz-metadata ${PROJECT_SOURCE_DIR}/runtime/io/metadata)
  target_include_directories(texflow-fuzz-metadata PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(texflow-fuzz-metadata PRIVATE -O1 -g ${sanitizers})
  target_link_options(texflow-fuzz-metadata PRIVATE ${sanitizers})
endif()
