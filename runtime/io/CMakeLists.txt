texflow_objects(texflow_io_objects INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include LINKS fmt::fmt)
target_link_libraries(texflow_io_objects PRIVATE texflow_runtime)
texflow_sources(texflow_io_objects .)
texflow_library(texflow_io OBJECTS texflow_io_objects USES texflow)
