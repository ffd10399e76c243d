# The Python package. The build leaves it, ready to import, in its folder `python`; pip installs the component `python`.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "texflow: the package needs Python's headers, as in python3-dev")
  endif()
  message(STATUS "texflow: the Python package is left out; it needs python3-dev, and nanobind in nanobind_DIR")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/texflow)
nanobind_add_module(texflow_python_native NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS)
texflow_defaults(texflow_python_native)
texflow_sources(texflow_python_native native)
set_target_properties(texflow_python_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(texflow_python_native PRIVATE texflow_io_internal texflow_internal)
# It exports one function, so that it lives beside any other copy of texflow or of the C++ library's templates.
target_link_options(texflow_python_native PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(texflow_python_native PRIVATE $<$<CONFIG:Release>:-O1>)
# nanobind's own sources are not ours to lint.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/texflow texflow/*.py texflow/py.typed)
foreach(module ${modules})
  add_custom_command(OUTPUT ${package}/${module} DEPENDS texflow/${module} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/texflow/${module} ${package}/${module})
  list(APPEND files ${package}/${module})
endforeach()
add_custom_command(OUTPUT ${package}/filters.py DEPENDS texflow_python_native write_filters.py VERBATIM
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_filters.py ${package})
add_custom_command(OUTPUT ${package}/bin/texflow DEPENDS texflow-command VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:texflow-command> ${package}/bin/texflow)
nanobind_add_stub(texflow_python_stub MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package}
                  DEPENDS texflow_python_native)
add_custom_target(texflow-python ALL DEPENDS ${files} ${package}/filters.py ${package}/bin/texflow)
add_dependencies(texflow-python texflow_python_stub)

if(SKBUILD)
  install(DIRECTORY texflow DESTINATION . COMPONENT python PATTERN __pycache__ EXCLUDE)
  install(FILES ${package}/filters.py ${package}/_native.pyi DESTINATION texflow COMPONENT python)
  install(TARGETS texflow_python_native DESTINATION texflow COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:texflow-command> DESTINATION texflow/bin COMPONENT python)
endif()
