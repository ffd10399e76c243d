find_package(PkgConfig REQUIRED)
pkg_check_modules(TEXFLOW_TEST_LCMS REQUIRED IMPORTED_TARGET lcms2)

texflow_test_program(io texflow_io_internal PkgConfig::TEXFLOW_TEST_LCMS)
texflow_embed(texflow-test-io tests/io *.py)
