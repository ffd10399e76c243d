find_package(CLI11 REQUIRED)

# All but main, so that tests can drive a run with parts of their own.
add_library(texflow_command_parts STATIC)
texflow_defaults(texflow_command_parts)
texflow_sources(texflow_command_parts check commands common compare run run/files run/filtering run/outcomes
                run/scheduling)
target_include_directories(texflow_command_parts SYSTEM PRIVATE ${TEXFLOW_XXHASH_INCLUDE_DIR})
target_compile_definitions(texflow_command_parts PUBLIC TEXFLOW_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(texflow_command_parts PUBLIC texflow_io_internal texflow_internal
                      PRIVATE nlohmann_json::nlohmann_json)

add_executable(texflow-command main.cpp)
texflow_defaults(texflow-command)
set_target_properties(texflow-command PROPERTIES OUTPUT_NAME texflow)
target_link_libraries(texflow-command PRIVATE texflow_command_parts CLI11::CLI11)

include(GNUInstallDirs)
install(TARGETS texflow-command)
install(PROGRAMS slurm-array.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/texflow)

# The program writes its own manual page and completions.
if(NOT CMAKE_CROSSCOMPILING)
  function(texflow_generated_by_command file destination)
    add_custom_command(TARGET texflow-command POST_BUILD BYPRODUCTS ${file} COMMAND texflow-command ${ARGN} > ${file})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination})
  endfunction()
  texflow_generated_by_command(texflow.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  texflow_generated_by_command(texflow.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
  texflow_generated_by_command(_texflow ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
  texflow_generated_by_command(texflow.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
endif()
