# The peer of time_large.py. It needs only the library, which libvips-tools brings.
find_library(TEXFLOW_VIPS_LIBRARY NAMES vips libvips.so.42)
if(TEXFLOW_VIPS_LIBRARY)
  add_executable(texflow-bench-vips vips_chain.cpp)
  texflow_defaults(texflow-bench-vips)
  target_link_libraries(texflow-bench-vips PRIVATE ${TEXFLOW_VIPS_LIBRARY})
else()
  message(STATUS "texflow: no libvips, so the benchmark of large images has no peer")
endif()
